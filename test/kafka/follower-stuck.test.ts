import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { TopicAdmin } from "../../kafka/admin.ts";
import { PartitionClient } from "../../kafka/client.ts";
import { prepareDistribution } from "../../kafka/distribution.ts";
import { LocalCluster } from "../../kafka/local-cluster.ts";
import { waitFor } from "../../kafka/poll.ts";
import { ReplicaProbe } from "../../kafka/replica-probe.ts";
import { parseScenario } from "../../scenario/parse.ts";

// Both topics go through the same story. Only the batches that the new leader gets differ.
const BATCHES = { stuck: [["b", "c"]], control: [["b"], ["c"]] };
const TOPICS = Object.keys(BATCHES);
const CONFIG = { "min.insync.replicas": "1", "unclean.leader.election.enable": "true" };

const read = (file) => (existsSync(file) ? readFileSync(file, "utf8") : "");

test("a real follower whose deleted record came back stops replicating in the middle of the leader's batch", async () => {
  const cluster = new LocalCluster({
    distribution: await prepareDistribution("4.2.2", {}),
    elr: false,
    timers: parseScenario("config kafka=4.2 rf=2 acks=all", "setup").timers,
    // Kafka's default, which scenarios switch off.
    amend: (_, properties) => `${properties}replica.high.watermark.checkpoint.interval.ms=5000\n`,
  });
  onTestFinished(() => cluster.close());
  const look = (topic, id) => new ReplicaProbe(cluster, topic, id).look();
  const awaitIsr = (topic, leader, size) =>
    waitFor(`an ISR of ${size} for ${topic}`, async () => (await look(topic, leader)).metrics.inSyncReplicas === size);
  const awaitServing = (id) => waitFor(`broker ${id} to start`, async () => (await look("none", id)).serving);
  const produce = (topic, to, record) =>
    new PartitionClient(cluster, topic).produce(to, { record, acks: "all", timeoutMs: 30_000, writer: undefined });
  const onDisk = (name) => read(join(cluster.logDir(1), name));

  await cluster.quorum.startAll();
  for (const id of [1, 2]) await cluster.start(id);
  for (const id of [1, 2]) await awaitServing(id);
  await cluster.quorum.look();
  for (const topic of TOPICS) await new TopicAdmin(cluster, topic, undefined).create([1, 2], CONFIG);
  for (const topic of TOPICS) await awaitIsr(topic, 1, 2);

  await cluster.end(2, "SIGTERM");
  for (const topic of TOPICS) {
    await awaitIsr(topic, 1, 1);
    expect(await produce(topic, 1, "a")).toBe("ok");
    await new PartitionClient(cluster, topic).deleteRecords(1, 1);
    expect(await look(topic, 1)).toMatchObject({ logStart: 1, leo: 1, records: [] });
  }
  for (const topic of TOPICS) {
    await waitFor("the HW checkpoint", () => onDisk("replication-offset-checkpoint").includes(`${topic} 0 1\n`));
    await waitFor("the epoch checkpoint", () => onDisk(`${topic}-0/leader-epoch-checkpoint`).endsWith(" 1\n"));
  }
  await cluster.end(1, "SIGKILL");
  for (const topic of TOPICS) expect(onDisk("log-start-offset-checkpoint")).not.toContain(topic);

  await cluster.start(2);
  await awaitServing(2);
  for (const topic of TOPICS) {
    await awaitIsr(topic, 2, 1);
    expect(await look(topic, 2)).toMatchObject({ leo: 0 });
    for (const batch of BATCHES[topic]) expect(await produce(topic, 2, batch)).toBe("ok");
  }

  await cluster.start(1);
  await awaitServing(1);
  await awaitIsr("control", 2, 2);
  // It catches up, but keeps its deleted record where the leader has b.
  expect.soft(await look("control", 1)).toMatchObject({ leo: 2, records: ["a", "c"] });
  expect.soft(await look("control", 2)).toMatchObject({ leo: 2, records: ["b", "c"] });

  const brokerLog = () => read(`${cluster.logDir(1)}.log`);
  await waitFor("the partition to fail", () => brokerLog().includes("Partition stuck-0 marked as failed"));
  expect.soft(brokerLog()).toMatch(/UnexpectedAppendOffsetException: Unexpected offset in append to stuck-0/);
  expect.soft(brokerLog()).not.toContain("Partition control-0 marked as failed");

  // Neither a further write nor time moves it.
  expect(await produce("stuck", 2, "d")).toBe("ok");
  await setTimeout(5000);
  expect(await look("stuck", 1)).toMatchObject({ serving: true, logStart: 0, leo: 1, records: ["a"] });
  expect(await look("stuck", 2)).toMatchObject({ records: ["b", "c", "d"], metrics: { inSyncReplicas: 1 } });
});
