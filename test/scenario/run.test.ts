import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { ModelTarget } from "../../scenario/model-target.ts";
import { parseScenario } from "../../scenario/parse.ts";
import { runScenario } from "../../scenario/run.ts";

const run = (lines, target = new ModelTarget()) => runScenario(parseScenario(lines.join("\n"), "s"), target);

test("a run ends at the first false expectation, with every wrong value of that line", async () => {
  const { failure } = await run(["config rf=3", "expect leader=2 hw=0 isr=1", "expect leader=3"]);
  expect(failure.line).toBe(2);
  expect(failure.mismatches).toEqual([
    { key: "leader", expected: "2", actual: "1" },
    { key: "isr", expected: "1", actual: "1,2,3" },
  ]);
});

test("a broken promise fails a scenario that expects nothing", async () => {
  const { failure } = await run(["config rf=2 min-isr=2 without=min-isr-check", "stop 2", "produce a"]);
  expect(failure).toMatchObject({ line: 3, brokenPromise: { property: "min-isr-enforced" } });
});

test.each(["wait", "wait 1000h"])("%s ends although a marker can never be acknowledged", async (wait) => {
  const lines = ["config rf=2", "produce t txn", "lag 2", "isolate 1", "isolate 2", "commit", wait];
  expect(await run([...lines, "expect committed=none"])).toMatchObject({ status: "pass", compared: 1 });
});

test("a target may leave keys out, and undercount those that it says it can", async () => {
  const target = {
    name: "a stub",
    lowerBounds: ["isr-shrinks"],
    begin: async () => {},
    observe: async () => ({ "isr-shrinks": "1" }),
  };
  expect(await run(["expect isr-shrinks=2 hw=7"], target)).toMatchObject({
    status: "pass",
    compared: 1,
    notCompared: [{ line: 1, key: "hw" }],
  });
  expect(await run(["expect isr-shrinks=0"], target)).toMatchObject({ status: "fail" });
});

const MERGED = readFileSync("test/scenarios/merged-metadata-loses-a-write.scenario", "utf8");
const FORGOTTEN = readFileSync("test/scenarios/forgotten-expansion-loses-a-write.scenario", "utf8");

test.each([
  ["merged-metadata", MERGED, 17, "follower-state-reset"],
  ["forgotten-expansion", FORGOTTEN, 19, "pending-isr-kept"],
])("%s is named, and fails a scenario only on request", async (id, text, line, repair) => {
  const on = (failOnDefect, overrides) =>
    runScenario(parseScenario(text, "s", overrides), new ModelTarget(), { failOnDefect });
  const knownDefects = [{ id, line, property: "candidates-complete", fixedIn: null }];
  expect(await on(["retry-after-deletion"])).toMatchObject({ status: "pass", knownDefects });
  const failed = { status: "fail", knownDefects, failure: { line, brokenPromise: { id } } };
  expect(await on([id])).toMatchObject(failed);
  expect(await on([], { without: [repair] })).toMatchObject(failed);
  expect(await on([], { repairs: [repair] })).toMatchObject({ status: "fail", knownDefects: [] });
});

test("a new violation fails a scenario that has already met a known defect", async () => {
  const text = MERGED.replace("config", "config without=min-isr-check");
  expect(await run([text, "produce late"])).toMatchObject({
    knownDefects: [{ id: "merged-metadata" }],
    failure: { command: "produce late", brokenPromise: { property: "min-isr-enforced" } },
  });
});

test.each([
  ["heal", "1,2"],
  ["deliver 1 metadata", "1,2"],
  ["deliver 1 alter-partition", "1,2,3"],
  ["crash 1\nstart 1\nstop 3\nelect preferred\nstart 3", "1,2,3"],
])("after a delayed ISR change and %j, the ISR is %s", async (lines, isr) => {
  const delayed = ["config rf=3", "stop 3", "delay 1 alter-partition", "start 3", "expect isr=1,2"];
  expect(await run([...delayed, lines, `expect isr=${isr}`])).toMatchObject({ failure: null, compared: 2 });
});

test.each([
  ["kraft", "pending"],
  ["zookeeper", "NOT_LEADER_OR_FOLLOWER"],
])("in %s mode a write is %s once its leader hears that it lost and regained the lead", async (mode, result) => {
  const lines = [`config kafka=3.9 mode=${mode} rf=3`, "lag 3", "produce a", "delay 1 metadata"];
  const there = ["reassign 2,1,3", "elect preferred", "reassign 1,2,3", "elect preferred", "deliver 1 metadata"];
  expect(await run([...lines, ...there, `expect leader=1 result.a=${result}`])).toMatchObject({ failure: null });
});

test("an expect asks only for its keys, in the target's ids, and what grows with the log is left out", async () => {
  const target = new ModelTarget();
  const observe = vi.spyOn(target, "observe");
  const lines = ["config replicas=7,5,0", "produce a", "produce b", "expect log.5=a,b result.b=ok"];
  expect(await run(lines, target)).toMatchObject({ status: "pass", compared: 2 });
  expect(observe.mock.calls).toEqual([[["log.2", "result.b"]]]);
  const shown = Object.keys(await observe.mock.results[0].value);
  expect(shown.filter((key) => /^(log|result|visible|committed)/.test(key))).toEqual(["log.2", "result.b"]);
});
