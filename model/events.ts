// Everything that can happen next. One event is one step: a message arrives, a timer runs out, a client acts, or a
// fault strikes. A run is a list of them.

import type { Acks } from "../settings/settings.ts";
import type { BrokerId } from "./broker-set.ts";
import type { TxnOutcome } from "./log/records.ts";

export type Isolation = "read_uncommitted" | "read_committed";

type At<Type extends string, Fields = unknown> = Type extends unknown
  ? Readonly<{ type: Type; broker: BrokerId } & Fields>
  : never;

/** A message arrives. `stray` picks one whose connection is gone: it is still handled, but nobody hears the answer. */
type MessageEvent =
  | At<"fetch", { leader: BrokerId; limit?: number; stray?: true }>
  | At<"fetch-wakeup", { leader: BrokerId; limit?: number }>
  | At<"fetch-response", { leader: BrokerId }>
  | At<"alter-partition" | "produce-request", { stray?: true }>
  /** The answer that `produce-response` gave reaches the producer of batches. */
  | At<"produce-answer">
  /** With `merged`, the batches are applied as one update. */
  | At<"metadata", { limit?: number; merged?: true }>
  /** With `early`, the old session has run out, but the controller has not fenced it yet. */
  | At<"register", { early?: true }>
  | At<"alter-partition-response" | "produce-response" | "load-metadata" | "unfence" | "exit">;

/** A timer fires. There is no clock, so a verdict holds for any timer settings. */
type TimerEvent =
  | At<"fence" | "produce-timeout" | "request-timeout" | "flush" | "roll" | "checkpoint-hw" | "checkpoint-log-start">
  | At<"shrink-isr", { followers: readonly BrokerId[] }>
  | At<"grace-end", { follower: BrokerId }>
  | At<"retention", { offset: number }>
  | Readonly<{ type: "delivery-timeout" }>
  | Readonly<{ type: "election-scan" }>;

export interface ProduceFields {
  record: string;
  /** Defaults to the settings' acks. */
  acks?: Acks;
  producer?: "idempotent" | "transactional";
  /** Lets a scenario address a broker that never led, which no client would do by itself. */
  forced?: true;
  /** A transactional write that its producer gives up on. It arrives, if ever, as a stray `produce-request`. */
  delayed?: true;
}

type ClientEvent =
  | At<"produce", ProduceFields>
  | At<"retry", { record: string }>
  /** The producer of the settings puts a new batch of `size` records on the wire, or the next one that failed. */
  | At<"send", { record: string; size?: number }>
  | At<"resend">
  | At<"end-txn", { outcome: TxnOutcome }>
  | At<"consume", { isolation: Isolation; offset?: number }>
  | At<"list-offsets">
  | At<"delete-records", { offset: number }>
  | Readonly<{ type: "alter-min-isr"; value: number }>
  | Readonly<{ type: "alter-unclean"; value: boolean }>;

type FaultEvent =
  | At<"stop" | "crash" | "disk-loss" | "destroy" | "destroy-rack" | "lag">
  /** `keep` unflushed records happen to have reached the disk. */
  | At<"power-loss", { keep?: number }>
  /** Peer 0 is the controller. With `drop`, responses on their way are lost. */
  | At<"cut", { peer: BrokerId; drop?: true }>
  | At<"isolate", { drop?: true }>
  /** Kills a voter, by default the active one. A combined voter takes its broker with it. */
  | Readonly<{ type: "controller-crash"; voter?: number }>
  | Readonly<{ type: "elect" }>
  | Readonly<{ type: "elect-unclean" }>
  | Readonly<{ type: "reassign"; replicas: readonly BrokerId[] }>;

/** With `faultsOnly`, a replica that was behind when the run began stays behind. */
type RepairEvent =
  | At<"start">
  | Readonly<{ type: "heal"; broker?: BrokerId; faultsOnly?: true }>
  /** By default, the voter that has been down longest. */
  | Readonly<{ type: "controller-start"; voter?: number }>;

/** Plain data, named by broker, link and kind, so that deleting one event leaves the rest meaningful. */
export type Event = MessageEvent | TimerEvent | ClientEvent | FaultEvent | RepairEvent;

export type EventOf<Type extends Event["type"]> = Extract<Event, { type: Type }>;

export type BrokerEvent = Extract<Event, { broker: BrokerId }>;

/** The broker that an event happens at, if any. */
export function actorOf(event: { readonly type: string; readonly broker?: BrokerId }): BrokerId | undefined {
  return event.broker;
}
