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
import { firstUnstableOffset, indexAppend, OPEN, type TransactionIndex, truncateIndex } from "./transaction-index.ts";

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
  /** Where the oldest other transaction began, when that was last worked out. */
  firstUnstable: number;
  /** The HW was set as a bare offset, and its place in the files has yet to be looked up. */
  hwUnresolved: boolean;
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
    firstUnstable: OPEN,
    hwUnresolved: false,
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
    firstUnstable: log.firstUnstable,
    hwUnresolved: log.hwUnresolved,
  };
}

export function leo(log: Log): number {
  return log.records.length;
}

/** Batches are copied, kept and cut off whole. */
export function splitsBatch({ records }: Log, offset: number): boolean {
  return offset > 0 && offset < records.length && !endsBatch(records[offset - 1].send);
}

export function startOfBatch(log: Log, offset: number): number {
  let start = offset;
  while (splitsBatch(log, start)) start--;
  return start;
}

/** Where a read from `offset` begins: at the start of its batch, or after the gap that it lies in. */
export function locate(log: Log, offset: number): number {
  let start = startOfBatch(log, offset);
  while (start < leo(log) && log.records[start] === NEVER_FETCHED) start++;
  return start;
}

/** One read never spans two segments. */
export function endOfSegment(log: Log, offset: number): number {
  for (const base of log.segments) if (base > offset) return base;
  return leo(log);
}

/** Where a read_committed consumer stops. */
export function lastStableOffset(log: Log, { lsoFromLog }: Rules): number {
  const unstable = lsoFromLog ? firstUnstableOffset(log.transactions, log.hw) : log.firstUnstable;
  return Math.min(Math.max(log.logStart, unstable), log.hw);
}

/** Kafka does this after an append and when the HW or the log start is set, but not after every truncation. */
export function findFirstUnstable(log: Log, settledBelow = 0): void {
  log.settledBelow = Math.max(log.settledBelow, settledBelow);
  log.firstUnstable = firstUnstableOffset(log.transactions, log.settledBelow);
}

export function append(log: Log, record: LogRecord, flushMessages: number | null): void {
  if (record !== NEVER_FETCHED) assignEpoch(log.epochs, record.epoch, leo(log));
  indexAppend(log.transactions, record.send, leo(log));
  log.records.push(record);
  findFirstUnstable(log);
  if (endsBatch(record.send)) flushIfDue(log, flushMessages);
}

/** Runs after each batch that a leader appends, and after each response that a follower does. */
export function flushIfDue(log: Log, flushMessages: number | null): void {
  if (flushMessages !== null && leo(log) - log.flushed >= flushMessages) flush(log);
}

export function flush(log: Log): void {
  log.flushed = leo(log);
}

/** Begins a new segment file. Kafka does so by size or by age. */
export function roll(log: Log): void {
  log.segments = [...log.segments, leo(log)];
  takeSnapshot(log);
  if (log.hw === leo(log)) findFirstUnstable(log, log.hw);
  flush(log);
}

export function checkpointHighWatermark(log: Log): void {
  log.hwCheckpoint = log.hw;
}

/** A log that starts where its first segment does is left out of the file. */
export function checkpointLogStart(log: Log, { firstModel }: Rules): void {
  log.logStartCheckpoint = log.logStart > log.segments[0] || firstModel ? log.logStart : 0;
}

/** A follower takes its leader's word for the HW, so it can go down after an election. */
export function setHighWatermark(log: Log, hw: number): void {
  log.hw = Math.min(Math.max(hw, log.logStart), leo(log));
  log.hwUnresolved = true;
  findFirstUnstable(log, log.hw);
}

/** Kafka looks up the HW's place in the files only when it needs it. That also brings the last stable offset up to date. */
export function resolveHighWatermark(log: Log, { hwWithinLog }: Rules): void {
  if (!log.hwUnresolved) return;
  log.hwUnresolved = false;
  log.hw = Math.max(locate(log, log.hw), hwWithinLog ? log.logStart : 0);
  findFirstUnstable(log, log.hw);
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

/** A gap at the log's end is in no file, so it goes when the process does. */
export function endAtLastBatch(log: Log): void {
  let end = leo(log);
  while (log.records[end - 1] === NEVER_FETCHED && end > (log.segments.at(-1) as number)) end--;
  if (end < leo(log)) truncateTo(log, end);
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
  findFirstUnstable(log);
}

/** Hides the records before `offset`. Their files stay until retention removes them. */
export function raiseLogStart(log: Log, offset: number): void {
  if (offset <= log.logStart) return;
  log.logStart = offset;
  // Deleted records need no flushing.
  log.flushed = Math.max(log.flushed, offset);
  truncateEpochsBefore(log.epochs, offset);
  findFirstUnstable(log, offset);
}

/** At a start: rebuilds what was held in memory from the files alone. Kafka: LogLoader. */
export function recover(log: Log, rules: Rules, cleanShutdown: boolean): void {
  if (!cleanShutdown && !rules.firstModel) recoverLastSegment(log);
  const logStart = Math.max(log.logStartCheckpoint, log.segments[0]);
  if (logStart > leo(log)) restartAt(log, logStart);
  log.logStart = logStart;
  if (!rules.firstModel) log.flushed = Math.max(log.flushed, logStart);
  truncateEpochsFrom(log.epochs, leo(log));
  if (!rules.firstModel) truncateEpochsBefore(log.epochs, log.logStartCheckpoint);
  removeStraySnapshots(log);
  rebuildProducerState(log, rules);
  setHighWatermark(log, log.hwCheckpoint);
}
