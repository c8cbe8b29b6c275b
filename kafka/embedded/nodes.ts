// Kafka's own classes in the place of the model's brokers and controller.

import type { Nodes } from "../../model/index.ts";
import type { Settings } from "../../settings/settings.ts";
import { hasStartingState } from "../../settings/starting-state.ts";
import { clientNodes } from "./client-nodes.ts";
import { controllerNodes } from "./controller-nodes.ts";
import type { Driver } from "./driver.ts";
import { HostedCluster } from "./hosted-cluster.ts";
import { processNodes } from "./process-nodes.ts";
import { replicationNodes } from "./replication-nodes.ts";

/** Each has a folder of its own in java/embedded. */
export const EMBEDDED_RELEASES: readonly string[] = ["4.2", "4.4"];

/** The driver holds one cluster at a time, so a new run ends the one before. */
export function embeddedNodes(driver: Driver): Nodes {
  let cluster: HostedCluster;
  const current = (): HostedCluster => cluster;
  const begin = (): HostedCluster => {
    cluster = new HostedCluster(driver);
    return cluster;
  };
  return {
    ...processNodes(current),
    ...replicationNodes(current),
    ...clientNodes(current),
    ...controllerNodes(current, begin),
  };
}

/** No safeguard can be taken from Kafka's classes or given to them, and so none is from the world around them. */
export function asShipped(settings: Settings): Settings {
  return { ...settings, without: [], repairs: [], model: 2 };
}

export function whyNotEmbeddable(settings: Partial<Settings>): string | undefined {
  const { kafka, mode } = settings;
  if (mode === "zookeeper" || (kafka !== undefined && !EMBEDDED_RELEASES.includes(kafka)))
    return `only the classes of Kafka ${EMBEDDED_RELEASES.join(" and ")} can be embedded, not those of ${kafka ?? "a release with ZooKeeper"}; choose one with --kafka`;
  return hasStartingState(settings)
    ? "Kafka's classes cannot begin from a given leader, ISR or stopped broker; use the model"
    : undefined;
}
