import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkFlags } from "../../commands/check/flags.ts";
import * as arbitraries from "../../fast-check.ts";
import * as library from "../../index.ts";
import { ModelTarget } from "../../scenario/model-target.ts";
import * as assertions from "../../vitest.ts";
import { invoke, scratch } from "../cli/isrcheck.ts";

const { bundledScenarios, check, conform, explain, format, fuzz, InputError, matrix, replay, runScenario } = library;
const { merge, run, shrink } = library;
const { assertSafe } = assertions;

test("the exports are exactly these, and each must keep working", () => {
  const names = (module) => Object.keys(module).sort().join(" ");
  expect(names(library)).toBe(
    "InputError bundledScenarios check conform explain format fuzz impact matrix merge replay run runScenario shrink",
  );
  expect(names(arbitraries)).toBe("scenarios schedules settings");
  expect(names(assertions)).toBe("assertSafe");
  const types = [...readFileSync("index.ts", "utf8").matchAll(/export type \{([^}]*)\}/g)].flatMap(([, list]) =>
    list.match(/\w+/g),
  );
  expect(types.sort().join(" ")).toBe(
    "CheckOptions CheckResult ConformResult ExplainResult FuzzOptions FuzzResult ImpactOptions ImpactResult MatrixResult Observation Operation " +
      "OwnProperty ReplayResult ScenarioResult Settings SettingsInput Setup State Target",
  );
});

test("a failed assertion holds the text that its own command prints", async () => {
  const options = { settings: { replicationFactor: 2, acks: 1 }, survive: { crash: 1 }, runs: 20, seed: "a-seed" };
  const { message } = await assertSafe([], options).catch((error) => error);
  expect(message).toMatch(/LOST.*Seed: +a-seed/s);
  const { status, stdout } = await invoke(/Reproduce: npx isrcheck (.*)/.exec(message)[1], {
    env: { npm_command: "exec" },
  });
  expect(status).toBe(1);
  // The assertion writes no files, so it names none.
  const withoutFiles = stdout.replace(/^ *(Replay|Scenario): .*\n| Story: .*/gm, "");
  expect(message).toContain(withoutFiles.replace(/By seed: +/g, "By seed:  "));
});

test("the command of a failed assertion reads the same cluster, and beats the policy as its options did", () => {
  const live = { bootstrapServer: "localhost:9092", commandConfig: "admin.properties", timeoutMs: 1500 };
  expect(checkFlags({ ...live, failOnDefect: "none", writableWith: 0, strict: false }).join(" ")).toBe(
    "--bootstrap-server localhost:9092 --command-config admin.properties --timeout 1500ms --writable-with 0 --fail-on-defect none",
  );
});

test("the policy beside the files applies, and an undecided gate does not pass", async () => {
  const folder = scratch();
  writeFileSync(join(folder, "server.properties"), "broker.id=1\ndefault.replication.factor=1\n");
  writeFileSync(join(folder, "isrcheck.yaml"), "schema: 1\nsurvive: stop=1\nwritable-with: 0\n");
  expect((await assertSafe(folder, { runs: 20 })).results[0].policy).toEqual({ survive: { stop: 1 }, writableWith: 0 });
  await expect(assertSafe(folder, { runs: 20, exhaustive: { states: 1 } })).rejects.toThrow(
    /cannot decide.*--max-states 1/s,
  );
});

test("settings beat files, by either name, and assumptions do not", async () => {
  const options = { settings: { replicationFactor: 5, "flush.messages": 1 }, assume: { minInsyncReplicas: 4 } };
  const [{ settings }] = (await explain("examples/server.properties", options)).topics;
  expect(["replication.factor", "flush.messages", "min.insync.replicas"].map((key) => settings[key].value)).toEqual([
    5, 1, 2,
  ]);
});

test("a matrix takes lists and single values, and writes only into out", async () => {
  const axes = { replicationFactor: [1, 2], acks: 1, without: [] };
  const { cells } = await matrix(axes, { runs: 10 });
  expect(
    cells.map(({ settings, durability }) => [settings.replicationFactor, settings.acks, durability.report]),
  ).toEqual([
    [1, "1", undefined],
    [2, "1", undefined],
  ]);
  const out = scratch();
  const { report } = (await matrix(axes, { runs: 10, out })).cells[0].durability;
  expect((await replay(report)).outcome).toBe("reproduced");
});

test("bundled scenarios can be narrowed to those that hold on a release", async () => {
  const [all, old] = [await bundledScenarios(), await bundledScenarios({ settings: { kafka: "3.9" } })];
  expect(all).toHaveLength(readdirSync("test/scenarios").length);
  expect([all, old].map((files) => /elr-saves/.test(`${files}`))).toEqual([true, false]);
  expect(`${old}`).toContain("leader-failover");
});

