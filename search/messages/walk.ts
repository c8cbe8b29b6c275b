import type { Event } from "../../model/index.ts";
import { Execution, SETTLE } from "../../properties/execution.ts";
import type { Run } from "../../properties/run.ts";
import type { Settings } from "../../settings/settings.ts";
import type { Feature } from "../../settings/workload.ts";
import { pick, type Random } from "../random.ts";
import { generateRun, type SearchSpace } from "../space.ts";
import { Guide, type OnPath } from "./guide.ts";
import { Walker, type Weights, weighMoves } from "./walker.ts";

export const RUN_LENGTHS = [50, 100, 100, 250];

/** Where a hazard has arisen, replication has done its part, and what is missing is mostly a fault. */
export const FAULT_INTENSITY = { first: 1.5, resumed: 3 };

export function chooseFeatures(random: Random, { workload, pinned, plan }: SearchSpace, { acks }: Settings): Feature[] {
  if (workload === "writes") return ["retries"];
  const chances: [Feature, number][] = [
    ["reads", 0.95],
    // Both number their records as the one idempotent producer, so a run has only one of them.
    [random() < 0.7 ? "retries" : "late-copies", 0.8],
    ["mixed-acks", pinned.acks === undefined ? 0.5 : 0],
    ["transactions", pinned.acks === undefined || acks === "all" ? 0.5 : 0],
    ["deletion", 0.5],
    ["alter-min-isr", pinned.minInsyncReplicas === undefined ? 0.25 : 0],
    ["alter-unclean", pinned.uncleanLeaderElection === undefined ? 0.08 : 0],
  ];
  const drawn = chances.filter(([, chance]) => random() < chance).map(([feature]) => feature);
  return drawn.filter((feature) => !plan.own?.some(({ avoid }) => avoid?.includes(feature)));
}

/** Some brokers come back and some stay down, and then the cluster must recover by itself. */
export function recoveryPhase(execution: Execution, random: Random): void {
  for (const { id } of execution.cluster.brokers) {
    const start: Event = { type: "start", broker: id };
    if (!execution.violation && random() < 0.7 && execution.allows(start)) execution.apply(start);
  }
  if (!execution.violation) execution.apply(SETTLE);
}

/** One run: generates settings and schedules, executing and checking as it goes, up to the first violation. */
export function walk(space: SearchSpace, random: Random, onPath?: OnPath): Run {
  const { settings, budget } = generateRun(random, space);
  const execution = Execution.start(settings, space.plan);
  const features = chooseFeatures(random, space, settings);
  const guide = new Guide(random);
  const walker = new Walker(execution, random, budget, weighMoves(features, budget, FAULT_INTENSITY.first));
  guide.explore(walker, pick(random, RUN_LENGTHS) * (space.stretch ?? 1));
  recoveryPhase(execution, random);
  let weights: Weights | undefined;
  const walkerAt = (branch: Execution): Walker => {
    weights ??= weighMoves(features, budget, FAULT_INTENSITY.resumed);
    return new Walker(branch, random, budget, weights);
  };
  return guide.resumeAll(execution, walkerAt, onPath);
}
