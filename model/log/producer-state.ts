// A leader recognises an idempotent producer's retry by its sequence number. Every replica derives this from its own
// log, so it works after a failover too. Kafka: ProducerStateManager.

import type { Rules } from "../../settings/rules.ts";
import { type Log, leo } from "./log.ts";
import { endsBatch, firstSequence, NEVER_FETCHED, NO_SEQUENCE, type Send } from "./records.ts";

/** This is why an idempotent producer may have at most five requests in flight. */
const BATCHES_RETAINED = 5;

type SequenceCheck =
  | { readonly kind: "append" }
  | { readonly kind: "duplicate"; readonly offset: number }
  | { readonly kind: "refuse"; readonly error: "INVALID_PRODUCER_EPOCH" | "OUT_OF_ORDER_SEQUENCE_NUMBER" };

/** Where each remembered batch ends, newest first. Of all that a snapshot covers, it holds only the last batch. */
function retainedOffsets(log: Log, rules: Rules): number[] {
  const { knownFrom } = log.loadedSnapshot;
  const snapshot = rules.snapshotKeepsBatches ? 0 : log.loadedSnapshot.offset;
  const offsets: number[] = [];
  for (let offset = leo(log) - 1; offset >= knownFrom && offsets.length < BATCHES_RETAINED; offset--) {
    const { send } = log.records[offset];
    if (send.sequence === NO_SEQUENCE || !endsBatch(send)) continue;
    if (offsets.length > 0 && send.producerEpoch !== log.records[offsets[0]].send.producerEpoch) break;
    offsets.push(offset);
    if (offset < snapshot) break;
  }
  return offsets;
}

/**
 * The batch that ends in `send` must be a copy of a recent one, or the very next. Of a producer that it does not know,
 * a log takes anything.
 */
export function checkSequence(log: Log, send: Send, rules: Rules): SequenceCheck {
  const offsets = retainedOffsets(log, rules);
  if (offsets.length === 0) {
    const overtakes =
      rules.firstSequenceZero &&
      firstSequence(send) > 0 &&
      log.records[0] !== NEVER_FETCHED &&
      log.loadedSnapshot.knownFrom === 0;
    return overtakes ? { kind: "refuse", error: "OUT_OF_ORDER_SEQUENCE_NUMBER" } : { kind: "append" };
  }
  const last = log.records[offsets[0]].send;
  const sameEpoch = send.producerEpoch === last.producerEpoch;
  // A log can hold a batch twice, and the older is found first.
  const offset = offsets[rules.firstModel ? "find" : "findLast"](
    (retained) => log.records[retained].send.sequence === send.sequence,
  );
  if (sameEpoch && offset !== undefined) return { kind: "duplicate", offset };
  if (send.producerEpoch < last.producerEpoch) return { kind: "refuse", error: "INVALID_PRODUCER_EPOCH" };
  const expected = sameEpoch ? last.sequence + 1 : 0;
  return firstSequence(send) === expected
    ? { kind: "append" }
    : { kind: "refuse", error: "OUT_OF_ORDER_SEQUENCE_NUMBER" };
}
