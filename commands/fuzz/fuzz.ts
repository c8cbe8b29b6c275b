import * as z from "zod";
import type { Warning } from "../../config/configuration.ts";
import { sameOnModel } from "../../properties/diagnosis.ts";
import { PROMISED_PROPERTIES, type PropertyId, selectProperties } from "../../properties/property.ts";
import type { Run } from "../../properties/run.ts";
import type { Witness } from "../../properties/witnesses.ts";
import { createReport } from "../../report/file/report.ts";
import { assertWritableFolder } from "../../report/file/store.ts";
import type { Failure, RunRange, Tally } from "../../search/campaign/batch.ts";
import { runCampaign } from "../../search/campaign/campaign.ts";
import { shrinkApart } from "../../search/known-defects.ts";
import { freshSeed } from "../../search/random.ts";
import type { SearchSpace } from "../../search/space.ts";
import { formatBudget } from "../../settings/budget.ts";
import { settingsFlags } from "../../settings/format.ts";
import { InputError, OptionError } from "../../settings/input-error.ts";
import { DEFECT_IDS, type DefectId, failOnDefectFlags } from "../../settings/known-defects.ts";
import type { Settings } from "../../settings/settings.ts";
import { type Counterexample, keepCounterexample, VERSION } from "../counterexample.ts";
import { assertAsShipped, embeddedRelease, embeddedVersion, MODEL_OR_EMBEDDED } from "../embedded.ts";
import {
  budget,
  FAIL_ON_DEFECT,
  listOf,
  OWN_PROPERTIES,
  optionsOf,
  parseAs,
  parseOptions,
  SEARCH,
} from "../options.ts";
import { watchAnswers } from "../own-answers.ts";
import { readSettings, SETTINGS_OPTIONS } from "../settings.ts";
import { searchEmbedded } from "./on-embedded.ts";
import { parseShard, recordCheckpoints, type Shard, shareOf } from "./shards.ts";

const DEFAULT_TIME_MS = 10_000;

const OPTIONS = optionsOf({
  ...SETTINGS_OPTIONS.shape,
  ...SEARCH,
  on: MODEL_OR_EMBEDDED,
  /** Generated for each run unless given, as are the settings. */
  faults: budget("faults"),
  /** Which of our properties to check; all by default. */
  properties: listOf(
    z.custom<Exclude<PropertyId, "writable">>((id) => typeof id === "string", "a property's id"),
  ).transform(
    parseAs("properties", (name, ids: readonly string[]): readonly PropertyId[] =>
      selectProperties(`each of ${name}`, ids),
    ),
  ),
  /** The known defects that end the campaign as a violation. The others are counted. */
  failOnDefect: FAIL_ON_DEFECT,
  /** Your own properties. With any, the search stays in this thread. */
  own: OWN_PROPERTIES,
  /** Execute only the runs whose index mod N is I, given as `"I/N"`. It needs `seed` and `runs`. */
  shard: z.string('a string, such as "0/4"').transform(parseAs("shard", parseShard)),
});

export type FuzzOptions = z.input<typeof OPTIONS>;

/** The options, with `settings` and `assume` read into one. */
type Campaign = Omit<z.output<typeof OPTIONS>, "settings"> & {
  readonly settings?: Partial<Settings>;
  /** The version of Kafka whose classes execute the runs. */
  readonly embedded?: string;
};

