import type * as z from "zod";
import { assertWritableFolder } from "../../report/file/store.ts";
import type { RunRange, Tally } from "../../search/campaign/batch.ts";
import { runCampaign } from "../../search/campaign/campaign.ts";
import { freshSeed } from "../../search/random.ts";
import { InputError, OptionError } from "../../settings/input-error.ts";
import type { Settings } from "../../settings/settings.ts";
import { VERSION } from "../counterexample.ts";
import { assertAsShipped, embeddedRelease, embeddedVersion } from "../embedded.ts";
import { parseOptions } from "../options.ts";
import { watchAnswers } from "../own-answers.ts";
import { readSettings } from "../settings.ts";
import { concludeCampaign, spaceOf } from "./campaign.ts";
import { searchEmbedded } from "./on-embedded.ts";
import { type Campaign, FUZZ_OPTIONS, type FuzzOptions } from "./options.ts";
import type { FuzzResult } from "./result.ts";
import { recordCheckpoints, type Shard, shareOf } from "./shards.ts";

const DEFAULT_TIME_MS = 10_000;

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

function campaignOf(options: z.output<typeof FUZZ_OPTIONS>, settings: Partial<Settings>): Campaign {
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
  const options = parseOptions("fuzz", FUZZ_OPTIONS, given);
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
