import * as z from "zod";
import { ClusterError } from "../kafka/cluster-error.ts";
import { EMBEDDED_RELEASES, whyNotEmbeddable } from "../kafka/embedded/nodes.ts";
import { whyNotRunnable } from "../kafka/kafka-target.ts";
import { assertWritableFolder } from "../report/file/store.ts";
import { ModelTarget } from "../scenario/model-target.ts";
import { parseScenario } from "../scenario/parse.ts";
import { runScenario, type ScenarioResult } from "../scenario/run.ts";
import type { Scenario } from "../scenario/scenario.ts";
import { atPlace, InputError, OptionError } from "../settings/input-error.ts";
import { failOnDefectFlags } from "../settings/known-defects.ts";
import { releaseNote } from "../settings/releases.ts";
import { parseSetting } from "../settings/table.ts";
import { assertAsShipped, withEmbedded } from "./embedded.ts";
import { FAIL_ON_DEFECT, listOf, optionsOf, parseArgument, parseOptions, SIGNAL, TARGET } from "./options.ts";
import { byCluster, keepLogs, ranToEnd, TARGET_OPTIONS, withInstalledRelease, withKafka } from "./real-brokers.ts";
import { readSource, readSources, SCENARIO_SOURCE, type ScenarioSource, type Unread } from "./scenario-sources.ts";
import { pairFlags, SETTINGS_OPTIONS, scenarioSettings } from "./settings.ts";

const OPTIONS = optionsOf({
  ...TARGET_OPTIONS.shape,
  /** The model, Kafka's own classes in one JVM, or real brokers that are started on this machine. */
  on: z.enum(["model", "embedded", "kafka"], '"model", "embedded" or "kafka"'),
  /** The known defects that fail a scenario which meets them. */
  failOnDefect: FAIL_ON_DEFECT,
});

const SINGLE_OPTIONS = optionsOf({
  ...SETTINGS_OPTIONS.shape,
  /** The model by default. The caller closes it. */
  target: TARGET,
  failOnDefect: FAIL_ON_DEFECT,
  signal: SIGNAL,
});

export type RunOptions = z.input<typeof OPTIONS>;
export type ScenarioOptions = z.input<typeof SINGLE_OPTIONS>;
type Options = z.output<typeof OPTIONS>;

export interface RunResult {
  readonly schema: 1;
  readonly command: "run";
  readonly status: "pass" | "fail" | "inconclusive";
  /** Set when a signal cut it short. Nothing in it passes then. */
  readonly interrupted?: true;
  /** The parts of a folder that could not be read. */
  readonly unread?: readonly Unread[];
  readonly results: readonly ScenarioResult[];
  /** Every scenario that was to run, and the settings flags that they ran under. */
  readonly details?: { readonly scenarios: readonly Scenario[]; readonly flags: readonly string[] };
}

export interface SingleScenarioResult extends ScenarioResult {
  readonly command: "scenario";
}

async function readScenarios(
  sources: readonly ScenarioSource[],
  options: Options,
  unread: Unread[],
): Promise<Scenario[]> {
  const given = scenarioSettings(options);
  const { on = "model" } = options;
  const overrides = on === "model" ? given.overrides : withInstalledRelease(given.overrides);
  const assumptions = on === "embedded" ? { kafka: EMBEDDED_RELEASES[0], ...given.assumptions } : given.assumptions;
  const scenarios: Scenario[] = [];
  for await (const [text, file] of readSources(sources, (part) => unread.push(part))) {
    const scenario = parseScenario(text, file, overrides, assumptions);
    const problem = on !== "model" && (on === "kafka" ? whyNotRunnable : whyNotEmbeddable)(scenario.settings);
    if (problem) throw new InputError(problem, { file });
    if (on === "embedded") atPlace({ file }, () => assertAsShipped(scenario.settings));
    const message = releaseNote(scenario.settings.kafka);
    if (message && !overrides.kafka) options.onWarning?.({ file, message });
    scenarios.push(scenario);
  }
  if (scenarios.length === 0) throw new InputError("there are no scenarios to run");
  return scenarios;
}

