import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { withEmbedded } from "../../commands/embedded.ts";
import { spaceOf } from "../../commands/fuzz/campaign.ts";
import { scheduleOf } from "../../commands/fuzz/on-embedded.ts";
import { format, fuzz, replay } from "../../index.ts";
import { waitFor } from "../../kafka/poll.ts";
import { factsOf } from "../../model/index.ts";
import { Execution } from "../../properties/execution.ts";
import { applyLeniently } from "../../properties/run.ts";
import { isrcheck, MAIN, scratch } from "../cli/isrcheck.ts";
import { childrenOf } from "./children.ts";

const MERGED_METADATA = resolve("shrink-reports/defects/merged-metadata.json");

const embedded = (...args) => isrcheck([...args, "--on", "embedded"], { env: process.env });

test("a known defect's report is reproduced on Kafka's classes", () => {
  const run = embedded("replay", MERGED_METADATA, "--format", "json");
  expect(run.json()).toMatchObject({
    outcome: "reproduced",
    embedded: expect.stringMatching(/^4\.4\./),
    reportDiffers: [],
    violation: { property: "acked-writes-survive", knownDefect: "merged-metadata" },
  });
  expect(run.status).toBe(1);
});

test("a report of an old release is neither confirmed nor refuted", () => {
  const run = embedded("replay", resolve("shrink-reports/k01-truncation-to-hw-loses-data.json"));
  expect(run.stdout).toMatch(/^(CLEAN|DIVERGED) .*on the classes of Kafka 4\.2\.\d+, not the report's /);
  expect(run.stdout.replaceAll("\n", " ")).toContain("neither confirmed nor refuted");
});

test("a scenario passes", () => {
  const run = embedded("run", resolve("test/scenarios/isr-shrinks-and-grows.scenario"), "--kafka", "4.2");
  expect(run.stdout).toMatch(/^PASS .*on the classes of Kafka 4\.2\./);
  expect(run.status).toBe(0);
});

test("the shards of a short campaign add up to the whole", () => {
  const campaign = ["fuzz", "--seed", "a", "--runs", "4", "--format", "json"];
  const whole = embedded(...campaign).json();
  expect(whole).toMatchObject({ status: "pass", runs: 4 });
  expect(whole.repeat.join(" ")).toMatch(/^fuzz --on embedded --kafka 4\.2\.\d+ --seed a --runs 4$/);
  const files = [0, 1].map((index) => {
    const file = join(scratch(), "shard.json");
    writeFileSync(file, embedded(...campaign, "--shard", `${index}/2`).stdout);
    return file;
  });
  const merged = isrcheck(["merge", ...files, "--format", "json"]).json();
  expect({ ...merged, searchMs: 0 }).toEqual({ ...whole, searchMs: 0 });
});

test("a schedule gives the same trace twice, in one JVM and in another", async () => {
  const space = spaceOf({ settings: { kafka: "4.2" } });
  const traceOf = (index, nodes) => {
    const { settings, events } = scheduleOf(space, "a", index);
    const execution = Execution.start(settings, space.plan, nodes);
    const trace = [];
    execution.onStep = (event) => trace.push(JSON.stringify([event, factsOf(execution.cluster)]));
    applyLeniently(execution, events);
    return trace;
  };
  const tracesOf = (order) => withEmbedded("4.2", {}, async (nodes) => order.map((index) => traceOf(index, nodes)));
  const [first, second, again] = await tracesOf([0, 1, 0]);
  expect(first.length).toBeGreaterThan(20);
  expect(again).toEqual(first);
  expect(await tracesOf([1, 0])).toEqual([second, first]);
});

const read = (path) => (existsSync(path) ? readFileSync(path, "utf8") : "");

/** The JVM that this process started, and its folder, which is its last argument. */
function jvmOf(parent) {
  for (const pid of childrenOf(parent)) {
    const [main, folder] = read(`/proc/${pid}/cmdline`).split("\0").slice(-3);
    if (main === "Embedded") return { pid: Number(pid), folder };
  }
  return undefined;
}

const dataIn = (folder) => readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());

describe.runIf(existsSync("/proc/self"))("the JVM", () => {
  test.each([
    ["the end of a campaign", undefined, [0, null]],
    ["SIGINT", "SIGINT", [130, null]],
    ["SIGKILL", "SIGKILL", [null, "SIGKILL"]],
  ])("and its folder are gone after %s", async (_, signal, exit) => {
    const length = signal ? ["--time", "10m"] : ["--runs", "2"];
    const child = spawn(process.execPath, [MAIN, "fuzz", "--on", "embedded", "--seed", "a", ...length], {
      cwd: scratch(),
    });
    const exited = once(child, "exit");
    await waitFor("the JVM", () => jvmOf(child.pid) !== undefined);
    const { pid, folder } = jvmOf(child.pid);
    if (signal) {
      await waitFor("a cluster", () => dataIn(folder).length > 0);
      child.kill(signal);
    }
    expect(await exited).toEqual(exit);
    // An orphan that nobody reaps keeps its entry, but has no command line.
    if (signal === "SIGKILL") await waitFor("the JVM to end", () => read(`/proc/${pid}/cmdline`) === "");
    expect([read(`/proc/${pid}/cmdline`), existsSync(folder)]).toEqual(["", false]);
  });

  test("dying makes a campaign inconclusive, and the result names the run", async () => {
    const onProgress = ({ runs }) => runs === 2 && process.kill(jvmOf(process.pid).pid, "SIGKILL");
    const result = await fuzz({ on: "embedded", seed: "a", runs: 4, onProgress });
    expect(result).toMatchObject({ status: "inconclusive", runs: 2, error: { run: 2 } });
    expect(format(result)).toMatch(/has ended.*Repeat: npx isrcheck fuzz --on embedded .*--seed a --run 2$/s);
  });

  test("logging an unusual warning makes a replay inconclusive", async () => {
    // Kafka logs that its files are gone, and carries on.
    const holds = () => {
      const { folder } = jvmOf(process.pid);
      for (const { name } of dataIn(folder)) rmSync(join(folder, name), { recursive: true });
      return true;
    };
    const report = JSON.parse(read(MERGED_METADATA));
    const question = { ...report.question, own: [{ id: "files-vanish" }] };
    const events = [{ type: "produce", broker: 1, record: "m1" }, { type: "stop", broker: 1 }, { type: "settle" }];
    const own = [{ id: "files-vanish", statement: "It always holds.", holds }];
    const result = await replay({ details: { ...report, question, events } }, { on: "embedded", own });
    expect(result).toMatchObject({ outcome: "diverged", error: expect.stringContaining("Kafka logged") });
    expect(format(result)).toMatch(/^INCONCLUSIVE/);
  });
});
