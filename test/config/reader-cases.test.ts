import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { expect, test } from "vitest";
import { readOptions } from "../../cli/options.ts";
import { format } from "../../report/render.ts";
import { invoke } from "../cli/isrcheck.ts";
import { unwrap } from "../report/unwrap.ts";
import { fixOutcomes } from "./fix-samples.ts";
import { gate } from "./gate.ts";

const ROOT = join(process.cwd(), "test/fixtures/reader-cases");
/** Small inputs, each with its model-labelled answer and the source of that. */
const CASES = JSON.parse(readFileSync(join(ROOT, "index.json"), "utf8"));

const FLAGS = ["survive", "writable-with", "kafka", "acks", "topic"];

async function run(args) {
  const options = Object.fromEntries(FLAGS.map((name) => [name, { type: "string" }]));
  const { values, positionals } = parseArgs({ args: args.split(" "), options, allowPositionals: true });
  const [command, ...paths] = positionals;
  const { "writable-with": writableWith, ...others } = values;
  const given = readOptions({ ...others, ...(writableWith && { writableWith }) }, false).options;
  const outcome = await gate(
    command,
    paths.map((path) => join(ROOT, path)),
    given,
  );
  return { ...outcome, text: (outcome.complaint ?? unwrap(format(outcome.result))).replaceAll(ROOT, "") };
}

const cli = (args, env) => invoke(`${args.replace(" ", ` ${ROOT}/`)} --runs 1 --workers 1`, { env });
const said = ({ warnings, unread }) => [
  ...warnings.map(({ message }) => message),
  ...unread.map(({ reason }) => reason),
];

/** For the entries whose answer is more than an exit code. */
const ANSWERS = {
  "check old-java-producer": async (args) => {
    expect(said((await run(args)).result)).toContainEqual(expect.stringMatching(/Java.*acks=1/));
  },
  "check msk-plan-modules/plan.json": async (args) => {
    const { exit, text } = await run(args);
    expect([1, 3]).toContain(exit);
    expect(text).not.toMatch(/not in the input|no cluster uses/);
  },
  "check bitnami-image-mount/compose.yaml": async (args) => {
    const { exit, result } = await run(args);
    const { model } = result.results.find(({ topics }) => topics.includes(null));
    expect([exit, model.replicationFactor, model.minInsyncReplicas]).toEqual([1, 1, 1]);
  },
  "check strimzi-unmanaged": async (args) => {
    const { result, text } = await run(args);
    expect(result.results.filter(({ status }) => status === "pass").flatMap(({ topics }) => topics)).not.toContain(
      "orders",
    );
    expect(text).toMatch(/orders.*managed|managed.*orders/);
  },
  "explain producer-in-flight": async (args) => {
    expect((await run(args)).text).toMatch(/(not|refuses to) start/);
  },
  "check annotations": async (args) => {
    const errors = (await cli(args, { GITHUB_ACTIONS: "true" })).stderr.match(/^::error.*/gm);
    expect(errors).toHaveLength(10);
    for (const topic of ["a0", "b0"]) expect(errors.join()).toContain(`::${topic}: `);
    expect(errors.at(-1)).toMatch(/\d+ more errors have no annotation/);
  },
  "check annotations --format junit": async (args) => {
    const { stdout } = await cli(args);
    expect(stdout).not.toMatch(/<testcase [^>]*\b(file|line)=/);
    expect(stdout).toMatch(/At: .*topics\.txt:1</);
  },
  "check wurstmeister-built.yml": async (args) => {
    const { exit, text } = await run(args);
    expect(exit).not.toBe(0);
    expect(text).toMatch(/offsets.*unknown|unknown.*offsets|__consumer_offsets.*\n.*no input shows/);
  },
  "check headline-not-smallest.properties --acks 1 --kafka 3.6": async (args) => {
    const { result, text } = await run(args);
    expect(result.results[0].durability.faults).toEqual({ stop: 1 });
    expect(text).toContain("a clean shutdown can lose an acknowledged write");
  },
};

/** What the entries about placement and state must say besides, by their first input. */
const SAYINGS = {
  "describe-offline-now.txt": [
    /^FAIL {2}Right now: of 2 partitions, 1 offline, 1 blocked$/m,
    /invoices-0: no leader.* Broker 3 must come back\. An unclean election would let broker 1 or 2 lead, and lose/,
    /invoices-1: below min ISR, so acks=all writes are refused\. Broker 2 or 3 must come back/,
    /Availability: +PASS {2}once every replica is back in sync/,
  ],
  "describe-observers.txt": [
    /has observers \(3, 4\)/,
    /rf=2 min-isr=2/,
    /FAIL {2}writes are blocked with 1 replica stopped/,
  ],
  "one-rack-partition.txt": [
    /racks=b,b,b\n {2}Durability: +FAIL {2}a rack lost for good can lose/,
    /Partitions: +ledger-0 \(1 partition, every replica in one rack\)/,
    /Partitions: +ledger-1 \(1 partition, replicas 2\+1 over 2 racks\)/,
    /with a reassignment, for example ledger-0 on brokers 2,1,3 in place of 2,5,8/,
  ],
  "degraded-cluster.txt": [
    /Offline: +orders-5: no leader.* Broker 2 must come back/,
    /Blocked: +payments-3: below min ISR/,
    /At min ISR: +payments-9: one more fault blocks acks=all writes\. Broker 6 is out of sync/,
  ],
  "bad-plan.json": [
    /payments-3 as planned \(1 partition, every replica in one rack\)/,
    /FAIL {2}a replica is placed on broker 99, which the cluster does not have.*\n +Partitions: +payments-4 as planned/,
  ],
};

async function expectRight({ args, exit: allowed, mention = "" }) {
  if (allowed === null) return ANSWERS[args](args);
  const { exit, text } = await run(args);
  expect(allowed, text).toContain(exit);
  expect(text).toContain(mention);
  for (const saying of SAYINGS[args.split(" ")[1]] ?? []) expect(text).toMatch(saying);
}

for (const entry of CASES) test(entry.args, () => expectRight(entry));

// This is here to share the searches of the tests above.
test("each failing sample passes once its fix is applied to a copy", { timeout: 120_000 }, async ({ annotate }) => {
  const outcomes = await fixOutcomes();
  const others = outcomes.filter(({ outcome }) => outcome !== "passes");
  const passing = outcomes.length - others.length;
  // The verbose reporter shows this.
  await annotate([`${passing} pass`, ...others.map(({ args, outcome }) => `${args}: ${outcome}`)].join("\n"));
  expect(others.map(({ args, outcome }) => [args.split(" ")[0], outcome.split(/[:,]/)[0]])).toEqual([
    // Only Terraform can plan again from a changed source.
    ["msk-plan-null-storage-mode/plan.json", "needs a step that is not followed"],
    ["msk-plan-modules/plan.json", "needs a step that is not followed"],
    // Its internal topics stay unread.
    ["cfk.yaml", "no longer fails"],
    // The user has to choose a broker in place of one that does not exist.
    ["bad-plan.json", "needs a step that is not followed"],
  ]);
  expect(passing).toBeGreaterThanOrEqual(45);
});
