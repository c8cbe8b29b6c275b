import { spaceOf } from "../dist/commands/fuzz/campaign.js";
import { runCampaign } from "../dist/search/campaign/campaign.js";
import type { SearchSpace } from "../dist/search/space.js";

export const SAMPLE_MS = 1000;

export interface Sample {
  readonly runs: number;
  readonly steps: number;
  readonly ms: number;
}

export function withReplicas(replicationFactor: number): SearchSpace {
  return spaceOf({ settings: { replicationFactor } });
}

export async function sample(space: SearchSpace, seed: string, workers: number): Promise<Sample> {
  const started = performance.now();
  const campaign = { space, seed, first: 0, stride: 1, count: Infinity };
  const { runs, steps, failure } = await runCampaign(campaign, { timeMs: SAMPLE_MS, workers });
  if (failure) throw new Error(`run ${failure.index} of seed ${seed} broke ${failure.run.violation?.property}`);
  return { runs, steps, ms: performance.now() - started };
}

// Forked, this file searches beside its parent with no coordination, which shows what two cores can give at all.
process.on("message", async (seed: string) => process.send?.(await sample(withReplicas(3), seed, 1)));
