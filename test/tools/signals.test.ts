import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { check, format, fuzz, matrix, run, runScenario } from "../../dist/index.js";
import { render, renderPage } from "../../dist/report/render.js";
import { ModelTarget } from "../../dist/scenario/model-target.js";
import { MAIN, scratch } from "../cli/isrcheck.ts";

const REPORT = resolve("shrink-reports/acks-1.json");
const TOPICS = resolve("examples/topics.txt");
const PASSED = /\bPASS\b|"status": ?"pass"/;

/** The process signals itself when it starts to listen, so no clock is involved. */
function signalled(args, signal, cwd) {
  const hook = `process.on("newListener", (name) => name === "SIGHUP" && process.kill(process.pid, "${signal}"))`;
  return spawnSync(process.execPath, ["--import", `data:text/javascript,${hook}`, MAIN, ...args], {
    cwd,
    encoding: "utf8",
  });
}

test.each([
  ["SIGINT", ["check", TOPICS]],
  ["SIGINT", ["matrix", "--rf", "2,3", "--acks", "1"]],
  ["SIGTERM", ["matrix", "--rf", "2,3", "--acks", "1", "--format", "json"]],
  ["SIGINT", ["fuzz", "--time", "1h"]],
  ["SIGINT", ["run", "long.scenario"]],
  ["SIGTERM", ["run", "long.scenario", "--format", "json"]],
  ["SIGINT", ["impact", TOPICS, "--stop", "7"]],
  ["SIGINT", ["merge", "shard.json"]],
])("%s cuts %j short", async (signal, args) => {
  const cwd = scratch();
  writeFileSync(join(cwd, "long.scenario"), `config rf=3\n${"expect isr=1,2,3\n".repeat(1000)}`);
  if (args[0] === "merge")
    writeFileSync(join(cwd, "shard.json"), JSON.stringify(await fuzz({ seed: "s", runs: 5, shard: "0/1" })));
  const { status, stdout, stderr } = signalled(args, signal, cwd);
  expect([status, stderr]).toEqual([130, expect.stringContaining("cut short")]);
  expect(stdout).not.toMatch(PASSED);
});

test.each([
  ["explain", TOPICS],
  ["replay", REPORT],
  ["shrink", REPORT],
])("SIGINT ends %s as it reads its input, with no result", (command, file) => {
  const cwd = scratch();
  // The writer's open returns once the command has opened the pipe.
  const script = 'mkfifo in.txt; (exec 3>in.txt; kill -INT $$; cat >&3) <"$0" & exec "$@" in.txt';
  const { signal, stdout } = spawnSync("sh", ["-c", script, file, process.execPath, MAIN, command], {
    cwd,
    encoding: "utf8",
  });
  expect([signal, stdout]).toEqual(["SIGINT", ""]);
});

const passing = { text: `config rf=3\n${"expect isr=1,2,3\n".repeat(3)}` };

test.each([
  ["check", (options) => check(TOPICS, options)],
  ["matrix", (options) => matrix({ replicationFactor: [3, 4], minInsyncReplicas: 2 }, { ...options, runs: 41 })],
  ["fuzz", (options) => fuzz({ ...options, seed: "s", runs: 1000, workers: 1 })],
  ["run", () => run([passing], { signal: AbortSignal.abort() })],
])("%s, aborted as it shows progress, passes in no format", async (_, command) => {
  const controller = new AbortController();
  const result = await command({ signal: controller.signal, onProgress: () => controller.abort() });
  expect(result.interrupted).toBe(true);
  const colors = new Proxy({}, { get: () => String });
  for (const text of [
    format(result),
    ...["json", "markdown", "junit"].map((name) => render(result, name, { colors, program: "isrcheck" })),
  ]) {
    expect(text).not.toMatch(PASSED);
    expect(text).toMatch(/cut short|"interrupted": true/);
  }
  expect(renderPage(result, "isrcheck")).not.toMatch(/"PASS\b/);
});

test("a scenario that never waits hears an abort that comes while it runs", async () => {
  const controller = new AbortController();
  const target = new ModelTarget();
  const observe = target.observe.bind(target);
  target.observe = () => {
    setImmediate(() => controller.abort());
    // Outlasts the time for which a run may be deaf, on any machine.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
    return observe();
  };
  await expect(runScenario(passing, { target, signal: controller.signal })).rejects.toThrow("aborted");
});
