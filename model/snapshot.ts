// What can be seen of a cluster from outside, between two steps. It is plain data that real Kafka can supply too, and
// all that the properties know of logs and metadata.

import type { Broker, BrokerStatus } from "./broker/broker.ts";
import { type BrokerId, type BrokerSet, NOBODY } from "./broker-set.ts";
import { actorOf, type Event } from "./events.ts";
import { isLeader } from "./leader/leadership.ts";
import type { LogRecord } from "./log/records.ts";
import { UNKNOWN } from "./messages.ts";
import type { Metadata } from "./metadata.ts";
import { brokerOf, type Cluster, controllerView } from "./world/cluster.ts";

export interface ReplicaSnapshot {
  readonly id: BrokerId;
  readonly status: BrokerStatus;
  /** Indexed by offset. What lies below `logStart` is deleted. */
  readonly records: readonly LogRecord[];
  readonly logStart: number;
  readonly leo: number;
  readonly lso: number;
  readonly hw: number;
  /** The HW that it would restart with. */
  readonly hwCheckpoint: number;
  /** The last metadata that it applied, and the leader epoch that it acts in. */
  readonly metadata: Metadata;
  readonly leaderEpoch: number;
  /** It believes that it leads. Only then do the fields below mean anything. */
  readonly leads: boolean;
  readonly isr: BrokerSet;
  readonly awaitsIsrChange: boolean;
  readonly lowWatermark: number;
}

export interface Snapshot {
  /** The controller's. */
  readonly metadata: Metadata;
  /** Broker N is at index N - 1. */
  readonly brokers: readonly ReplicaSnapshot[];
  /** Half the voters or more are down. */
  readonly quorumLost?: boolean;
}

function snapshotBroker({ nodes }: Cluster, broker: Broker): ReplicaSnapshot {
  const { id, status, log, metadata, leaderEpoch, leadership } = broker;
  return {
    id,
    status,
    records: log.records,
    logStart: log.logStart,
    leo: log.records.length,
    lso: nodes.lastStableOffset(broker),
    hw: log.hw,
    hwCheckpoint: log.hwCheckpoint,
    metadata,
    leaderEpoch,
    leads: leadership !== undefined,
    isr: leadership ? leadership.isr : NOBODY,
    awaitsIsrChange: leadership?.pending !== undefined,
    lowWatermark: isLeader(broker) ? nodes.lowWatermark(broker) : UNKNOWN,
  };
}

/** Counted here, so that no property takes the model's word for whether a controller could be active. */
function lacksMajority({ quorum: { voters, down, destroyed } }: Cluster): boolean {
  return (down.length + destroyed.length) * 2 >= voters.length;
}

/** The lists of records are borrowed, not copied: to keep a snapshot past the next step, copy it. */
export function snapshot(cluster: Cluster): Snapshot {
  const brokers: ReplicaSnapshot[] = [];
  for (const broker of cluster.brokers) brokers.push(snapshotBroker(cluster, broker));
  return { metadata: controllerView(cluster), brokers, quorumLost: lacksMajority(cluster) };
}

/** The same as `snapshot`, but quicker: a step runs the handler of one broker at most, so only that one can differ. */
export function snapshotAfter(cluster: Cluster, event: Event, before: Snapshot): Snapshot {
  const { type } = event;
  if (type === "destroy-rack" || type === "controller-crash" || type === "controller-start") return snapshot(cluster);
  const id = type === "fetch" || type === "fetch-wakeup" ? event.leader : actorOf(event);
  const brokers = before.brokers.slice();
  if (id !== undefined) brokers[id - 1] = snapshotBroker(cluster, brokerOf(cluster, id));
  return { metadata: controllerView(cluster), brokers, quorumLost: lacksMajority(cluster) };
}
