// Sampling meets a rare loss only by luck. So the stories of the losses that we know are executed under the settings in
// question, and one counts only if it keeps to the budget, loses a write, and does so for the reason that it claims.

import type { Event } from "../../model/index.ts";
import { ANY_LOSS } from "../../properties/checker.ts";
import { type Diagnosis, diagnose } from "../../properties/diagnosis.ts";
import { executeLeniently, type Run, toRun } from "../../properties/run.ts";
import type { Operation } from "../../scenario/scenario.ts";
import { type Budget, fitsBudget } from "../../settings/budget.ts";
import { type DefectId, defectsOf } from "../../settings/known-defects.ts";
import { isInForce, SAFEGUARDS, withRepairs } from "../../settings/safeguards.ts";
import type { Settings } from "../../settings/settings.ts";
import { startingState } from "../../settings/starting-state.ts";
import { simulate } from "../operations/operator-run.ts";
import { trim } from "../shrink/trim.ts";
import { BUG_SCRIPTS, DEFECT_SCRIPTS, type Script } from "./scripts.ts";
import { OUTAGES, type Outage, Stage } from "./stage.ts";

/** Stories begin with all replicas in sync under broker 1, so from an observed state they first have to get there. */
function recovery(settings: Settings): (Event & Operation)[] {
  const start = startingState(settings);
  if (!start) return [];
  const starts = start.down.toSorted((a, b) => Number(start.holders.includes(b)) - Number(start.holders.includes(a)));
  return [
    { type: "heal" },
    ...starts.map((broker) => ({ type: "start", broker }) as const),
    ...((start.leader ?? starts[0]) === 1 ? [] : [{ type: "elect" } as const]),
  ];
}

function execute(script: Script, settings: Settings, budget: Budget, outage: Outage): Run | undefined {
  if ("operations" in script) {
    const operations = [...recovery(settings), ...script.operations(settings, outage)];
    const possible = settings.replicationFactor > 1 && fitsBudget(budget, operations);
    return possible ? simulate(settings, ANY_LOSS, operations) : undefined;
  }
  const stage = new Stage(settings, budget, outage);
  for (const step of recovery(settings)) {
    stage.play(step);
    stage.flow();
  }
  script.race(stage);
  return toRun(stage.execution);
}

function firstThatFits(
  scripts: readonly Script[],
  settings: Settings,
  budget: Budget,
  shows: (run: Run) => boolean,
): Run | undefined {
  for (const outage of OUTAGES) {
    for (const script of scripts) {
      const run = execute(script, settings, budget, outage);
      if (run?.violation && shows(run)) return run;
    }
  }
  return undefined;
}

/** A loss through this defect, if its story fits. It is an operator-level run where it needs no race. */
export function fitDefect(id: DefectId, settings: Settings, budget: Budget): Run | undefined {
  if (!defectsOf(settings).includes(id)) return undefined;
  return firstThatFits(DEFECT_SCRIPTS[id] ?? [], settings, budget, (run) => diagnose(run, ANY_LOSS).defect === id);
}

export function needsNoRace(id: DefectId): boolean {
  return DEFECT_SCRIPTS[id]?.some((script) => "operations" in script) ?? false;
}

/** A loss through a bug that this release has, and that Kafka fixed before 3.0. */
export function fitOldBug(settings: Settings, budget: Budget): Run | undefined {
  for (const safeguard of SAFEGUARDS.filter((one) => BUG_SCRIPTS[one] && !isInForce(one, settings))) {
    const fixed = withRepairs(settings, [safeguard]);
    const shows = ({ events }: Run): boolean => !executeLeniently(fixed, ANY_LOSS, events).violation;
    const run = firstThatFits(BUG_SCRIPTS[safeguard] ?? [], settings, budget, shows);
    if (run) return run;
  }
  return undefined;
}

/** A fitted story is nearly minimal already, so it only loses the events that play no part. */
export function trimStory({ run, defect }: Diagnosis): Run {
  const trimmed = trim(run, ANY_LOSS, [4, 1]);
  return diagnose(trimmed, ANY_LOSS).defect === defect ? trimmed : run;
}
