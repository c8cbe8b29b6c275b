import type { ReadOptions } from "../declaration.ts";

/**
 * For what every file of a folder would otherwise work out again. All the files of one reading are given the same
 * options, so an answer is kept as long as those, and the next reading sees the disk afresh.
 */
export function oncePerReading<T>(
  work: (path: string, options: ReadOptions) => T,
): (path: string, options: ReadOptions) => T {
  const readings = new WeakMap<ReadOptions, Map<string, T>>();
  return (path, options) => {
    const answers = readings.get(options) ?? new Map<string, T>();
    readings.set(options, answers);
    if (!answers.has(path)) answers.set(path, work(path, options));
    return answers.get(path) as T;
  };
}
