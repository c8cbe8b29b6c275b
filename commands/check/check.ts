import * as z from "zod";
import type { Configuration, TopicConfiguration, Unread, Warning } from "../../config/configuration.ts";
import type { Policy, Requirements } from "../../config/policy/policy.ts";
import { DELIVERY_GUARANTEES } from "../../config/policy/policy.ts";
import { KEYS } from "../../config/values.ts";
import type { ClusterOffsets } from "../../kafka/inspect/offsets.ts";
import { assertWritableFolder } from "../../report/file/store.ts";
import { DEFAULT_BOUNDS } from "../../search/operations/exhaustive.ts";
import { totalFaults } from "../../settings/budget.ts";
import { MAX_REPLICAS } from "../../settings/table.ts";
import { INPUT_OPTIONS, type Inputs, loadInputs, openInputs } from "../inputs.ts";
import { budget, FAIL_ON_DEFECT, integer, listOf, optionsOf, parseOptions, SEARCH } from "../options.ts";
import { type NamedSettings, type SettingsInput, settingPairs } from "../settings.ts";
import { listedReleases, underEachRelease } from "../upgrade/releases.ts";
import { compareReleases, type Upgrade } from "../upgrade/topics.ts";
import type { Assumption } from "./assumptions.ts";
import { unlessAborted, withoutPasses } from "./cut-short.ts";
import type { Delivery } from "./delivery.ts";
import type { SearchLimits } from "./durability.ts";
import type { Fix } from "./fix/fix.ts";
import { type Judged, withFixes } from "./fix/plan.ts";
import { groupTopics } from "./groups.ts";
import { Judge } from "./judge.ts";
import { judgeGroup } from "./judge-group.ts";
import type { Margin } from "./margin.ts";
import { judgeNow, type Now } from "./now.ts";
import type { Placement } from "./placement.ts";
import { type Status, severity, type Verdict, worst } from "./verdict.ts";

const DEFAULT_SEED = "isrcheck";
const DEFAULT_RUNS = 1000;

/** What `check` and `matrix` share: the search, and the gate that it applies. */
export const GATE_OPTIONS = optionsOf({
  ...SEARCH,
  /** The faults that must lose nothing. */
  survive: budget("survive"),
  /** The replicas that may be down while writes go on. */
  writableWith: z.custom<number | "rack">(
    (down) => down === "rack" || integer(0, MAX_REPLICAS).safeParse(down).success,
    `"rack" or an integer from 0 to ${MAX_REPLICAS}`,
  ),
  /** The known defects that fail the gate even though they need a race. */
  failOnDefect: FAIL_ON_DEFECT,
  /** Also try every operator-level schedule, within the default bounds or these. */
  exhaustive: z.union(
    [z.boolean(), optionsOf({ writes: integer(1), faults: integer(0), states: integer(1) })],
    "true, false or an object",
  ),
});

type WithReleases = Omit<NamedSettings, "kafka"> & { readonly kafka: string | readonly string[] };

export const CHECK_OPTIONS = optionsOf({
  ...INPUT_OPTIONS.shape,
  ...GATE_OPTIONS.shape,
  /** These beat every file. With several releases as `kafka`, each is judged, and they are compared. */
  settings: settingPairs<SettingsInput<WithReleases>>("settings"),
  require: listOf(z.enum(DELIVERY_GUARANTEES, "no-duplicates or in-order")),
  /** A verdict that hangs on an assumed value or an incomplete search is inconclusive. */
  strict: z.boolean("true or false"),
  /** Judge the settings and the placement alone, whatever leaders and ISRs the inputs show. */
  ignoreState: z.boolean("true or false"),
});

export type CheckOptions = z.input<typeof CHECK_OPTIONS>;
type GateOptions = z.output<typeof GATE_OPTIONS>;

/** The verdicts on topics that share their settings. */
export interface GroupResult {
  readonly cluster: string | null;
  /** Null stands for a new topic with the cluster's defaults. */
  readonly topics: readonly (string | null)[];
  /** Where each of `topics` is declared, when a file does that. */
  readonly places: readonly (NonNullable<TopicConfiguration["place"]> | null)[];
  /** Set when the inputs place partitions of these topics: the verdicts are about those that it names. */
  readonly placement?: Placement;
  readonly status: Status;
  /** As the first topic has them. */
  readonly settings: TopicConfiguration["settings"];
  /** The keys that any of the topics takes from Kafka's defaults. */
  readonly assumed: readonly string[];
  /** Those of them that an input could have given, each with its value and the topics that it is assumed for. */
  readonly assumptions: readonly Assumption[];
  readonly model: TopicConfiguration["model"];
  readonly policy: Requirements;
  readonly durability: Verdict;
  readonly availability: Verdict;
  /** Null when the replication factor is unknown, or only brokers write to the topic. */
  readonly delivery: Delivery | null;
  /** Null when it would rest on a guess. */
  readonly margin: Margin | null;
  /** Null unless the group fails and some change of settings passes. */
  readonly fix: Fix | null;
  /** Set when a signal cut the check short, so that a missing fix says nothing. */
  readonly interrupted?: true;
}

export interface CheckResult {
  readonly schema: 1;
  readonly command: "check";
  readonly status: Status;
  /** Set when a signal cut it short. Nothing in it passes then. */
  readonly interrupted?: true;
  readonly seed: string;
  readonly warnings: readonly Warning[];
  /** What concerns Kafka and was not understood. While there is any, the status is at best inconclusive. */
  readonly unread: readonly Unread[];
  /** Set for a running cluster: whether the HW is at most the log end of each member of an ISR, and every lag. */
  readonly offsets?: ClusterOffsets;
  /** Set when an input shows leaders and ISRs, unless those are to be ignored. */
  readonly now?: Now;
  /** Set when several were given, oldest first. Each of `results` is for one, and `now` for the worst. */
  readonly releases?: readonly string[];
  /** What changes from each of `releases` to the next, unless it was cut short. */
  readonly upgrades?: readonly Upgrade[];
  /** Worst first. */
  readonly results: readonly GroupResult[];
}

export function searchLimits(options: GateOptions, defaultRuns: number): SearchLimits {
  const { seed = DEFAULT_SEED, runs = defaultRuns, exhaustive, out } = options;
  if (out !== undefined) assertWritableFolder(out);
  const given = Object.entries(typeof exhaustive === "object" ? exhaustive : {}).filter(
    ([, value]) => value !== undefined,
  );
  return {
    ...options,
    seed,
    runs,
    exhaustive: exhaustive ? { ...DEFAULT_BOUNDS, ...Object.fromEntries(given) } : undefined,
  };
}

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
  const releases = listedReleases(options.settings ?? []);
  if (releases) return checkReleases(paths, options, releases);
  const inputs = await loadInputs(paths, options, "check");
  return withOffsets(
    await checkConfiguration(inputs.configuration, withPolicyFile(options, inputs), inputs.policy),
    inputs,
  );
}
