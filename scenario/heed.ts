import { setImmediate } from "node:timers/promises";

/** Short beside the second in which Ctrl-C is to be answered, long beside a turn of the event loop. */
const DEAF_MS = 20;

let heardAt = 0;

/** A process hears a signal only when its event loop polls, which may be after the first turn. */
async function listen(): Promise<void> {
  await setImmediate();
  await setImmediate();
  heardAt = performance.now();
}

/** Throws once `signal` is aborted. Cheap enough for every step of work that never waits for anything. */
export async function heed(signal: AbortSignal | undefined): Promise<void> {
  if (signal && performance.now() - heardAt > DEAF_MS) await listen();
  signal?.throwIfAborted();
}
