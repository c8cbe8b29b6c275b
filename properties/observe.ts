// Keeps the history up: what it holds when a run begins, and what each step adds to it.

import {
  type Effect,
  type EventOf,
  NO_SEQUENCE,
  NOBODY,
  only,
  type RecordAtOffset,
  type ReplicaSnapshot,
  type Send,
  type Snapshot,
  setOf,
} from "../model/index.ts";
import { faultKindOf } from "../settings/budget.ts";
import type { Settings } from "../settings/settings.ts";
import { type StartingState, startingState } from "../settings/starting-state.ts";
import { commitUpToHighWatermark, doubtStableOffsets, isCommitted, matchLog } from "./committed.ts";
import { exempt } from "./exemptions.ts";
import { emptyHistory, type History, metadataChanged } from "./history.ts";
import { updatePromise } from "./promise.ts";
import { isSameSend, isSentAfter, replicaOf, type TraceStep } from "./trace.ts";

export function createHistory(settings: Settings, now: Snapshot): History {
  const history = emptyHistory(settings, now);
  const start = startingState(settings);
  if (start) takeInStart(history, start);
  return history;
}

/** What the logs hold when the run begins was acknowledged, and has no more copies than can be seen. */
function takeInStart(history: History, { holders, behind, lastLeader }: StartingState): void {
  const { brokers, metadata, promised, leaders } = history;
  history.behind = setOf(behind);
  if (holders.length === 0) return;
  const holder = brokers[holders[0] - 1];
  const [record] = holder.records;
  commitUpToHighWatermark(history, holder);
  for (const broker of brokers) {
    noteSightings(history.appends, broker, 0, broker.leo);
    matchLog(history, broker);
  }
  acknowledge(history, record.send, { record, offset: 0 });
  history.committedAcks = 1;
  promised.copies = Math.min(promised.copies, holders.length);
  leaders[record.epoch] = lastLeader;
  leaders[metadata.partition.leaderEpoch] = metadata.partition.leader;
}

function noteSightings(
  sightings: History["appends"],
  { id, records }: ReplicaSnapshot,
  from: number,
  to: number,
): void {
  for (let offset = from; offset < to; offset++)
    sightings[offset] = { record: records[offset], broker: id, earlier: sightings[offset] };
}

function isUnchanged(a: ReplicaSnapshot, b: ReplicaSnapshot): boolean {
  if (a === b) return true;
  const sameOffsets = a.leo === b.leo && a.hw === b.hw && a.logStart === b.logStart && a.lso === b.lso;
  const sameRole = a.status === b.status && a.leads === b.leads && a.leaderEpoch === b.leaderEpoch && a.isr === b.isr;
  return (
    sameOffsets &&
    sameRole &&
    a.lowWatermark === b.lowWatermark &&
    a.hwCheckpoint === b.hwCheckpoint &&
    a.metadata.minInsyncReplicas === b.metadata.minInsyncReplicas
  );
}

function observeLog(history: History, broker: ReplicaSnapshot, leoBefore: number): void {
  const from = Math.max(leoBefore, broker.logStart);
  if (broker.leo > from) history.grown |= only(broker.id);
  noteSightings(history.appends, broker, from, broker.leo);
  history.highestLogStarts[broker.id] = Math.max(history.highestLogStarts[broker.id], broker.logStart);
  if (broker.leads) commitUpToHighWatermark(history, broker);
}

function acknowledge(history: History, send: Send, claimed: RecordAtOffset | undefined): void {
  const stored = claimed && isSameSend(claimed.record.send, send) ? claimed : undefined;
  history.acknowledged.push({ send, stored });
  if (send.acks !== "all" && !isCommitted(history, stored)) exempt(history, "weak-acks");
  else if (history.promised.suspended) exempt(history, "not-yet-recovered");
  else if (send.acks === "all" && !isCommitted(history, stored)) history.ackedUncommitted = true;
  else if (history.newestSend && isSameSend(send, history.newestSend)) history.promised.sequenceInDoubt = false;
}

