// The leader sees who keeps up, but the controller owns the ISR. So the leader proposes one change at a time: to add a
// follower that has caught up, or to drop those that have lagged for too long.

import type { Broker } from "../broker/broker.ts";
import { type BrokerId, type BrokerSet, containsAll, has, members, only, setOf } from "../broker-set.ts";
import { leo } from "../log/log.ts";
import { type AlterPartitionRequest, type AlterPartitionResponse, type Outbox, UNKNOWN } from "../messages.ts";
import { effectiveMinIsr } from "../metadata.ts";
import { assert, denseMap } from "../support.ts";
import { maybeIncrementHighWatermark } from "./high-watermark.ts";
import { isLeader, type Leader } from "./leadership.ts";

export function canProposeIsr({ leadership, awaitsAlterPartition }: Leader): boolean {
  return leadership.pending === undefined && !awaitsAlterPartition;
}

function proposeIsr(leader: Leader, isr: BrokerSet, outbox: Outbox): void {
  assert(canProposeIsr(leader), "a leader proposes one ISR change at a time");
  const { id, leaderEpoch, partitionEpoch, leadership } = leader;
  const brokerEpochs = denseMap(leadership.replicas, (replica, peer) =>
    peer === id ? leader.epoch : replica.brokerEpoch,
  );
  leadership.pending = { kind: "alter-partition", leader: id, leaderEpoch, partitionEpoch, isr, brokerEpochs };
  leader.awaitsAlterPartition = true;
  outbox.messages.push(leadership.pending);
  outbox.effects.push({ kind: "isr-proposed", broker: id, from: leadership.isr, to: isr });
}

/**
 * The follower must be up, and its fetch must come from the process that is registered now: an earlier one's log may be
 * gone. The leader can judge that only by its own metadata. Kafka: Partition.isReplicaIsrEligible.
 */
export function isIsrEligible({ rules, metadata, leadership }: Leader, id: BrokerId): boolean {
  if (rules.isrEligibility && has(metadata.fenced | metadata.shuttingDown, id)) return false;
  const { leo, brokerEpoch } = leadership.replicas[id];
  // A fetch without a broker epoch passes unchecked.
  return (
    !rules.brokerEpochs || brokerEpoch === metadata.brokerEpochs[id] || (brokerEpoch === UNKNOWN && leo !== UNKNOWN)
  );
}

/** A follower joins once it has every committed record; it need not reach the log end. Kafka: Partition.maybeExpandIsr. */
export function maybeExpandIsr(leader: Leader, follower: BrokerId, outbox: Outbox): void {
  const { rules, log, leadership } = leader;
  if (has(leadership.isr, follower) || !canProposeIsr(leader)) return;
  const replica = leadership.replicas[follower];
  if (replica.leo < log.hw) return;
  // A new leader's HW may still be below what its predecessor committed (KAFKA-7128).
  if (rules.joinAtEpochStart && replica.leo < leadership.epochStartOffset) return;
  if (isIsrEligible(leader, follower)) proposeIsr(leader, leadership.isr | only(follower), outbox);
}

/**
 * A follower whose log is as long as the leader's counts as in sync, however long ago it fetched. So on an idle
 * partition a stuck follower stays in the ISR, and the next acks=all write is the first to wait for it.
 * Kafka: ReplicaState.isCaughtUp, since 2.1.
 */
export function hasLeaderLogEnd({ rules, log, leadership }: Leader, follower: BrokerId): boolean {
  return rules.equalLeoIsCaughtUp && leadership.replicas[follower].leo === leo(log);
}

/** Kafka 0.8 also measures lag in messages, and so evicts a healthy follower after a large enough burst. */
export function exceedsMessageLag({ rules, settings, log, leadership }: Leader, follower: BrokerId): boolean {
  const recorded = leadership.replicas[follower].leo;
  return rules.lagByMessages && recorded >= 0 && leo(log) - recorded > settings.replicaLagMaxMessages;
}

/**
 * These followers' lag timers have run out. A member whose timer ran out earlier, and that is still late, goes too.
 * Min ISR does not hold their removal back. Kafka: Partition.maybeShrinkIsr.
 */
export function shrinkIsr(leader: Leader, followers: readonly BrokerId[], outbox: Outbox): void {
  const { id: self, rules, leadership } = leader;
  for (const id of followers) runOutLagTimer(leader, id);
  const isLate = (id: BrokerId): boolean =>
    id !== self && !leadership.replicas[id].recentlyCaughtUp && !hasLeaderLogEnd(leader, id);
  const others = rules.firstModel ? [] : members(leadership.isr).filter(isLate);
  proposeIsr(leader, leadership.isr & ~setOf(followers) & ~setOf(others), outbox);
}

/** The follower is outside the ISR, but caught up so recently that the HW still waits for it. */
export function isInGrace({ leadership }: Broker, follower: BrokerId): boolean {
  return leadership?.replicas[follower]?.recentlyCaughtUp === true && !has(leadership.isr, follower);
}

/** The follower has not caught up for the whole lag limit. Its last fetch is then too old to measure the next by. */
export function runOutLagTimer({ rules, leadership }: Leader, follower: BrokerId): void {
  leadership.replicas[follower].recentlyCaughtUp = false;
  if (!rules.firstModel) leadership.replicas[follower].lastFetchLeaderLeo = UNKNOWN;
}

/** Kafka: Partition.handleAlterPartitionUpdate and handleAlterPartitionError. */
export function handleAlterPartitionResponse(
  broker: Broker,
  request: AlterPartitionRequest,
  response: AlterPartitionResponse,
  outbox: Outbox,
): void {
  broker.awaitsAlterPartition = false;
  // Metadata may have settled the matter in the meantime.
  if (!isLeader(broker) || broker.leadership.pending !== request) return;
  const { leadership } = broker;
  if (typeof response === "string") {
    // Only this error proves that nothing was applied; after any other, an earlier copy may have been.
    if (response === "INELIGIBLE_REPLICA") leadership.pending = undefined;
    return;
  }
  const { partition } = response;
  if (partition.leaderEpoch !== broker.leaderEpoch) return;
  const change = containsAll(request.isr, leadership.isr) ? "expand" : "shrink";
  if (change === "expand") broker.isrExpands++;
  else broker.isrShrinks++;
  outbox.effects.push({ kind: "isr-confirmed", broker: broker.id, change });
  leadership.isr = partition.isr;
  leadership.confirmedMinIsr = effectiveMinIsr(broker.rules, response);
  leadership.pending = undefined;
  broker.partitionEpoch = partition.partitionEpoch;
  maybeIncrementHighWatermark(broker, outbox);
}
