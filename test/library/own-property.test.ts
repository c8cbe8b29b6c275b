import { expect, test } from "vitest";
import { format, fuzz, replay } from "../../index.ts";
import { invoke, scratch } from "../cli/isrcheck.ts";

const search = { settings: { replicationFactor: 3 }, seed: "own", runs: 200 };
const firstLeads = { id: "first-leads", statement: "Broker 1 leads.", holds: ({ leader }) => leader === 1 };

test("its report replays with the property, and without it says what is missing", async () => {
  const result = await fuzz({ ...search, faults: "stop=any", own: [firstLeads], out: scratch(), workers: 2 });
  const { property, events, report } = result.violation;
  expect([property, events]).toEqual(["first-leads", 1]);
  expect(format(result)).not.toContain("npx isrcheck");
  expect((await replay(report, { own: [firstLeads] })).outcome).toBe("reproduced");
  expect((await replay(report, { own: [{ ...firstLeads, holds: () => true }] })).outcome).toBe("clean");
  const { status, stderr } = await invoke(["replay", report]);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/cannot judge first-leads.*from the library/)]);
});

test("what it throws becomes the message", async () => {
  const holds = ({ isr }) => {
    if (isr.length < 3) throw new Error(`only ${isr.length} in sync`);
  };
  const { violation } = await fuzz({ ...search, faults: "stop=1", properties: [], own: [{ ...firstLeads, holds }] });
  expect(violation.message).toBe("only 2 in sync");
});

test("it cannot disturb the model", async () => {
  const holds = ({ replicas, settings, brokers }) => {
    replicas.length = brokers.length = settings.replicationFactor = 0;
  };
  const few = { ...search, runs: 10 };
  const [plain, meddled] = [await fuzz(few), await fuzz({ ...few, own: [{ ...firstLeads, holds }] })];
  expect([meddled.status, meddled.steps]).toEqual(["pass", plain.steps]);
  expect(format(meddled)).toContain('Repeat: fuzz() with the same options, runs: 10 and seed: "own"');
});

test("a report about one of our properties does not need it", async () => {
  const settings = { replicationFactor: 2, minInsyncReplicas: 2, without: ["min-isr-check"] };
  const { violation } = await fuzz({ ...search, settings, own: [{ ...firstLeads, holds: () => true }] });
  expect((await replay(violation)).violation.property).toBe("min-isr-enforced");
});

const fuzzWith = (fields, runs = 1) => fuzz({ ...search, runs, properties: [], own: [{ ...firstLeads, ...fields }] });
// Built from text, so that no compiler drops the unused expression.
const compile = (text) => new Function("assert", `return ${text}`)(() => {});

test.each([
  "({ leader }) => { leader === 1; }",
  "function (s) { const n = s.isr.length; if (n > 0) n >= 2; }",
  "({ holds(s) { s.acknowledged.every((name) => s.brokers.some(({ log }) => log.includes(name))); } }).holds",
])("a forgotten return is an error: %s", async (text) => {
  await expect(fuzzWith({ holds: compile(text) })).rejects.toThrow("first-leads neither returns nor throws");
});

test.each([
  "(s) => { assert(s.isr); }",
  "(s) => { s.brokers.map(assert); }",
  "(s) => { if (!s.isr) return false; }",
  "(s) => s.isr ? undefined : false",
  "((s) => { assert(s); }).bind(null)",
])("one that might fail may return nothing, with a warning: %s", async (text) => {
  const { status, warnings } = await fuzzWith({ holds: compile(text) }, 3);
  expect([status, warnings]).toEqual(["pass", [{ message: expect.stringContaining("never returned a value") }]]);
});

test("it can keep deletion out of the workload", async () => {
  const [plain, avoiding] = [
    await fuzzWith({ holds: () => true }, 25),
    await fuzzWith(
      { holds: ({ brokers }) => brokers.every(({ logStart }) => logStart === 0), avoid: ["deletion"] },
      25,
    ),
  ];
  expect(plain.witnesses.deletion).toBeGreaterThan(0);
  expect([avoiding.status, avoiding.witnesses.deletion, avoiding.warnings]).toEqual(["pass", 0, undefined]);
  await expect(fuzzWith({ avoid: ["deleting"] })).rejects.toThrow("avoid[0] must be one of reads");
});
