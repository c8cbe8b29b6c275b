import * as z from "zod";
import { countsOf, EMPTY_TALLY, type Tally } from "../../search/campaign/batch.ts";
import { InputError } from "../../settings/input-error.ts";
import { parseInteger } from "../../settings/setting-values.ts";
import { parseAs } from "../options.ts";

/** The runs whose index leaves `index` when divided by `count`. */
export interface Shard {
  readonly index: number;
  readonly count: number;
}

function parseShard(key: string, text: string): Shard {
  const [index, count, ...rest] = text.split("/");
  if (count === undefined || rest.length > 0) throw new InputError(`${key} takes I/N, such as 0/4`);
  const total = parseInteger(`N in ${key}`, count, 1, 100_000);
  return { index: parseInteger(`I in ${key}, which counts from 0,`, index, 0, total - 1), count: total };
}

export const SHARD = z.string('a string, such as "0/4"').transform(parseAs("shard", parseShard));

/** How many of the first `runs` runs of a campaign are this shard's. */
export function shareOf({ index, count }: Shard, runs: number): number {
  return Math.max(0, Math.ceil((runs - index) / count));
}

/** Lets `merge` stop every shard's counts at the lowest failing run, and execute only a little again. */
const CHECKPOINTS = 32;

const COUNTERS = ["witnesses", "exemptions", "knownDefects"] as const;

/** A tally with the counts that `count` finds by name. One that it lacks is 0, so counters can be added later. */
export function tallyOf(
  runs: number,
  steps: number,
  count: (counter: (typeof COUNTERS)[number], id: string) => number | undefined,
): Tally {
  const counts = COUNTERS.map((name) => [name, countsOf(Object.keys(EMPTY_TALLY[name]), (id) => count(name, id))]);
  return { ...EMPTY_TALLY, runs, steps, ...Object.fromEntries(counts) };
}

/** Keeps a shard's totals at even intervals, each as one line: runs, steps, then counts such as `witnesses.acked=5`. */
export function recordCheckpoints(share: number, checkpoints: string[]): (total: Tally) => void {
  return (total) => {
    if (total.runs * CHECKPOINTS < share * (checkpoints.length + 1)) return;
    const counts = COUNTERS.flatMap((name) =>
      Object.entries(total[name]).flatMap(([id, runs]) => (runs > 0 ? `${name}.${id}=${runs}` : [])),
    );
    checkpoints.push([total.runs, total.steps, ...counts].join(" "));
  };
}

export function readCheckpoint(line: string): Tally {
  const [runs, steps, ...pairs] = line.split(" ");
  const counts = Object.fromEntries(pairs.map((pair) => pair.split("=")));
  return tallyOf(Number(runs), Number(steps), (name, id) => Number(counts[`${name}.${id}`] ?? 0));
}
