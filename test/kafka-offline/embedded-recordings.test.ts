import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { conform, format, replay, shrink } from "../../index.ts";
import { parseReport } from "../../report/file/parse-report.ts";
import { serializeReport } from "../../report/file/report.ts";
import { pageOf } from "../../report/html/results.ts";
import { scratch } from "../cli/isrcheck.ts";

const FOLDER = "test/recordings/embedded";
const SAMPLE = `${FOLDER}/write-below-min-isr.json`;

function edited(edit) {
  const report = JSON.parse(readFileSync(SAMPLE, "utf8"));
  edit(report, report.question.recording.changes);
  const file = join(scratch(), "edited.json");
  writeFileSync(file, JSON.stringify(report));
  return file;
}

test.each(readdirSync(FOLDER))("the model shows what Kafka's classes showed in %s, after every event", async (name) => {
  const { outcome, violation, details } = await replay(join(FOLDER, name));
  expect(details.report.question.recording.target).toMatch(/^the classes of Kafka \d+\.\d+\.\d+$/);
  expect([outcome, violation?.message]).toEqual(["clean", undefined]);
});

test("a tampered recording fails at that event, with the key and both values in text and on the page", async () => {
  const result = await replay(edited((_, changes) => Object.assign(changes[4], { batches: "<99>" })));
  expect(result).toMatchObject({ outcome: "reproduced", step: 5, violation: { property: "agrees-with-kafka" } });
  expect(format(result)).toContain('batches is "0" on the model, but "<99>" on the classes of Kafka 4.2');
  expect(JSON.stringify(pageOf(result, "isrcheck"))).toContain("agrees-with-kafka is broken");
});

test("a recorded fact stands until a later event changes it", async () => {
  const file = edited((_, changes) => delete changes.at(-1).answers);
  expect(await replay(file)).toMatchObject({ outcome: "reproduced", step: 46 });
});

test("a model without a safeguard fails the recording", async () => {
  const { outcome, violation } = await replay(SAMPLE, { settings: { without: ["min-isr-check"] } });
  expect(outcome).toBe("reproduced");
  expect(violation.message).toContain('answers is "" on the model, but "b NOT_ENOUGH_REPLICAS"');
});

test.each([
  ["an entry too few", (_, changes) => changes.pop()],
  ["no facts", (_, changes) => changes.fill({})],
  ["a settle", ({ events }) => events.splice(-1, 1, { type: "settle" })],
])("a recording with %s is refused", async (_, edit) => {
  await expect(replay(edited(edit))).rejects.toThrow("one entry for each event");
});

test("a recording is written as it was read", () => {
  const text = readFileSync(SAMPLE, "utf8");
  expect(serializeReport(parseReport(text, SAMPLE))).toBe(text);
});

test("shrink refuses a recording", async () => {
  await expect(shrink(SAMPLE)).rejects.toThrow("conform --on embedded");
});

test.each([
  [{ workers: 2 }, "workers is for live brokers"],
  [{ timeScale: 1 }, "timeScale is for live brokers"],
  [{ shard: "0/2" }, "shard needs the seed"],
  [{ reports: [SAMPLE], runs: 2 }, "runs is for generated schedules"],
  [{ reports: [SAMPLE, SAMPLE], record: "unused" }, "two reports would be recorded as"],
])("conform refuses %j before it starts a JVM", async (options, message) => {
  await expect(conform("embedded", options)).rejects.toThrow(message);
});

test("a recording never replaces an ordinary report", async () => {
  const file = edited((report) => {
    report.question = { properties: ["logs-agree"], anyLoss: false };
    report.violation.property = "logs-agree";
  });
  await expect(conform("embedded", { reports: [file], record: join(file, "..") })).rejects.toThrow("would replace");
});
