import type { Piscina } from "piscina";
import type { RunRange, Tally } from "./batch.ts";

/** A thread needs its next batch at hand, because the main thread is busy with one of its own. */
const BATCHES_PER_THREAD = 3;

/** Threads that execute batches beside the main one. They start in the background, and stay for later campaigns. */
export class Workers {
  readonly threads: number;
  private readonly pool: Promise<Piscina>;
  private started = false;
  private busy = 0;
  private failure: Error | undefined;

  constructor(threads: number, warmUp: RunRange) {
    this.threads = threads;
    const filename = new URL("batch.js", import.meta.url).href;
    const options = {
      filename,
      // An inherited loader such as tsx would recompile the built code to CommonJS, which runs at half the speed.
      execArgv: [],
      minThreads: threads,
      maxThreads: threads,
      idleTimeout: Infinity,
      concurrentTasksPerWorker: BATCHES_PER_THREAD,
      // Otherwise a thread answers only after all the batches that it holds, and then waits idle for more.
      atomics: "disabled" as const,
    };
    this.pool = import("piscina").then(({ Piscina }) => new Piscina(options).on("error", (error) => this.fail(error)));
    void this.run(warmUp).then(() => {
      this.started = true;
    });
  }

  /** Throws once a thread has died: its runs were never judged, so there can be no verdict. */
  get hasRoom(): boolean {
    this.assertHealthy();
    return this.started && this.busy < this.threads * BATCHES_PER_THREAD;
  }

  assertHealthy(): void {
    if (this.failure) throw this.failure;
  }

  /** Resolves to undefined on a failure, which `assertHealthy` then reports. */
  async run(batch: RunRange): Promise<Tally | undefined> {
    this.busy++;
    try {
      return await (await this.pool).run(batch);
    } catch (error) {
      this.fail(error);
      return undefined;
    } finally {
      this.busy--;
    }
  }

  private fail(cause: unknown): void {
    this.failure ??= new Error("a worker thread died", { cause });
    if (shared !== this) return;
    shared = undefined;
    void this.pool.then((pool) => pool.destroy());
  }
}

let shared: Workers | undefined;

/** A thread cannot load TypeScript, so under tsx or vitest the sources search on one core. */
const IS_BUILT = import.meta.url.endsWith(".js");

export function sharedWorkers(threads: number, warmUp: RunRange): Workers | undefined {
  if (threads < 1 || !IS_BUILT) return undefined;
  // A pool of another size may still serve a campaign. Idle threads do not keep the process alive.
  if (shared?.threads !== threads) shared = new Workers(threads, warmUp);
  return shared;
}
