// Executes a range of a campaign's runs, and counts what they met.

import type { Diagnosis } from "../../properties/diagnosis.ts";
import { EXEMPTION_IDS, type ExemptionId } from "../../properties/exemptions.ts";
import type { Run } from "../../properties/run.ts";
import { WITNESSES, type Witness } from "../../properties/witnesses.ts";
import { DEFECT_IDS, type DefectId, isFailing, withDefectsRepaired } from "../../settings/known-defects.ts";
import { messageRuns, sampleRun } from "../arbitraries.ts";
import { diagnoseTrimmed } from "../known-defects.ts";
import { seedOfRun } from "../random.ts";
import type { SearchSpace } from "../space.ts";

/** Runs `first`, `first + stride`... of one seed. */
export interface RunRange {
  readonly space: SearchSpace;
  readonly seed: string;
  readonly first: number;
  readonly stride: number;
  readonly count: number;
}

/** A run that broke a property, not yet shrunk. */
export interface Failure extends Diagnosis {
  readonly index: number;
}

export interface Tally {
  readonly runs: number;
  readonly steps: number;
  /** How many runs reached each witness, needed each exemption, and met each known defect that was set aside. */
  readonly witnesses: Readonly<Record<Witness, number>>;
  readonly exemptions: Readonly<Record<ExemptionId, number>>;
  readonly knownDefects: Readonly<Record<DefectId, number>>;
  /** The first run that met each of those defects. */
  readonly examples: Readonly<Partial<Record<DefectId, Failure>>>;
  /** The lowest failing run. The counts stop there. */
  readonly failure: Failure | undefined;
}

export function countsOf<Id extends string>(
  ids: readonly Id[],
  count: (id: Id, index: number) => number | undefined,
): Record<Id, number> {
  return Object.fromEntries(ids.map((id, index) => [id, count(id, index) ?? 0])) as Record<Id, number>;
}

/** `later` must follow `earlier` in run order. */
export function addTallies(earlier: Tally, later: Tally): Tally {
  return {
    runs: earlier.runs + later.runs,
    steps: earlier.steps + later.steps,
    witnesses: countsOf(WITNESSES, (id) => earlier.witnesses[id] + later.witnesses[id]),
    exemptions: countsOf(EXEMPTION_IDS, (id) => earlier.exemptions[id] + later.exemptions[id]),
    knownDefects: countsOf(DEFECT_IDS, (id) => earlier.knownDefects[id] + later.knownDefects[id]),
    examples: { ...later.examples, ...earlier.examples },
    failure: earlier.failure ?? later.failure,
  };
}

export const EMPTY_TALLY: Tally = {
  runs: 0,
  steps: 0,
  witnesses: countsOf(WITNESSES, () => 0),
  exemptions: countsOf(EXEMPTION_IDS, () => 0),
  knownDefects: countsOf(DEFECT_IDS, () => 0),
  examples: {},
  failure: undefined,
};

export interface RunResult extends Pick<Run, "steps" | "witnesses" | "exemptions"> {
  readonly met: readonly Failure[];
  readonly failure: Failure | undefined;
}

/** After a known defect, the same run is drawn again with that defect repaired, and so goes on past it. */
export function executeRun(space: SearchSpace, seed: string, index: number, runsOf = messageRuns): RunResult {
  const run = sampleRun(runsOf(space), seedOfRun(seed, index));
  const { steps, witnesses, exemptions } = run;
  if (!run.violation) return { steps, witnesses, exemptions, met: [], failure: undefined };
  const failure = { index, ...diagnoseTrimmed(run, space.plan) };
  const { defect } = failure;
  if (defect === null || isFailing(defect, space.pinned, space.failOnDefects)) {
    return { steps, witnesses, exemptions, met: [], failure };
  }
  const { repairs } = withDefectsRepaired(run.settings, [defect]);
  const rest = executeRun({ ...space, pinned: { ...space.pinned, repairs } }, seed, index, runsOf);
  return { ...rest, steps: steps + rest.steps, met: [failure, ...rest.met] };
}

export type RunExecutor = (space: SearchSpace, seed: string, index: number) => RunResult;

export function runBatch(
  { space, seed, first, stride, count }: RunRange,
  execute: RunExecutor = executeRun,
  signal?: AbortSignal,
): Tally {
  const results: RunResult[] = [];
  while (results.length < count && !results.at(-1)?.failure && !signal?.aborted)
    results.push(execute(space, seed, first + results.length * stride));
  const runsWith = (field: "witnesses" | "exemptions", bit: number): number =>
    results.reduce((sum, result) => sum + ((result[field] >> bit) & 1), 0);
  const met = results.flatMap((result) => result.met);
  return {
    runs: results.length,
    steps: results.reduce((sum, { steps }) => sum + steps, 0),
    witnesses: countsOf(WITNESSES, (_, bit) => runsWith("witnesses", bit)),
    exemptions: countsOf(EXEMPTION_IDS, (_, bit) => runsWith("exemptions", bit)),
    knownDefects: countsOf(DEFECT_IDS, (id) => met.filter(({ defect }) => defect === id).length),
    examples: Object.fromEntries(met.toReversed().map((failure) => [failure.defect, failure])),
    failure: results.at(-1)?.failure,
  };
}

/** What a worker thread runs. */
export default runBatch;
