// `--exhaustive`: a slow search that merges only equal states, and so checks the complete search and its abstraction.

import { createHash } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { ANY_LOSS } from "../../properties/checker.ts";
import { enabledOperations } from "../../scenario/operations.ts";
import type { Operation } from "../../scenario/scenario.ts";
import type { Simulation } from "../../scenario/simulation.ts";
import { type Budget, FAULT_KINDS, isUnlimited, totalFaults } from "../../settings/budget.ts";
import type { Settings } from "../../settings/settings.ts";
import type { CampaignControls } from "../campaign/campaign.ts";
import { fingerprint } from "./fingerprint.ts";
import { beginSimulation, keepsToSettings, type OperatorRun, toOperatorRun, typesWithin } from "./operator-run.ts";

export interface Bounds {
  readonly writes: number;
  /** In all, on top of what the budget allows of each kind. */
  readonly faults: number;
  /** Running out of these makes the search inconclusive. */
  readonly states: number;
}

export const DEFAULT_BOUNDS: Bounds = { writes: 1, faults: 3, states: 1_000_000 };

interface Enumeration {
  readonly states: number;
  readonly complete: boolean;
  readonly loss: OperatorRun | undefined;
}

function nextOperations(simulation: Simulation, budget: Budget, bounds: Bounds): Operation[] {
  const { cluster, history } = simulation.execution;
  const types = typesWithin(totalFaults(history.faults) < bounds.faults ? budget : {}, simulation).filter(
    (type) => type !== "produce" || simulation.writes < bounds.writes,
  );
  return enabledOperations(simulation, types, (forms) => forms.filter((form) => keepsToSettings(cluster, form)));
}

/** Visits every state that operations within the budget and the bounds can reach, depth first. */
export async function enumerate(
  settings: Settings,
  budget: Budget,
  bounds: Bounds,
  { signal, timeMs = Infinity }: CampaignControls,
): Promise<Enumeration> {
  const deadline = performance.now() + timeMs;
  const stack: Simulation[] = [beginSimulation(settings, ANY_LOSS)];
  const seen = new Set<string>();
  // Kinds without a limit are interchangeable: only their total matters.
  const limited = FAULT_KINDS.filter((kind) => !isUnlimited(budget, kind));
  for (let expanded = 0, visit = stack.pop(); visit; visit = stack.pop()) {
    if (++expanded % 200 === 0) await setImmediate();
    if (seen.size >= bounds.states || signal?.aborted || performance.now() > deadline)
      return { states: seen.size, complete: false, loss: undefined };
    for (const operation of nextOperations(visit, budget, bounds)) {
      const simulation = visit.clone();
      simulation.execute(operation);
      if (simulation.execution.violation)
        return { states: seen.size + 1, complete: true, loss: toOperatorRun(simulation) };
      const { faults } = simulation.execution.history;
      const spent = `${simulation.writes} ${totalFaults(faults)} ${limited.map((kind) => faults[kind])}`;
      const key = createHash("md5").update(spent).update(fingerprint(simulation)).digest("binary");
      if (seen.has(key)) continue;
      seen.add(key);
      stack.push(simulation);
    }
  }
  return { states: seen.size, complete: true, loss: undefined };
}
