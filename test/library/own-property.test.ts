import assert from "node:assert";
import { transformSync } from "esbuild";
import { expect, test } from "vitest";
import { format, fuzz, replay, shrink } from "../../index.ts";
import { mayReturnNothing } from "../../properties/forgotten-return.ts";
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
const OUTER = { assert, expect, helper: () => {}, seen: [], calls: 0, LEAST: 1, __name: (local) => local };

/** From text, so that no compiler drops an unused expression: as written, and as tsx and a minifier leave it. */
function compile(text) {
  const compiled = [{ keepNames: true, minifyWhitespace: true }, { minify: true }].map(
    (options) => transformSync(`return [${text}][0]`, options).code,
  );
  return [`return ${text}`, ...compiled].map((code) =>
    new Function(...Object.keys(OUTER), code)(...Object.values(OUTER)),
  );
}

test.each([
  "() => {}",
  "() => undefined",
  "(s) => s.isSafe",
  "(s) => { return s.isSafe; }",
  "({ leader }) => { leader === 1; }",
  "({ isr }) => { const ok = isr.length >= LEAST; }",
  "(s) => { /* must not throw (ever) */ s.settings.acks === 'f(x)'; // return?\n }",
  "function (s) { const n = s.isr.length; if (n > 0) n >= 2; }",
  "({ holds(s) { s.acknowledged.every((name) => s.brokers.some(({ log }) => log.includes(name))); } }).holds",
  "(s) => { s.brokers.every((b) => b.hw <= Math.max(...s.brokers.map((o) => o.leo))); }",
  "(s) => { s.brokers.every((b) => { return b.hw <= b.leo; }); }",
  "(s) => { if (s.leader === null) return true; s.isr.includes(s.leader); }",
  "(s) => { s.brokers.forEach((b) => { if (b.hw > b.leo) return false; }); }",
  "(s) => s.brokers.forEach(function (b) { if (b.leads && b.hw > b.leo) return false; })",
  "(s) => { let ok = true; for (const b of s.brokers) if (b.hw > b.leo) ok = false; }",
  "(s) => { const bad = []; for (let i = 0; i < s.isr.length; i++) bad.push(i); bad.length === 0; }",
  "(s) => { const isUp = (b) => b.status === 'up'; s.brokers.some((b) => isUp(b)); }",
  "(s) => { const { isr, elr } = s; new Set([...isr, ...elr]).size === isr.length + elr.length; }",
])("a forgotten return is an error: %s", async (text) => {
  const versions = compile(text);
  expect(versions.filter(mayReturnNothing).map(String)).toEqual([]);
  await expect(fuzzWith({ holds: versions[0] })).rejects.toThrow("first-leads returned nothing and asserts nothing");
});

test.each([
  "(s) => { assert(s.isr); }",
  "(s) => assert.match(s.settings.kafka, /^['\\d]/)",
  "(s) => { /['(]/.test(''); helper(s); '' }",
  "(s) => { if (s.leader === null) return true; expect(s.replicas).toContain(s.leader); }",
  "(s) => { expect(s.isr).to.exist; }",
  "(s) => s.brokers.forEach((b) => { if (b.hw < 0) throw new Error('negative'); })",
  "(s) => { s.brokers.forEach(helper); }",
  "(s) => { helper?.(s); }",
  "(s) => { const check = helper; check(s); }",
  "(s) => { const check = (b) => helper(b); check(s); }",
  "(s) => { const x = s.isr; (0, helper)(x); }",
  "(s) => { if (!s.isr) return false; }",
  "(s) => { for (const b of s.brokers) if (b.hw < 0) return false; }",
  "(s) => { if (s.leader === 99) return (\n s.isr.includes(99)\n); }",
  "(s) => (s.isr ? undefined : false)",
  "(s) => s.brokers.find((b) => b.id === 99)?.leads",
  "(s) => { seen.push(s.leader); }",
  "() => { calls++; }",
  "((s) => { assert(s); }).bind(null)",
])("one that might mean it may return nothing, with a warning: %s", async (text) => {
  const versions = compile(text);
  expect(versions.filter((holds) => !mayReturnNothing(holds)).map(String)).toEqual([]);
  const { status, warnings } = await fuzzWith({ holds: versions[0] });
  expect([status, warnings]).toEqual(["pass", [{ message: expect.stringContaining("first-leads returned nothing") }]]);
});

test("replay and shrink hold a property to the same rule", async () => {
  const { violation } = await fuzz({ ...search, faults: "stop=any", own: [firstLeads] });
  const [forgetful, doubtful] = ["(s) => { s.leader === 1; }", "(s) => { helper(s); }"].map((text) => [
    { ...firstLeads, holds: compile(text)[0] },
  ]);
  for (const command of [replay, shrink]) {
    await expect(command(violation, { own: forgetful })).rejects.toThrow("asserts nothing");
    expect(format(await command(violation, { own: doubtful }))).toContain("first-leads returned nothing");
  }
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
