import type { BrokerId } from "../model/index.ts";
import type { Acks, Settings, Timers } from "../settings/settings.ts";

export const BROKER_COMMANDS = [
  "stop",
  "crash",
  "power-loss",
  "disk-loss",
  "destroy",
  "destroy-rack",
  "start",
  "lag",
  "isolate",
  "flush",
] as const;

/** The traffic between a broker and the controller that a scenario can hold back. */
export const DELAYABLE = ["metadata", "alter-partition"] as const;

/** Timing, and no fault. A delay lasts until its `deliver`, or until the broker's process ends. */
export interface Timing {
  readonly type: "delay" | "deliver";
  readonly broker: BrokerId;
  readonly traffic: (typeof DELAYABLE)[number];
}

export interface Produce {
  readonly type: "produce";
  readonly record: string;
  readonly acks?: Acks;
  /** Defaults to the controller's leader. */
  readonly broker?: BrokerId;
  readonly txn?: true;
  /** The next line takes full effect before any follower gets the record. */
  readonly unreplicated?: true;
}

/** Something that an operator, a client or bad luck does to a cluster. */
export type Operation =
  | Produce
  | Timing
  | { readonly type: (typeof BROKER_COMMANDS)[number]; readonly broker: BrokerId }
  /** Peer 0 is the controller. */
  | { readonly type: "cut"; readonly broker: BrokerId; readonly peer: BrokerId }
  | { readonly type: "heal"; readonly broker?: BrokerId }
  | { readonly type: "elect" | "elect-unclean" }
  /** Without `voter`: the active controller is killed, and the one that has been down longest starts. */
  | { readonly type: "controller-crash" | "controller-start"; readonly voter?: number }
  | { readonly type: "commit" | "abort" }
  | { readonly type: "reassign"; readonly replicas: readonly BrokerId[] }
  | { readonly type: "delete-records"; readonly offset: number }
  | { readonly type: "alter-min-isr"; readonly value: number }
  | { readonly type: "alter-unclean"; readonly value: boolean }
  /** Without `ms`, until every pending session, lag and request timeout has fired. */
  | { readonly type: "wait"; readonly ms?: number };

/** By expect key, in the spelling of `expect`. A key is absent when the target cannot show it. */
export type Observation = Readonly<Record<string, string>>;

export type Command =
  Operation | { readonly type: "describe" } | { readonly type: "expect"; readonly expected: Observation };

interface Line {
  readonly number: number;
  readonly command: Command;
}

/** What follows the `#` on a line, with or without a command before it. */
export interface Comment {
  readonly number: number;
  readonly text: string;
}

export interface Setup {
  readonly settings: Settings;
  readonly timers: Timers;
}

export interface Scenario extends Setup {
  readonly file: string;
  readonly lines: readonly Line[];
  readonly comments?: readonly Comment[];
}

/** The expect keys that are Kafka's metrics. */
export const METRIC_KEYS = ["under-replicated", "under-min-isr", "offline", "max-lag", "isr-shrinks", "isr-expands"];

export function isOperation(command: Command): command is Operation {
  return command.type !== "describe" && command.type !== "expect";
}

export function listValue(items: readonly (string | number)[]): string {
  return items.length === 0 ? "none" : items.join(",");
}
