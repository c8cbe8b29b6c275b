// What an idempotent producer is promised when it retries.

import {
  type Effect,
  firstSequence,
  type LogRecord,
  NEVER_FETCHED,
  NO_SEQUENCE,
  type ReplicaSnapshot,
  type Send,
  type Snapshot,
} from "../../model/index.ts";
import { type ExemptionId, exempt, LOSS_PERMITTED } from "../exemptions.ts";
import type { History } from "../history.ts";
import { idOf } from "../naming.ts";
import type { Evidence, Property } from "../property.ts";
import { actingLeader, type EffectOf, isSameSend, isSentAfter, replicaOf } from "../trace.ts";

function isSequenced({ send }: LogRecord): boolean {
  return send.sequence !== NO_SEQUENCE;
}

function excuseEpoch(history: History, epoch: number, why: ExemptionId): void {
  if (epoch >= (history.excusedEpoch?.epoch ?? 0)) history.excusedEpoch = { epoch, why };
}

/** A retry in a new epoch has new numbers, so for batches the order is that in which the application sent them. */
function comesTooLate({ sendOrder }: History, send: Send, before: Send): boolean {
  if (isSameSend(send, before)) return true;
  if (!send.batch || send.producerEpoch === before.producerEpoch) return !isSentAfter(send, before);
  return sendOrder.includes(send.name) && sendOrder.indexOf(send.name) < sendOrder.indexOf(before.name);
}

/** Every log is a copy of some leader's, so it is enough to look at each append by a leader. Deleted records count. */
function findDuplicate(
  now: Snapshot,
  history: History,
  { broker, stored }: EffectOf<"appended">,
): Evidence | undefined {
  const { send } = stored.record;
  if (send.sequence === NO_SEQUENCE) return undefined;
  const { records, logStart } = replicaOf(now, broker);
  const earlier = (at: number): LogRecord =>
    (records[at].epoch === NEVER_FETCHED.epoch && history.committed[at]) || records[at];
  const findLast = (test: (at: number) => boolean): number => {
    let at = Math.min(stored.offset, records.length) - 1;
    while (at >= 0 && !test(at)) at--;
    return at;
  };
  if (stored.offset > 0 && records[0]?.epoch === NEVER_FETCHED.epoch && findLast((at) => isSequenced(records[at])) < 0)
    excuseEpoch(history, send.producerEpoch, "old-copy-taken");
  const copy = send.batch || logStart > 0 ? findLast((at) => isSameSend(earlier(at).send, send)) : -1;
  const offset = copy >= 0 && (send.batch || copy < logStart) ? copy : findLast((at) => isSequenced(earlier(at)));
  const before = offset < 0 ? undefined : earlier(offset).send;
  // A report of schema 1 is not judged on deleted records.
  if (!before || !comesTooLate(history, send, before) || (offset < logStart && history.settings.model === 1))
    return undefined;
  const { excusedEpoch } = history;
  const unseen = offset < logStart || (send.batch && before.producerEpoch < send.producerEpoch);
  if (unseen && excusedEpoch && Math.min(before.producerEpoch, send.producerEpoch) <= excusedEpoch.epoch)
    return exempt(history, excusedEpoch.why);
  const problem = isSameSend(before, send)
    ? `again, after offset ${offset}`
    : `after ${before.name}, which was sent later`;
  return {
    record: send.name,
    broker,
    message: `Broker ${idOf(history, broker)} appended ${send.name} at offset ${stored.offset} ${problem}.`,
  };
}

/** With several batches in flight, a refusal is wrong only if the batch follows the last one in the leader's log. */
function followsLog({ records }: ReplicaSnapshot, send: Send): boolean {
  const last = records.findLast(isSequenced)?.send;
  if (!last || last.producerEpoch < send.producerEpoch) return firstSequence(send) === 0;
  return last.producerEpoch === send.producerEpoch && firstSequence(send) === last.sequence + 1;
}

function findWrongMatch(
  { broker, send }: EffectOf<"sent">,
  effects: readonly Effect[],
  history: History,
): Evidence | undefined {
  const match = effects.find((other) => other.kind === "deduplicated")?.stored.record.send;
  if (!match || isSameSend(match, send)) return undefined;
  return {
    record: send.name,
    broker,
    message: `Broker ${idOf(history, broker)} took ${send.name} for a copy of ${match.name}.`,
  };
}

function endsInOldCopy({ committed, deletedBelow }: History, { records }: ReplicaSnapshot): boolean {
  const offset = records.findLastIndex(({ send }) => send.sequence !== NO_SEQUENCE);
  return committed
    .slice(0, Math.min(Math.max(offset, 0), deletedBelow))
    .some(({ send }) => send.sequence !== NO_SEQUENCE && isSentAfter(send, records[offset].send));
}

/** Refusing every send would also avoid duplicates. */
function findWrongRefusal(
  now: Snapshot,
  history: History,
  { broker, send, result }: EffectOf<"produce-result">,
): Evidence | undefined {
  if (result !== "OUT_OF_ORDER_SEQUENCE_NUMBER" && result !== "INVALID_PRODUCER_EPOCH") return undefined;
  if (send.sequence === NO_SEQUENCE) return undefined;
  const refused = {
    record: send.name,
    broker,
    message: `Leader ${idOf(history, broker)} refused ${send.name}, next in order, with ${result}.`,
  };
  if (send.batch) {
    if (history.promised.suspended || history.promised.sequenceInDoubt)
      excuseEpoch(history, send.producerEpoch, "not-yet-recovered");
    return followsLog(replicaOf(now, broker), send) ? refused : undefined;
  }
  if (!history.newestSend || !isSameSend(send, history.newestSend)) return undefined;
  if (history.promised.suspended || history.promised.sequenceInDoubt) return exempt(history, "not-yet-recovered");
  const leader = actingLeader(now);
  if (leader?.id !== broker) return exempt(history, "deposed-leader");
  if (result === "OUT_OF_ORDER_SEQUENCE_NUMBER" && endsInOldCopy(history, leader))
    return exempt(history, "old-copy-taken");
  return refused;
}

export const noDuplicates: Property<"no-duplicates"> = {
  id: "no-duplicates",
  statement: "Each send of an idempotent producer appears at most once, in order, and is not wrongly dropped.",
  plainWords: {
    headline: "A write was not stored exactly once",
    meaning: "A producer that retries relies on the broker to keep one copy of each record, in the order sent.",
  },
  promisedWhen: "For an idempotent producer",
  exemptions: [...LOSS_PERMITTED, "deposed-leader", "old-copy-taken"],
  onClientEffect: {
    appended: (effect, { after }, history) => findDuplicate(after, history, effect),
    sent: (effect, { effects }, history) => findWrongMatch(effect, effects, history),
    "produce-result": (effect, { after }, history) => findWrongRefusal(after, history, effect),
  },
};