export interface FuzzResult {
  readonly schema: 1;
  readonly command: "fuzz";
  /** Inconclusive when no write was ever acknowledged, so that there was nothing to judge, after an `error`, or if `interrupted`. */
  readonly status: "pass" | "fail" | "inconclusive";
  /** Set when a signal cut it short. Nothing in it passes then. */
  readonly interrupted?: true;
  /** The version of Kafka whose own classes executed the runs. Absent on the model. */
  readonly embedded?: string;
  /** The JVM failed in this run, or before any. `repeat` then executes that run alone. */
  readonly error?: { readonly run: number | null; readonly message: string };
  readonly seed: string;
  readonly runs: number;
  /** Events executed and checked, shrinking aside. */
  readonly steps: number;
  readonly searchMs: number;
  readonly witnesses: Readonly<Record<Witness, number>>;
  /** How many runs needed each exemption. */
  readonly exemptions: Tally["exemptions"];
  /** The known defects that runs met and went on past. */
  readonly knownDefects: readonly { readonly id: DefectId; readonly runs: number }[];
  /** The arguments, apart from the seed and the runs, that define this campaign. */
  readonly campaign: readonly string[];
  /** The arguments that execute exactly the same runs again. */
  readonly repeat: readonly string[];
  readonly violation:
    | (Counterexample & {
        readonly run: number;
        readonly knownDefect: DefectId | null;
        /** On Kafka's classes: whether the model breaks the property at the same event. */
        readonly modelAgrees?: boolean;
      })
    | null;
  /** The ids of the user's own properties. No command can repeat a campaign that has any. */
  readonly own?: readonly string[];
  readonly warnings?: readonly Warning[];
  /**
   * Set when `merge` joined the shards of this other version. Its runs cannot be executed here, so the counts are the
   * shards' own, added up, and the violation has `details` only if its shard kept them.
   */
  readonly countedBy?: string;
  readonly details?: { readonly merged: true };
  /** What `merge` needs of a shard. */
  readonly shard?: Shard & {
    readonly campaignRuns: number;
    readonly version: string;
    readonly options: Pick<Campaign, "settings" | "faults" | "properties" | "failOnDefect" | "embedded">;
    readonly checkpoints: readonly string[];
  };
}

export function campaignArguments({ settings = {}, faults, properties, failOnDefect, embedded }: Campaign): string[] {
  const budget = faults ? ["--faults", formatBudget(faults)] : [];
  return [
    "fuzz",
    ...(embedded ? ["--on", "embedded"] : []),
    ...settingsFlags({ ...settings, kafka: embedded ?? settings.kafka }),
    ...budget,
    ...(properties ? ["--property", `${properties}`] : []),
    ...failOnDefectFlags(failOnDefect),
  ];
}

function describeFailure(
  space: SearchSpace,
  { index, run, defect }: Failure,
  command: string[],
  out: string | undefined,
  onKafka: Run | undefined,
): FuzzResult["violation"] {
  // The report needs a user's property only if that is what broke, and then no command can find it again.
  const own = space.plan.own?.find(({ id }) => id === run.violation?.property);
  const question = { ...space.plan, own: own && [own] };
  // Nor can a command leave out what the user's properties avoid.
  const found =
    own || space.plan.own?.some(({ avoid }) => avoid?.length)
      ? undefined
      : { version: VERSION, command: [...command, "--run", `${index}`] };
  const report = createReport(onKafka ?? shrinkApart({ ...space, plan: question }, { run, defect }), {
    question,
    budget: space.budget,
    found,
  });
  return {
    ...keepCounterexample(report, out),
    run: index,
    knownDefect: defect,
    ...(onKafka && { modelAgrees: sameOnModel(onKafka, question) !== undefined }),
  };
}

export function spaceOf({
  settings = {},
  faults,
  properties = PROMISED_PROPERTIES,
  own,
  failOnDefect,
}: Campaign): SearchSpace {
  return {
    pinned: settings,
    budget: faults,
    plan: { properties, anyLoss: false, own },
    workload: "everything",
    failOnDefects: failOnDefect,
  };
}

/** Shrinks and saves the campaign's failure, if it had one. One on Kafka's classes comes already `shrunk`. */
export function concludeCampaign(
  options: Campaign,
  seed: string,
  tally: Tally,
  searchMs: number,
  shrunk?: Run,
): FuzzResult {
  const { runs, steps, witnesses, failure } = tally;
  const campaign = campaignArguments(options);
  const seeded = [...campaign, "--seed", seed];
  const violation = failure ? describeFailure(spaceOf(options), failure, seeded, options.out, shrunk) : null;
  const repeat = [...seeded, ...(options.run === undefined ? ["--runs", `${runs}`] : ["--run", `${options.run}`])];
  const interrupted = options.signal?.aborted;
  const status = violation ? "fail" : witnesses.acked > 0 && !interrupted ? "pass" : "inconclusive";
  return {
    schema: 1,
    command: "fuzz",
    status,
    ...(interrupted && { interrupted }),
    ...(options.embedded && { embedded: options.embedded }),
    seed,
    runs,
    steps,
    searchMs,
    witnesses,
    exemptions: tally.exemptions,
    knownDefects: DEFECT_IDS.map((id) => ({ id, runs: tally.knownDefects[id] })).filter(({ runs }) => runs > 0),
    campaign,
    repeat,
    violation,
    own: options.own?.map(({ id }) => id),
  };
}

