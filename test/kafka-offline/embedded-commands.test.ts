import { resolve } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { concludeCampaign, spaceOf } from "../../commands/fuzz/campaign.ts";
import { shrinkOn } from "../../commands/fuzz/on-embedded.ts";
import { format, fuzz, merge, runScenario } from "../../index.ts";
import { emptyLog } from "../../model/log/log.ts";
import { MODEL_NODES } from "../../model/nodes.ts";
import { executeLeniently } from "../../properties/run.ts";
import { ModelTarget } from "../../scenario/model-target.ts";
import { EMPTY_TALLY } from "../../search/campaign/batch.ts";
import { completeSettings } from "../../settings/settings.ts";
import { invoke } from "../cli/isrcheck.ts";

const REPORT = resolve("shrink-reports/defects/merged-metadata.json");
const SCENARIO = resolve("test/scenarios/isr-shrinks-and-grows.scenario");

beforeEach(() => vi.stubEnv("KAFKA_HOME", ""));
afterEach(() => vi.unstubAllEnvs());

test.each([
  [["fuzz", "--without", "epoch-truncation"], "--without changes only the model"],
  [["fuzz", "--repair", "epoch-truncation"], "--repair changes only the model"],
  [["fuzz", "--workers", "2"], "split the runs with --shard"],
  [["fuzz", "--kafka", "3.9"], "only the classes of Kafka 4.2 and 4.4"],
  [["replay", REPORT, "--kafka", "4.1"], "only the classes of Kafka 4.2 and 4.4"],
  [["replay", REPORT, "--without", "epoch-truncation"], "--without changes only the model"],
  [["run", SCENARIO, "--kafka", "3.9"], ".scenario: only the classes of Kafka 4.2 and 4.4"],
  [["run", SCENARIO, "--kafka", "4.2", "--without", "epoch-truncation"], ".scenario: --without changes only"],
  [["run", SCENARIO, "--html", "run.html"], "leave out --on embedded"],
])("%j is refused before any JVM starts", async (args, message) => {
  const { status, stderr } = await invoke([...args, "--on", "embedded"]);
  expect(stderr).toContain(message);
  expect(status).toBe(2);
});

test("merge adds up embedded shards, and mixes none with the model's", async () => {
  const shards = [];
  for (const shard of ["0/2", "1/2"]) shards.push(await fuzz({ seed: "a", runs: 2, shard }));
  const hosted = shards.map((one) => ({ ...one, steps: 7, shard: { ...one.shard, options: { embedded: "4.2.2" } } }));
  const merged = await merge(hosted);
  expect(merged).toMatchObject({ runs: 2, steps: 14, embedded: "4.2.2" });
  expect(format(merged)).toContain("fuzz --on embedded --kafka 4.2.2 --seed a --runs 2");
  await expect(merge([hosted[0], shards[1]])).rejects.toThrow("another target (--on)");
});

/** Stands in for a Kafka with a fault that the model lacks: a clean stop empties the log, unannounced. */
const FORGETFUL = {
  ...MODEL_NODES,
  exit: (broker, outbox) => {
    MODEL_NODES.exit(broker, outbox);
    broker.log = emptyLog();
  },
};

test("what only Kafka shows is shrunk there, and gets no story from the model", async () => {
  const campaign = { settings: { kafka: "4.2" }, embedded: "4.2.2" };
  const space = spaceOf(campaign);
  const settings = completeSettings({ kafka: "4.2", replicationFactor: 1, minInsyncReplicas: 1 });
  const events = [
    { type: "consume", broker: 1, isolation: "read_uncommitted" },
    { type: "produce", broker: 1, record: "m1" },
    ...["produce-response", "stop", "exit", "start"].map((type) => ({ type, broker: 1 })),
    { type: "settle" },
  ];
  const run = executeLeniently(settings, space.plan, events, FORGETFUL);
  const failure = { index: 3, run, defect: null };
  const shrunk = await shrinkOn(FORGETFUL, space, failure);
  expect(shrunk.events.length).toBeLessThan(run.events.length);
  const result = concludeCampaign(campaign, "a", { ...EMPTY_TALLY, failure }, 0, shrunk);
  expect(result).toMatchObject({ status: "fail", violation: { knownDefect: null, modelAgrees: false } });
  const text = format({ ...result, violation: { ...result.violation, report: "found.json" } });
  expect(text).toMatch(/Only Kafka shows this.*replay found\.json --on embedded/s);
  expect(text).not.toContain("believes that it leads");
});

test("a scenario's violation that the model does not show is put down to no known defect", async () => {
  const text = "config rf=1 min-isr=1 kafka=4.2\nproduce m1\nstop 1\nstart 1\n";
  const result = await runScenario({ text }, { target: new ModelTarget({ name: "a stand-in", nodes: FORGETFUL }) });
  expect(result).toMatchObject({ status: "fail", target: "a stand-in", knownDefects: [] });
  expect((await runScenario({ text })).status).toBe("pass");
});
