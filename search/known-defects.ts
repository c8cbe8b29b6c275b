// Searching Kafka as it shipped means meeting its known defects. They are counted and set aside, so that none of them
// can hide something new.

import type { CheckPlan } from "../properties/checker.ts";
import { type Diagnosis, diagnose } from "../properties/diagnosis.ts";
import { executeLeniently, type Run } from "../properties/run.ts";
import { defectsOf, withDefectsRepaired } from "../settings/known-defects.ts";
import type { Settings } from "../settings/settings.ts";
import { shrinkRun } from "./arbitraries.ts";
import { ifSameFailure } from "./shrink/steps.ts";
import { trim } from "./shrink/trim.ts";
import type { SearchSpace } from "./space.ts";

/** Says what a violation comes from, once the run is rid of the events that play no part in it. */
export function diagnoseTrimmed(run: Run, plan: CheckPlan): Diagnosis {
  const quick = diagnose(run, plan);
  // A malformed ISR is itself the defect's mark, and old releases show one in every third run.
  if ((quick.defect === null && run.settings.without.length === 0) || run.violation?.property === "isr-well-formed")
    return quick;
  return diagnose(trim(run, plan, [32, 8, 2, 1]), plan);
}

/**
 * Shrinks a run without letting it slip into another known defect that breaks the same property: all but its own are
 * repaired meanwhile. The result is of Kafka as it shipped, unless it happens only with some repair.
 */
export function shrinkApart(space: SearchSpace, { run, defect }: Diagnosis): Run {
  const again = (settings: Settings, { events }: Run): Run | undefined =>
    ifSameFailure(executeLeniently(settings, space.plan, events), run);
  const others = defectsOf(run.settings).filter((id) => id !== defect);
  const apart = others.reduce((last, id) => again(withDefectsRepaired(last.settings, [id]), last) ?? last, run);
  const shrunk = shrinkRun(space, apart);
  const literal = again({ ...shrunk.settings, repairs: space.pinned.repairs ?? [] }, shrunk);
  return [literal, shrunk].find((one) => one && diagnose(one, space.plan).defect === defect) ?? apart;
}
