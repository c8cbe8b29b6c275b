import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { invoke, scratch } from "./isrcheck.ts";

test.each([
  ["check --nope", /unknown option '--nope'/],
  ["check --rf 0", /rf must be an integer from 1 to 9, not "0"/],
  ["check missing.properties", /missing\.properties: no such file/],
  ["check --rf 3 --survive meteor=1", /fault kind in --survive must be one of/],
  ["check --rf 3 --out file/reports", /file\/reports: cannot be written/],
  ["fuzz --runs 1 --out=", /--out must be a non-empty string/],
  ["replay report.json --html=", /--html needs the name of a file/],
  ["conform --runs 5000000000", /^error: --runs must be an integer from 1 to 100000/],
  ["conform --record=", /--record must be a non-empty string/],
  ["fuzz --without seatbelt", /without must be one of epoch-truncation/],
  ["fuzz --kafka 3.9 --elr on", /no eligible leader replicas/],
  ["fuzz --time soon", /--time takes a duration/],
  ["fuzz --run 3", /--run needs the --seed/],
  ["fuzz --runs many", /^error: --runs must be an integer of at least 1, not "many"/],
  ["fuzz --shard 0/2", /^error: --shard needs --seed and --runs/],
  ["fuzz --property nope", /--property must be one of/],
  ["check --exhaustive --max-states x", /^error: --max-states must be an integer/],
  ["check --max-states 5", /bound --exhaustive, which is not given/],
  ["check --writable-with 10", /^error: --writable-with must be "rack" or an integer from 0 to 9/],
  ["conform --time-scale 0", /^error: --time-scale must be a number from 0.05 to 10/],
  ["conform a.scenario --runs 2", /^error: --runs is for generated scenarios/],
  ["check --require speed", /^error: each of --require must be no-duplicates or in-order/],
  ["impact --stop 1,x", /^error: each of --stop must be an integer/],
  ["impact --stop-rack a --stop-rack b", /--stop-rack.* takes one value, once/],
  ["impact --plan a.json --plan b.json", /--plan.* takes one value, once/],
  ["replay missing.json", /missing\.json: no such file/],
  ["replay cut.json", /cut\.json:\d+: not valid JSON: it ends too early/],
])("%s exits 2 with the cause", async (args, cause) => {
  const cwd = scratch();
  writeFileSync(join(cwd, "file"), "");
  writeFileSync(join(cwd, "cut.json"), readFileSync("shrink-reports/acks-1.json", "utf8").slice(0, -40));
  const { status, stdout, stderr } = await invoke(args, { cwd });
  expect(stderr).toMatch(cause);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect([status, stdout]).toEqual([2, ""]);
  expect(readdirSync(cwd).sort()).toEqual(["cut.json", "file"]);
});

test("a flag that is given twice adds to its list, or else says that the last counts", async () => {
  const twice = "--require in-order --require no-duplicates --fail-on-defect merged-metadata --fail-on-defect none";
  const { stderr, json } = await invoke(`check --rf 2 --rf 1 --runs 1 --runs 1 --survive none ${twice} --format json`);
  const [{ model, delivery, policy }] = json().results;
  expect([model.replicationFactor, delivery.required, policy.failOnDefect]).toEqual([
    1,
    ["in-order", "no-duplicates"],
    ["merged-metadata"],
  ]);
  expect(stderr).toBe("warning: --rf is given more than once, and only the last counts\n");
});

test("a bad flag is annotated under GitHub Actions, and stays text", async () => {
  const { stderr } = await invoke("check --##[group]", { env: { GITHUB_ACTIONS: "true" } });
  expect(stderr).toMatch(/^error: unknown option.*\n::error::unknown option/);
  expect(stderr).not.toContain("##[");
});
