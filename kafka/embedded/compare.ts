// Runs one schedule on the model and on Kafka's classes side by side.

import { createCluster, type Event, type Facts, factsOf, isEnabled, type Nodes, step } from "../../model/index.ts";
import { type Difference, differencesBetween } from "../../properties/recording.ts";
import type { Settings } from "../../settings/settings.ts";
import { asShipped } from "./nodes.ts";

export interface Comparison {
  readonly settings: Settings;
  /** Those that could happen on the model, up to the first after which the two differ. */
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
    if (!isEnabled(ours, event)) continue;
    // Both sides have the model's guards, but each reads its own state, of which the facts are only a part.
    const isPossible = isEnabled(theirs, event);
    step(ours, event);
    if (isPossible) step(theirs, event);
    const model = factsOf(ours);
    const target = { ...factsOf(theirs), ...(!isPossible && { "impossible-event": event.type }) };
    events.push(event);
    seen.push(target);
    const differences = differencesBetween(model, target);
    if (differences.length > 0) return { settings, events, seen, differences };
  }
  return { settings, events, seen, differences: [] };
}