async function search(options: Campaign, range: RunRange, onTotal?: (total: Tally) => void): Promise<FuzzResult> {
  const { embedded } = options;
  const { seed } = range;
  if (embedded === undefined) {
    const started = performance.now();
    const tally = await runCampaign(range, options, onTotal);
    return concludeCampaign(options, seed, tally, Math.round(performance.now() - started));
  }
  const { tally, searchMs, shrunk, error } = await searchEmbedded(embedded, range, options, onTotal);
  const result = concludeCampaign(options, seed, tally, searchMs, shrunk);
  if (!error) return result;
  const repeat = [...result.campaign, "--seed", seed, "--run", `${error.run ?? range.first}`];
  return { ...result, status: "inconclusive", error, repeat };
}

async function fuzzShard(options: Campaign, shard: Shard): Promise<FuzzResult> {
  const { seed, runs, settings, faults, properties, failOnDefect, embedded } = options;
  if (seed === undefined || runs === undefined)
    throw new OptionError("shard needs seed and runs, so that all shards split the same runs", [
      "shard",
      "seed",
      "runs",
    ]);
  if (options.own) throw new InputError("shard cannot go with own, since merge could not execute those properties");
  const checkpoints: string[] = [];
  const batch = { space: spaceOf(options), seed, first: shard.index, stride: shard.count, count: shareOf(shard, runs) };
  const result = await search(options, batch, recordCheckpoints(batch.count, checkpoints));
  const repeat = [...result.campaign, "--seed", seed, "--runs", `${runs}`, "--shard", `${shard.index}/${shard.count}`];
  return {
    ...result,
    status: !result.violation && result.runs < batch.count ? "inconclusive" : result.status,
    repeat: result.error ? result.repeat : repeat,
    shard: {
      ...shard,
      campaignRuns: runs,
      version: VERSION,
      options: { settings, faults, properties, failOnDefect, ...(embedded && { embedded }) },
      checkpoints,
    },
  };
}

async function runFuzz(options: Campaign): Promise<FuzzResult> {
  const { seed = freshSeed(), run, runs, shard, out } = options;
  if (out !== undefined) assertWritableFolder(out);
  if (shard) return fuzzShard(options, shard);
  const count = run === undefined ? (runs ?? Infinity) : 1;
  const timeMs = options.timeMs ?? (count === Infinity ? DEFAULT_TIME_MS : Infinity);
  return search({ ...options, timeMs }, { space: spaceOf(options), seed, first: run ?? 0, stride: 1, count });
}

function campaignOf(options: z.output<typeof OPTIONS>, settings: Partial<Settings>): Campaign {
  if (options.on !== "embedded") return { ...options, settings };
  if (options.workers !== undefined)
    throw new OptionError("workers is for the model: Kafka's classes run on one thread, so split the runs with shard", [
      "workers",
      "shard",
    ]);
  assertAsShipped(settings);
  const kafka = embeddedRelease(settings);
  return { ...options, settings: { ...settings, kafka }, embedded: embeddedVersion(kafka, options) };
}

export async function fuzz(given: FuzzOptions): Promise<FuzzResult> {
  const options = parseOptions("fuzz", OPTIONS, given);
  if (options.run !== undefined && options.seed === undefined)
    throw new OptionError("run needs the seed that it belongs to", ["run", "seed"]);
  if (options.properties?.length === 0 && !options.own)
    throw new InputError("properties is empty and own is not given, so there is nothing to check");
  const { overrides, assumptions, warnings: ofSettings } = readSettings(options);
  const { own, unanswered } = watchAnswers(options.own, options.onWarning);
  const result = await runFuzz(campaignOf({ ...options, own }, { ...assumptions, ...overrides }));
  const warnings = [...ofSettings, ...(result.status === "pass" ? unanswered() : [])];
  return warnings.length > 0 ? { ...result, warnings } : result;
}
