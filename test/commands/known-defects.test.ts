import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import picocolors from "picocolors";
import { afterAll, expect, test } from "vitest";
import { check } from "../../commands/check/check.ts";
import { listDefects } from "../../commands/check/known-defects.ts";
import { matrix } from "../../commands/matrix.ts";
import { replay } from "../../commands/replay.ts";
import { annotationsOf } from "../../report/annotations.ts";
import { pageOf } from "../../report/html/results.ts";
import { render } from "../../report/render.ts";
import { fitDefect } from "../../search/stories/fit.ts";
import { completeSettings } from "../../settings/settings.ts";
import { unwrap } from "../report/unwrap.ts";

const out = mkdtempSync(join(tmpdir(), "isrcheck-"));
afterAll(() => rmSync(out, { recursive: true }));

const STYLE = { colors: picocolors.createColors(false), program: "isrcheck" };
const SAFE = { replicationFactor: 3, minInsyncReplicas: 2, acks: "all" };
const gate = (settings, options) => check([], { settings, runs: 20, workers: 1, ...options });
const idsOf = ({ knownDefects }) => knownDefects.map(({ id }) => id);
const passed = await gate(SAFE, { out });

test("a pass lists the defects that can reach it, with reports that replay", async () => {
  const [{ status, durability, model }] = passed.results;
  expect([status, idsOf(durability)]).toEqual([
    "pass",
    ["merged-metadata", "forgotten-expansion", "retry-after-deletion"],
  ]);
  for (const { report, fixedIn } of durability.knownDefects) {
    expect(fixedIn).toBeNull();
    expect(await replay(report, {})).toMatchObject({ outcome: "reproduced", settings: model });
  }
});

test("every format says what the pass leaves out", () => {
  const pages = [annotationsOf(passed), pageOf(passed, "isrcheck").cards].map((page) => JSON.stringify(page));
  for (const text of [...pages, ...["text", "markdown", "junit"].map((format) => render(passed, format, STYLE))]) {
    expect(unwrap(text)).toMatch(/(except through|leaving aside) 3 known defects of Kafka/);
    expect(unwrap(text)).toContain("Keep the ISR from flapping");
  }
  expect(pageOf(passed, "isrcheck").stories).toHaveLength(3);
});

test("without faults no defect is listed", async () => {
  const { durability } = (await gate(SAFE, { survive: "stop=0", failOnDefect: "all" })).results[0];
  expect(durability).toMatchObject({ status: "pass", knownDefects: [] });
});

test.each([
  [{}, ["forgotten-expansion"]],
  [{ without: ["pending-isr-kept"] }, undefined],
])("a defect fails the gate when asked to (%j, %j)", async (settings, failOnDefect) => {
  const result = await gate({ ...SAFE, ...settings }, { failOnDefect });
  expect(result.results[0].durability).toMatchObject({ status: "fail", knownDefect: "forgotten-expansion" });
  expect(unwrap(render(result, "text", STYLE))).toMatch(/Fix: .*To lower the risk of forgotten-expansion/);
});

test.each(["a", "b"])("a loss that needs no race fails, and names its defect (seed %s)", async (seed) => {
  const settings = { replicationFactor: 2, minInsyncReplicas: 2, kafka: "4.2" };
  const { results } = await gate(settings, { survive: "stop=any,reassign=2", writableWith: 0, seed, runs: 2, out });
  const expected = { status: "fail", knownDefect: "removed-replica-in-elr", scenario: expect.any(String) };
  expect(results[0].durability).toMatchObject(expected);
});

test.each([
  ["2.0", undefined],
  ["3.8", ["stale-fetch-response"]],
])("on %s, the fix for a bug that Kafka has fixed is the upgrade", async (kafka, failOnDefect) => {
  const [{ status, fix }] = (await gate({ ...SAFE, kafka }, { failOnDefect, runs: 2 })).results;
  expect([status, fix.changes]).toEqual(["fail", { kafka: "4.4" }]);
});

test("a defect that only a sampled run met is listed too", () => {
  const settings = completeSettings(SAFE);
  const defect = "forgotten-expansion";
  const met = [{ index: 7, defect, run: fitDefect(defect, settings, { transient: "any" }) }];
  // With one run alone, no story is fitted.
  const listed = listDefects(settings, { survive: { transient: "any" }, writableWith: 1 }, met, { seed: "s", run: 7 });
  expect(listed.map(({ id, details }) => [id, details.settings.repairs, details.found.command.slice(-2)])).toEqual([
    [defect, [], ["--run", "7"]],
  ]);
});

test("matrix lists each passing cell's defects", async () => {
  const { cells } = await matrix({ kafka: ["3.6"] }, { settings: SAFE, runs: 20, workers: 1 });
  expect(cells[0].durability.knownDefects).toMatchObject([
    { id: "retry-after-deletion", fixedIn: null },
    { id: "stale-fetch-response", fixedIn: "3.9.1" },
  ]);
});
