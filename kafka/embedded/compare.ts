// Runs one schedule on the model and on Kafka's classes side by side.

import { createCluster, type Event, type Facts, factsOf, isEnabled, type Nodes, step } from "../../model/index.ts";
import { type Difference, differencesBetween } from "../../properties/recording.ts";
import type { Settings } from "../../settings/settings.ts";
import { asShipped } from "./nodes.ts";

export interface Comparison {
  readonly settings: Settings;
  /** Those that could happen, up to the first after which the two differ. */
  readonly events: readonly Event[];
  /** What Kafka showed after each of them. */
  readonly seen: readonly Facts[];
  readonly differences: readonly Difference[];
}

export function compareSchedule(settings: Settings, schedule: readonly Event[], kafka: Nodes): Comparison {
  const ours = createCluster(settings);
  const theirs = createCluster(asShipped(settings), kafka);
  const events: Event[] = [];
  const seen: Facts[] = [];
  for (const event of schedule) {
    // Both sides have the model's guards. What Kafka has to say of them is among the facts.
    if (!isEnabled(ours, event) || !isEnabled(theirs, event)) continue;
    const [model, target] = [ours, theirs].map((cluster) => {
      step(cluster, event);
      return factsOf(cluster);
    });
    events.push(event);
    seen.push(target);
    const differences = differencesBetween(model, target);
    if (differences.length > 0) return { settings, events, seen, differences };
  }
  return { settings, events, seen, differences: [] };
}
