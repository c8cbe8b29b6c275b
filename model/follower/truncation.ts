// After an election a follower may hold records that the new leader lacks. The leader's log always wins: the follower
// finds the last point that they share, and cuts off the rest. That is how a lost record vanishes everywhere.

import type { Broker } from "../broker/broker.ts";
import { has } from "../broker-set.ts";
import { assignEpoch, type EpochEnd, endOffsetFor } from "../log/epoch-cache.ts";
import { findFirstUnstable, leo, restartAt, startOfBatch, truncateTo } from "../log/log.ts";
import { rebuildProducerState } from "../log/producer-snapshots.ts";
import { type LogRecord, NEVER_FETCHED } from "../log/records.ts";
import { type FetchResponseOf, type Outbox, UNKNOWN } from "../messages.ts";

export function truncate(broker: Broker, offset: number, outbox: Outbox): void {
  const { log, rules } = broker;
  // Cut within a batch, the file loses all of it, and yet the log goes on from `offset`.
  const start = rules.firstModel ? offset : startOfBatch(log, offset);
  const cut = log.records.slice(start, offset);
  log.records.fill(NEVER_FETCHED, start, offset);
  const removed = [...cut, ...truncateTo(log, offset)];
  if (removed.length > 0) rebuildProducerState(log, rules);
  if (removed.length > 0 && (rules.truncationRefreshesLso || log.hw === leo(log))) findFirstUnstable(log, log.hw);
  const records = removed.filter((record) => record !== NEVER_FETCHED);
  if (records.length > 0) outbox.effects.push({ kind: "truncated", broker: broker.id, records });
}

/** Kafka forgets the epochs of deleted records, and so cannot see that they diverged. The repair brings them back. */
export function restoreDeletedEpochs({ rules, log }: Broker): void {
  if (!rules.deletedEpochsKept || log.logStart === 0) return;
  log.epochs.length = 0;
  for (const [offset, record] of log.records.entries())
    if (record !== NEVER_FETCHED) assignEpoch(log.epochs, record.epoch, offset);
}

/** A log that was restarted at an offset never had the records before it, so there the repair can only start over. */
export function dropUnfetchedLog(broker: Broker, outbox: Outbox): void {
  const { id, rules, log, metadata } = broker;
  if (rules.deletedEpochsKept && log.records.at(-1) === NEVER_FETCHED && !has(metadata.partition.isr, id))
    restartLog(broker, 0, [], outbox);
}

/**
 * With no leader epochs to compare, a follower can only cut back to its own HW. That trails the leader's, so committed
 * records may go. Before 0.11 it was the only way; since, a log lacks epochs if a crash brought deleted records back.
 */
export function truncateBeforeFetching(broker: Broker, leaderChanged: boolean, outbox: Outbox): void {
  const { rules, log } = broker;
  const cuts =
    rules.truncation === "high-watermark" ? leaderChanged : log.epochs.length === 0 && !rules.epochlessLogKept;
  if (cuts) truncate(broker, log.hw, outbox);
}

/**
 * Records of one epoch come from one leader, so two logs agree up to where the shorter ends that epoch. If the leader
 * names an epoch that this log lacks, it cuts back to its next older one and must ask again; then the result is false.
 * Kafka: AbstractFetcherThread.getOffsetTruncationState.
 */
export function truncateToEpochEnd(broker: Broker, { epoch, endOffset }: EpochEnd, outbox: Outbox): boolean {
  const { log } = broker;
  restoreDeletedEpochs(broker);
  const own = endOffsetFor(log.epochs, epoch, leo(log));
  if (!own) {
    truncate(broker, endOffset === UNKNOWN ? log.hw : endOffset, outbox);
    return true;
  }
  truncate(broker, own.epoch === epoch ? Math.min(endOffset, own.endOffset) : own.endOffset, outbox);
  return own.epoch === epoch;
}

export function restartLog(broker: Broker, offset: number, deleted: readonly LogRecord[], outbox: Outbox): void {
  restartAt(broker.log, offset, deleted);
  outbox.effects.push({ kind: "log-restarted", broker: broker.id, offset });
}

/**
 * The follower is past the leader's log end, or behind its log start. Returns whether the fetch offset moved.
 * Kafka: AbstractFetcherThread.fetchOffsetAndTruncate.
 */
export function moveIntoRange(broker: Broker, leader: FetchResponseOf<"out-of-range">, outbox: Outbox): boolean {
  const before = leo(broker.log);
  if (leader.leo < before) truncate(broker, leader.leo, outbox);
  else if (leader.logStart > before) restartLog(broker, leader.logStart, leader.deleted, outbox);
  return leo(broker.log) !== before;
}
