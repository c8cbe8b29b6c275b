import { expect, test } from "vitest";
import { upgradePath } from "../../commands/upgrade/path.ts";
import { check, format, matrix } from "../../index.ts";
import { describeCause } from "../../report/words/causes.ts";
import { RELEASES } from "../../settings/releases.ts";
import { completeSettings } from "../../settings/settings.ts";
import { folder } from "../config/helpers.ts";
import { unwrap } from "../report/unwrap.ts";

const SEARCH = { runs: 3, workers: 1 };
const PAIR = { replicationFactor: 2, minInsyncReplicas: 1 };
const changeOf = ({ changes }, wanted) => changes.find(({ what }) => what === wanted);

test("a comparison that is cut short compares and passes nothing", async () => {
  const result = await check([], { ...SEARCH, signal: AbortSignal.abort(), settings: { ...PAIR, kafka: "3.6,4.2" } });
  expect([result.status, result.interrupted, result.upgrades]).toEqual(["inconclusive", true, undefined]);
});

test.each([
  ["3.6,", "has an empty item"],
  ["3.6,x", '"x" is not a Kafka release'],
  ["4.2,4.2.1", "has 4.2 twice"],
  [[], "a list of at least one"],
  [["3.6", 4.2], 'a string, such as "4.0"'],
])("the list %j is refused", async (kafka, message) => {
  await expect(check([], { settings: { kafka } })).rejects.toThrow(message);
});

test.each([
  [{ ...PAIR, kafka: ["3.6", "4.2"] }, "loss", [{ kind: "setting", key: "elr", before: false, after: true }]],
  [{ ...PAIR, kafka: ["4.2", "3.6"] }, "loss", [{ kind: "setting", key: "elr", before: true, after: false }]],
  [{ ...PAIR, kafka: ["0.10.2", "0.11"] }, "loss", [{ key: "unclean.leader.election.enable", after: false }]],
  [{ replicationFactor: 1, minInsyncReplicas: 2, kafka: ["3.2", "4.2"] }, "outages", [{ rules: ["minIsrCapped"] }]],
])("a matrix of %j puts the change of %s down to one difference", async (axes, what, causes) => {
  const { cells } = await matrix(axes, SEARCH);
  expect([cells[0].changed, cells[1].changed.from]).toEqual([undefined, cells[0].settings.kafka]);
  expect(changeOf(cells[1].changed, what).causes).toMatchObject(causes);
});

test.each([
  { elr: [true, false], kafka: ["4.1", "4.2"] },
  { mode: ["zookeeper", "kraft"], kafka: ["3.7", "3.8"] },
])("a matrix of %j compares a row only with one that has its settings", async (axes) => {
  const { cells } = await matrix({ ...PAIR, ...axes }, SEARCH);
  expect([cells.length, cells[2].changed]).toEqual([4, undefined]);
});

test("a topic of which an upgrade changes some partitions is not also unchanged", async () => {
  const row = (id, ids) => `Topic: t Partition: ${id} Leader: 1 Replicas: ${ids} Isr: ${ids}\n`;
  const listing = `Topic: t PartitionCount: 2 ReplicationFactor: 1 Configs: \n${row(0, "1")}${row(1, "1,2")}`;
  const settings = { kafka: "3.6,3.7", mode: "kraft", minInsyncReplicas: 2, uncleanLeaderElection: false };
  const options = { ...SEARCH, settings, survive: "none", writableWith: 0 };
  const { results, upgrades } = await check(folder({ "t.txt": listing }), options);
  expect(results).toHaveLength(4);
  expect(upgrades[0].groups).toMatchObject([{ topics: ["t"], changesVerdict: true }]);
});

test("a topic that no release can judge is undecided, and two producers do not name it twice", async () => {
  const producer = "bootstrap.servers=a:1\nacks=all\n";
  const root = folder({ "a.properties": producer, "b.properties": producer });
  const result = await check(root, { ...SEARCH, settings: { kafka: "4.1,4.2" } });
  expect(result.results.map(({ topics }) => topics)).toEqual([[null], [null]]);
  expect(unwrap(format(result))).toMatch(/\(1 topic could not be compared in full\).*Undecided: +a new topic: /s);
  expect(format(result)).not.toContain("Unchanged");
});

test.each([undefined, "kraft"])("the path between releases has words for every step, in mode %s", (mode) => {
  const [older, newer] = [mode ? "2.8" : RELEASES[0], RELEASES.at(-1)].map((kafka) =>
    completeSettings({ kafka, mode }),
  );
  const path = upgradePath(older, newer);
  expect([path[0].settings, path.at(-1).settings]).toEqual([older, newer]);
  const words = path.flatMap(({ causes }) => causes).map(describeCause);
  expect(words.filter((text) => /undefined|\b[a-z]+[A-Z]\w+/.test(text))).toEqual([]);
});

test("a verdict that only one release leaves open is put down to what left it open", async () => {
  const settings = { replicationFactor: 1, kafka: "2.0,2.1" };
  const result = await check([], { ...SEARCH, settings, survive: "reassign=1", writableWith: 0 });
  const change = changeOf(result.upgrades[0].groups[0], "durability");
  expect(change).toMatchObject({ before: "inconclusive", after: "pass", reason: result.results[0].durability.reason });
  expect(unwrap(format(result))).toMatch(/INCONCLUSIVE to PASS\s+Why: +only on 2.0, before Kafka 2.1 the search/);
});
