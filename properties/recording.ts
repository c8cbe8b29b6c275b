// What Kafka's own classes showed after each event of a schedule, kept so that the model can be held to it without them.

import { type Cluster, type Facts, factsOf } from "../model/index.ts";
import type { Violation } from "./property.ts";

/** Stands where a violation names its property. */
export const AGREEMENT = "agrees-with-kafka";

export interface Recording {
  readonly target: string;
  /** For each event, the facts that it changed. The first has them all. */
  readonly changes: readonly Facts[];
}

export interface Difference {
  readonly key: string;
  readonly model: string;
  readonly target: string;
}

export function differencesBetween(model: Facts, target: Facts): Difference[] {
  return Object.keys(target)
    .filter((key) => model[key] !== target[key])
    .map((key) => ({ key, model: model[key], target: target[key] }));
}

export function toRecording(target: string, seen: readonly Facts[]): Recording {
  const changes = seen.map((facts, at) =>
    Object.fromEntries(Object.entries(facts).filter(([key, value]) => seen[at - 1]?.[key] !== value)),
  );
  return { target, changes };
}

export function describeDifferences(differences: readonly Difference[], name: string): string {
  const quote = (value?: string): string => (value === undefined ? "absent" : `"${value}"`);
  return differences
    .map(({ key, model, target }) => `${key} is ${quote(model)} on the model, but ${quote(target)} on ${name}.`)
    .join(" ");
}

export function disagreement(message: string): Omit<Violation, "step"> {
  const statement = "After every event, the model shows what Kafka's own classes showed.";
  return { property: AGREEMENT, permitted: false, message, statement };
}

const expanded = new WeakMap<Recording, readonly Facts[]>();

function expand(recording: Recording): readonly Facts[] {
  const seen: Facts[] = [];
  for (const changed of recording.changes) seen.push({ ...seen.at(-1), ...changed });
  expanded.set(recording, seen);
  return seen;
}

/** `step` counts from 1. */
export function judgeByRecording(
  recording: Recording,
  step: number,
  cluster: Cluster,
): Omit<Violation, "step"> | undefined {
  const seen = expanded.get(recording) ?? expand(recording);
  const differences = differencesBetween(factsOf(cluster), seen[step - 1]);
  return differences.length > 0 ? disagreement(describeDifferences(differences, recording.target)) : undefined;
}
