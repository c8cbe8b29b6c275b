// What a broker keeps while it believes that it leads, and how it takes up and lays down that role. The belief can be
// wrong: a deposed leader carries on until the metadata log tells it otherwise.

import type { Broker } from "../broker/broker.ts";
import { type BrokerSet, has } from "../broker-set.ts";
import { assignEpoch } from "../log/epoch-cache.ts";
import { leo } from "../log/log.ts";
import { type AlterPartitionRequest, type Outbox, type ProduceResult, UNKNOWN } from "../messages.ts";
import { denseMap } from "../support.ts";
import { maybeIncrementHighWatermark } from "./high-watermark.ts";
import { Purgatory } from "./purgatory.ts";
import { answerWrite } from "./serve-produce.ts";

/** What a leader believes about one follower. All of it comes from that follower's fetches. */
export interface ReplicaState {
  /** The offset of its last fetch, and so its log end at that time; UNKNOWN before the first. */
  leo: number;
  logStart: number;
  brokerEpoch: number;
  /** The leader's own log end when that fetch came. */
  lastFetchLeaderLeo: number;
  /** It had caught up within the last `replica.lag.time.max.ms`. */
  recentlyCaughtUp: boolean;
}

export interface Leadership {
  /** The log end when this leader epoch began. What lies before is inherited. */
  epochStartOffset: number;
  /** The last ISR that the controller confirmed to this broker. */
  isr: BrokerSet;
  /** An ISR change that it has asked for, and whose outcome it does not know. */
  pending: AlterPartitionRequest | undefined;
  /** The min ISR under which the controller confirmed `isr`. Only the repair `min-isr-in-response` reads it. */
  confirmedMinIsr: number;
  /** By broker id. */
  readonly replicas: ReplicaState[];
  readonly purgatory: Purgatory;
}

export interface Leader extends Broker {
  leadership: Leadership;
}

export function isLeader(broker: Broker): broker is Leader {
  return broker.leadership !== undefined;
}

function cloneReplica({
  leo,
  logStart,
  brokerEpoch,
  lastFetchLeaderLeo,
  recentlyCaughtUp,
}: ReplicaState): ReplicaState {
  return { leo, logStart, brokerEpoch, lastFetchLeaderLeo, recentlyCaughtUp };
}

export function cloneLeadership(leadership: Leadership): Leadership {
  const { epochStartOffset, isr, pending, confirmedMinIsr } = leadership;
  const replicas = denseMap(leadership.replicas, cloneReplica);
  return {
    epochStartOffset,
    isr,
    pending,
    confirmedMinIsr,
    replicas,
    purgatory: leadership.purgatory.clone(),
  };
}

function unknownReplica(): ReplicaState {
  return {
    leo: UNKNOWN,
    logStart: UNKNOWN,
    brokerEpoch: UNKNOWN,
    lastFetchLeaderLeo: UNKNOWN,
    recentlyCaughtUp: false,
  };
}

function newLeadership({ metadata }: Broker): Leadership {
  const replicas = denseMap(metadata.brokerEpochs, unknownReplica);
  return {
    epochStartOffset: 0,
    isr: metadata.partition.isr,
    pending: undefined,
    confirmedMinIsr: 0,
    replicas,
    purgatory: new Purgatory(),
  };
}

/** A new leader keeps its whole log, and the high watermark that it had as a follower, which may trail the old leader's. */
function startEpoch(leader: Leader, wasLeader: boolean, outbox: Outbox): void {
  const { log, leadership } = leader;
  const { leaderEpoch, replicas, isr } = leader.metadata.partition;
  // Having skipped an epoch, it may have missed another leader, for whom its followers truncated. Kafka overlooks this.
  if (leader.rules.followerStateReset && leaderEpoch > leader.leaderEpoch + 1) {
    for (const id of replicas) leadership.replicas[id] = unknownReplica();
  }
  leader.leaderEpoch = leaderEpoch;
  leadership.epochStartOffset = leo(log);
  assignEpoch(log.epochs, leaderEpoch, leo(log));
  // ISR members get a full lag limit to find the new leader. Kafka: Replica.resetReplicaState.
  for (const id of replicas) {
    leadership.replicas[id].recentlyCaughtUp = has(isr, id);
    if (wasLeader)
      leadership.replicas[id].lastFetchLeaderLeo = has(isr, id) || leader.rules.firstModel ? leo(log) : UNKNOWN;
  }
  outbox.effects.push({ kind: "became-leader", broker: leader.id });
}

/** Runs for every change of the partition that names this broker as leader, new or not. Kafka: Partition.makeLeader. */
export function makeLeader(broker: Broker, outbox: Outbox): void {
  const { partition } = broker.metadata;
  const wasLeader = broker.leadership !== undefined;
  broker.leadership ??= newLeadership(broker);
  broker.fetcher = undefined;
  const leader = broker as Leader;
  const { leadership } = leader;
  leadership.isr = partition.isr;
  leadership.pending = undefined;
  leadership.confirmedMinIsr = 0;
  for (let id = 1; id < leadership.replicas.length; id++) {
    if (wasLeader && !has(partition.assigned, id)) leadership.replicas[id] = unknownReplica();
  }
  if (partition.leaderEpoch > leader.leaderEpoch) startEpoch(leader, wasLeader, outbox);
  maybeIncrementHighWatermark(leader, outbox);
}

/** Waiting writes fail, but nothing is rolled back: they stay in the log, and may yet commit under the next leader. */
export function stopLeading(broker: Broker, result: ProduceResult, outbox: Outbox): void {
  while (isLeader(broker) && broker.leadership.purgatory.length > 0) answerWrite(broker, 0, result, outbox);
  broker.leadership = undefined;
}
