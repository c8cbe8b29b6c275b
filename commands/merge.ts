import * as z from "zod";
import { readText } from "../config/read/text.ts";
import { PROPERTY_IDS } from "../properties/property.ts";
import { parseJsonFile, validateJson } from "../report/file/json-file.ts";
import { BUDGET_SCHEMA, parseReport, SETTINGS_SCHEMA } from "../report/file/parse-report.ts";
import { assertWritableFolder } from "../report/file/store.ts";
import { addTallies, EMPTY_TALLY, type Tally } from "../search/campaign/batch.ts";
import { type CampaignControls, runCampaign } from "../search/campaign/campaign.ts";
import { groupBy } from "../settings/group-by.ts";
import { InputError } from "../settings/input-error.ts";
import { DEFECT_IDS } from "../settings/known-defects.ts";
import { VERSION } from "./counterexample.ts";
import { campaignArguments, concludeCampaign, spaceOf } from "./fuzz/campaign.ts";
import type { FuzzResult } from "./fuzz/result.ts";
import { readCheckpoint, shareOf, tallyOf } from "./fuzz/shards.ts";
import { listOf, optionsOf, parseArgument, parseOptions, plainObject, SEARCH, TEXT } from "./options.ts";

const { signal, out, onProgress } = SEARCH;
const OPTIONS = optionsOf({ signal, out, onProgress });

export type MergeOptions = z.input<typeof OPTIONS>;

const SOURCES = listOf(z.union([TEXT, plainObject()], "a path or a result of fuzz"));

const MISSING_SHOWN = 20;

const count = z.int().min(0);
/** Another version may know other names than this one. */
const name = z.string().regex(/^[a-z0-9][a-z0-9-]*$/);

const SHARD_RESULT = z.object({
  schema: z.literal(1),
  seed: z.string(),
  runs: count,
  steps: count,
  searchMs: count,
  witnesses: z.record(name, count),
  exemptions: z.record(name, count).default({}),
  knownDefects: z.array(z.object({ id: name, runs: count })).default([]),
  violation: z
    .object({
      property: name,
      message: z.string(),
      events: count,
      faults: z.record(name, count),
      report: z.string().optional(),
      details: z.unknown().optional(),
      run: count,
      knownDefect: name.nullable().default(null),
      modelAgrees: z.boolean().optional(),
    })
    .nullable(),
  shard: z.object({
    index: count,
    count: z.int().min(1),
    campaignRuns: z.int().min(1),
    version: z.string(),
    options: z.object({
      settings: SETTINGS_SCHEMA.partial().optional(),
      faults: BUDGET_SCHEMA.optional(),
      properties: z.array(z.enum(PROPERTY_IDS)).optional(),
      failOnDefect: z.array(z.enum(DEFECT_IDS)).optional(),
      embedded: z
        .string()
        .regex(/^\d+\.\d+\.\d+$/)
        .optional(),
    }),
    checkpoints: z.array(z.string().regex(/^\d+ \d+( ([\w.-]+=)?\d+)*$/)),
  }),
});

type ShardResult = z.infer<typeof SHARD_RESULT> & { readonly file: string };

async function readShardResult(source: unknown, index: number): Promise<ShardResult> {
  const [text, file] =
    typeof source === "string" ? [await readText(source), source] : [JSON.stringify(source), `shards[${index}]`];
  const what = "result of fuzz --shard --format json";
  return { ...validateJson(parseJsonFile(text, file, what), SHARD_RESULT, text, file, what), file };
}

function assertOneCampaign(results: readonly ShardResult[]): void {
  const [first] = results;
  const traits = ({ seed, shard }: ShardResult): Record<string, unknown> => ({
    seed,
    "version of isrcheck": shard.version,
    "target (--on)": shard.options.embedded !== undefined,
    "number of shards": shard.count,
    "--runs": shard.campaignRuns,
    "set of flags": campaignArguments(shard.options),
  });
  const byIndex = groupBy(results, ({ shard }) => shard.index);
  for (const result of results) {
    const { file, shard } = result;
    const differing = Object.keys(traits(first)).find(
      (trait) => JSON.stringify(traits(result)[trait]) !== JSON.stringify(traits(first)[trait]),
    );
    if (differing) throw new InputError(`this shard has another ${differing} than ${first.file}`, { file });
    if (shard.index >= shard.count)
      throw new InputError(`there is no shard ${shard.index} of ${shard.count}`, { file });
    const twin = byIndex.get(shard.index)?.[0];
    if (twin !== result) throw new InputError(`shard ${shard.index}/${shard.count} is also in ${twin?.file}`, { file });
    const run = result.violation?.run;
    if (run !== undefined && (run >= shard.campaignRuns || run % shard.count !== shard.index))
      throw new InputError(`its failing run, ${run}, is not one of this shard's`, { file });
    const share = shareOf(shard, shard.campaignRuns);
    if (!result.violation && result.runs !== share)
      throw new InputError(`this shard was cut short after ${result.runs} of its ${share} runs`, { file });
  }
  // The count comes from a file and may be huge, so look only as far as it takes to name a few.
  const missing = Array.from(
    { length: Math.min(first.shard.count, results.length + MISSING_SHOWN) },
    (_, index) => index,
  )
    .filter((index) => !byIndex.has(index))
    .slice(0, MISSING_SHOWN)
    .map((index) => `${index}/${first.shard.count}`);
  if (missing.length > 0)
    throw new InputError(`missing ${missing.length === 1 ? "shard" : "shards"}: ${missing.join(", ")}`);
}

