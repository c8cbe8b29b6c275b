import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test, vi } from "vitest";
import { check, format, fuzz, matrix, run, runScenario } from "../../dist/index.js";
import { render, renderPage } from "../../dist/report/render.js";
import { ModelTarget } from "../../dist/scenario/model-target.js";
import { OperatorSearch } from "../../dist/search/operations/complete.js";
import { completeSettings } from "../../dist/settings/settings.js";
import { MAIN, scratch } from "../cli/isrcheck.ts";

const REPORT = resolve("shrink-reports/acks-1.json");
const TOPICS = resolve("examples/topics.txt");
const PASSED = /\bPASS\b|"status": ?"pass"/;
const SAID = /^cut short by a signal, so nothing counts as passed\n$/m;
const HOUR = 3_600_000;

/**
 * No clock decides these tests. `delays` replace those of the main thread's timers: the grace, and the wait for the
 * command's thread to end. With `signal`, the process signals itself as soon as it listens.
 */
function launch(args, { delays, signal, cwd = scratch(), env }) {
  const hook = `import { isMainThread } from "node:worker_threads";
    if (isMainThread) {
      const [start, delays] = [setTimeout, [${delays}]];
      globalThis.setTimeout = (callback) => start(callback, delays.shift());
      process.on("newListener", (name) => name === "SIGHUP" && ${signal ? `process.kill(process.pid, "${signal}")` : 0});
    }`;
  const command = ["--import", `data:text/javascript,${encodeURIComponent(hook)}`, MAIN, ...args];
  return spawn(process.execPath, command, { cwd, env: { ...process.env, ...env } });
}

async function ending(child) {
  const [stdout, stderr, [status, signal]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "exit"),
  ]);
  expect(stderr).toMatch(SAID);
  expect(stderr).not.toMatch(/error|fault/);
  expect(stdout).not.toMatch(PASSED);
  return { status: status ?? signal, stdout };
}

const [PATIENT, FORCED] = [[HOUR], [0, HOUR]];

test.each([
  ["SIGINT", ["check", TOPICS]],
  ["SIGINT", ["matrix", "--rf", "2,3", "--acks", "1"]],
  ["SIGTERM", ["matrix", "--rf", "2,3", "--acks", "1"]],
  ["SIGINT", ["fuzz", "--time", "1h"]],
  ["SIGINT", ["run", "long.scenario"]],
  ["SIGTERM", ["run", "long.scenario"]],
  ["SIGINT", ["conform", "--runs", "1"]],
  ["SIGINT", ["conform", "--runs", "1", "--on", "embedded"]],
])("after %s, %j prints a result that says so", async (signal, args) => {
  const cwd = scratch();
  writeFileSync(join(cwd, "long.scenario"), `config rf=3\n${"expect isr=1,2,3\n".repeat(1000)}`);
  const { status, stdout } = await ending(launch([...args, "--format", "json"], { delays: PATIENT, signal, cwd }));
  expect([status, JSON.parse(stdout).interrupted]).toEqual([130, true]);
});

test.each([
  ["SIGINT", ["explain", TOPICS]],
  ["SIGTERM", ["explain", TOPICS, "--format", "json"]],
  ["SIGINT", ["impact", TOPICS, "--stop", "7", "--html", "page.html"]],
  ["SIGINT", ["replay", REPORT, "--acks", "all", "--html", "page.html"]],
  ["SIGINT", ["shrink", REPORT, "--out", "."]],
  ["SIGINT", ["merge", "shard.json"]],
])("after %s, %j prints no result", async (signal, args) => {
  const cwd = scratch();
  if (args[0] === "merge")
    writeFileSync(join(cwd, "shard.json"), JSON.stringify(await fuzz({ seed: "s", runs: 5, shard: "0/1" })));
  expect(await ending(launch(args, { delays: PATIENT, signal, cwd }))).toEqual({ status: 130, stdout: "" });
  expect(readdirSync(cwd).filter((name) => !name.endsWith(".json"))).toEqual([]);
});