const PAST_A_DEFECT =
  "past a known defect, expected values are still compared with Kafka's, but promises are checked on the repaired model";

/** One JVM for each release, one after the other. */
async function runEmbedded(scenarios: readonly Scenario[], options: Options, results: ScenarioResult[]): Promise<void> {
  for (const release of new Set(scenarios.map(({ settings }) => settings.kafka))) {
    await withEmbedded(release, options, async (nodes, { name }) => {
      for (const scenario of scenarios.filter(({ settings }) => settings.kafka === release)) {
        const { file } = scenario;
        const result = await runScenario(scenario, new ModelTarget({ name, nodes }), options).catch((error) => {
          throw error instanceof ClusterError ? new ClusterError(`${file}: ${error.message}`) : error;
        });
        if (result.knownDefects?.length && !result.failure) options.onWarning?.({ file, message: PAST_A_DEFECT });
        results.push(result);
      }
    });
  }
}

/** Adds to `results` one by one, so that they outlast a failure of the brokers. */
async function runAll(scenarios: readonly Scenario[], options: Options, results: ScenarioResult[]): Promise<void> {
  const { on, signal, out, onWarning, failOnDefect } = options;
  if (on === "embedded") return runEmbedded(scenarios, options, results);
  if (on !== "kafka") {
    for (const scenario of scenarios)
      results.push(await runScenario(scenario, new ModelTarget(), { signal, failOnDefect }));
    return;
  }
  if (out !== undefined) assertWritableFolder(out);
  await withKafka(options, async (target) => {
    for (const scenario of byCluster(scenarios)) {
      const result = await runScenario(scenario, target, options);
      if (result.failure && out !== undefined)
        onWarning?.({ file: scenario.file, message: `the servers' logs are in ${keepLogs(target, out)}` });
      results.push(result);
    }
  });
}

export async function run(sources: readonly ScenarioSource[], given: RunOptions): Promise<RunResult> {
  const options = parseOptions("run", OPTIONS, given);
  if (options.on === "kafka" && options.failOnDefect?.length)
    throw new OptionError("failOnDefect needs the model: no promise is checked on real brokers", ["failOnDefect"]);
  const unread: Unread[] = [];
  const scenarios = await readScenarios(parseArgument("scenarios", listOf(SCENARIO_SOURCE), sources), options, unread);
  const results: ScenarioResult[] = [];
  const ended = await ranToEnd(runAll(scenarios, options, results), options);
  const interrupted = options.signal?.aborted;
  const complete = ended && !interrupted && unread.length === 0;
  const status = results.some((result) => result.status === "fail") ? "fail" : complete ? "pass" : "inconclusive";
  // A key that the model does not know could hold a secret.
  const [settings, assume] = [options.settings, options.assume].map((pairs) =>
    pairs?.filter((pair) => parseSetting(...pair)),
  );
  return {
    schema: 1,
    command: "run",
    status,
    ...(interrupted && { interrupted }),
    ...(unread.length > 0 && { unread }),
    results: interrupted ? results.filter(({ failure }) => failure) : results,
    details: { scenarios, flags: [...pairFlags({ settings, assume }), ...failOnDefectFlags(options.failOnDefect)] },
  };
}

export async function runSingle(source: ScenarioSource, given: ScenarioOptions): Promise<SingleScenarioResult> {
  const options = parseOptions("runScenario", SINGLE_OPTIONS, given);
  const { overrides, assumptions } = scenarioSettings(options);
  const [text, file] = await readSource(parseArgument("the scenario", SCENARIO_SOURCE, source));
  const scenario = parseScenario(text, file, overrides, assumptions);
  return { command: "scenario", ...(await runScenario(scenario, options.target ?? new ModelTarget(), options)) };
}
