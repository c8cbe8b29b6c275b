// A replica keeps what it knows of producers in memory. A restart or a truncation rebuilds that from the last snapshot
// file and the records after it, and so forgets whatever only deleted records could tell.
// Kafka: UnifiedLog.rebuildProducerState.

import type { Rules } from "../../settings/rules.ts";
import { assignEpoch, latestEpoch } from "./epoch-cache.ts";
import type { Log } from "./log.ts";
import { reindexFrom } from "./transaction-index.ts";

/** The producer state that the records from `knownFrom` up to `offset` gave. */
export interface ProducerSnapshot {
  readonly offset: number;
  readonly knownFrom: number;
}

export const NO_SNAPSHOT: ProducerSnapshot = { offset: 0, knownFrom: 0 };

export function takeSnapshot(log: Log): void {
  const offset = log.records.length;
  if (offset > (log.producerSnapshots.at(-1)?.offset ?? log.logStart))
    log.producerSnapshots = [...log.producerSnapshots, { offset, knownFrom: log.loadedSnapshot.knownFrom }];
}

/** Drops the snapshots that lie outside the range, and returns the one to go on from. */
function keepSnapshots(log: Log, logStart: number, end: number): ProducerSnapshot {
  log.producerSnapshots = log.producerSnapshots.filter(({ offset }) => offset > logStart && offset <= end);
  return log.producerSnapshots.at(-1) ?? { offset: 0, knownFrom: Math.min(Math.max(logStart, log.segments[0]), end) };
}

export function rebuildProducerState(log: Log, rules: Rules): void {
  if (rules.firstModel) return;
  const { offset, knownFrom } = keepSnapshots(log, log.logStart, log.records.length);
  const before = log.loadedSnapshot.knownFrom;
  log.loadedSnapshot = { offset, knownFrom: rules.rebuildKeepsProducers ? 0 : knownFrom };
  if (log.loadedSnapshot.knownFrom !== before) reindexFrom(log.transactions, log.records, log.loadedSnapshot.knownFrom);
  log.settledBelow = offset;
  takeSnapshot(log);
}

/** After a crash the last segment is read again whole, deleted records and all. Kafka: LogLoader.recoverSegment. */
export function recoverLastSegment(log: Log): void {
  const { records, epochs, segments } = log;
  const base = segments.at(-1) as number;
  const offset = records.length;
  for (let at = base; at < offset; at++)
    if (records[at].epoch > latestEpoch(epochs)) assignEpoch(epochs, records[at].epoch, at);
  const { knownFrom } = keepSnapshots(log, log.logStartCheckpoint, base);
  if (offset > (log.producerSnapshots.at(-1)?.offset ?? 0))
    log.producerSnapshots = [...log.producerSnapshots, { offset, knownFrom }];
}

/** A start keeps the newest snapshot, and those at which a segment begins. */
export function removeStraySnapshots(log: Log): void {
  const { producerSnapshots, segments } = log;
  const newest = producerSnapshots.at(-1);
  log.producerSnapshots = producerSnapshots.filter((one) => one === newest || segments.includes(one.offset));
}
