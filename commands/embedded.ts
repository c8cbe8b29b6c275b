// What the commands share when they run on Kafka's own classes.

import * as z from "zod";
import { chooseVersion } from "../kafka/distribution.ts";
import { Driver } from "../kafka/embedded/driver.ts";
import { EMBEDDED_RELEASES, embeddedNodes, whyNotEmbeddable } from "../kafka/embedded/nodes.ts";
import type { Nodes } from "../model/index.ts";
import type { RunControls } from "../scenario/run.ts";
import { InputError } from "../settings/input-error.ts";
import type { Settings } from "../settings/settings.ts";
import { withInstalledRelease } from "./real-brokers.ts";
import { type SettingsOptions, typedRelease } from "./settings.ts";

/** The model, or Kafka's own classes in a JVM on this machine. */
export const MODEL_OR_EMBEDDED = z.enum(["model", "embedded"], '"model" or "embedded"');

/** Where Kafka runs alone, a setting that changes only the model would be ignored. */
export function assertAsShipped({ without = [], repairs = [], model = 2 }: Partial<Settings>): void {
  const asked = Object.entries({
    "--without": without.length > 0,
    "--repair": repairs.length > 0,
    "model.version": model !== 2,
  });
  const [name] = asked.find(([, isGiven]) => isGiven) ?? [];
  if (name)
    throw new InputError(`${name} changes only the model, and --on embedded runs Kafka as it shipped; leave out one`);
}

/** The release that `asked` names, else the one in KAFKA_HOME, else the oldest that can be embedded. */
export function embeddedRelease(asked: Partial<Settings>): string {
  const { kafka } = withInstalledRelease(asked);
  const problem = whyNotEmbeddable({ ...asked, kafka });
  if (problem) throw new InputError(problem);
  return kafka ?? EMBEDDED_RELEASES[0];
}

/** The exact version whose classes `withEmbedded` loads. */
export function embeddedVersion(release: string, options: Pick<SettingsOptions, "settings">): string {
  return chooseVersion(release, typedRelease(options));
}

/** However `work` ends, the JVM and its folder go. */
export async function withEmbedded<T>(
  release: string,
  { settings, signal, onProgress }: Pick<SettingsOptions, "settings"> & Pick<RunControls, "signal" | "onProgress">,
  work: (nodes: Nodes, driver: Driver) => Promise<T>,
): Promise<T> {
  const driver = await Driver.start(embeddedVersion(release, { settings }), { signal, onProgress });
  try {
    return await work(embeddedNodes(driver), driver);
  } finally {
    await driver.close();
  }
}
