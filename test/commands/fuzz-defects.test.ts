import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readCheckpoint } from "../../commands/fuzz/shards.ts";
import { parsePolicy } from "../../config/policy/policy-file.ts";
import { check, format, fuzz, merge, replay, shrink } from "../../index.ts";
import { pageOf } from "../../report/html/results.ts";
import { render } from "../../report/render.ts";
import { NO_COLORS } from "../../report/text/terminal.ts";
import { DEFECT_IDS } from "../../settings/known-defects.ts";
import { scratch } from "../cli/isrcheck.ts";

const RELEASED = "test/compatibility/released";
const FORGOTTEN = `${RELEASED}/reports/pending-expansion-forgotten.json`;
const OLD_KAFKA = { seed: "defects", runs: 60, workers: 1, settings: { kafka: "3.2", mode: "kraft" } };
const everyFormat = (result) => [
  ...["text", "json", "markdown", "junit"].map((name) =>
    render(result, name, { colors: NO_COLORS, program: "isrcheck" }),
  ),
  JSON.stringify(pageOf(result, "isrcheck")),
];

test("a pass names the known defects and the exemptions in every format", async () => {
  const result = await fuzz(OLD_KAFKA);
  expect(format(result)).toMatch(/^PASS .*except through \d+ known defect/);
  for (const output of everyFormat(result)) {
    expect(output).toContain("fenced-broker-admitted");
    expect(output).toContain("last-replica-standing");
  }
});

test("failOnDefect makes one a violation, and the printed command keeps it so", async () => {
  const result = await fuzz({ ...OLD_KAFKA, failOnDefect: ["fenced-broker-admitted"] });
  expect(result).toMatchObject({ status: "fail", violation: { knownDefect: "fenced-broker-admitted" } });
  expect(result.violation.details.found.command.join(" ")).toContain("--fail-on-defect fenced-broker-admitted");
  await expect(fuzz({ failOnDefect: ["merged"] })).rejects.toThrow("failOnDefect takes all, none, or some of");
});

test("a policy names defects by list or as all, and a wrong one by its line", () => {
  const rules = parsePolicy(
    "schema: 1\nfail-on-defect: all\ntopics:\n- match: a\n  fail-on-defect: [Merged-Metadata]",
    "p",
  );
  expect([rules.defaults.failOnDefect, rules.topics[0].failOnDefect]).toEqual([DEFECT_IDS, ["merged-metadata"]]);
  expect(() => parsePolicy("schema: 1\nfail-on-defect: [merged]", "p")).toThrow("p:2: fail-on-defect takes");
});

test("replay and shrink name the defect, and shrinking keeps an old report's model", async () => {
  const [replayed, shrunk] = [await replay(FORGOTTEN), await shrink(FORGOTTEN)];
  for (const output of [...everyFormat(replayed), ...everyFormat(shrunk)])
    expect(output).toContain("forgotten-expansion");
  expect(shrunk.violation.details.settings).toEqual({ ...replayed.settings, model: 1 });
  expect((await replay(`${RELEASED}/reports/acks-1.json`)).violation.knownDefect).toBeNull();
});

test.each([
  ["marker-missed-below-deletion", "reads-stable", "retry-after-deletion"],
  ["diverged-leader-below-deletion", "hw-within-isr", "retry-after-deletion"],
  ["reassignment-awaits-lower-min-isr", "reassignment-finishes", "stuck-reassignment"],
  ["deleted-offset-used-again", "txn-isolation", "epochless-log-cut"],
  ["addition-awaits-lower-min-isr", "reassignment-finishes", "stuck-reassignment"],
  ["deleted-log-ahead-of-leader", "hw-within-isr", "divergence-deleted"],
])("%s breaks %s through a known defect, and is nothing new", async (name, property, knownDefect) => {
  expect((await replay(`test/fixtures/${name}.json`)).violation).toMatchObject({ property, knownDefect });
});

test("a story never folds the update that a race turns on", async () => {
  expect(format(await replay(FORGOTTEN))).toMatch(/\d\. +Broker 1 learns that the ISR is \{1\}; it forgets/);
  expect(format(await replay("shrink-reports/defects/merged-metadata.json"))).toMatch(
    /\d\. +Broker \d applies \d changes as one/,
  );
});

test("shards of another version are taken on trust, and the result says so", async () => {
  const shards = [0, 1].map((index) => `${RELEASED}/shards/failing-${index}.json`);
  const result = await merge(shards);
  const stored = shards.map((file) => JSON.parse(readFileSync(file, "utf8")));
  expect(result).toMatchObject({ status: "fail", runs: stored[0].runs + stored[1].runs, countedBy: "0.1.0" });
  expect(result.exemptions).toEqual({});
  for (const output of everyFormat(result)) expect(output).toContain("0.1.0");
});

test("a checkpoint may lack a counter, or have an unknown one", () => {
  expect(readCheckpoint("5 90 exemptions.unclean-election=2 witnesses.later=1")).toMatchObject({
    runs: 5,
    exemptions: { "unclean-election": 2 },
    witnesses: { "unclean-election": 0 },
  });
});

test.each([{ "model.version": 1 }, { repairs: ["pending-isr-kept"] }])("a check under %j warns", async (settings) => {
  const { warnings } = await check([], { runs: 1, settings: { ...settings, acks: 1 } });
  expect(warnings.map(({ message }) => message).join()).toContain("not about Kafka as it shipped");
});

test("no file can repair the model", async () => {
  const file = join(scratch(), "server.properties");
  writeFileSync(
    file,
    "node.id=1\nmin.insync.replicas=2\nmodel.version=1\nrepairs=pending-isr-kept\nrepair=pending-isr-kept\n",
  );
  expect((await check(file, { runs: 1 })).results[0].model).toMatchObject({ model: 2, repairs: [] });
});
