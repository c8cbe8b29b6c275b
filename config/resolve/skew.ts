// Warnings about where replicas and leaders are. A broker with more than its share is the worst one to lose.

import { groupBy } from "../../settings/group-by.ts";
import { listFew } from "../../settings/lists.ts";
import type { TopicConfiguration, Warning } from "../configuration.ts";
import { isObserved } from "../placement.ts";
import { KEYS, placeOf } from "../values.ts";

const FACTOR = 1.5;
/** In standard deviations of a random placement, so that a few partitions are never called skewed. */
const BEYOND_CHANCE = 2.5;

function skewOf(what: string, counts: ReadonlyMap<number, number>, advice: string): string[] {
  const mean = [...counts.values()].reduce((sum, count) => sum + count, 0) / counts.size;
  const isFar = (count: number): boolean =>
    (count >= mean * FACTOR || count <= mean / FACTOR) && Math.abs(count - mean) > BEYOND_CHANCE * Math.sqrt(mean + 1);
  const sorted = [...counts].sort(([, a], [, b]) => b - a);
  const ends = [sorted[0], sorted[sorted.length - 1]];
  if (!ends.some(([, count]) => isFar(count))) return [];
  const [most, fewest] = ends.map(([id, count]) => `broker ${id} has ${count}`);
  return [
    `${what} are spread unevenly: ${most} and ${fewest}, against an average of ${Number(mean.toFixed(1))}; ${advice}`,
  ];
}

function listedSkew(topics: readonly TopicConfiguration[]): string[] {
  const none = [...(topics[0].brokers?.racks.keys() ?? [])].map((id) => [id, 0] as const);
  const [replicas, leaders] = [new Map<number, number>(none), new Map<number, number>(none)];
  const add = (counts: Map<number, number>, id: number): unknown => counts.set(id, (counts.get(id) ?? 0) + 1);
  for (const { partitions = [] } of topics) {
    for (const partition of partitions.filter(isObserved)) {
      for (const id of partition.replicas) add(replicas, id);
      if (partition.state.leader !== null) add(leaders, partition.state.leader);
    }
  }
  if (replicas.size < 2) return [];
  return [
    ...skewOf("the listed replicas", replicas, "a reassignment evens them out"),
    ...skewOf("the listed leaders", leaders, "a preferred election, or else a reassignment, evens them out"),
  ];
}

/** Kafka gives every rack the same share of leaders, and of replicas as far as it can, however few brokers it has. */
function rackSkew({ settings, model }: TopicConfiguration): Warning[] {
  const racks = settings[KEYS.racks]?.value;
  if (!model || !Array.isArray(racks) || racks.length <= model.replicationFactor) return [];
  // A list shorter than the cluster names its zones, and not each broker's.
  if (Number(settings[KEYS.brokers]?.value ?? 0) > racks.length) return [];
  const sizes = [...groupBy(racks, (rack) => rack)].sort(([, a], [, b]) => b.length - a.length);
  const [[, most], [small, fewest]] = [sizes[0], sizes[sizes.length - 1]];
  if (most.length < fewest.length * FACTOR) return [];
  const counts = listFew(sizes.map(([rack, { length }]) => `${length} in ${rack}`));
  const message = `the brokers are spread unevenly over racks (${counts}): Kafka gives each rack an equal share, so a broker in ${small} gets more replicas and leaders than the others`;
  return [{ message, ...placeOf(settings[KEYS.racks]) }];
}

export function skewWarnings(entries: readonly TopicConfiguration[]): Warning[] {
  return [...groupBy(entries, ({ cluster }) => cluster)].flatMap(([cluster, topics]) => {
    const counted = topics.find(({ model, partitions }) => model && !partitions);
    const warnings = [...listedSkew(topics).map((message) => ({ message })), ...(counted ? rackSkew(counted) : [])];
    return warnings.map((one) => (cluster === null ? one : { ...one, message: `in ${cluster}, ${one.message}` }));
  });
}
