import { setImmediate } from "node:timers/promises";
import { ClusterError } from "../../kafka/cluster-error.ts";
import { type Comparison, compareSchedule } from "../../kafka/embedded/compare.ts";
import type { Event, Nodes } from "../../model/index.ts";
import { deleteEvery, deletePair } from "../../search/shrink/edits.ts";
import { type Pass, shrinkAsync, sweep } from "../../search/shrink/shrink.ts";

/** Each attempt builds a cluster of Kafka's classes. */
const MAX_ATTEMPTS = 600;
const PAIRWISE_LIMIT = 20;

const deletePairs: Pass<Comparison> = sweep("events", deletePair<Event>);

const PASSES: readonly Pass<Comparison>[] = [
  sweep("events", ...[64, 16, 4, 1].map(deleteEvery<Event>)),
  (current, cursor) => (current.events.length <= PAIRWISE_LIMIT ? deletePairs(current, cursor) : []),
];

const keysOf = ({ differences }: Comparison): string => differences.map(({ key }) => key).join();

/** A shorter schedule after which the same facts differ. An abort gives the shortest so far. */
export function shrinkDisagreement(found: Comparison, kafka: Nodes, signal?: AbortSignal): Promise<Comparison> {
  let attempts = 0;
  return shrinkAsync(found, {
    passes: PASSES,
    order: ({ events }) => [events.length],
    async test({ settings, events }) {
      if (signal?.aborted || attempts++ >= MAX_ATTEMPTS) return undefined;
      await setImmediate();
      try {
        const result = compareSchedule(settings, events, kafka);
        return keysOf(result) === keysOf(found) ? result : undefined;
      } catch (error) {
        // The disagreement at hand stands, whatever the driver makes of another schedule.
        if (error instanceof ClusterError) return undefined;
        throw error;
      }
    },
  });
}
