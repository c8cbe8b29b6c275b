// Kafka's Java producer: it keeps several batches in flight, and sends one again until it is acknowledged, runs out of
// retries or expires. With idempotence it numbers its records, and starts over in a new epoch when a leader refuses the
// very next number. Kafka: Sender, RecordAccumulator and TransactionManager.

import type { Rules } from "../../settings/rules.ts";
import type { Settings } from "../../settings/settings.ts";
import { NO_SEQUENCE, plainSend, type Send } from "../log/records.ts";
import type { Outbox, ProduceResult } from "../messages.ts";
import { denseMap } from "../support.ts";
import type { Clients } from "./producer.ts";

/** Records that travel, and are stored or refused, together. */
export interface Batch {
  readonly sends: readonly Send[];
  readonly attempts: number;
  /** Otherwise it waits to be sent again. */
  readonly inFlight: boolean;
}

/** What the producer acts on. */
interface Sender {
  readonly clients: Clients;
  readonly settings: Settings;
  readonly rules: Rules;
  readonly outbox: Outbox;
}

function numbered(clients: Clients, sends: readonly Send[]): Send[] {
  const { producerEpoch } = clients;
  return denseMap(sends, ({ name, acks, txn, marker, batch }) => {
    return { name, acks, producerEpoch, sequence: clients.nextSequence++, txn, marker, batch };
  });
}

function replace(clients: Clients, batch: Batch, changed: Batch): void {
  clients.batches = denseMap(clients.batches, (other) => (other === batch ? changed : other));
}

/** New records queue behind those that wait for a retry, and behind the doubt that an expired batch leaves. */
export function canSendBatch({ clients: { batches, unresolved, unacknowledged }, settings }: Sender): boolean {
  if (unacknowledged || unresolved !== NO_SEQUENCE) return false;
  return batches.length < settings.maxInFlight && batches.every(({ inFlight }) => inFlight);
}

/** Records after the first are named NAME.2, NAME.3 and so on. */
export function sendBatch({ clients, settings, outbox }: Sender, name: string, size: number): readonly Send[] {
  const plain: Send[] = [];
  for (let index = 0; index < size; index++)
    plain.push(plainSend(index === 0 ? name : `${name}.${index + 1}`, settings.acks, { index, size }));
  const sends = settings.idempotence ? numbered(clients, plain) : plain;
  clients.batchesSent++;
  clients.batches = [...clients.batches, { sends, attempts: 1, inFlight: true }];
  outbox.effects.push({ kind: "batch", sends, state: "new" });
  return sends;
}

/** An idempotent producer retries only its oldest batch, and so one at a time. */
export function nextRetry({ clients: { batches }, settings }: Sender): Batch | undefined {
  const batch = batches.find(({ inFlight }) => !inFlight);
  return settings.idempotence && batch !== batches[0] ? undefined : batch;
}

export function resendBatch({ clients, outbox }: Sender, batch: Batch): readonly Send[] {
  replace(clients, batch, { sends: batch.sends, attempts: batch.attempts + 1, inFlight: true });
  outbox.effects.push({ kind: "batch", sends: batch.sends, state: "resent" });
  return batch.sends;
}

/** Every unfinished batch gets new numbers, by which no leader can tell that it already has the records. */
function bumpEpoch({ clients, outbox }: Sender): void {
  clients.producerEpoch++;
  clients.nextSequence = 0;
  clients.lastAcked = clients.unresolved = NO_SEQUENCE;
  clients.batches = clients.batches.map((batch) => ({ ...batch, sends: numbered(clients, batch.sends) }));
  outbox.effects.push({ kind: "producer-epoch-bumped" });
}

function finish({ clients, outbox }: Sender, batch: Batch, state: "acknowledged" | "failed"): void {
  clients.batches = clients.batches.filter((other) => other !== batch);
  outbox.effects.push({ kind: "batch", sends: batch.sends, state });
}

/** Once nothing is in flight, a later acknowledgement has shown that the failed batch was written, or never will. */
function resolveSequences(sender: Sender): void {
  const { clients } = sender;
  if (clients.unresolved === NO_SEQUENCE || clients.batches.length > 0) return;
  if (clients.nextSequence === clients.lastAcked + 1) clients.unresolved = NO_SEQUENCE;
  else bumpEpoch(sender);
}

function giveUp(sender: Sender, batch: Batch): void {
  finish(sender, batch, "failed");
  const { sequence } = batch.sends[batch.sends.length - 1];
  if (sequence !== NO_SEQUENCE) sender.clients.unresolved = Math.max(sender.clients.unresolved, sequence + 1);
}

/** `delivery.timeout.ms` runs out for the oldest batch. Its request may still be on the way. */
export function expireBatch(sender: Sender): void {
  giveUp(sender, sender.clients.batches[0]);
  resolveSequences(sender);
}

/** Whether this refusal shows a gap, or only that an earlier batch has yet to get through. */
function showsGap({ producerEpoch, lastAcked, unresolved }: Clients, refused: Send): boolean {
  if (refused.producerEpoch !== producerEpoch) return false;
  return refused.sequence === (unresolved === NO_SEQUENCE ? lastAcked + 1 : unresolved);
}

/** `sent` is the batch as that request carried it, perhaps in an earlier epoch. */
export function completeBatch(sender: Sender, sent: readonly Send[], result: ProduceResult): void {
  const { clients, settings, rules, outbox } = sender;
  const batch = clients.batches.find(({ sends }) => sends[0].name === sent[0].name);
  if (!batch) return;
  const gap = result === "OUT_OF_ORDER_SEQUENCE_NUMBER" && showsGap(clients, sent[0]);
  const mayResend = rules.resendInNewEpoch && !(rules.noResendAfterExpiry && clients.unresolved !== NO_SEQUENCE);
  const retriable = settings.acks !== "0" && result !== "INVALID_PRODUCER_EPOCH" && (!gap || mayResend);
  if (result === "ok") {
    finish(sender, batch, "acknowledged");
    clients.lastAcked = Math.max(clients.lastAcked, batch.sends[sent.length - 1].sequence);
  } else if (retriable && batch.attempts <= settings.retries) {
    replace(clients, batch, { sends: batch.sends, attempts: batch.attempts, inFlight: false });
    outbox.effects.push({ kind: "batch", sends: batch.sends, state: "waiting" });
    if (gap) bumpEpoch(sender);
  } else {
    giveUp(sender, batch);
  }
  resolveSequences(sender);
}