test.each(["check", "explain", "replay"])("%s is ended while its standard input never ends", async (command) => {
  const child = launch([command, "-"], { delays: FORCED });
  // More than a pipe holds, so the command is reading once this is taken.
  await new Promise((taken) => child.stdin.write("#\n".repeat(2 ** 20), taken));
  child.kill("SIGINT");
  expect(await ending(child)).toEqual({ status: 130, stdout: "" });
});

test("a command is ended while nobody reads its output", async () => {
  const child = launch(["explain", "-", "--format", "json"], { delays: FORCED });
  const topic = (_, index) => `Topic: t${index}\tPartitionCount: 1\tReplicationFactor: 3\tConfigs: \n`;
  child.stdin.end(Array.from({ length: 2000 }, topic).join(""));
  await once(child.stdout, "readable");
  child.kill("SIGTERM");
  expect(await Promise.all([text(child.stderr), once(child, "exit")])).toEqual([
    expect.stringMatching(SAID),
    [130, null],
  ]);
});

test("a thread that cannot be ended takes the process with it, which says so first", async () => {
  const cwd = scratch();
  spawnSync("mkfifo", ["in.txt"], { cwd });
  const child = launch(["explain", "in.txt"], { delays: [0, 0], cwd });
  // Once the writer has opened the pipe the command is reading, and nothing comes.
  const writer = spawn("sh", ["-c", `exec 3>in.txt; kill -TERM ${child.pid}; exec cat`], { cwd });
  const { status, stdout } = await ending(child);
  writer.stdin.end();
  expect([status === "SIGINT" ? 130 : status, stdout]).toEqual([130, ""]);
});

const isRunning = (pid) => existsSync(`/proc/${pid}/exe`);

test.runIf(existsSync("/proc/self")).each([
  ["kustomize", ["check", ".", "--render"], FORCED],
  ["mvn", ["conform", "--runs", "1"], FORCED],
  ["mvn", ["conform", "--runs", "1"], PATIENT],
])("no %s and no temporary folder outlasts %j, with delays %j", async (tool, args, delays) => {
  const [cwd, bin, cache] = [scratch(), join(scratch(), "bin"), scratch()];
  const script = (name, body) => writeFileSync(join(bin, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  mkdirSync(bin);
  script("javac", "echo javac 21");
  script(tool, `trap "" TERM; echo $$ > ${bin}/pid; exec sleep 3600`);
  writeFileSync(
    join(cwd, "kustomization.yaml"),
    "resources: [topic.yaml]\nnamePrefix: a-\npatches: [{path: p.yaml}]\n",
  );
  writeFileSync(
    join(cwd, "topic.yaml"),
    "apiVersion: kafka.strimzi.io/v1beta2\nkind: KafkaTopic\nmetadata: {name: t}\n",
  );
  const env = { PATH: `${bin}:${process.env.PATH}`, JAVA_HOME: "", KAFKA_HOME: "", ISRCHECK_CACHE: cache };
  const child = launch(args, { delays, cwd, env });
  const pid = await vi.waitFor(() => /(\d+)\n/.exec(readFileSync(join(bin, "pid"), "utf8"))[1], HOUR);
  expect([isRunning(pid), readdirSync(cache).length]).toEqual([true, tool === "mvn" ? 1 : 0]);
  child.kill("SIGTERM");
  expect((await ending(child)).status).toBe(130);
  await vi.waitUntil(() => !isRunning(pid), 60_000);
  expect(readdirSync(cache)).toEqual([]);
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
  const [, pageData] = /id="data">(.*?)<\/script>/s.exec(renderPage(result, "isrcheck"));
  expect(pageData).not.toMatch(/"PASS\b|"tone":"pass"/);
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

test("the search at operator level, which never waits, ends as soon as its signal says so", () => {
  const reason = new Error("aborted");
  let looks = 0;
  const signal = {
    reason,
    get aborted() {
      return ++looks > 5;
    },
  };
  const search = new OperatorSearch(completeSettings({ replicationFactor: 6, minInsyncReplicas: 4 }), { signal });
  expect(() => search.findLoss({ transient: "any", destroy: 1 })).toThrow(reason);
});
