// Old records leave a log from its start: on request at the leader, or by retention on each replica. Neither may pass
// the high watermark.

import { has } from "../broker-set.ts";
import type { Leader } from "../leader/leadership.ts";
import { leo, raiseLogStart, roll } from "../log/log.ts";
import type { Outbox } from "../messages.ts";
import type { Broker } from "./broker.ts";

const UP_TO_HIGH_WATERMARK = -1;

function deleteBefore({ id, log }: Broker, offset: number, outbox: Outbox): void {
  if (offset > log.logStart) outbox.effects.push({ kind: "deleted", broker: id, from: log.logStart, to: offset });
  raiseLogStart(log, offset);
}

/** Followers learn the new log start from their fetches. Kafka: Partition.deleteRecordsOnLeader. */
export function deleteRecords(broker: Broker, requested: number, outbox: Outbox): void {
  const offset = requested === UP_TO_HIGH_WATERMARK ? broker.log.hw : requested;
  if (broker.leadership && offset >= 0 && offset <= broker.log.hw) {
    deleteBefore(broker, offset, outbox);
  } else {
    const error = broker.leadership ? "OFFSET_OUT_OF_RANGE" : "NOT_LEADER_OR_FOLLOWER";
    outbox.effects.push({ kind: "delete-refused", broker: broker.id, error });
  }
}

/** A segment goes whole, so the log can be cut only where one ends. */
export function canExpireSegments({ rules, log }: Broker, offset: number): boolean {
  const endsSegment = rules.firstModel || offset === leo(log) || log.segments.includes(offset);
  return endsSegment && offset > log.segments[0] && offset <= log.hw;
}

/** Retention removes whole files, so no crash can bring these records back. */
export function expireSegments(broker: Broker, offset: number, outbox: Outbox): void {
  const { log } = broker;
  if (offset === leo(log) && !log.segments.includes(offset)) roll(log);
  deleteBefore(broker, offset, outbox);
  // Any segment that DeleteRecords has emptied goes too.
  const first = Math.max(offset, ...log.segments.filter((base) => base <= log.logStart));
  log.segments = [first, ...log.segments.filter((base) => base > first)];
  log.producerSnapshots = log.producerSnapshots.filter((snapshot) => snapshot.offset >= first);
}

/**
 * How far every replica on an unfenced broker has deleted, in the ISR or not; -1 until all of them have fetched.
 * Kafka: Partition.lowWatermarkIfLeader.
 */
export function lowWatermark({ id, log, metadata, leadership }: Leader): number {
  let lowest = log.logStart;
  for (const follower of metadata.partition.replicas) {
    if (follower === id || has(metadata.fenced, follower)) continue;
    lowest = Math.min(lowest, leadership.replicas[follower].logStart);
  }
  return lowest;
}
