// Runs one scenario on the model and on another target side by side.

import { formatCommand } from "../scenario/format.ts";
import { ModelTarget } from "../scenario/model-target.ts";
import { inUserIds } from "../scenario/observe.ts";
import { beginOn, findMismatches, observeOn, type RunControls } from "../scenario/run.ts";
import { type Command, isOperation, type Observation, type Operation, type Scenario } from "../scenario/scenario.ts";
import type { Target } from "../scenario/target.ts";
import { poll } from "./poll.ts";

/** A real cluster is asynchronous, so a difference counts only if it lasts this long. */
const LASTING_MS = 1000;

export interface Disagreement {
  readonly line: number;
  readonly command: string;
  readonly differences: readonly { readonly key: string; readonly model: string; readonly target: string }[];
}

export interface Comparison {
  /** The operations that ran, each with what the target showed after it. */
  readonly steps: readonly { readonly operation: Operation; readonly seen: Observation }[];
  readonly compared: number;
  /** Keys that the target could not show. */
  readonly notCompared: readonly string[];
  readonly disagreement: Disagreement | undefined;
}

/** Runs a scenario's operations on the model and on `target`, up to the first line after which they differ. */
export async function compare(
  scenario: Scenario,
  target: Target,
  { signal, onProgress }: RunControls,
): Promise<Comparison> {
  const model = new ModelTarget();
  await Promise.all([model.begin(scenario), beginOn(target, scenario)]);
  const steps: Comparison["steps"][number][] = [];
  const notCompared = new Set<string>();
  let compared = 0;
  for (const { number: line, command: operation } of scenario.lines) {
    if (!isOperation(operation)) continue;
    const command = formatCommand(operation, scenario.settings);
    onProgress?.(`${scenario.file}:${line}: ${command}`);
    await Promise.all([model.execute(operation), target.execute(operation)]);
    const predicted = inUserIds(await model.observe(), scenario.settings);
    let seen: Observation = {};
    const mismatches = (): ReturnType<typeof findMismatches> => findMismatches(predicted, seen, target.lowerBounds);
    const agrees = async (): Promise<boolean> => {
      seen = await observeOn(target, scenario);
      return mismatches().length === 0;
    };
    const agreed = await poll(agrees, LASTING_MS, signal);
    steps.push({ operation, seen });
    for (const key of Object.keys(predicted)) {
      if (key in seen) compared++;
      else notCompared.add(key);
    }
    if (agreed) continue;
    const differences = mismatches().map(({ key, expected, actual }) => ({ key, model: expected, target: actual }));
    return { steps, compared, notCompared: [...notCompared], disagreement: { line, command, differences } };
  }
  return { steps, compared, notCompared: [...notCompared], disagreement: undefined };
}

/** Each operation, followed by an `expect` of the values that it changed, and at the end of those that differed. */
export function toRecording({ steps, disagreement }: Comparison, inexact: readonly string[] = []): Command[] {
  return steps.flatMap(({ operation, seen }, index): Command[] => {
    const before = index === 0 ? {} : steps[index - 1].seen;
    const disputed = index === steps.length - 1 ? (disagreement?.differences.map(({ key }) => key) ?? []) : [];
    const changed = Object.entries(seen).filter(
      ([key, value]) => disputed.includes(key) || (before[key] !== value && !inexact.includes(key)),
    );
    return changed.length === 0 ? [operation] : [operation, { type: "expect", expected: Object.fromEntries(changed) }];
  });
}
