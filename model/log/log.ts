// One replica's copy of the partition, with four positions: log start <= last stable offset <= high watermark (HW) <=
// log end (LEO). Appends go to the page cache; nothing waits for the disk unless `flush.messages` says so.
// Kafka: UnifiedLog.

import type { Rules } from "../../settings/rules.ts";
import { assignEpoch, type EpochCache, truncateEpochsBefore, truncateEpochsFrom } from "./epoch-cache.ts";
import {
  NO_SNAPSHOT,
  type ProducerSnapshot,
  rebuildProducerState,
  recoverLastSegment,
  removeStraySnapshots,
  takeSnapshot,
} from "./producer-snapshots.ts";
import { endsBatch, type LogRecord, NEVER_FETCHED } from "./records.ts";
import { firstUnstableOffset, indexAppend, type TransactionIndex, truncateIndex } from "./transaction-index.ts";

/** The LEO and the HW are exclusive: each is the offset after the last record that it covers. */
export interface Log {
  /** Indexed by offset, so its length is the LEO. What lies below `logStart` is deleted and cannot be read. */
  readonly records: LogRecord[];
  readonly epochs: EpochCache;
  readonly transactions: TransactionIndex;
  hw: number;
  logStart: number;
  /** Where each segment file begins. A crash can take `logStart` back as far as the first. */
  segments: readonly number[];
  /** Records from here on are only in the page cache, and a power loss can take them. */
  flushed: number;
  /** Saved now and then; a restart falls back to these. */
  hwCheckpoint: number;
  logStartCheckpoint: number;
  /** Those on disk, oldest first, and the one from which the producer state in memory was last rebuilt. */
  producerSnapshots: readonly ProducerSnapshot[];
  loadedSnapshot: ProducerSnapshot;
  /** A transaction whose marker lies below this is done with, even if the HW is or falls below it. */
  settledBelow: number;
}

export function emptyLog(): Log {
  return {
    records: [],
    epochs: [],
    transactions: [],
    hw: 0,
    logStart: 0,
    segments: [0],
    flushed: 0,
    hwCheckpoint: 0,
    logStartCheckpoint: 0,
    producerSnapshots: [],
    loadedSnapshot: NO_SNAPSHOT,
    settledBelow: 0,
  };
}

export function cloneLog(log: Log): Log {
  return {
    records: log.records.slice(),
    epochs: log.epochs.slice(),
    transactions: log.transactions.slice(),
    hw: log.hw,
    logStart: log.logStart,
    segments: log.segments,
    flushed: log.flushed,
    hwCheckpoint: log.hwCheckpoint,
    logStartCheckpoint: log.logStartCheckpoint,
    producerSnapshots: log.producerSnapshots,
    loadedSnapshot: log.loadedSnapshot,
    settledBelow: log.settledBelow,
  };
}

export function leo(log: Log): number {
  return log.records.length;
}

/** Batches are copied, kept and cut off whole. */
export function splitsBatch({ records }: Log, offset: number): boolean {
  return offset > 0 && offset < records.length && !endsBatch(records[offset - 1].send);
}

/** Where a read_committed consumer stops. */
export function lastStableOffset(log: Log): number {
  return Math.max(log.logStart, firstUnstableOffset(log.transactions, log.hw, log.settledBelow));
}

export function append(log: Log, record: LogRecord, flushMessages: number | null): void {
  assignEpoch(log.epochs, record.epoch, leo(log));
  indexAppend(log.transactions, record.send, leo(log));
  log.records.push(record);
  if (flushMessages !== null && leo(log) - log.flushed >= flushMessages && endsBatch(record.send)) flush(log);
}

export function flush(log: Log): void {
  log.flushed = leo(log);
}

/** Begins a new segment file. Kafka does so by size or by age. */
export function roll(log: Log): void {
  log.segments = [...log.segments, leo(log)];
  takeSnapshot(log);
  flush(log);
}

export function checkpointHighWatermark(log: Log): void {
  log.hwCheckpoint = log.hw;
}

export function checkpointLogStart(log: Log): void {
  log.logStartCheckpoint = log.logStart;
}

/** A follower takes its leader's word for the HW, so it can go down after an election. */
export function setHighWatermark(log: Log, hw: number): void {
  log.hw = Math.min(Math.max(hw, log.logStart), leo(log));
}

/** Cuts off the log from `offset` on, committed or not. Returns the records removed. */
export function truncateTo(log: Log, offset: number): LogRecord[] {
  let end = Math.min(offset, leo(log));
  while (end > log.logStart && splitsBatch(log, end)) end--;
  const removed = log.records.splice(end);
  truncateEpochsFrom(log.epochs, end);
  truncateIndex(log.transactions, end);
  log.hw = Math.min(log.hw, end);
  log.logStart = Math.min(log.logStart, end);
  log.segments = end < log.segments[0] ? [end] : log.segments.filter((base) => base <= end);
  log.flushed = Math.min(log.flushed, end);
  return removed;
}

/** Drops everything, and goes on from `offset`. Kafka: truncateFullyAndStartAt. */
export function restartAt(log: Log, offset: number, deleted: readonly LogRecord[] = []): void {
  truncateTo(log, 0);
  while (leo(log) < offset) log.records.push(deleted[leo(log)] ?? NEVER_FETCHED);
  log.hw = log.logStart = log.flushed = offset;
  log.segments = [offset];
  log.producerSnapshots = [];
  log.loadedSnapshot = NO_SNAPSHOT;
  log.settledBelow = 0;
}

/** Hides the records before `offset`. Their files stay until retention removes them. */
export function raiseLogStart(log: Log, offset: number): void {
  if (offset <= log.logStart) return;
  log.logStart = offset;
  // Deleted records need no flushing.
  log.flushed = Math.max(log.flushed, offset);
  truncateEpochsBefore(log.epochs, offset);
}

/** At a start: rebuilds what was held in memory from the files alone. Kafka: LogLoader. */
export function recover(log: Log, rules: Rules, cleanShutdown: boolean): void {
  if (!cleanShutdown) recoverLastSegment(log);
  const logStart = Math.max(log.logStartCheckpoint, log.segments[0]);
  if (logStart > leo(log)) restartAt(log, logStart);
  log.logStart = logStart;
  truncateEpochsFrom(log.epochs, leo(log));
  setHighWatermark(log, log.hwCheckpoint);
  removeStraySnapshots(log);
  rebuildProducerState(log, rules);
}
