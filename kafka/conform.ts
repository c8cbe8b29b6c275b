import { formatScenario } from "../scenario/format.ts";
import type { RunControls } from "../scenario/run.ts";
import { isOperation, type Scenario } from "../scenario/scenario.ts";
import type { Target } from "../scenario/target.ts";
import { generateRaceFreeSchedule, isRaceFree } from "../search/operations/race-free.ts";
import type { OperationGroup } from "../search/operations/races.ts";
import { seededRandom } from "../search/random.ts";
import { deleteEvery } from "../search/shrink/edits.ts";
import { shrinkAsync, sweep } from "../search/shrink/shrink.ts";
import type { Budget } from "../settings/budget.ts";
import type { Settings } from "../settings/settings.ts";
import { type Comparison, compare, type Disagreement, toRecording } from "./compare.ts";

/** Each attempt is a whole run on the target, which on real brokers takes many seconds. */
const SHRINK_ATTEMPTS = 12;

/** A scenario, in the pieces that shrinking may leave out. */
export interface Case extends Scenario {
  readonly groups: readonly OperationGroup[];
}

export interface CaseResult {
  readonly file: string;
  readonly target: string;
  /** Inconclusive: the two differed once, and agreed when the scenario was run again. */
  readonly status: "pass" | "fail" | "inconclusive";
  readonly operations: number;
  readonly compared: number;
  readonly notCompared: readonly string[];
  readonly disagreement: Disagreement | null;
  /** A scenario that expects what the target showed; after a disagreement, the shrunk one. */
  readonly recording: string;
}

function withGroups(base: Omit<Scenario, "lines">, groups: readonly OperationGroup[]): Case {
  // A saved scenario has a comment and its config line first.
  return { ...base, groups, lines: groups.flat().map((command, index) => ({ number: index + 3, command })) };
}

export function generateCase(seed: string, index: number, pinned: Partial<Settings> = {}, faults?: Budget): Case {
  const { groups, ...setup } = generateRaceFreeSchedule(seededRandom(`${seed}#${index}`), pinned, faults);
  return withGroups({ ...setup, file: `${seed}-${index}` }, groups);
}

export function caseOf(scenario: Scenario): Case {
  return { ...scenario, groups: scenario.lines.flatMap(({ command }) => (isOperation(command) ? [[command]] : [])) };
}

function upTo({ groups }: Case, { steps }: Comparison): OperationGroup[] {
  let operations = 0;
  return groups.filter((group) => {
    operations += group.length;
    return operations - group.length < steps.length;
  });
}

type Shrinking = Pick<Case, "groups"> & { readonly comparison: Comparison };

/** Leaves out blocks of groups, largest first, for as long as the same key differs and no race comes in. */
async function shrinkCase(found: Case, first: Comparison, target: Target, controls: RunControls): Promise<Comparison> {
  const keys = first.disagreement?.differences.map(({ key }) => key) ?? [];
  const start: Shrinking = { groups: upTo(found, first), comparison: first };
  const mustBeRaceFree = isRaceFree({ ...found, ...start });
  let attempts = 0;
  const shrunk = await shrinkAsync(start, {
    passes: [sweep("groups", ...[64, 32, 16, 8, 4, 2, 1].map(deleteEvery<OperationGroup>))],
    async test({ groups }) {
      const candidate = withGroups({ ...found, file: `shrinking ${found.file}` }, groups);
      if (attempts >= SHRINK_ATTEMPTS || (mustBeRaceFree && !isRaceFree(candidate))) return undefined;
      attempts++;
      const comparison = await compare(candidate, target, controls);
      const differs = comparison.disagreement?.differences.some(({ key }) => keys.includes(key));
      return differs ? { groups: upTo(candidate, comparison), comparison } : undefined;
    },
    order: ({ groups }) => [groups.length],
  });
  return shrunk.comparison;
}

interface ConformControls extends RunControls {
  /** Called while the target is still in the state that differs. */
  readonly onDisagreement?: () => void;
}

/** Holds the model to a target on one scenario. A disagreement is run again, and shrunk if it repeats. */
export async function conformCase(subject: Case, target: Target, controls: ConformControls = {}): Promise<CaseResult> {
  const first = await compare(subject, target, controls);
  if (first.disagreement) controls.onDisagreement?.();
  const again = first.disagreement && (await compare(withGroups(subject, upTo(subject, first)), target, controls));
  const kept = again?.disagreement ? await shrinkCase(subject, again, target, controls) : first;
  const title = `Recorded on ${target.name}. Each expect lists what changed.`;
  const setup = { ...subject, settings: { ...subject.settings, without: [] } };
  return {
    file: subject.file,
    target: target.name,
    status: !again ? "pass" : again.disagreement ? "fail" : "inconclusive",
    operations: first.steps.length,
    compared: first.compared,
    notCompared: first.notCompared,
    disagreement: first.disagreement ?? null,
    recording: formatScenario(title, setup, toRecording(kept, target.lowerBounds)),
  };
}
