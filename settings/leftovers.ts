// What must not outlast this process. A `finally` is not enough: none runs when a thread is ended from outside.

import type { ChildProcess } from "node:child_process";
import { rmSync } from "node:fs";

/** The id of a child process, or the path of a temporary file or folder. */
export type Leftover = number | string;

const tracked = new Set<Leftover>();
let watcher: ((leftovers: Leftover[]) => void) | undefined;

/** Processes go first, since they may be writing to the folders. */
export function sweep(leftovers: readonly Leftover[]): void {
  for (const pid of leftovers.filter((one) => typeof one === "number")) {
    try {
      process.kill(pid, "SIGKILL");
    } catch {
      // It has ended by itself.
    }
  }
  for (const path of leftovers.filter((one) => typeof one === "string"))
    rmSync(path, { recursive: true, force: true, maxRetries: 5, retryDelay: 20 });
}

const sweepTracked = (): void => sweep([...tracked]);

/** Until the returned function is called, `leftover` is swept if this process exits. */
export function track(leftover: Leftover): () => void {
  if (tracked.size === 0) process.on("exit", sweepTracked);
  tracked.add(leftover);
  watcher?.([...tracked]);
  return () => {
    tracked.delete(leftover);
    if (tracked.size === 0) process.off("exit", sweepTracked);
    watcher?.([...tracked]);
  };
}

/** Returns the function that removes it. */
export function temporary(path: string): () => void {
  const untrack = track(path);
  return () => {
    sweep([path]);
    untrack();
  };
}

export function trackChild<Child extends ChildProcess>(child: Child): Child {
  return child.pid === undefined ? child : child.once("exit", track(child.pid));
}

/** Lets another thread sweep in place of this one. */
export function watchLeftovers(onChange: (leftovers: Leftover[]) => void): void {
  watcher = onChange;
}
