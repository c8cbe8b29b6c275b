import type * as z from "zod";
import type { Configuration, Warning } from "../../config/configuration.ts";
import type { Policy } from "../../config/policy/policy.ts";
import { KEYS } from "../../config/values.ts";
import { totalFaults } from "../../settings/budget.ts";
import { type Inputs, loadInputs, openInputs } from "../inputs.ts";
import { parseOptions } from "../options.ts";
import { listedReleases, underEachRelease } from "../upgrade/releases.ts";
import { compareReleases } from "../upgrade/topics.ts";
import { unlessAborted, withoutPasses } from "./cut-short.ts";
import type { SearchLimits } from "./durability.ts";
import { type Judged, withFixes } from "./fix/plan.ts";
import { groupTopics } from "./groups.ts";
import { Judge } from "./judge.ts";
import { judgeGroup } from "./judge-group.ts";
import { judgeNow } from "./now/now.ts";
import type { Now } from "./now/result.ts";
import { CHECK_OPTIONS, type CheckOptions, type GateOptions, searchLimits } from "./options.ts";
import type { CheckResult, GroupResult } from "./result.ts";
import { severity, worst } from "./verdict.ts";

const DEFAULT_RUNS = 1000;

function cutShort(group: GroupResult): GroupResult {
  return {
    ...withoutPasses(group),
    interrupted: true,
    delivery: group.delivery?.status === "pass" ? null : group.delivery,
  };
}

/** Loss comes before blocked writes, and a loss that takes fewer faults before one that takes more. */
function worstFirst(a: GroupResult, b: GroupResult): number {
  const faults = ({ durability }: GroupResult): number => totalFaults(durability.faults ?? {});
  return (
    severity(b.status) - severity(a.status) ||
    severity(b.durability.status) - severity(a.durability.status) ||
    faults(a) - faults(b)
  );
}

/** A configuration, its groups as they were judged, and their results with the fixes. */
interface Gated {
  readonly configuration: Configuration;
  readonly judged: readonly Judged[];
  readonly results: readonly GroupResult[];
  readonly now?: Now;
}

type ConfigurationOptions = GateOptions & { readonly strict?: boolean; readonly ignoreState?: boolean };

async function gate(
  judge: Judge,
  limits: SearchLimits,
  configuration: Configuration,
  options: ConfigurationOptions,
  policy: Policy | undefined,
): Promise<Gated> {
  const { topics, sites } = configuration;
  const judged: Judged[] = [];
  for (const group of groupTopics(topics, options, policy)) {
    judged.push({ group, result: await judgeGroup(judge, group, limits) });
  }
  judged.sort((a, b) => worstFirst(a.result, b.result));
  const clients = topics.filter(({ client }) => client !== null);
  const fixed = await unlessAborted(withFixes(judge, judged, { sites, clients, policy }), limits.signal);
  const results = fixed ?? judged.map(({ result }) => result);
  return { configuration, judged, results, now: options.ignoreState ? undefined : judgeNow(judged) };
}

/** One result for them all, which is as bad as the worst. */
function conclude(all: readonly Gated[], warnings: readonly Warning[], { signal, seed }: SearchLimits): CheckResult {
  const interrupted = signal?.aborted;
  const found = all.flatMap(({ results }) => results).sort(worstFirst);
  const results = interrupted ? found.map(cutShort) : found;
  const [state] = all.flatMap(({ now }) => now ?? []).sort((a, b) => severity(b.status) - severity(a.status));
  const now = interrupted && state?.status === "pass" ? undefined : state;
  const notRead = all.flatMap(({ configuration }) => configuration.unread ?? []);
  const unread = [...new Map(notRead.map((one) => [JSON.stringify(one), one])).values()];
  return {
    schema: 1,
    command: "check",
    status: worst([
      ...results.map(({ status }) => status),
      now?.status ?? "pass",
      unread.length > 0 || interrupted ? "inconclusive" : "pass",
    ]),
    ...(interrupted && { interrupted }),
    seed,
    warnings,
    unread,
    ...(now && { now }),
    results,
  };
}

/** Gates every topic of a configuration, searching once for each distinct set of settings. The options beat the policy. */
export async function checkConfiguration(
  configuration: Configuration,
  options: ConfigurationOptions,
  policy?: Policy,
  sharedJudge?: Judge,
): Promise<CheckResult> {
  const limits = searchLimits(options, DEFAULT_RUNS);
  const gated = await gate(sharedJudge ?? new Judge(limits), limits, configuration, options, policy);
  return conclude([gated], configuration.warnings, limits);
}

type Options = z.output<typeof CHECK_OPTIONS>;

function withPolicyFile(options: Options, { strict, ignoreState }: Inputs): ConfigurationOptions {
  return { ...options, strict: options.strict ?? strict, ignoreState };
}

function withOffsets(result: CheckResult, { offsets }: Inputs): CheckResult {
  if (result.interrupted && offsets?.status === "pass") return result;
  return offsets ? { ...result, status: worst([result.status, offsets.status]), offsets } : result;
}

async function checkReleases(
  paths: string | readonly string[],
  options: Options,
  releases: string[],
): Promise<CheckResult> {
  const settings = options.settings?.filter(([key]) => key !== KEYS.kafka);
  const { each, warnings } = underEachRelease(releases, await openInputs(paths, { ...options, settings }, "check"));
  for (const warning of warnings) options.onWarning?.(warning);
  const limits = searchLimits(options, DEFAULT_RUNS);
  const judge = new Judge(limits);
  const all: Gated[] = [];
  for (const inputs of each)
    all.push(await gate(judge, limits, inputs.configuration, withPolicyFile(options, inputs), inputs.policy));
  const compared = compareReleases(
    judge,
    all.map(({ judged }, index) => ({ release: releases[index], judged })),
  );
  const upgrades = await unlessAborted(compared, limits.signal);
  const result = conclude(all, warnings, limits);
  return withOffsets({ ...result, releases, ...(!result.interrupted && { upgrades }) }, each[0]);
}

export async function check(paths: string | readonly string[], given: CheckOptions): Promise<CheckResult> {
  const options = parseOptions("check", CHECK_OPTIONS, given);
  const releases = listedReleases(options);
  if (releases) return checkReleases(paths, options, releases);
  const inputs = await loadInputs(paths, options, "check");
  return withOffsets(
    await checkConfiguration(inputs.configuration, withPolicyFile(options, inputs), inputs.policy),
    inputs,
  );
}
