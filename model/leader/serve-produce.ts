// A write is appended to the leader's log first. With acks=1 that is all. With acks=all the answer waits in purgatory
// until the high watermark has passed the record.

import { type Broker, isServing } from "../broker/broker.ts";
import { append, leo } from "../log/log.ts";
import { checkSequence } from "../log/producer-state.ts";
import { NO_SEQUENCE, NO_TXN, type RecordAtOffset, type Send } from "../log/records.ts";
import { hasOpenTransaction } from "../log/transaction-index.ts";
import type { Outbox, ProduceRequest, ProduceResult } from "../messages.ts";
import { assert } from "../support.ts";
import { isUnderMinIsr, maximalIsr, maybeIncrementHighWatermark } from "./high-watermark.ts";
import { isLeader, type Leader } from "./leadership.ts";

function appendRecord(leader: Leader, send: Send, outbox: Outbox): RecordAtOffset {
  const stored = { record: { epoch: leader.leaderEpoch, send }, offset: leo(leader.log) };
  append(leader.log, stored.record, leader.settings.flushMessages);
  outbox.effects.push({ kind: "appended", broker: leader.id, stored });
  return stored;
}

function appendAsLeader(leader: Leader, send: Send, outbox: Outbox, request?: ProduceRequest): RecordAtOffset {
  if (request) for (const earlier of request.sends.slice(0, -1)) appendRecord(leader, earlier, outbox);
  const stored = appendRecord(leader, send, outbox);
  maybeIncrementHighWatermark(leader, outbox);
  return stored;
}

/**
 * A write that would open a transaction needs the coordinator's word that one is ongoing, or no marker would ever end
 * it. Where every marker also raises the producer epoch, a late write cannot join the next transaction either (KIP-890).
 */
function refuseLateWrite({ rules, log }: Leader, { txn }: Send, verified: boolean): ProduceResult | undefined {
  const last = log.records.findLast(({ send }, at) => send.txn !== NO_TXN && at >= log.loadedSnapshot.knownFrom)?.send;
  if (rules.transactionEpochs && last && last.txn + (last.marker ? 1 : 0) > txn) return "INVALID_PRODUCER_EPOCH";
  const isOpen = hasOpenTransaction(log.transactions) && (!rules.transactionEpochs || last?.txn === txn);
  return rules.transactionVerification && !isOpen && !verified ? "INVALID_TXN_STATE" : undefined;
}

/** No epoch is checked, so a deposed leader keeps taking writes. Kafka: Partition.appendRecordsToLeader. */
function admit(
  leader: Leader,
  send: Send,
  outbox: Outbox,
  request: ProduceRequest | undefined,
  verified: boolean,
): RecordAtOffset | ProduceResult {
  const { rules, log } = leader;
  const refusal = request && send.txn !== NO_TXN && refuseLateWrite(leader, send, verified);
  if (refusal) return refusal;
  const tooFew = isUnderMinIsr(leader, leader.leadership.isr);
  if (rules.minIsrCheck && send.acks === "all" && tooFew) return "NOT_ENOUGH_REPLICAS";
  if (send.sequence === NO_SEQUENCE || !rules.deduplication) return appendAsLeader(leader, send, outbox, request);
  const check = checkSequence(log, send, rules);
  if (check.kind === "refuse") return check.error;
  if (check.kind === "append") return appendAsLeader(leader, send, outbox, request);
  const stored = { record: log.records[check.offset], offset: check.offset };
  outbox.effects.push({ kind: "deduplicated", broker: leader.id, stored });
  if (!rules.firstModel) maybeIncrementHighWatermark(leader, outbox);
  return stored;
}

function answer(
  { id }: Broker,
  send: Send,
  result: ProduceResult,
  stored: RecordAtOffset | undefined,
  outbox: Outbox,
  request: ProduceRequest | undefined,
): void {
  outbox.messages.push({ kind: "produce-result", broker: id, send, result, stored, request });
}

/** `send` is the last record of the request. `verified` is what the transaction coordinator would say of it. */
export function handleProduce(
  broker: Broker,
  send: Send,
  outbox: Outbox,
  request?: ProduceRequest,
  verified = true,
): void {
  outbox.effects.push({ kind: "sent", broker: broker.id, send });
  if (!isServing(broker) || !isLeader(broker)) {
    answer(
      broker,
      send,
      isServing(broker) ? "NOT_LEADER_OR_FOLLOWER" : "NETWORK_EXCEPTION",
      undefined,
      outbox,
      request,
    );
    return;
  }
  const outcome = admit(broker, send, outbox, request, verified);
  if (typeof outcome === "string") {
    answer(broker, send, outcome, undefined, outbox, request);
  } else if (send.acks === "all") {
    broker.leadership.purgatory.add(request ? { record: outcome.record, offset: outcome.offset, request } : outcome);
    outbox.effects.push({ kind: "waiting", broker: broker.id, send });
  } else {
    answer(broker, send, "ok", outcome, outbox, request);
  }
}

/** The place in purgatory of the oldest write that the HW has passed, or -1. */
export function findReplicatedWrite({ leadership: { purgatory }, log }: Leader): number {
  return purgatory.findBelow(log.hw);
}

/** Takes a write out of purgatory. */
export function answerWrite(leader: Leader, index: number, result: ProduceResult, outbox: Outbox): void {
  const { purgatory } = leader.leadership;
  assert(index >= 0 && index < purgatory.length, "only a waiting write is answered late");
  const write = purgatory.take(index);
  answer(leader, write.record.send, result, write, outbox, write.request);
}

/** The oldest one has waited for as long as its producer allowed. */
export function timeOutWrite(leader: Leader, outbox: Outbox): void {
  answerWrite(leader, 0, "REQUEST_TIMED_OUT", outbox);
}

/**
 * Min ISR is tested once more, because the HW may have passed the record only by the ISR shrinking.
 * Kafka: Partition.checkEnoughReplicasReachOffset.
 */
export function answerReplicatedWrite(leader: Leader, outbox: Outbox): void {
  const tooFew = leader.rules.minIsrCheck && isUnderMinIsr(leader, maximalIsr(leader));
  answerWrite(leader, findReplicatedWrite(leader), tooFew ? "NOT_ENOUGH_REPLICAS_AFTER_APPEND" : "ok", outbox);
}
