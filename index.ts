// The public API. Each function loads its code when first called, so that importing isrcheck costs next to nothing.

import type { CheckOptions } from "./commands/check/options.ts";
import type { CheckResult } from "./commands/check/result.ts";
import type { ConformOptions, ConformResult } from "./commands/conform.ts";
import type { EmbeddedConformOptions, EmbeddedConformResult } from "./commands/conform-embedded/conform.ts";
import type { ExplainOptions, ExplainResult } from "./commands/explain.ts";
import type { FuzzOptions } from "./commands/fuzz/options.ts";
import type { FuzzResult } from "./commands/fuzz/result.ts";
import type { ImpactOptions } from "./commands/impact/impact.ts";
import type { ImpactResult } from "./commands/impact/result.ts";
import type { MatrixAxes, MatrixOptions, MatrixResult } from "./commands/matrix.ts";
import type { MergeOptions } from "./commands/merge.ts";
import type { ReplayOptions, ReplayResult, ReportSource } from "./commands/replay.ts";
import type { RunOptions, RunResult, ScenarioOptions, SingleScenarioResult as ScenarioResult } from "./commands/run.ts";
import type { ScenarioSource } from "./commands/scenario-sources.ts";
import type { ShrinkOptions, ShrinkResult } from "./commands/shrink.ts";
import type { Target } from "./scenario/target.ts";

export type { SettingsInput } from "./commands/settings.ts";
export type { OwnProperty } from "./properties/own-property.ts";
export type { State } from "./properties/state-view.ts";
export { format } from "./report/render.ts";
export type { Observation, Operation, Setup } from "./scenario/scenario.ts";
export { InputError } from "./settings/input-error.ts";
export type { Settings } from "./settings/settings.ts";
export type {
  CheckOptions,
  CheckResult,
  ConformResult,
  ExplainResult,
  FuzzOptions,
  FuzzResult,
  ImpactOptions,
  ImpactResult,
  MatrixResult,
  ReplayResult,
  ScenarioResult,
  Target,
};

/** Gates the topics in these files and folders against the policy. With `[]`, the settings alone describe a topic. */
export async function check(paths: string | readonly string[], options: CheckOptions = {}): Promise<CheckResult> {
  return (await import("./commands/check/check.ts")).check(paths, options);
}

/** Each topic's effective settings, and where each value came from. */
export async function explain(paths: string | readonly string[], options: ExplainOptions = {}): Promise<ExplainResult> {
  return (await import("./commands/explain.ts")).explain(paths, options);
}

/** What stopping brokers, a reassignment or a rolling restart would do to the partitions that the inputs list. */
export async function impact(paths: string | readonly string[], options: ImpactOptions): Promise<ImpactResult> {
  return (await import("./commands/impact/impact.ts")).impact(paths, options);
}

/** For every combination of settings: the fewest faults that lose data, and the fewest that block writes. */
export async function matrix(axes: MatrixAxes, options: MatrixOptions = {}): Promise<MatrixResult> {
  return (await import("./commands/matrix.ts")).matrix(axes, options);
}

/** Checks Kafka's promises, and your own properties, under random schedules, and shrinks the first violation. */
export async function fuzz(options: FuzzOptions = {}): Promise<FuzzResult> {
  return (await import("./commands/fuzz/fuzz.ts")).fuzz(options);
}

/** Gives the result, and writes the report, that the campaign of these shards would have given unsharded. */
export async function merge(shards: readonly (string | FuzzResult)[], options: MergeOptions = {}): Promise<FuzzResult> {
  return (await import("./commands/merge.ts")).merge(shards, options);
}

/** Executes the events of a report file again, or those of a failed verdict or of a violation that `fuzz` found. */
export async function replay(report: ReportSource, options: ReplayOptions = {}): Promise<ReplayResult> {
  return (await import("./commands/replay.ts")).replay(report, options);
}

/** Minimises a report that still reproduces, leaving its settings as they are. */
export async function shrink(report: ReportSource, options: ShrinkOptions = {}): Promise<ShrinkResult> {
  return (await import("./commands/shrink.ts")).shrink(report, options);
}

/** Runs scenarios on the model or on real local brokers. A path may be a folder. */
export async function run(scenarios: readonly ScenarioSource[], options: RunOptions = {}): Promise<RunResult> {
  return (await import("./commands/run.ts")).run(scenarios, options);
}

/** Runs one scenario, on the model or on your target, up to its first failed expectation. */
export async function runScenario(scenario: ScenarioSource, options: ScenarioOptions = {}): Promise<ScenarioResult> {
  return (await import("./commands/run.ts")).runSingle(scenario, options);
}

/** The paths of the scenarios that come with isrcheck; with `settings`, of those that still hold under them. */
export async function bundledScenarios(options: Pick<ScenarioOptions, "settings"> = {}): Promise<string[]> {
  return (await import("./commands/scenario-sources.ts")).bundledScenarios(options);
}

/** Runs message-level schedules on the model and on Kafka's own classes, and compares after every event. */
export function conform(target: "embedded", options?: EmbeddedConformOptions): Promise<EmbeddedConformResult>;
/** Runs scenarios on the model and on your target or real brokers, compares after every line, and shrinks a disagreement. */
export function conform(target: Target | "kafka", options?: ConformOptions): Promise<ConformResult>;
export async function conform(target: Target | "kafka" | "embedded", options: object = {}): Promise<object> {
  if (target === "embedded") return (await import("./commands/conform-embedded/conform.ts")).conformEmbedded(options);
  return (await import("./commands/conform.ts")).conform(target, options);
}
