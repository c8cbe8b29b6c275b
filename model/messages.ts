// What nodes say to each other. A node's handler is given its own state and an outbox, and nothing else, so it knows
// only what a message has told it.

import type { BrokerId, BrokerSet } from "./broker-set.ts";
import type { Effect } from "./effects.ts";
import type { LogRecord, RecordAtOffset, Send } from "./log/records.ts";
import type { Metadata } from "./metadata.ts";

export const UNKNOWN = -1;

/** A follower asks for the records from `offset` on. In asking, it tells the leader that it has all before. */
export interface FetchRequest {
  readonly kind: "fetch";
  readonly follower: BrokerId;
  readonly leader: BrokerId;
  readonly brokerEpoch: number;
  readonly leaderEpoch: number;
  readonly offset: number;
  readonly logStart: number;
  /** The newest epoch in the follower's log, from which the leader can tell whether their logs have parted. */
  readonly lastFetchedEpoch: number;
  /** Asks for no records, only where `lastFetchedEpoch` ends. In Kafka that is OffsetsForLeaderEpoch, on the same connection. */
  readonly asksEpochEnd: boolean;
  /** Sent after `replica.fetch.backoff.ms`, because the previous one failed. */
  readonly backedOff: boolean;
}

export type FetchError = "FENCED_LEADER_EPOCH" | "UNKNOWN_LEADER_EPOCH" | "NOT_LEADER_OR_FOLLOWER";

/** Empty in Kafka. Under `restart-keeps-producer-state`, the deleted records stand for what the leader knows from them. */
type Deleted = readonly LogRecord[];

export type FetchResponse =
  /** Batches are sent whole, so `baseOffset` is not the offset asked for if that lies within one, or in a gap. */
  | {
      readonly kind: "records";
      readonly baseOffset: number;
      readonly records: readonly LogRecord[];
      readonly hw: number;
      readonly logStart: number;
    }
  /** "In my log that epoch ends here": the follower must cut off what it has beyond. */
  | { readonly kind: "epoch-end"; readonly epoch: number; readonly endOffset: number }
  /** Carries the answers to the two ListOffsets calls that a follower makes next. */
  | { readonly kind: "out-of-range"; readonly leo: number; readonly logStart: number; readonly deleted: Deleted }
  /** Not in Kafka: the answer under `unverified-log-dropped`. */
  | { readonly kind: "restart"; readonly offset: number; readonly deleted: Deleted }
  | { readonly kind: "error"; readonly error: FetchError };

export type FetchResponseOf<Kind> = Extract<FetchResponse, { kind: Kind }>;

/** A leader cannot change the ISR by itself. It asks the controller, naming the epochs on which it relied. */
export interface AlterPartitionRequest {
  readonly kind: "alter-partition";
  readonly leader: BrokerId;
  readonly leaderEpoch: number;
  readonly partitionEpoch: number;
  readonly isr: BrokerSet;
  /** By broker id, the sender's included; UNKNOWN for a follower that has not fetched yet, or did so unregistered. */
  readonly brokerEpochs: readonly number[];
}

export type AlterPartitionError =
  "STALE_BROKER_EPOCH" | "FENCED_LEADER_EPOCH" | "INVALID_UPDATE_VERSION" | "INELIGIBLE_REPLICA" | "NEW_LEADER_ELECTED";

/** On success Kafka sends only the partition. */
export type AlterPartitionResponse = Metadata | AlterPartitionError;

/** A new process announces itself, with the broker epoch under which its predecessor shut down cleanly, if it did. */
export interface RegistrationRequest {
  readonly kind: "registration";
  readonly broker: BrokerId;
  readonly cleanShutdownEpoch: number;
}

/** Only the heartbeats that ask for something are modelled. The others show in that the session does not expire. */
export interface Heartbeat {
  readonly kind: "heartbeat";
  readonly broker: BrokerId;
  readonly wants: "unfencing" | "controlled-shutdown" | "exit";
}

export type ProduceResult =
  | "ok"
  | "NETWORK_EXCEPTION"
  | "NOT_LEADER_OR_FOLLOWER"
  | "NOT_ENOUGH_REPLICAS"
  | "NOT_ENOUGH_REPLICAS_AFTER_APPEND"
  | "REQUEST_TIMED_OUT"
  | "INVALID_TXN_STATE"
  | "INVALID_PRODUCER_EPOCH"
  | "OUT_OF_ORDER_SEQUENCE_NUMBER";

/** One batch on its way. A write that arrives and is answered within one step needs none. */
export interface ProduceRequest {
  readonly sends: readonly Send[];
}

export interface ProduceResponse {
  readonly kind: "produce-result";
  readonly broker: BrokerId;
  readonly send: Send;
  readonly result: ProduceResult;
  /** Undefined when this attempt wrote nothing. */
  readonly stored: RecordAtOffset | undefined;
  /** Set when the answer has yet to travel, and so may never be heard. */
  readonly request?: ProduceRequest;
}

/** What a broker sends unasked, or later than it was asked. An immediate answer is its handler's return value. */
export type Message = FetchRequest | AlterPartitionRequest | RegistrationRequest | Heartbeat | ProduceResponse;

export interface Outbox {
  /** For other nodes. */
  readonly messages: Message[];
  /** For observers. No node reads these. */
  effects: Effect[];
}
