import { spawnSync } from "node:child_process";
import { closeSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { conform, fuzz, merge, replay, runScenario } from "../../index.ts";
import { MAIN, scratch } from "./isrcheck.ts";

test.runIf(process.platform === "linux")("standard output on a full disk exits 2 with the cause", () => {
  const full = openSync("/dev/full", "w");
  const { status, stderr } = spawnSync(process.execPath, [MAIN, "--help"], {
    stdio: ["ignore", full, "pipe"],
    env: {},
  });
  closeSync(full);
  expect([status, `${stderr}`]).toEqual([2, "error: standard output cannot be written: the disk is full\n"]);
});

test.each([
  ["cut short", () => `{"x":${"[".repeat(5000)}`],
  ["otherwise valid", (report) => report.replace("{", `{"x":${"[".repeat(5000)}${"]".repeat(5000)},`)],
])("a deeply nested report, %s, is refused by name", async (_, deepen) => {
  const file = join(scratch(), "deep.json");
  writeFileSync(file, deepen(readFileSync("shrink-reports/acks-1.json", "utf8")));
  await expect(replay(file)).rejects.toThrow("deep.json:1: the JSON is nested too deeply");
  await expect(merge([file])).rejects.toThrow("deep.json:1: the JSON is nested too deeply");
});

test("of five billion shards, the first missing ones are named", async () => {
  const result = await fuzz({ seed: "s", runs: 1, shard: "0/2", workers: 1 });
  const huge = { ...result, shard: { ...result.shard, count: 5e9 } };
  await expect(merge([huge])).rejects.toThrow(/^missing shards: 1\/5000000000, .* 20\/5000000000$/);
});

test.each([[{}], [undefined], [{ leader: undefined }]])("a target that observes %o is an error", async (shown) => {
  const target = { name: "blind", begin: async () => {}, execute: async () => {}, observe: async () => shown };
  const scenario = { text: "config rf=3\nstop 1\nexpect leader=2" };
  await expect(runScenario(scenario, { target })).rejects.toThrow("the target blind observes nothing");
  await expect(conform(target, { scenarios: [scenario] })).rejects.toThrow("the target blind observes nothing");
});
