// What shrinking needs to know of a schedule at either level: its records, faults and failure.

import type { Run } from "../../properties/run.ts";
import type { Step } from "../../scenario/step-fields.ts";
import { FAULT_KINDS, faultKindOf } from "../../settings/budget.ts";

/** Names the records m1, m2... in the order of their first send. */
export function renumberRecords<T extends Step>(steps: readonly T[]): T[] {
  const names = new Map<string, string>();
  return steps.map((step) => {
    if (step.type === "produce" || step.type === "send") names.set(step.record, `m${names.size + 1}`);
    return "record" in step ? { ...step, record: names.get(step.record) ?? step.record } : step;
  });
}

export function countMisnamed(steps: readonly Step[]): number {
  const writes = steps.filter((step) => step.type === "produce" || step.type === "send");
  return writes.filter(({ record }, index) => record !== `m${index + 1}`).length;
}

/** How many faults there are, and how harsh they are together. */
export function weighFaults(steps: readonly Step[]): [count: number, severity: number] {
  const kinds = steps.flatMap((step) => faultKindOf(step) ?? []);
  return [kinds.length, kinds.reduce((sum, kind) => sum + FAULT_KINDS.indexOf(kind), 0)];
}

/** Shrinking holds the property fixed, or it would slide from one bug to another. */
export function ifSameFailure<T extends Run>(run: T, original: Run): T | undefined {
  return run.violation?.property === original.violation?.property ? run : undefined;
}
