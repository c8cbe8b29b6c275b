// What the commands share when they run on Kafka's own classes.

import { chooseVersion } from "../kafka/distribution.ts";
import { Driver } from "../kafka/embedded/driver.ts";
import { EMBEDDED_RELEASES, embeddedNodes, whyNotEmbeddable } from "../kafka/embedded/nodes.ts";
import type { Nodes } from "../model/index.ts";
import type { RunControls } from "../scenario/run.ts";
import { InputError } from "../settings/input-error.ts";
import type { Settings } from "../settings/settings.ts";
import { withInstalledRelease } from "./real-brokers.ts";
import type { SettingsOptions } from "./settings.ts";

/** The release that `asked` names, else the one in KAFKA_HOME, else the oldest that can be embedded. */
export function embeddedRelease(asked: Partial<Settings>): string {
  const { kafka } = withInstalledRelease(asked);
  const problem = whyNotEmbeddable({ ...asked, kafka });
  if (problem) throw new InputError(problem);
  return kafka ?? EMBEDDED_RELEASES[0];
}

/** However `work` ends, the JVM and its folder go. */
export async function withEmbedded<T>(
  release: string,
  { settings, signal, onProgress }: Pick<SettingsOptions, "settings"> & Pick<RunControls, "signal" | "onProgress">,
  work: (nodes: Nodes, driver: Driver) => Promise<T>,
): Promise<T> {
  const asked = settings?.findLast(([key]) => key === "kafka")?.[1];
  const driver = await Driver.start(chooseVersion(release, asked), { signal, onProgress });
  try {
    return await work(embeddedNodes(driver), driver);
  } finally {
    await driver.close();
  }
}
