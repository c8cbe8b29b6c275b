// What java/embedded answers. Each type has a record of the same fields there.

import type { BrokerId, FetchResponse, FetchResponseOf, ProduceResult } from "../../model/index.ts";

/** `value` is the number that we gave the record, or says which marker it is. */
export interface StoredRecord {
  readonly offset: number;
  readonly epoch: number;
  readonly value: number;
  readonly producerEpoch: number;
}

interface FollowerView {
  readonly leo: number;
  readonly logStart: number;
  readonly brokerEpoch: number;
  readonly recentlyCaughtUp: boolean;
  readonly caughtUpMsAgo: number;
  readonly fetchedMsAgo: number;
}

export interface ReplicaView {
  readonly leaderEpoch: number;
  readonly partitionEpoch: number;
  readonly log: {
    readonly logStart: number;
    readonly lso: number;
    readonly hw: number;
    readonly leo: number;
    readonly epochs: { readonly epoch: number; readonly startOffset: number }[];
  };
  readonly leadership: {
    readonly isr: BrokerId[];
    readonly pending: boolean;
    readonly lowWatermark: number;
    readonly followers: Readonly<Record<BrokerId, FollowerView | undefined>>;
  } | null;
  readonly fetcher: { leader: BrokerId; state: "truncating" | "fetching" | "fenced"; lag: number } | null;
}

export interface DiskView {
  readonly segments: number[];
  readonly records: StoredRecord[];
  readonly hwCheckpoint: number;
  readonly logStartCheckpoint: number;
}

export type SentMessage =
  | Readonly<
      Record<"leader" | "brokerEpoch" | "leaderEpoch" | "offset" | "logStart" | "lastFetchedEpoch", number> & {
        kind: "fetch";
      }
    >
  | Readonly<{
      kind: "alter-partition";
      leaderEpoch: number;
      partitionEpoch: number;
      members: Record<BrokerId, number>;
    }>;

export type FetchResponseView =
  | Extract<FetchResponse, { kind: "epoch-end" | "error" }>
  | Omit<FetchResponseOf<"out-of-range">, "deleted">
  | (Omit<FetchResponseOf<"records">, "records" | "baseOffset"> & { readonly records: StoredRecord[] });

export interface ProduceAnswer {
  readonly id: number;
  readonly error: "NONE" | Exclude<ProduceResult, "ok">;
  readonly baseOffset: number;
}

export interface BrokerAnswer<Result> {
  readonly result: Result;
  /** Its process has opened the logs. Even so it may hold no replica. */
  readonly loaded?: boolean;
  readonly replica?: ReplicaView;
  /** Absent when the files are as they were. */
  readonly disk?: DiskView;
  readonly flushed: number;
  /** Messages are numbered in the order in which they are sent. */
  readonly firstSent: number;
  readonly sent: SentMessage[];
  readonly answers?: ProduceAnswer[];
}

type BrokerLists = "replicas" | "adding" | "removing" | "isr" | "elr" | "lastKnownElr" | "fenced" | "shuttingDown";

export type ControllerView = Readonly<
  Record<BrokerLists | "brokerEpochs", number[]> &
    Record<"leader" | "leaderEpoch" | "partitionEpoch" | "minInsyncReplicas", number> & {
      uncleanLeaderElection: boolean;
    }
>;

export interface ControllerAnswer<Result> {
  readonly result: Result;
  /** The state after each batch that the call appended. */
  readonly batches: ControllerView[];
  readonly wouldElect: Readonly<Record<"preferred" | "unclean", boolean>>;
}
