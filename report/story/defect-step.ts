// Where a known defect acts, or a safeguard that was taken away is missed: the first step that goes another way when
// the same events are executed with that put right.

import type { CheckPlan } from "../../properties/checker.ts";
import { defectShown } from "../../properties/diagnosis.ts";
import type { RunEvent } from "../../properties/execution.ts";
import { executeLeniently, type Run } from "../../properties/run.ts";
import { type DefectId, withDefectsRepaired } from "../../settings/known-defects.ts";
import { isInForce, SAFEGUARD_SINCE, SAFEGUARDS, type Safeguard, withRepairs } from "../../settings/safeguards.ts";
import type { Settings } from "../../settings/settings.ts";
import { type Steps, type StoryStep, tellSteps } from "./steps.ts";

type Flaw = { readonly defect: DefectId } | { readonly without: readonly Safeguard[] };

export type DefectStep = Flaw & { readonly step: number };

/** Failing a known defect: each safeguard that was taken away, all of them, and each that an old release still lacks. */
function suspects(run: Run, promises: CheckPlan): [Flaw, repaired: Settings][] {
  const { settings } = run;
  const defect = defectShown(run, promises);
  if (defect) return [[{ defect }, withDefectsRepaired(settings, [defect])]];
  const sets = settings.without.map((safeguard): readonly Safeguard[] => [safeguard]);
  if (sets.length > 1) sets.push(settings.without);
  const later = SAFEGUARDS.filter((name) => SAFEGUARD_SINCE[name] !== null && !isInForce(name, settings));
  if (!run.violation?.permitted) sets.push(...later.map((name) => [name]));
  return sets.map((without) => [{ without }, withRepairs(settings, without)]);
}

function isSameStep(a: StoryStep, b: StoryStep | undefined): boolean {
  return a.text === b?.text && JSON.stringify(a.after) === JSON.stringify(b.after);
}

export function findDefectStep(
  settings: Settings,
  promises: CheckPlan,
  events: readonly RunEvent[],
  { steps, skipped, followed }: Steps,
): DefectStep | undefined {
  const run = executeLeniently(settings, promises, events);
  const { violation } = run;
  if (!violation) return undefined;
  for (const [flaw, repaired] of suspects(run, promises)) {
    if (executeLeniently(repaired, promises, run.events).violation?.property === violation.property) continue;
    const other = tellSteps(repaired, promises, events, { follow: followed, skip: skipped }).steps;
    // A difference that no view shows comes to light in the violation itself.
    const step = steps.findIndex((one, index) => !isSameStep(one, other[index])) + 1;
    const shown = step || violation.step - skipped;
    return shown > 0 ? { ...flaw, step: shown } : undefined;
  }
  return undefined;
}
