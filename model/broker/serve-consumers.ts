// Consumers see a log only up to its high watermark, so that they never read a record that an election could undo.

import type { Isolation } from "../events.ts";
import type { Leader } from "../leader/leadership.ts";
import { lastStableOffset, resolveHighWatermark } from "../log/log.ts";
import { NEVER_FETCHED, NO_TXN, type RecordAtOffset } from "../log/records.ts";
import { abortedGoingBack } from "../log/transaction-index.ts";
import type { Outbox } from "../messages.ts";
import type { Broker } from "./broker.ts";

/** A consumer that names no offset tails the log, so that a read costs the same however long the run is. */
export const TAIL_OFFSETS = 8;

/** What a consumer is handed from offset `from` on. The client drops markers and aborted records. */
export function readable({ log, rules }: Broker, isolation: Isolation, from: number | "tail"): RecordAtOffset[] {
  resolveHighWatermark(log, rules);
  const committedOnly = isolation === "read_committed";
  const end = committedOnly ? lastStableOffset(log, rules) : log.hw;
  const seen: RecordAtOffset[] = [];
  const start = Math.max(log.logStart, from === "tail" ? end - TAIL_OFFSETS : from);
  const isAborted = abortedGoingBack(log.transactions);
  for (let offset = end - 1; offset >= start; offset--) {
    const record = log.records[offset];
    if (record.send.marker || record === NEVER_FETCHED) continue;
    if (committedOnly && record.send.txn !== NO_TXN && isAborted(offset)) continue;
    seen.push({ record, offset });
  }
  return seen.reverse();
}

/**
 * A new leader's high watermark may trail its predecessor's, so it gives no answer until it has committed all that it
 * inherited (KIP-207). Kafka: Partition.fetchOffsetForTimestamp.
 */
export function listLatestOffset({ id, rules, log, leadership }: Leader, outbox: Outbox): void {
  if (rules.offsetNotAvailable && log.hw < leadership.epochStartOffset) {
    outbox.effects.push({ kind: "offset-not-available", broker: id });
  } else {
    outbox.effects.push({ kind: "offset-listed", broker: id, offset: log.hw });
  }
}
