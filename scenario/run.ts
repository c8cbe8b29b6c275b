import { InputError, type Place } from "../settings/input-error.ts";
import { type DefectId, isFailing, KNOWN_DEFECTS } from "../settings/known-defects.ts";
import { hasStartingState } from "../settings/starting-state.ts";
import { formatCommand, formatDescription } from "./format.ts";
import { heed } from "./heed.ts";
import { inTargetIds, inUserIds } from "./observe.ts";
import { isOperation, type Observation, type Scenario } from "./scenario.ts";
import { type BrokenPromise, type MetDefect, NO_STARTING_STATE, type Target } from "./target.ts";

interface Mismatch {
  readonly key: string;
  readonly expected: string;
  readonly actual: string;
}

export interface ScenarioFailure {
  readonly line: number;
  readonly command: string;
  readonly mismatches: readonly Mismatch[];
  readonly brokenPromise?: BrokenPromise;
}

export interface ScenarioDefect extends MetDefect {
  readonly line: number;
  /** Null where no release has the fix. */
  readonly fixedIn: string | null;
}

export interface ScenarioResult {
  readonly file: string;
  readonly target: string;
  readonly status: "pass" | "fail";
  /** How many expected values were compared. */
  readonly compared: number;
  /** Expected values that the target could not show. */
  readonly notCompared: readonly { readonly line: number; readonly key: string }[];
  readonly descriptions: readonly { readonly line: number; readonly text: readonly string[] }[];
  readonly failure: ScenarioFailure | null;
  /** Absent from results that an earlier version stored. */
  readonly knownDefects?: readonly ScenarioDefect[];
  /** The acknowledged records that were lost at any moment that the target shows. Absent when none was. */
  readonly lost?: readonly string[];
}

export interface RunControls {
  readonly signal?: AbortSignal;
  readonly onProgress?: (message: string) => void;
}

/** A target that knows nothing of starting states would run some other scenario. */
export async function beginOn(target: Target, scenario: Scenario): Promise<void> {
  if (hasStartingState(scenario.settings) && !target.beginsFromState)
    throw new InputError(`${target.name} ${NO_STARTING_STATE}`, { file: scenario.file });
  await target.begin(scenario);
}

/** What the target shows, in the scenario's broker ids. A key with no value counts as left out. */
export async function observeOn(
  target: Target,
  { settings }: Scenario,
  keys?: readonly string[],
): Promise<Observation> {
  const asked = keys?.map((key) => inTargetIds(key, settings));
  const shown = Object.entries((await target.observe(asked)) ?? {}).filter(([, value]) => value !== undefined);
  return inUserIds(Object.fromEntries(shown), settings);
}

export function nothingObserved({ name }: Target, key = "leader", place?: Place): InputError {
  const reason = `the target ${name} observes nothing that can be compared: observe() must return expect keys, such as ${key}`;
  return new InputError(reason, place);
}

/** Compares the keys that both sides have. */
export function findMismatches(
  expected: Observation,
  seen: Observation,
  lowerBounds: readonly string[] = [],
): Mismatch[] {
  return Object.entries(expected).flatMap(([key, value]) => {
    const actual = seen[key];
    const agrees =
      actual === undefined || actual === value || (lowerBounds.includes(key) && Number(actual) <= Number(value));
    return agrees ? [] : [{ key, expected: value, actual }];
  });
}

/**
 * Runs up to the first failed expectation or broken promise. Loss that the settings permit is no failure, nor is
 * a known defect unless that is asked for.
 */
export async function runScenario(
  scenario: Scenario,
  target: Target,
  { signal, onProgress, failOnDefect }: RunControls & { readonly failOnDefect?: readonly DefectId[] } = {},
): Promise<ScenarioResult> {
  const notCompared: { line: number; key: string }[] = [];
  const descriptions: { line: number; text: string[] }[] = [];
  const knownDefects: ScenarioDefect[] = [];
  let compared = 0;
  let failure: ScenarioFailure | null = null;
  const { settings } = scenario;
  const seenLost = new Set<string>();
  const look = async (keys?: readonly string[]): Promise<Observation> => {
    const seen = await observeOn(target, scenario, keys);
    if (seen.lost && seen.lost !== "none") for (const record of seen.lost.split(",")) seenLost.add(record);
    return seen;
  };
  await beginOn(target, scenario);
  for (const { number: line, command } of scenario.lines) {
    await heed(signal);
    onProgress?.(`${scenario.file}:${line}: ${formatCommand(command, settings)}`);
    let mismatches: Mismatch[] = [];
    if (isOperation(command)) {
      await target.execute(command);
    } else if (command.type === "describe") {
      descriptions.push({ line, text: formatDescription(await look()) });
    } else {
      const seen = await look(Object.keys(command.expected));
      for (const key of Object.keys(command.expected)) {
        if (key in seen) compared++;
        else notCompared.push({ line, key });
      }
      mismatches = findMismatches(command.expected, seen, target.lowerBounds);
    }
    const met = target.knownDefects?.().slice(knownDefects.length) ?? [];
    knownDefects.push(...met.map((defect) => ({ ...defect, line, fixedIn: KNOWN_DEFECTS[defect.id].fixedIn })));
    const brokenPromise = met.find(({ id }) => isFailing(id, settings, failOnDefect)) ?? target.brokenPromise?.();
    if (mismatches.length === 0 && !brokenPromise) continue;
    failure = { line, command: formatCommand(command, settings), mismatches, brokenPromise };
    break;
  }
  if (!failure && compared === 0 && notCompared.length > 0)
    throw nothingObserved(target, notCompared[0].key, { file: scenario.file, line: notCompared[0].line });
  const lost = new Set([...(target.lostRecords?.() ?? []), ...seenLost]);
  const status = failure ? "fail" : "pass";
  return {
    file: scenario.file,
    target: target.name,
    status,
    compared,
    notCompared,
    descriptions,
    failure,
    knownDefects,
    ...(lost.size > 0 && { lost: [...lost] }),
  };
}
