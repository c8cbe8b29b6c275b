// Tells a known defect from something new, by executing the same events with the defect repaired.

import { type DefectId, defectsOf, KNOWN_DEFECTS, withDefectsRepaired } from "../settings/known-defects.ts";
import { isShipped } from "../settings/safeguards.ts";
import type { CheckPlan } from "./checker.ts";
import { executeLeniently, type Run } from "./run.ts";

export interface Diagnosis {
  /** Null for something new. */
  readonly defect: DefectId | null;
  /** The run that shows it. It has repairs in its settings if something new was hiding behind a known defect. */
  readonly run: Run;
}

/**
 * A repair can also change a run by the way, and so make an unrelated violation vanish. The fewer idle events the run
 * has, the less room there is for that, so a search trims it first.
 */
export function diagnose(run: Run, plan: CheckPlan): Diagnosis {
  const { settings, events, violation } = run;
  // What needs a safeguard to be taken away is no defect of Kafka's, even if a repair happens to cure it too.
  const shipped = { ...settings, without: settings.without.filter((safeguard) => !isShipped(safeguard, settings)) };
  const weakened = shipped.without.length < settings.without.length;
  if (weakened && executeLeniently(shipped, plan, events).violation?.property !== violation?.property)
    return { defect: null, run };
  const suspects = defectsOf(settings).filter(
    (id) => violation && KNOWN_DEFECTS[id].breaks.includes(violation.property),
  );
  // One at a time; failing that, several may each be enough to cause it.
  const trials = [...suspects.map((id) => [id]), ...suspects.slice(1).map((_, index) => suspects.slice(0, index + 2))];
  for (const defects of trials) {
    const repaired = executeLeniently(withDefectsRepaired(settings, defects), plan, events);
    if (repaired.violation?.property === violation?.property) continue;
    const behind = repaired.violation && diagnose(repaired, plan);
    return behind?.defect === null ? behind : { defect: defects[defects.length - 1], run };
  }
  return { defect: null, run };
}

/** A loss that the settings permit is no defect, even if some repair happens to make its events impossible. */
export function defectShown(run: Run, question: CheckPlan): DefectId | null {
  return run.violation?.permitted ? null : diagnose(run, question).defect;
}

/** The model's run of the same events, if it ends alike: with the same property broken at the same event, or with none. */
export function sameOnModel({ settings, events, violation }: Run, plan: CheckPlan): Run | undefined {
  const run = executeLeniently(settings, plan, events);
  return run.violation?.property === violation?.property && run.events.length === events.length ? run : undefined;
}
