// The cheapest shrinking: it rids a run of the events that play no part in its violation, and changes no other.

import type { CheckPlan } from "../../properties/checker.ts";
import { Execution, type RunEvent } from "../../properties/execution.ts";
import { applyLeniently, type Run, toRun } from "../../properties/run.ts";
import { deleteEvery } from "./edits.ts";
import { shrink, sweep } from "./shrink.ts";
import { ifSameFailure } from "./steps.ts";

/** Deletes blocks of events of these lengths, for as long as the same property breaks. */
export function trim(run: Run, plan: CheckPlan, blocks = [4, 2, 1]): Run {
  // A sweep moves forward, so each candidate begins as the one before did, and that part is executed only once.
  let shared = Execution.start(run.settings, plan);
  const test = ({ events }: Run, current: Run): Run | undefined => {
    const common = current.events.findIndex((event, at) => event !== events[at]);
    if (shared.events.some((event, at) => at >= common || event !== events[at]))
      shared = Execution.start(run.settings, plan);
    applyLeniently(shared, events.slice(shared.events.length, common));
    const execution = shared.clone();
    applyLeniently(execution, events.slice(common));
    return ifSameFailure(toRun(execution), run);
  };
  return shrink(run, {
    passes: [sweep("events", ...blocks.map(deleteEvery<RunEvent>))],
    test,
    order: ({ events }) => [events.length],
  });
}
