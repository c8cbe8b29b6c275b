// A broker learns its role from the metadata log: whether it leads, follows, or holds no replica any more.
// Kafka: ReplicaManager.applyDelta.

import { has } from "../broker-set.ts";
import { makeFollower, sendFetch } from "../follower/fetcher.ts";
import { makeLeader, stopLeading } from "../leader/leadership.ts";
import { emptyLog, leo } from "../log/log.ts";
import { type Outbox, UNKNOWN } from "../messages.ts";
import type { Metadata } from "../metadata.ts";
import { assert } from "../support.ts";
import type { Broker } from "./broker.ts";

function dropReplica(broker: Broker, outbox: Outbox): void {
  stopLeading(broker, "NOT_LEADER_OR_FOLLOWER", outbox);
  broker.fetcher = undefined;
  broker.leaderEpoch = broker.partitionEpoch = UNKNOWN;
  if (leo(broker.log) > 0) outbox.effects.push({ kind: "log-dropped", broker: broker.id });
  const { hwCheckpoint } = broker.log;
  broker.log = emptyLog();
  // The HW checkpoint is in a file that all partitions share, so it outlasts the log.
  if (!broker.rules.firstModel) broker.log.hwCheckpoint = hwCheckpoint;
}

function takeRole(broker: Broker, outbox: Outbox): void {
  const { assigned, leader, partitionEpoch } = broker.metadata.partition;
  if (!has(assigned, broker.id)) {
    dropReplica(broker, outbox);
    return;
  }
  // The controller's answer to an ISR change can outrun the log, which then brings old news.
  if (partitionEpoch < broker.partitionEpoch) return;
  // Kafka does apply news that it already has, and so forgets an ISR change that it has asked for since.
  if (partitionEpoch === broker.partitionEpoch && broker.rules.pendingIsrKept) return;
  broker.partitionEpoch = partitionEpoch;
  if (leader === broker.id) makeLeader(broker, outbox);
  else makeFollower(broker, outbox);
}

/** A starting broker reads the log to its end first, and acts only on the result. */
export function loadMetadata(broker: Broker, metadata: Metadata, outbox: Outbox): void {
  broker.metadata = metadata;
  takeRole(broker, outbox);
  sendFetch(broker, false, outbox);
}

/** Of one update, the partition's part is applied first, and so under the topic's old settings. Kafka: BrokerMetadataPublisher. */
function beforeConfigChange({ rules, metadata: { minInsyncReplicas } }: Broker, update: Metadata): Metadata {
  const lags = minInsyncReplicas !== update.minInsyncReplicas && rules.kraft && !rules.firstModel;
  const repaired = rules.minIsrInResponse && minInsyncReplicas < update.minInsyncReplicas;
  return lags && !repaired ? { ...update, minInsyncReplicas } : update;
}

/** A running broker acts on each update in turn. */
export function applyMetadata(broker: Broker, updates: readonly Metadata[], outbox: Outbox): void {
  for (const metadata of updates) {
    const previous = broker.metadata;
    assert(metadata.offset > previous.offset, "metadata arrives in order");
    broker.metadata = beforeConfigChange(broker, metadata);
    if (metadata.partition.partitionEpoch !== previous.partition.partitionEpoch) takeRole(broker, outbox);
    broker.metadata = metadata;
  }
  sendFetch(broker, false, outbox);
}
