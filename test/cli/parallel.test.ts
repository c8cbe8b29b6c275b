import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { invoke, isrcheck, printed, scratch } from "./isrcheck.ts";

/** All that must not depend on how the runs were divided. */
function essence(run) {
  const { status, runs, steps, witnesses, exemptions, knownDefects, violation } = run.json();
  return {
    code: run.status,
    status,
    runs,
    steps,
    witnesses,
    exemptions,
    knownDefects,
    violation,
    report: violation && readFileSync(join(run.cwd, violation.report), "utf8"),
  };
}

async function runShards(campaign, cwd) {
  for (const index of [0, 1, 2, 3])
    writeFileSync(join(cwd, `${index}.json`), (await invoke(`${campaign} --shard ${index}/4 --workers 1`)).stdout);
  return ["0.json", "1.json", "2.json", "3.json"];
}

test("three workers give what one gives", async () => {
  const campaign = "fuzz --seed workers --runs 1800 --format json";
  expect(essence(await invoke(`${campaign} --workers 3`))).toEqual(essence(await invoke(`${campaign} --workers 1`)));
});

test.each([
  ["a pass", "fuzz --seed shards --runs 203 --format json", "pass"],
  ["a pass through known defects", "fuzz --seed shards --runs 60 --kafka 3.2 --format json", "pass"],
  [
    "a known defect that fails",
    "fuzz --seed shards --runs 600 --kafka 3.2 --fail-on-defect fenced-broker-admitted --format json",
    "fail",
  ],
  [
    "a violation",
    "fuzz --seed shards --runs 600 --without unclean-restart-detection --faults power-loss=1,stop=any --format json",
    "fail",
  ],
])("four shards merge into the unsharded result of %s", async (_, campaign, status) => {
  const cwd = scratch();
  const merged = essence(
    await invoke(["merge", ...(await runShards(campaign, cwd)).reverse(), "--format", "json"], { cwd }),
  );
  expect(merged).toEqual(essence(await invoke(campaign)));
  expect(merged.status).toBe(status);
});

test("merge prints a command by seed only when that command tells the same story", async () => {
  const cwd = scratch();
  const shard = (await invoke("fuzz --seed s --runs 50 --without min-isr-check --shard 0/1 --format json")).json();
  const merged = async (changes) => {
    writeFileSync(join(cwd, "0.json"), JSON.stringify({ ...shard, shard: { ...shard.shard, ...changes } }));
    const { status, stdout } = await invoke("merge 0.json --html page.html", { cwd });
    expect(status).toBe(1);
    return { stdout, page: readFileSync(join(cwd, "page.html"), "utf8") };
  };
  const { stdout } = await merged({});
  const again = await invoke(`${printed(stdout, "By seed")} --format json`);
  const reportIn = (folder) => readFileSync(join(folder, printed(stdout, "Replay").split(" ")[1]), "utf8");
  expect([again.status, reportIn(again.cwd)]).toEqual([1, reportIn(cwd)]);

  // Neither can be executed again here, so even a story that a shard brings along is told without its seed.
  shard.violation.details = JSON.parse(reportIn(cwd));
  expect(shard.violation.details.found.command).toContain("--seed");
  for (const changes of [{ version: "0.1.0" }, { options: { ...shard.shard.options, embedded: "4.4.0" } }])
    for (const text of Object.values(await merged(changes))) expect(text).not.toMatch(/By seed|--run \d/);
});

test("merge refuses a shard that is missing, repeated, foreign or cut short", async () => {
  const cwd = scratch();
  const [last, ...others] = (await runShards("fuzz --seed shards --runs 8 --format json", cwd)).reverse();
  const shard = JSON.parse(readFileSync(join(cwd, last), "utf8"));
  const refusal = async (replacement) => {
    if (replacement) writeFileSync(join(cwd, "odd.json"), JSON.stringify(replacement));
    const { status, stderr } = await invoke(["merge", ...others, ...(replacement ? ["odd.json"] : [])], { cwd });
    expect(status).toBe(2);
    return stderr;
  };
  expect(await refusal(undefined)).toContain("missing shard: 3/4");
  expect(await refusal({ ...shard, shard: { ...shard.shard, index: 0 } })).toContain(
    "odd.json: shard 0/4 is also in 0.json",
  );
  expect(await refusal({ ...shard, seed: "other" })).toContain("odd.json: this shard has another seed");
  expect(await refusal({ ...shard, shard: { ...shard.shard, options: { settings: { acks: "1" } } } })).toContain(
    "another set of flags",
  );
  expect(await refusal({ ...shard, shard: { ...shard.shard, version: "0.1.0" } })).toContain("another version");
  expect(await refusal({ ...shard, runs: 1 })).toContain("cut short after 1 of its 2 runs");
  expect(await refusal({ ...shard, shard: undefined })).toMatch(
    /odd\.json:1: not a valid result of fuzz --shard.*shard: missing/,
  );
});

test("a worker that dies is our fault, and never a pass", () => {
  const cwd = scratch();
  // The search calls Math.clz32 at every step, so this ends the thread in the middle of a batch. Thread 1 is the command's.
  const sabotage =
    "const { clz32 } = Math; let calls = 0; Math.clz32 = (n) => (++calls > 1e6 ? process.exit(9) : clz32(n));";
  writeFileSync(join(cwd, "die.cjs"), `if (require("node:worker_threads").threadId > 1) { ${sabotage} }`);
  const { status, stdout, stderr } = isrcheck("fuzz --seed dying --runs 100000 --workers 2", {
    cwd,
    env: { NODE_OPTIONS: "--require ./die.cjs" },
  });
  expect([status, stdout, stderr]).toEqual([70, "", expect.stringContaining("a worker thread died")]);
});
