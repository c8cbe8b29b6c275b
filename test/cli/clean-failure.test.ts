import { chmodSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { conform, fuzz, merge, replay, runScenario } from "../../index.ts";
import { invoke, scratch } from "./isrcheck.ts";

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

test.each([[{}], [undefined], [{ leader: undefined }], [{ Leader: "2" }]])(
  "a target that observes %o is an error",
  async (shown) => {
    const target = { name: "blind", begin: async () => {}, execute: async () => {}, observe: async () => shown };
    const scenario = { text: "config rf=3\nstop 1\nexpect leader=2" };
    await expect(runScenario(scenario, { target })).rejects.toThrow("the target blind observes nothing");
    await expect(conform(target, { scenarios: [scenario] })).rejects.toThrow("the target blind observes nothing");
  },
);

test("a target that shows only keys which no line expects is an error", async () => {
  const target = { name: "half", begin: async () => {}, execute: async () => {}, observe: async () => ({ hw: "0" }) };
  await expect(runScenario({ text: "config rf=3\nexpect isr=3" }, { target })).rejects.toThrow(/:2: .*such as isr$/);
});

test("a shard whose failing run is far beyond its campaign is refused, not searched for", async () => {
  const result = await fuzz({ seed: "s", runs: 50, shard: "0/1", settings: { without: ["min-isr-check"] } });
  const far = { ...result, violation: { ...result.violation, run: 5e9 } };
  await expect(merge([far])).rejects.toThrow("its failing run, 5000000000, is not one of this shard's");
});

test.each([
  ["flow", `topics: ${"[".repeat(30_000)}`],
  ["block", `topics:\n${"- ".repeat(30_000)}x`],
])("a policy nested deeply in %s style is refused by name", async (_, text) => {
  const cwd = scratch();
  writeFileSync(join(cwd, "deep.yaml"), text);
  const { status, stderr } = await invoke("explain --policy deep.yaml", { cwd });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/^error: deep.yaml:\d: .* nested too deeply/)]);
});

test.runIf(process.getuid?.() === 0 && process.platform === "linux")(
  "a folder that the system will not make is an error",
  async () => {
    const { status, stderr } = await invoke(["shrink", resolve("shrink-reports/acks-1.json"), "--out", "/proc/a/b"]);
    expect([status, stderr]).toEqual([2, expect.stringContaining("/proc/a: cannot be written (ENOENT)")]);
  },
);

function scenarioFolder() {
  const cwd = scratch();
  mkdirSync(join(cwd, "below"));
  writeFileSync(join(cwd, "below/good.scenario"), "config rf=1\nexpect leader=1\n");
  return cwd;
}

test("run takes each scenario of a folder once, whatever circles its links make", async () => {
  const cwd = scenarioFolder();
  for (const [link, target] of Object.entries({ a: ".", "below/b": "..", loop: "loop" }))
    symlinkSync(target, join(cwd, link));
  const { status, json } = await invoke("run . --format json", { cwd });
  expect([status, json().results.map(({ file }) => file)]).toEqual([0, ["below/good.scenario"]]);
});

test.for([
  ["a link that leads round in a circle", (cwd) => symlinkSync("x.scenario", join(cwd, "x.scenario"))],
  ["its name is not UTF-8", (cwd) => writeFileSync(Buffer.from(`${cwd}/caf\xe9.scenario`, "latin1"), "")],
  ["permission denied", (cwd) => mkdirSync(join(cwd, "closed"), 0)],
])("run goes on past what it cannot read, but does not pass: %s", async ([reason, spoil], { skip }) => {
  // Nothing is closed to root, and only Linux takes any bytes for a name.
  skip(process.platform !== "linux" || (reason === "permission denied" && process.getuid() === 0));
  const cwd = scenarioFolder();
  spoil(cwd);
  if (reason === "permission denied") onTestFinished(() => chmodSync(join(cwd, "closed"), 0o700));
  for (const format of ["text", "json", "junit"]) {
    const { status, stdout } = await invoke(`run . --format ${format} --html page.html`, { cwd });
    expect([status, stdout.includes("good.scenario"), stdout.includes(reason)]).toEqual([3, true, true]);
  }
  expect(readFileSync(join(cwd, "page.html"), "utf8")).toContain(reason);
  expect(await invoke("conform .", { cwd })).toMatchObject({ status: 2, stderr: expect.stringContaining(reason) });
});
