import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { lossSpace } from "../dist/commands/check/durability.js";
import { spaceOf } from "../dist/commands/fuzz/campaign.js";
import { fuzz } from "../dist/commands/fuzz/fuzz.js";
import { parseReport } from "../dist/report/file/parse-report.js";
import { type Report, serializeReport } from "../dist/report/file/report.js";
import { parseInteger } from "../dist/settings/setting-values.js";
import { completeSettings } from "../dist/settings/settings.js";
import { type Bug, CORPUS } from "./corpus.ts";
import { cpuMs, type Hunt, hunt, type Search } from "./hunt.ts";
import { geometricMean, median, printHeader, printRow } from "./table.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seeds: { type: "string", default: "9" },
    cap: { type: "string", default: "500000" },
    save: { type: "boolean" },
    "no-baseline": { type: "boolean" },
  },
});
const seeds = Array.from({ length: parseInteger("--seeds", values.seeds, 1) }, (_, index) => `bench-${index}`);
/** A hunt that finds nothing in this many steps is counted as it stands. */
const cap = parseInteger("--cap", values.cap, 1);
const searches: Search[] = values["no-baseline"] ? ["isrcheck"] : ["isrcheck", "plain loop", "fc.commands"];

function optionsFor({ safeguard, properties }: Bug) {
  return { settings: { without: [safeguard] }, properties };
}

/** Executes the failing run again, as `fuzz --run` does, which shrinks it. */
async function shrink(bug: Bug, seed: string, { runs }: Hunt): Promise<{ ms: number; report: Report }> {
  const started = cpuMs();
  const { violation } = await fuzz({ ...optionsFor(bug), seed, run: runs - 1, workers: 1 });
  if (!violation?.details) throw new Error(`fuzz does not find ${bug.id} in run ${runs - 1} of seed ${seed}`);
  return { ms: cpuMs() - started, report: violation.details };
}

function summarise(hunts: readonly Hunt[]): { steps: number; ms: number; missed: number } {
  return {
    steps: median(hunts.map(({ steps }) => Math.min(steps, cap))),
    ms: median(hunts.map(({ ms }) => ms)),
    missed: hunts.filter(({ property }) => !property).length,
  };
}

/** Returns the length of the committed report, which `--save` replaces when a shorter one was found. */
function committedLength({ id }: Bug, reports: readonly Report[]): number {
  const file = `shrink-reports/${id}.json`;
  const committed = existsSync(file) ? parseReport(readFileSync(file, "utf8"), file).events.length : Infinity;
  const shortest = reports.toSorted((a, b) => a.events.length - b.events.length).at(0);
  if (!values.save || !shortest || shortest.events.length >= committed) return committed;
  writeFileSync(file, serializeReport(shortest));
  return shortest.events.length;
}

function lastReplicaStandingMs(seed: string): number {
  const settings = completeSettings({ replicationFactor: 3, minInsyncReplicas: 2, elr: false });
  const space = lossSpace(settings, { transient: "any", "power-loss": 1 });
  return hunt("isrcheck", space, seed, { steps: cap }).ms;
}

for (const search of searches) hunt(search, spaceOf({}), "warm-up", { ms: 3000 });

printHeader(
  `Bugs (medians of ${seeds.length} seeds, generated settings, CPU time, misses at ${cap} steps)`,
  "Bug",
  ...searches.flatMap((search) => [`${search} steps`, "ms", "Missed"]),
  "Shrink ms",
  "Shrunk events",
  "Committed",
);
const rows: ReturnType<typeof summarise>[][] = [];
for (const bug of CORPUS.filter(
  ({ id }) => positionals.length === 0 || positionals.some((prefix) => id.startsWith(prefix)),
)) {
  // The searches take turns, so that a slow spell of the machine hits all alike.
  const space = spaceOf(optionsFor(bug));
  const bySeed = seeds.map((seed) => searches.map((search) => hunt(search, space, seed, { steps: cap })));
  const shrunk: Awaited<ReturnType<typeof shrink>>[] = [];
  for (const [index, [ours]] of bySeed.entries()) if (ours.property) shrunk.push(await shrink(bug, seeds[index], ours));
  const reports = shrunk.map(({ report }) => report);
  const row = searches.map((_, index) => summarise(bySeed.map((hunts) => hunts[index])));
  rows.push(row);
  printRow(
    bug.id,
    ...row.flatMap(({ steps, ms, missed }) => [steps, ms, missed]),
    median(shrunk.map(({ ms }) => ms)),
    median(reports.map(({ events }) => events.length)),
    committedLength(bug, reports),
  );
}

console.log();
for (const [index, search] of searches.entries()) {
  if (index === 0) continue;
  const ratio = (of: "steps" | "ms"): string =>
    geometricMean(rows.map((row) => row[0][of] / row[index][of])).toFixed(2);
  console.log(`isrcheck over ${search}, geometric mean: ${ratio("steps")} in steps, ${ratio("ms")} in time.`);
}
console.log(
  `Last replica standing, settings pinned, message level: ${median(seeds.map(lastReplicaStandingMs)).toFixed(1)} ms.`,
);