test("conform passes a faithful target, and never one that shows nothing", async () => {
  expect(format(await conform(new ModelTarget(), { seed: "s", runs: 2 }))).toContain(
    "2 of 2 scenarios agree (--seed s)",
  );
  const blind = Object.assign(new ModelTarget(), { observe: async () => ({}) });
  await expect(conform(blind, { seed: "s", runs: 1 })).rejects.toThrow("observes nothing");
});

test("shards merge, in memory, into the unsharded result, whose violation is already shrunk", async () => {
  const options = { settings: { without: ["min-isr-check"] }, seed: "cli", runs: 200 };
  const shards = [await fuzz({ ...options, shard: "0/2" }), await fuzz({ ...options, shard: "1/2" })];
  const [{ runs, steps, violation }, merged] = [await fuzz(options), await merge(shards)];
  expect(merged).toMatchObject({ status: "fail", runs, steps, violation });
  expect(await shrink(violation)).toMatchObject({ outcome: "reproduced", violation: { events: violation.events } });
});

test("fuzz warns of a release that is not modelled, at once and in its text", async () => {
  const heard = [];
  const result = await fuzz({ assume: { kafka: "5.0" }, runs: 1, onWarning: ({ message }) => heard.push(message) });
  expect(heard).toEqual([expect.stringContaining("5.0")]);
  expect(format(result)).toContain(`warning: ${heard[0]}`);
});

test("run takes several scenarios, and is inconclusive when it is aborted", async () => {
  const scenarios = [{ text: "expect isr=1,2" }, { text: "config rf=1\nexpect isr=1,2" }];
  const { status, results } = await run(scenarios, { assume: { replicationFactor: 2 } });
  expect([status, ...results.map((result) => result.status)]).toEqual(["fail", "pass", "fail"]);
  expect(await run(scenarios, { signal: AbortSignal.abort() })).toMatchObject({ status: "inconclusive", results: [] });
});

test("conform records what the target showed, as a scenario that passes", async () => {
  const { results } = await conform(new ModelTarget(), { seed: "s", run: 1, record: scratch() });
  expect(results.map(({ file }) => file)).toEqual(["s-1"]);
  expect((await runScenario(results[0].scenario)).status).toBe("pass");
});

const own = { id: "mine", statement: "It holds.", holds: () => true };

test.each([
  [() => check(), /paths must be a path or an array/],
  [() => check("missing.properties"), /missing\.properties/],
  [() => check([], { survives: "crash=1" }), /check has no option "survives"; it takes .*survive/],
  [() => check([], { runs: "9" }), /runs must be an integer of at least 1, not "9"/],
  [() => check([], { settings: { replicationFactor: 2.5 } }), /must be an integer/],
  [() => check([], { settings: { kafka: 4 } }), /settings\.kafka must be a string/],
  [() => check([], { settings: new Map() }), /settings must be a plain object/],
  [() => check([], { survive: { meteor: 1 } }), /fault kind in survive/],
  [() => explain([], { settings: { "min.insync.replica": 2 } }), /did you mean min\.insync\.replicas/],
  [() => matrix({ acks: [] }), /axes\.acks is an empty list/],
  [() => fuzz({ run: 1 }), /run needs the seed/],
  [() => fuzz({ properties: [] }), /nothing to check/],
  [() => fuzz({ own: [{ ...own, id: "../up" }] }), /own\[0\]\.id must be/],
  [() => fuzz({ own: [{ ...own, id: "converges" }] }), /built-in/],
  [() => fuzz({ own: [own, own] }), /two properties/],
  [() => fuzz({ own: [{ ...own, holds: async () => true }], runs: 1 }), /cannot be async/],
  [() => fuzz({ own: [own], seed: "s", runs: 1, shard: "0/2" }), /shard cannot go with own/],
  [() => check([], new Map()), /the options of check must be a plain object/],
  [() => check([], { exhaustive: { write: 1 } }), /exhaustive has no option "write"/],
  [() => merge([]), /no shards/],
  [() => run([]), /no scenarios/],
  [() => run([{ text: "wait" }], { on: "kafka", settings: { kafka: "2.8" } }), /real brokers run Kafka/],
  [() => conform(new ModelTarget(), { scenarios: [], seed: "s" }), /seed is for generated scenarios/],
  [() => replay({ status: "pass" }), /a path, or a counterexample/],
  [() => runScenario({ text: "explode 1" }), /scenario:1/],
  [() => conform({ name: "x" }), /target\.begin must be a function/],
  [async () => format({}), /what an awaited isrcheck function returned/],
])("bad argument %# is an InputError that says why", async (call, message) => {
  const error = await call().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});