/** A shard's totals for the campaign's first `runs` runs: its last checkpoint, and the rest executed here. */
async function recount({ seed, shard }: ShardResult, runs: number, controls: CampaignControls): Promise<Tally> {
  const share = shareOf(shard, runs);
  const known = shard.checkpoints.map(readCheckpoint).findLast((checkpoint) => checkpoint.runs < share) ?? EMPTY_TALLY;
  const rest = {
    space: spaceOf(shard.options),
    seed,
    first: shard.index + known.runs * shard.count,
    stride: shard.count,
    count: share - known.runs,
  };
  return addTallies(known, await runCampaign(rest, controls));
}

function storedTally({ runs, steps, ...stored }: ShardResult): Tally {
  return tallyOf(runs, steps, (counter, id) =>
    counter === "knownDefects" ? stored.knownDefects.find((met) => met.id === id)?.runs : stored[counter][id],
  );
}

function sumByName(counts: readonly (readonly [string, number])[]): Record<string, number> {
  const sums = new Map<string, number>();
  for (const [id, runs] of counts) sums.set(id, (sums.get(id) ?? 0) + runs);
  return Object.fromEntries(sums);
}

/**
 * What the shards say stands where nothing can be executed again: a seed means other runs in another version, and
 * Kafka's classes need a JVM.
 */
function addUpStored(results: readonly ShardResult[], failing: ShardResult | undefined, searchMs: number): FuzzResult {
  const [{ seed, shard }] = results;
  const total = results.map(storedTally).reduce(addTallies);
  const result = concludeCampaign(shard.options, seed, total, searchMs);
  const met = sumByName(results.flatMap(({ knownDefects }) => knownDefects.map(({ id, runs }) => [id, runs] as const)));
  const stored = failing?.violation;
  const details = failing && stored?.details ? parseReport(JSON.stringify(stored.details), failing.file) : undefined;
  return {
    ...result,
    status: stored ? "fail" : result.status,
    // Only what that version counted: a 0 would say that it looked and found none.
    witnesses: sumByName(results.flatMap(({ witnesses }) => Object.entries(witnesses))),
    exemptions: sumByName(results.flatMap(({ exemptions }) => Object.entries(exemptions))),
    knownDefects: Object.entries(met).map(([id, runs]) => ({ id, runs })),
    repeat: [...result.campaign, "--seed", seed, "--runs", `${shard.campaignRuns}`],
    violation: stored ? { ...stored, details } : null,
    ...(shard.version !== VERSION && { countedBy: shard.version }),
  } as unknown as FuzzResult;
}

export async function merge(shards: readonly (string | FuzzResult)[], given: MergeOptions): Promise<FuzzResult> {
  const options = parseOptions("merge", OPTIONS, given);
  const results: ShardResult[] = [];
  for (const source of parseArgument("shards", SOURCES, shards))
    results.push(await readShardResult(source, results.length));
  if (results.length === 0) throw new InputError("there are no shards to merge");
  options.signal?.throwIfAborted();
  assertOneCampaign(results);
  if (options.out !== undefined) assertWritableFolder(options.out);
  const [{ seed, shard }] = results;
  const failing = results
    .filter(({ violation }) => violation)
    .sort((a, b) => Number(a.violation?.run) - Number(b.violation?.run))
    .at(0);
  const searchMs = Math.max(...results.map((result) => result.searchMs));
  if (shard.version !== VERSION || shard.options.embedded)
    return { ...addUpStored(results, failing, searchMs), details: { merged: true } };
  const lowest = failing?.violation?.run;
  let total = EMPTY_TALLY;
  for (const result of results)
    total = addTallies(total, lowest === undefined ? storedTally(result) : await recount(result, lowest + 1, options));
  options.signal?.throwIfAborted();
  if (total.failure?.index !== lowest) {
    throw new InputError(
      `run ${lowest} does not fail here as it did there, so the shard comes from another build`,
      failing && { file: failing.file },
    );
  }
  const result = concludeCampaign({ ...shard.options, out: options.out }, seed, total, searchMs);
  return { ...result, details: { merged: true } };
}
