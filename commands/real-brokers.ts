// What `run` and `conform` share when they start Kafka on this machine.

import { join } from "node:path";
import * as z from "zod";
import { ClusterError } from "../kafka/cluster-error.ts";
import { chooseVersion } from "../kafka/distribution.ts";
import { KafkaTarget } from "../kafka/kafka-target.ts";
import type { Setup } from "../scenario/scenario.ts";
import { makeFolder, makeUniqueFolder } from "../settings/folders.ts";
import { InputError } from "../settings/input-error.ts";
import { parseRelease } from "../settings/releases.ts";
import type { Assignment } from "../settings/table.ts";
import { votersOf } from "../settings/voters.ts";
import { callback, optionsOf, SEARCH, SIGNAL } from "./options.ts";
import { SETTINGS_OPTIONS, typedRelease } from "./settings.ts";

const SCALE = "a number from 0.05 to 10";

export const TARGET_OPTIONS = optionsOf({
  ...SETTINGS_OPTIONS.shape,
  signal: SIGNAL,
  out: SEARCH.out,
  /** On real brokers, this multiplies Kafka's timers and the waits alike. */
  timeScale: z.number(SCALE).min(0.05, SCALE).max(10, SCALE),
  onProgress: callback<(message: string) => void>(),
});

type TargetOptions = z.output<typeof TARGET_OPTIONS>;

/** With KAFKA_HOME there is only one release to be had, and the model must be set to that one. */
export function withInstalledRelease(overrides: Assignment): Assignment {
  if (!process.env.KAFKA_HOME) return overrides;
  const kafka = parseRelease(chooseVersion(""));
  if ((overrides.kafka ?? kafka) !== kafka)
    throw new InputError(`--kafka asks for ${overrides.kafka}, but KAFKA_HOME holds ${kafka}; unset one`);
  return { ...overrides, kafka };
}

/** Puts scenarios that can share a cluster next to each other. */
export function byCluster<T extends Setup>(setups: readonly T[]): T[] {
  const key = ({ settings, timers }: Setup): string =>
    JSON.stringify([settings.kafka, settings.elr, votersOf(settings).length, { ...timers, "request.timeout.ms": 0 }]);
  return setups.toSorted((a, b) => key(a).localeCompare(key(b)));
}

export function keepLogs(target: KafkaTarget, out: string): string {
  makeFolder(out);
  const folder = makeUniqueFolder(join(out, "broker-logs-"));
  target.keepLogs(folder);
  return folder;
}

/** However `work` ends, its JVMs and their folder go. */
export async function withKafka(options: TargetOptions, work: (target: KafkaTarget) => Promise<void>): Promise<void> {
  const { timeScale, signal, out, onProgress } = options;
  const target = new KafkaTarget({ version: typedRelease(options), timeScale, signal, onProgress });
  try {
    await work(target);
  } catch (error) {
    if (error instanceof ClusterError && !signal?.aborted && out !== undefined)
      error.message += `; the servers' logs are in ${keepLogs(target, out)}`;
    throw error;
  } finally {
    await target.close();
  }
}

/** An abort, or brokers that fail by themselves, say nothing about a scenario, and what was done by then stands. */
export async function ranToEnd(work: Promise<void>, { signal, onWarning }: TargetOptions): Promise<boolean> {
  try {
    await work;
    return true;
  } catch (error) {
    if (error instanceof ClusterError) onWarning?.({ message: `inconclusive: ${error.message}` });
    else if (!signal?.aborted) throw error;
    return false;
  }
}
