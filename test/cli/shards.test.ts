import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { essence } from "./essence.ts";
import { invoke, printed, scratch } from "./isrcheck.ts";

async function runShards(campaign, cwd) {
  for (const index of [0, 1, 2, 3])
    writeFileSync(join(cwd, `${index}.json`), (await invoke(`${campaign} --shard ${index}/4 --workers 1`)).stdout);
  return ["0.json", "1.json", "2.json", "3.json"];
}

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
