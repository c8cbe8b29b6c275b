import { basename } from "node:path";
import type { z } from "zod";
import { type Case, type CaseResult, caseOf, conformCase, generateCase } from "../kafka/conform.ts";
import { KafkaTarget, whyNotRunnable } from "../kafka/kafka-target.ts";
import { assertWritableFolder, saveNew } from "../report/file/store.ts";
import { parseScenario } from "../scenario/parse.ts";
import { nothingObserved } from "../scenario/run.ts";
import type { Target } from "../scenario/target.ts";
import { freshSeed } from "../search/random.ts";
import { InputError, OptionError } from "../settings/input-error.ts";
import { budget, integer, listOf, optionsOf, parseArgument, parseOptions, SEARCH, TARGET, TEXT } from "./options.ts";
import { byCluster, keepLogs, ranToEnd, TARGET_OPTIONS, withInstalledRelease, withKafka } from "./real-brokers.ts";
import { readSources, SCENARIO_SOURCE, type ScenarioSource } from "./scenario-sources.ts";
import { readSettings, scenarioSettings } from "./settings.ts";

const DEFAULT_RUNS = 10;

const OPTIONS = optionsOf({
  ...SEARCH,
  ...TARGET_OPTIONS.shape,
  /** All are generated before the first one runs. */
  runs: integer(1, 100_000),
  /** Generated from `seed` unless given. A path may be a folder. */
  scenarios: listOf(SCENARIO_SOURCE),
  /** The most faults that a generated scenario may have. */
  faults: budget("faults"),
  /** A folder in which to save what the target showed, as scenarios that the model must pass. */
  record: TEXT,
});

export type ConformOptions = z.input<typeof OPTIONS>;
type Options = z.output<typeof OPTIONS>;

interface Skipped {
  readonly file: string;
  readonly reason: string;
}

interface SavedResult extends CaseResult {
  /** The saved scenario and the servers' logs, after a disagreement. */
  readonly scenario?: string;
  readonly logs?: string;
}

export interface ConformResult {
  readonly schema: 1;
  readonly command: "conform";
  readonly status: "pass" | "fail" | "inconclusive";
  /** Set when a signal cut it short. Only its disagreements are kept then. */
  readonly interrupted?: true;
  /** Null unless the scenarios were generated. */
  readonly seed: string | null;
  /** The scenarios that were to run, whether or not their turn came. */
  readonly planned: number;
  readonly results: readonly SavedResult[];
  readonly skipped: readonly Skipped[];
}

async function readCases(
  sources: readonly ScenarioSource[],
  options: Options,
  onKafka: boolean,
): Promise<(Case | Skipped)[]> {
  const { overrides, assumptions } = scenarioSettings(options);
  const pinned = onKafka ? withInstalledRelease(overrides) : overrides;
  const cases: (Case | Skipped)[] = [];
  for await (const [text, file] of readSources(sources)) {
    parseScenario(text, file, {}, assumptions);
    try {
      const scenario = parseScenario(text, file, pinned, assumptions);
      const reason = onKafka && whyNotRunnable(scenario.settings);
      cases.push(reason ? { file, reason } : caseOf(scenario));
    } catch (error) {
      // It is sound by itself, so it needs a feature that the pinned release lacks.
      if (!(error instanceof InputError)) throw error;
      cases.push({ file, reason: error.reason });
    }
  }
  return cases;
}

function generateCases(seed: string, options: Options, onKafka: boolean): Case[] {
  const { run, runs = DEFAULT_RUNS, faults } = options;
  const { overrides, assumptions } = readSettings(options);
  const given = { ...assumptions, ...overrides };
  const pinned = onKafka ? withInstalledRelease(given) : given;
  const cases = (run === undefined ? [...Array(runs).keys()] : [run]).map((index) =>
    generateCase(seed, index, pinned, faults),
  );
  const problem = onKafka && whyNotRunnable(cases[0].settings);
  if (problem) throw new InputError(problem);
  return cases;
}

async function conformAndSave(subject: Case, target: Target, options: Options): Promise<SavedResult> {
  const { out, record, signal, onProgress } = options;
  signal?.throwIfAborted();
  let logs: string | undefined;
  const onDisagreement = (): void => {
    if (out !== undefined && target instanceof KafkaTarget) logs = keepLogs(target, out);
  };
  const result = await conformCase(subject, target, { signal, onProgress, onDisagreement });
  const [folder, stem] = result.disagreement
    ? [out, "disagreement"]
    : [record, basename(subject.file, ".scenario").replace(/[^\w.-]/g, "_")];
  if (folder === undefined) return result;
  return { ...result, ...(logs && { logs }), scenario: saveNew(folder, stem, "scenario", result.recording) };
}

/** Gives the results in the order of `cases`. Those are missing whose turn did not come. */
async function conformAll(cases: readonly Case[], target: Target | "kafka", options: Options): Promise<SavedResult[]> {
  const { workers = 1, timeMs = Infinity } = options;
  const deadline = performance.now() + timeMs;
  const queue = target === "kafka" ? byCluster(cases) : [...cases];
  const results = new Map<Case, SavedResult>();
  const drain = async (on: Target, lane: number): Promise<void> => {
    while (performance.now() <= deadline) {
      // Working from both ends, neighbours seldom have to change their cluster's settings.
      const subject = lane % 2 === 0 ? queue.shift() : queue.pop();
      if (!subject) return;
      results.set(subject, await conformAndSave(subject, on, options));
    }
  };
  if (target === "kafka") {
    const lanes = Array.from({ length: workers }, (_, lane) =>
      ranToEnd(
        withKafka(options, (on) => drain(on, lane)),
        options,
      ),
    );
    // Every cluster must be gone before one lane's error ends the command.
    await Promise.allSettled(lanes);
    await Promise.all(lanes);
  } else await drain(target, 0);
  return cases.flatMap((subject) => results.get(subject) ?? []);
}

export async function conform(target: Target | "kafka", given: ConformOptions): Promise<ConformResult> {
  const onKafka = target === "kafka";
  if (!onKafka) parseArgument("target", TARGET, target);
  const options = parseOptions("conform", onKafka ? OPTIONS : OPTIONS.omit({ workers: true, timeScale: true }), given);
  const { scenarios, seed = freshSeed(), out, record } = options;
  const idle = scenarios && (["seed", "run", "runs", "faults"] as const).find((key) => options[key] !== undefined);
  if (idle) throw new OptionError(`${idle} is for generated scenarios, so it cannot go with given ones`, [idle]);
  for (const folder of [out, record]) if (folder !== undefined) assertWritableFolder(folder);
  const all = scenarios ? await readCases(scenarios, options, onKafka) : generateCases(seed, options, onKafka);
  const cases = all.filter((one): one is Case => !("reason" in one));
  const results = await conformAll(cases, target, options);
  const agreed = results.filter(({ status }) => status === "pass");
  // A target that shows nothing disagrees with nothing.
  if (!onKafka && results.some(({ operations }) => operations > 0) && results.every(({ compared }) => compared === 0))
    throw nothingObserved(target);
  const interrupted = options.signal?.aborted;
  const complete = !interrupted && agreed.length === cases.length && agreed.some(({ compared }) => compared > 0);
  return {
    schema: 1,
    command: "conform",
    status: results.some(({ status }) => status === "fail") ? "fail" : complete ? "pass" : "inconclusive",
    ...(interrupted && { interrupted }),
    seed: scenarios ? null : seed,
    planned: cases.length,
    results: interrupted ? results.filter(({ status }) => status !== "pass") : results,
    skipped: all.filter((one) => "reason" in one),
  };
}
