// The model is one partition. Partitions that differ only in which brokers and racks they use get the same verdict.

import { completeSettings, type Settings } from "../settings/settings.ts";
import type { Quorum, TopicConfiguration } from "./configuration.ts";
import { type Brokers, type Partition, settledReplicas } from "./placement.ts";
import { mayBeReplica, votersLostWith } from "./resolve/modelled-voters.ts";

/** The partitions of a topic that have as many replicas, spread over racks in the same way. */
export interface Shape {
  /** The topic's settings with this factor and these racks. The fullest rack is first, so that it holds the leader. */
  readonly settings: Settings;
  readonly partitions: Partition[];
  /** They are placed so by a plan, and not yet. */
  readonly isPlanned: boolean;
  /** Some replica's rack is unknown. If others' are known, `settings` gives it a rack of its own, which is the best case. */
  readonly lacksRacks: boolean;
  /** Some replica is on a broker that the cluster does not have. */
  readonly lacksBrokers: boolean;
}

/** The rack of each of these brokers, or null if none is known. */
export function racksOf(ids: readonly number[], brokers: Brokers | undefined): string[] | null {
  if (!ids.some((id) => brokers?.racks.get(id))) return null;
  return ids.map((id) => brokers?.racks.get(id) ?? `unknown-${id}`);
}

/** The brokers of the fullest rack first. */
export function byRack(ids: readonly number[], brokers: Brokers | undefined): number[] {
  const racks = racksOf(ids, brokers) ?? [];
  const entries = ids.map((id, at) => ({ id, rack: racks[at], size: racks.filter((one) => one === racks[at]).length }));
  return entries
    .sort((a, b) => b.size - a.size || Number(a.rack > b.rack) - Number(a.rack < b.rack))
    .map(({ id }) => id);
}

/** The topic's settings for a partition on these brokers, in this order. Once racks are known, no other broker is modelled. */
export function placedOn(model: Settings, ids: readonly number[], brokers: Brokers | undefined): Settings {
  const replicationFactor = ids.length;
  const racks = racksOf(ids, brokers);
  if (!racks && replicationFactor === model.replicationFactor) return model;
  const hasSpares = !racks && model.brokers > model.replicationFactor;
  const size = Math.max(hasSpares ? model.brokers : 0, replicationFactor);
  return completeSettings({ ...model, replicationFactor, brokers: size, racks });
}

/** Losing a rack takes its voters too, so racks are alike only if they hold as many. */
export function votersIn(rack: string, quorum: Quorum | undefined): string {
  const here = votersLostWith(rack, quorum);
  return `${here.length}/${here.filter(mayBeReplica).length}`;
}

const known = new WeakMap<TopicConfiguration, Shape[]>();

/** Empty where the inputs place no partition of the topic. */
export function shapesOf(topic: TopicConfiguration): Shape[] {
  const shapes = known.get(topic) ?? findShapes(topic);
  known.set(topic, shapes);
  return shapes;
}

function findShapes({ model, partitions = [], planned = [], brokers, quorum }: TopicConfiguration): Shape[] {
  // Replicas that a flag names take the place of the inputs' own.
  if (!model || model.replicas) return [];
  const shapes = new Map<string, Shape>();
  const combined = new Set(quorum?.voters.flatMap(({ id, isBroker }) => (isBroker ? id : [])));
  const add = (partition: Partition, isPlanned: boolean): void => {
    const ids = settledReplicas(partition);
    const racks = racksOf(ids, brokers);
    const lacksRacks = ids.some((id) => !brokers?.racks.get(id));
    const lacksBrokers = Boolean(brokers?.areAll) && ids.some((id) => !brokers?.racks.has(id));
    const sizes = racks
      ?.map(
        (rack, at) =>
          `${racks.filter((other) => other === rack).length}:${votersIn(rack, quorum)}:${combined.has(ids[at])}`,
      )
      .sort();
    const voting = ids.filter((id) => combined.has(id)).length;
    const key = `${ids.length} ${voting} ${sizes} ${isPlanned} ${lacksRacks} ${lacksBrokers}`;
    const shape = shapes.get(key);
    if (shape) shape.partitions.push(partition);
    else {
      const settings = placedOn(model, byRack(ids, brokers), brokers);
      shapes.set(key, { settings, partitions: [partition], isPlanned, lacksRacks, lacksBrokers });
    }
  };
  for (const partition of partitions) add(partition, !partition.state);
  for (const partition of planned) add(partition, !partition.state);
  return [...shapes.values()];
}
