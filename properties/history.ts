// The checker's own record of a run, kept up step by step so that no check has to scan a log. No broker can see it,
// and it outlives every restart.

import {
  type BrokerId,
  type BrokerSet,
  type LogRecord,
  type Metadata,
  NO_TXN,
  NOBODY,
  only,
  type RecordAtOffset,
  type ReplicaSnapshot,
  type Send,
  type Snapshot,
  type TxnOutcome,
} from "../model/index.ts";
import type { FaultCounts } from "../settings/budget.ts";
import type { Settings } from "../settings/settings.ts";
import type { ExemptionId } from "./exemptions.ts";
import type { LossWatch } from "./loss-watch.ts";
import { clonePromise, initialPromise, type Promised } from "./promise.ts";
import { isSameRecord } from "./trace.ts";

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

export function emptyHistory(settings: Settings, { metadata, brokers }: Snapshot): History {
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
