// Many runs of one seed, spread over threads and added up in order, so that the threads do not change the result.

import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import { addTallies, EMPTY_TALLY, type RunExecutor, type RunRange, runBatch, type Tally } from "./batch.ts";
import { sharedWorkers, type Workers } from "./workers.ts";

/** Small enough to answer a deadline, or a timer that aborts, promptly. */
const RUNS_PER_BATCH = 40;

/** A new thread has to load and compile the model again, which costs more than it saves on fewer runs than this. */
const RUNS_WORTH_A_THREAD = 2000;

/** By all campaigns so far, since threads stay for later ones. */
let runsAskedFor = 0;

export interface Progress {
  readonly runs: number;
  readonly steps: number;
  readonly elapsedMs: number;
  readonly remainingMs: number;
}

export interface CampaignControls {
  /** Stop starting runs after this long. */
  readonly timeMs?: number;
  /** Threads, the calling one included; by default one for each core, if the search is long. The result is the same with any. */
  readonly workers?: number;
  /** Executes a run on something slower than the model, and so one to a batch, in this thread alone. */
  readonly execute?: RunExecutor;
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

/** Executes runs until one fails, or `campaign.count` or a control ends it. `onTotal` sees the totals after each batch. */
export async function runCampaign(
  campaign: RunRange,
  controls: CampaignControls,
  onTotal?: (total: Tally) => void,
): Promise<Tally> {
  runsAskedFor += campaign.count;
  const worthwhile = runsAskedFor > RUNS_WORTH_A_THREAD ? availableParallelism() : 1;
  const { timeMs = Infinity, workers: threads = worthwhile, execute, signal, onProgress } = controls;
  const started = performance.now();
  let total = EMPTY_TALLY;
  let hasFailure = false;
  /** Finished batches that wait for an earlier one, by how many runs come before them. */
  const early = new Map<number, Tally>();
  /** Adds up batches in run order, whichever order they finish in, and stops at the first failure. */
  const add = (from: number, tally: Tally): void => {
    hasFailure ||= tally.failure !== undefined;
    early.set(from, tally);
    for (let next = early.get(total.runs); next && !total.failure; next = early.get(total.runs)) {
      early.delete(total.runs);
      total = addTallies(total, next);
      const elapsedMs = performance.now() - started;
      const remainingMs = Math.max(0, Math.min(timeMs - elapsedMs, (campaign.count / total.runs - 1) * elapsedMs));
      onTotal?.(total);
      onProgress?.({ runs: total.runs, steps: total.steps, elapsedMs, remainingMs });
    }
  };
  const outstanding = new Set<Promise<void>>();
  let workers: Workers | undefined;
  let taken = 0;
  const take = (): [from: number, batch: RunRange] => {
    const count = Math.min(execute ? 1 : RUNS_PER_BATCH, campaign.count - taken);
    taken += count;
    return [taken - count, { ...campaign, first: campaign.first + (taken - count) * campaign.stride, count }];
  };
  const delegate = (pool: Workers, [from, batch]: [number, RunRange]): void => {
    const done: Promise<void> = pool.run(batch).then((tally) => {
      outstanding.delete(done);
      if (tally && !signal?.aborted) add(from, tally);
    });
    outstanding.add(done);
  };
  const hasMore = (): boolean => taken < campaign.count && !hasFailure && !signal?.aborted;
  while (hasMore()) {
    const [from, batch] = take();
    while (hasMore() && workers?.hasRoom) delegate(workers, take());
    await setImmediate();
    if (signal?.aborted) break;
    add(from, runBatch(batch, execute, signal));
    await setImmediate();
    if (performance.now() - started >= timeMs) break;
    // Most failures come within the first batch, and need no thread. A user's own property cannot be sent to one.
    if (hasMore() && !execute && !campaign.space.plan.own?.length) workers ??= sharedWorkers(threads - 1, batch);
  }
  if (!signal?.aborted) await Promise.all(outstanding);
  workers?.assertHealthy();
  return total;
}
