import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { conform, replay } from "../../index.ts";
import { isrcheck, scratch } from "../cli/isrcheck.ts";

const SAMPLE = resolve("test/recordings/embedded/write-below-min-isr.json");

test.each(["4.2", "4.4"])("generated schedules agree on Kafka %s, and so do their recordings", async (kafka) => {
  const result = await conform("embedded", { seed: "ci", runs: 20, settings: { kafka }, record: scratch() });
  expect(result.disagreement?.message).toBeUndefined();
  expect(result).toMatchObject({ status: "pass", runs: 20, stopped: null });
  expect(result.target).toContain(kafka);
  expect(Object.values(result.events).reduce((sum, count) => sum + count)).toBe(result.steps);
  expect(result.recorded).toHaveLength(20);
  for (const file of result.recorded) expect((await replay(file)).outcome).toBe("clean");
});

test("a removed safeguard is caught and shrunk, and its report replays without a JVM", () => {
  const args = ["conform", "--on", "embedded", SAMPLE, "--without", "min-isr-check", "--format", "json"];
  const { status, json, cwd } = isrcheck(args, { env: process.env });
  const { steps, disagreement } = json();
  expect(status).toBe(1);
  expect(disagreement.differences).toContainEqual({ key: "answers", model: "", target: "b NOT_ENOUGH_REPLICAS" });
  expect(disagreement.events).toBeLessThan(steps / 4);
  const replayed = (...flags) => isrcheck(["replay", disagreement.report, ...flags], { cwd, env: { PATH: "" } });
  expect(replayed()).toMatchObject({ status: 1, stdout: expect.stringContaining(disagreement.message) });
  expect(replayed("--without", "none").status).toBe(0);
});

test("a report is recorded under its own name, and Kafka shows what it showed before", async () => {
  const record = scratch();
  const { status, recorded } = await conform("embedded", { reports: [SAMPLE], record });
  expect([status, recorded]).toEqual(["pass", [join(record, "write-below-min-isr.json")]]);
  expect(readFileSync(recorded[0], "utf8")).toBe(readFileSync(SAMPLE, "utf8"));
});

test("an abort is inconclusive, and names the schedule whose turn it was", async () => {
  const controller = new AbortController();
  const onProgress = (message) => message.includes("agree") && controller.abort();
  expect(await conform("embedded", { reports: [SAMPLE, SAMPLE], signal: controller.signal, onProgress })).toMatchObject(
    {
      status: "inconclusive",
      runs: 1,
      stopped: { reason: "interrupted", file: SAMPLE },
    },
  );
});

test("a shard that runs out of time is inconclusive", async () => {
  const { status, planned, stopped } = await conform("embedded", { seed: "ci", runs: 10, shard: "1/4", timeMs: 0 });
  expect([status, planned, stopped.reason]).toEqual(["inconclusive", 3, "time ran out"]);
  expect(stopped.repeat.join(" ")).toBe("conform --on embedded --kafka 4.2 --seed ci --run 1");
});
