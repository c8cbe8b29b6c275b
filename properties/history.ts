// The checker's own record of a run, kept up step by step so that no check has to scan a log. No broker can see it,
// and it outlives every restart.

import {
  type BrokerId,
  type BrokerSet,
  type Effect,
  type EventOf,
  type LogRecord,
  type Metadata,
  NO_SEQUENCE,
  NO_TXN,
  NOBODY,
  only,
  type RecordAtOffset,
  type ReplicaSnapshot,
  type Send,
  type Snapshot,
  setOf,
  type TxnOutcome,
} from "../model/index.ts";
import { type FaultCounts, faultKindOf } from "../settings/budget.ts";
import type { Settings } from "../settings/settings.ts";
import { type StartingState, startingState } from "../settings/starting-state.ts";
import { commitUpToHighWatermark, doubtStableOffsets, isCommitted, matchLog } from "./committed.ts";
import { type ExemptionId, exempt } from "./exemptions.ts";
import type { LossWatch } from "./loss-watch.ts";
import { clonePromise, initialPromise, type Promised, updatePromise } from "./promise.ts";
import { isSameRecord, isSameSend, isSentAfter, replicaOf, type TraceStep } from "./trace.ts";

export interface Acknowledgement {
  readonly send: Send;
  /** Undefined when no log took this send: an acks=0 write that was refused. */
  readonly stored: RecordAtOffset | undefined;
}

/** What has been seen at one offset, newest first. It is never changed, so clones share it. */
interface Sighting {
  readonly record: LogRecord;
  readonly broker: BrokerId;
  readonly earlier: Sighting | undefined;
}

export interface History {
  readonly settings: Settings;
  readonly faults: FaultCounts;
  readonly promised: Promised;
  /** The replicas that did not keep up when the run began, and that nobody has healed or restarted since. */
  behind: BrokerSet;
  /** Bit N is set once the Nth exemption has applied. */
  exemptions: number;
  /** By offset: the first record that any leader's HW passed, as far as it is still promised. */
  readonly committed: LogRecord[];
  readonly acknowledged: Acknowledgement[];
  /** All acknowledgements before this index are of committed records. */
  committedAcks: number;
  /** Some acks=all write was acknowledged without being committed. */
  ackedUncommitted: boolean;
  /** Begun once there are too many acknowledgements to scan. A clone begins its own. */
  lossWatch: LossWatch | undefined;
  /** By offset: who appended what there, and who was asked to delete what. */
  readonly appends: (Sighting | undefined)[];
  readonly deletions: (Sighting | undefined)[];
  /** Retention or DeleteRecords was asked to give up every offset below this. */
  deletedBelow: number;
  /** By broker id: the highest log start that it has had. */
  readonly highestLogStarts: number[];
  /** By broker id: how far its log equals `committed`. */
  readonly matched: number[];
  /** As the latest step left them. Their lists of records may have changed since. */
  brokers: readonly ReplicaSnapshot[];
  /** The latest step changed something that a property looks at. Most do not. */
  changed: boolean;
  /** The logs that grew in the latest step. */
  grown: BrokerSet;
  /** A client asked or was told something in the latest step. */
  clientInvolved: boolean;
  newestTransaction: number;
  /** The newest transaction whose marker was acknowledged. */
  endedTransaction: number;
  /** By transaction: the first of its markers to be committed. */
  readonly outcomes: TxnOutcome[];
  /** By HW: the LSO of a log that matches `committed` that far. */
  readonly stableOffsets: number[];
  /** Below this HW a replica may not know of a transaction that began in deleted records. */
  stableKnownFrom: number;
  /** The controller's state now, and before the latest step. */
  metadata: Metadata;
  previousMetadata: Metadata;
  highestMinIsr: number;
  /** By leader epoch: the first broker named as its leader. */
  readonly leaders: BrokerId[];
  /** The idempotent producer's newest send. */
  newestSend: Send | undefined;
  /** The names of the records sent in batches, in order, less those that failed. */
  sendOrder: string[];
  /** Up to this producer epoch, a permitted loss or a deletion may have left a leader with wrong sequences; and which. */
  excusedEpoch: { readonly epoch: number; readonly why: ExemptionId } | undefined;
  /** By offset: what consumers got first. */
  readonly read: LogRecord[];
  /** The highest answer to ListOffsets in the highest leader epoch so far. */
  listed: { readonly epoch: number; readonly offset: number };
}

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

function emptyHistory(settings: Settings, { metadata, brokers }: Snapshot): History {
  return {
    settings,
    faults: {},
    promised: initialPromise(settings, metadata),
    behind: NOBODY,
    exemptions: 0,
    committed: [],
    acknowledged: [],
    committedAcks: 0,
    ackedUncommitted: false,
    lossWatch: undefined,
    appends: [],
    deletions: [],
    deletedBelow: 0,
    highestLogStarts: new Array(brokers.length + 1).fill(0),
    matched: new Array(brokers.length + 1).fill(0),
    brokers,
    changed: false,
    grown: NOBODY,
    clientInvolved: false,
    newestTransaction: NO_TXN,
    endedTransaction: NO_TXN,
    outcomes: [],
    stableOffsets: [0],
    stableKnownFrom: 0,
    metadata,
    previousMetadata: metadata,
    highestMinIsr: metadata.minInsyncReplicas,
    leaders: [metadata.partition.leader],
    newestSend: undefined,
    sendOrder: [],
    excusedEpoch: undefined,
    read: [],
    listed: { epoch: 0, offset: 0 },
  };
}

/** Field by field, for the reason given at `cloneCluster`. */
export function cloneHistory(history: History): History {
  return {
    settings: history.settings,
    faults: { ...history.faults },
    promised: clonePromise(history.promised),
    behind: history.behind,
    exemptions: history.exemptions,
    committed: history.committed.slice(),
    acknowledged: history.acknowledged.slice(),
    committedAcks: history.committedAcks,
    ackedUncommitted: history.ackedUncommitted,
    lossWatch: undefined,
    appends: history.appends.slice(),
    deletions: history.deletions.slice(),
    deletedBelow: history.deletedBelow,
    highestLogStarts: history.highestLogStarts.slice(),
    matched: history.matched.slice(),
    brokers: history.brokers,
    changed: history.changed,
    grown: history.grown,
    clientInvolved: history.clientInvolved,
    newestTransaction: history.newestTransaction,
    endedTransaction: history.endedTransaction,
    outcomes: history.outcomes.slice(),
    stableOffsets: history.stableOffsets.slice(),
    stableKnownFrom: history.stableKnownFrom,
    metadata: history.metadata,
    previousMetadata: history.previousMetadata,
    highestMinIsr: history.highestMinIsr,
    leaders: history.leaders.slice(),
    newestSend: history.newestSend,
    sendOrder: history.sendOrder.slice(),
    excusedEpoch: history.excusedEpoch,
    read: history.read.slice(),
    listed: history.listed,
  };
}

/** The brokers that ever appended this record, or deleted it. */
export function brokersIn(sightings: History["appends"], { record, offset }: RecordAtOffset): BrokerSet {
  let brokers = NOBODY;
  for (let seen = sightings[offset]; seen; seen = seen.earlier)
    if (isSameRecord(seen.record, record)) brokers |= only(seen.broker);
  return brokers;
}

export function metadataChanged({ metadata, previousMetadata }: History): boolean {
  return metadata.offset !== previousMetadata.offset;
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
