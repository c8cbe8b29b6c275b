// All that properties are shown of a run. It is plain data and is compared by value, so a trace recorded from real
// Kafka is judged exactly as the model's is.

import {
  type BrokerId,
  type Effect,
  type Event,
  has,
  type LogRecord,
  NO_LEADER,
  type RecordAtOffset,
  type ReplicaSnapshot,
  type Send,
  type Snapshot,
} from "../model/index.ts";

export interface TraceStep {
  readonly event: Event;
  readonly effects: readonly Effect[];
  readonly after: Snapshot;
}

export type EffectOf<Kind extends Effect["kind"]> = Extract<Effect, { kind: Kind }>;

/** A retry is the same send. Names are unique, except those of markers. */
export function isSameSend(a: Send, b: Send): boolean {
  return a === b || (a.name === b.name && a.txn === b.txn);
}

/** For two records at one offset: one leader appended them both, for the same send. */
export function isSameRecord(a: LogRecord | undefined, b: LogRecord | undefined): boolean {
  if (a === undefined || b === undefined) return false;
  return a === b || (a.epoch === b.epoch && isSameSend(a.send, b.send));
}

/** For sends of the idempotent producer. */
export function isSentAfter(send: Send, other: Send): boolean {
  return (send.producerEpoch - other.producerEpoch || send.sequence - other.sequence) > 0;
}

export function holds({ records, logStart }: ReplicaSnapshot, { record, offset }: RecordAtOffset): boolean {
  return offset >= logStart && offset < records.length && isSameRecord(records[offset], record);
}

export function replicaOf({ brokers }: Snapshot, id: BrokerId): ReplicaSnapshot {
  return brokers[id - 1];
}

/** The broker that the controller names as leader, once it has heard so itself. */
export function actingLeader({ metadata, brokers }: Snapshot): ReplicaSnapshot | undefined {
  const { leader, leaderEpoch } = metadata.partition;
  if (leader === NO_LEADER) return undefined;
  const broker = brokers[leader - 1];
  return broker.leads && broker.leaderEpoch === leaderEpoch ? broker : undefined;
}

/** The replicas that this broker takes to be up, itself included. */
export function unfencedReplicas({ id, metadata }: ReplicaSnapshot): BrokerId[] {
  return metadata.partition.replicas.filter((other) => other === id || !has(metadata.fenced, other));
}
