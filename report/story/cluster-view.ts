import {
  type Broker,
  type BrokerId,
  type BrokerStatus,
  type Cluster,
  controllerView,
  effectiveMinIsr,
  has,
  isVoterUp,
  type LogRecord,
  linksOf,
  members,
  NO_LEADER,
  type ReplicaSnapshot,
  UNKNOWN,
} from "../../model/index.ts";
import { brokerId, sortedIds } from "../../settings/broker-ids.ts";
import type { Settings } from "../../settings/settings.ts";

export interface RecordView {
  readonly name: string;
  readonly epoch: number;
}

/** Where a leader appended a record that the story follows. */
export interface RecordPosition extends RecordView {
  readonly offset: number;
}

export interface BrokerView extends Pick<ReplicaSnapshot, "id" | "logStart" | "hw" | "leads"> {
  /** Down after a clean shutdown is `stopped`. */
  readonly status: BrokerStatus | "stopped";
  readonly fenced: boolean;
  readonly lagging: boolean;
  readonly cutOff: boolean;
  /** The newest records, ending at the LEO. */
  readonly records: readonly RecordView[];
  /** The followed records that this log holds, however old they are. */
  readonly holds: readonly RecordPosition[];
  readonly leo: number;
  readonly flushed: number;
  /** The partition as this broker last heard of it. */
  readonly believes: PartitionView;
  /** How far it has read the metadata log. */
  readonly metadataOffset: number;
  /** The ISR that it has asked for as leader, while it does not know the outcome. */
  readonly pendingIsr?: readonly BrokerId[];
}

export interface PartitionView {
  readonly leader: BrokerId | null;
  readonly leaderEpoch: number;
  readonly replicas: readonly BrokerId[];
  readonly isr: readonly BrokerId[];
  readonly elr: readonly BrokerId[];
}

/** Voters count from 1. */
export interface QuorumView {
  readonly voters: number;
  readonly up: readonly number[];
  /** Null while there is no majority. */
  readonly active: number | null;
}

/** The state after one step, as plain data for people to look at. Brokers are in the model's order, with the user's ids. */
export interface ClusterView {
  readonly controller: PartitionView;
  readonly brokers: readonly BrokerView[];
  /** The min.insync.replicas that is in effect. */
  readonly minIsr: number;
  /** Absent while the only controller is up. */
  readonly quorum?: QuorumView;
}

/** Keeps a view small however long the log is. */
const RECORDS_SHOWN = 24;

/** Views share their records, as logs do, which keeps a long story small. */
const recordViews = new WeakMap<LogRecord, RecordView>();

function viewRecord(record: LogRecord): RecordView {
  const view = recordViews.get(record) ?? { name: record.send.name, epoch: record.epoch };
  recordViews.set(record, view);
  return view;
}

/** By ISR. Metadata never changes, and most steps bring none. */
const partitionViews = new WeakMap<Broker["metadata"]["partition"], Map<number, PartitionView>>();

function viewPartition(settings: Settings, { partition }: Broker["metadata"], isr = partition.isr): PartitionView {
  const { leader, leaderEpoch, replicas, elr } = partition;
  const views = partitionViews.get(partition) ?? new Map<number, PartitionView>();
  const view = views.get(isr) ?? {
    leader: leader === NO_LEADER ? null : brokerId(settings, leader),
    leaderEpoch,
    replicas: replicas.map((broker) => brokerId(settings, broker)),
    isr: sortedIds(settings, members(isr)),
    elr: sortedIds(settings, members(elr)),
  };
  partitionViews.set(partition, views.set(isr, view));
  return view;
}

function viewBroker(cluster: Cluster, broker: Broker, positions: readonly RecordPosition[]): BrokerView {
  const { id, settings, log, leadership, metadata } = broker;
  const status: BrokerView["status"] =
    broker.status === "down" && broker.cleanShutdownEpoch !== UNKNOWN ? "stopped" : broker.status;
  const { lagging, cut } = linksOf(cluster, id);
  const { logStart, hw, flushed } = log;
  const leo = log.records.length;
  const records = log.records.slice(Math.max(logStart, leo - RECORDS_SHOWN)).map(viewRecord);
  const holds = positions.filter(
    ({ name, epoch, offset }) =>
      offset >= logStart && log.records[offset]?.send.name === name && log.records[offset].epoch === epoch,
  );
  return {
    id: brokerId(settings, id),
    status,
    fenced: has(controllerView(cluster).fenced, id),
    lagging,
    cutOff: cut !== 0,
    records,
    holds,
    logStart,
    hw,
    leo,
    flushed,
    leads: leadership !== undefined,
    believes: viewPartition(settings, metadata, leadership?.isr),
    metadataOffset: metadata.offset,
    pendingIsr: leadership?.pending && sortedIds(settings, members(leadership.pending.isr)),
  };
}

function viewQuorum({ quorum }: Cluster): Pick<ClusterView, "quorum"> {
  const voters = quorum.voters.length;
  if (voters === 1 && quorum.active) return {};
  const up = quorum.voters.map((_, index) => index + 1).filter((id) => isVoterUp(quorum, id));
  return { quorum: { voters, up, active: quorum.active || null } };
}

export function viewCluster(cluster: Cluster, positions: readonly RecordPosition[] = []): ClusterView {
  return {
    controller: viewPartition(cluster.settings, controllerView(cluster)),
    brokers: cluster.brokers.map((broker) => viewBroker(cluster, broker, positions)),
    minIsr: effectiveMinIsr(cluster.rules, controllerView(cluster)),
    ...viewQuorum(cluster),
  };
}
