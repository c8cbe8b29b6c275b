import { setTimeout } from "node:timers/promises";
import { ClusterError } from "./cluster-error.ts";

const INTERVAL_MS = 30;

type Condition = () => boolean | Promise<boolean>;

/** Returns whether the condition came true in time. */
export async function poll(condition: Condition, timeoutMs: number, signal?: AbortSignal): Promise<boolean> {
  const deadline = performance.now() + timeoutMs;
  while (!(await condition())) {
    if (performance.now() >= deadline) return false;
    await setTimeout(INTERVAL_MS, undefined, { signal });
  }
  return true;
}

const PATIENCE_MS = 120_000;

export async function waitFor(
  what: string,
  condition: Condition,
  signal?: AbortSignal,
  timeoutMs = PATIENCE_MS,
): Promise<void> {
  if (!(await poll(condition, timeoutMs, signal))) throw new ClusterError(`gave up waiting for ${what}`);
}
