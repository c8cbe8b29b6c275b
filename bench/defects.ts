// How many steps a blind search takes to the lost write of each race among the known defects.

import { parseArgs } from "node:util";
import { spaceOf } from "../dist/commands/fuzz/campaign.js";
import { runBatch } from "../dist/search/campaign/batch.js";
import type { DefectId } from "../dist/settings/known-defects.js";
import { parseInteger } from "../dist/settings/setting-values.js";
import type { Settings } from "../dist/settings/settings.js";
import { median, printHeader, printRow } from "./table.ts";

/** The search is told a release and a mode that have the defects, and nothing else. With none, it draws from the current ones. */
const RACES: readonly (readonly [Partial<Settings>, readonly DefectId[]])[] = [
  [{}, ["merged-metadata", "forgotten-expansion", "retry-after-deletion", "unregistered-fetch", "min-isr-raised-late"]],
  [{ kafka: "3.8", mode: "kraft" }, ["stale-fetch-response", "registration-keeps-isr"]],
  [{ kafka: "3.4", mode: "kraft" }, ["restarted-follower-admitted"]],
];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seeds: { type: "string", default: "20" }, cap: { type: "string", default: "30000000" } },
});
const seeds = Array.from({ length: parseInteger("--seeds", values.seeds, 1) }, (_, index) => `defects-${index}`);
const cap = parseInteger("--cap", values.cap, 1);

/**
 * The steps up to each defect's first lost write. A campaign counts known defects and goes on, so one serves for all of
 * them: it is `fuzz --property acked-writes-survive`, which `--fail-on-defect` would only have ended there.
 */
function hunt(settings: Partial<Settings>, wanted: readonly DefectId[], seed: string): Map<DefectId, number> {
  const space = spaceOf({ settings, properties: ["acked-writes-survive"] });
  const found = new Map<DefectId, number>();
  for (let first = 0, steps = 0; steps < cap && found.size < wanted.length; first++) {
    const tally = runBatch({ space, seed, first, stride: 1, count: 1 });
    steps += tally.steps;
    for (const id of wanted) if (tally.knownDefects[id] > 0 && !found.has(id)) found.set(id, steps);
    if (!tally.failure) continue;
    console.error(
      `Run ${first} of seed ${seed} with ${JSON.stringify(settings)} lost a write through no known defect.`,
    );
    process.exitCode = 1;
  }
  return found;
}

const show = (steps: number): string | number => (steps === Infinity ? `over ${cap.toLocaleString("en-US")}` : steps);

printHeader(
  "Lost writes of the known races (generated settings)",
  "Defect",
  "Release",
  "Found",
  "Median steps",
  "Most",
);
for (const [settings, defects] of RACES) {
  const wanted = defects.filter((id) => positionals.length === 0 || positionals.includes(id));
  const hunts = seeds.map((seed) => hunt(settings, wanted, seed));
  for (const id of wanted) {
    const steps = hunts.map((found) => found.get(id) ?? Infinity);
    const found = `${steps.filter(Number.isFinite).length}/${seeds.length}`;
    printRow(id, settings.kafka ?? "4.1 and later", found, show(median(steps)), show(Math.max(...steps)));
  }
}
