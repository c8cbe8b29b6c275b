// What a property is, and what it says when it is broken.

import type { BrokerId, Effect, ProduceResult, Snapshot } from "../model/index.ts";
import { parseChoice } from "../settings/setting-values.ts";
import type { ExemptionId } from "./exemptions.ts";
import type { History } from "./history.ts";
import type { EffectOf, TraceStep } from "./trace.ts";

/** In the order in which they are checked. */
export const PROPERTY_IDS = [
  "acked-writes-survive",
  "min-isr-enforced",
  "acked-copies",
  "leader-complete",
  "candidates-complete",
  "hw-within-isr",
  "logs-agree",
  "reads-stable",
  "offsets-ordered",
  "offsets-monotonic",
  "isr-well-formed",
  "no-duplicates",
  "txn-isolation",
  "reassignment-keeps-isr",
  "converges",
  "reassignment-finishes",
  "lso-reaches-hw",
  "writable",
  "delivered-once",
  "delivered-in-order",
] as const;

export type PropertyId = (typeof PROPERTY_IDS)[number];

const QUESTIONS = ["writable", "delivered-once", "delivered-in-order"] as const;

/** What `check` asks, and Kafka does not promise. */
export type Question = (typeof QUESTIONS)[number];

export function isQuestion(id: string): id is Question {
  return QUESTIONS.includes(id as Question);
}

/** What Kafka promises. */
export const PROMISED_PROPERTIES: readonly PropertyId[] = PROPERTY_IDS.filter((id) => !isQuestion(id));

/** The promised properties with these names, in the order in which they are checked. */
export function selectProperties(key: string, names: readonly string[]): PropertyId[] {
  const named = names.map((name) => parseChoice(key, name, PROMISED_PROPERTIES));
  return PROMISED_PROPERTIES.filter((id) => named.includes(id));
}

export interface Evidence {
  readonly message: string;
  /** The record at stake, by name. */
  readonly record?: string;
  readonly broker?: BrokerId;
  /** Only a user's own property has this: what it says. */
  readonly statement?: string;
}

export interface Violation extends Evidence {
  /** One of `PROPERTY_IDS`, or the id of a user's own property. */
  readonly property: PropertyId | (string & {});
  /** Counts events from 1. */
  readonly step: number;
  /** True for an outcome that Kafka does not promise against, given the settings and the faults so far. */
  readonly permitted: boolean;
}

/** The one write that is tried after a run has settled, with its answer if it got one. */
export interface Probe {
  readonly record: string;
  readonly result: ProduceResult | undefined;
}

export type EffectCheck<Of = Effect> = (effect: Of, step: TraceStep, history: History) => Evidence | undefined;

export interface Property<Id extends PropertyId = PropertyId> {
  readonly id: Id;
  readonly statement: string;
  /** For a reader who does not know Kafka's terms: what went wrong, and why it matters. */
  readonly plainWords: { readonly headline: string; readonly meaning: string };
  /** These two are for whoever reads the property. Its checks apply the exemptions themselves, by `exempt`. */
  readonly promisedWhen: string;
  readonly exemptions: readonly ExemptionId[];
  /** It has one check at least. These judge, each for its kind of effect, what a client asked or was told. */
  readonly onClientEffect?: { readonly [Kind in Effect["kind"]]?: EffectCheck<EffectOf<Kind>> };
  readonly afterStep?: (now: Snapshot, history: History) => Evidence | undefined;
  /** Judges a cluster in which no fault is left and no message would change anything, before and after the probe. */
  readonly atRest?: (now: Snapshot, history: History, probe: Probe | undefined) => Evidence | undefined;
}