function observeClient(history: History, now: Snapshot, effect: Effect): void {
  history.clientInvolved = true;
  if (effect.kind === "produce-result") {
    if (effect.result === "ok" && !effect.send.marker) acknowledge(history, effect.send, effect.stored);
    else if (effect.result === "ok") history.endedTransaction = Math.max(history.endedTransaction, effect.send.txn);
  } else if (effect.kind === "sent") {
    const { send } = effect;
    history.newestTransaction = Math.max(history.newestTransaction, send.txn);
    if (send.sequence !== NO_SEQUENCE && (!history.newestSend || isSentAfter(send, history.newestSend)))
      history.newestSend = send;
  } else if (effect.kind === "read") {
    for (const stored of effect.seen) if (isCommitted(history, stored)) history.read[stored.offset] ??= stored.record;
  } else if (effect.kind === "offset-listed") {
    const epoch = replicaOf(now, effect.broker).leaderEpoch;
    const { listed } = history;
    if (epoch >= listed.epoch) history.listed = { epoch, offset: Math.max(listed.offset, effect.offset) };
  }
}

function observeEffect(history: History, now: Snapshot, effect: Effect): void {
  switch (effect.kind) {
    case "sent":
    case "produce-result":
    case "read":
    case "offset-listed":
    case "offset-not-available":
      observeClient(history, now, effect);
      break;
    case "write-delayed":
      history.newestTransaction = Math.max(history.newestTransaction, effect.send.txn);
      break;
    case "batch": {
      const names = effect.sends.map(({ name }) => name);
      if (effect.state === "new") history.sendOrder.push(...names);
      if (effect.state === "failed") history.sendOrder = history.sendOrder.filter((name) => !names.includes(name));
      break;
    }
    case "hw-advanced":
      // Applying several metadata updates, a leader can move its HW and step down within one step.
      commitUpToHighWatermark(history, replicaOf(now, effect.broker));
  }
}

/** What is deleted follows from the request, and never from what the broker says that it did. */
function observeDeletion(
  history: History,
  { type, offset }: EventOf<"retention" | "delete-records">,
  before: ReplicaSnapshot,
): void {
  const asked = offset === -1 ? before.hw : offset;
  if (asked > before.hw || asked <= before.logStart || (type === "delete-records" && !before.leads)) return;
  noteSightings(history.deletions, before, before.logStart, asked);
  history.deletedBelow = Math.max(history.deletedBelow, asked);
  if (history.stableOffsets[asked] < asked) doubtStableOffsets(history, asked);
}

export function observe(history: History, step: TraceStep): void {
  const { event, effects, after } = step;
  const before = history.brokers;
  history.brokers = after.brokers;
  history.lossWatch?.follow(after);
  history.grown = NOBODY;
  history.clientInvolved = false;
  history.previousMetadata = history.metadata;
  history.metadata = after.metadata;
  const fault = faultKindOf(event);
  if (fault) history.faults[fault] = (history.faults[fault] ?? 0) + 1;
  if (history.behind !== NOBODY && (event.type === "start" || (event.type === "heal" && !event.faultsOnly)))
    history.behind &= event.broker === undefined ? NOBODY : ~only(event.broker);
  let changed = fault !== undefined;
  if (metadataChanged(history)) {
    changed = true;
    history.leaders[after.metadata.partition.leaderEpoch] ??= after.metadata.partition.leader;
    history.highestMinIsr = Math.max(history.highestMinIsr, after.metadata.minInsyncReplicas);
  }
  if (event.type === "retention" || event.type === "delete-records") {
    changed = true;
    observeDeletion(history, event, before[event.broker - 1]);
  }
  for (const broker of after.brokers) {
    if (isUnchanged(broker, before[broker.id - 1])) continue;
    changed = true;
    observeLog(history, broker, before[broker.id - 1].leo);
  }
  for (const effect of effects) observeEffect(history, after, effect);
  history.changed = changed || history.clientInvolved;
  if (!history.changed) return;
  for (const broker of after.brokers) matchLog(history, broker);
  updatePromise(history, step, fault, before);
  const { acknowledged } = history;
  while (
    history.committedAcks < acknowledged.length &&
    isCommitted(history, acknowledged[history.committedAcks].stored)
  ) {
    history.committedAcks++;
  }
}
