// Which values of a group no input gives. Topics with equal values share a group, wherever each got them.

import type { EffectiveSetting, TopicConfiguration } from "../../config/configuration.ts";
import { ownKey } from "../../config/resolve/internal-topics.ts";
import { KEYS } from "../../config/values.ts";
import { groupBy } from "../../settings/group-by.ts";
import { isSince } from "../../settings/releases.ts";
import { assumedKeys, type Group } from "./groups.ts";

export interface Assumption {
  /** The key that would give the value, such as offsets.topic.replication.factor for __consumer_offsets. */
  readonly key: string;
  readonly value: EffectiveSetting["value"];
  /** Set unless it is assumed for every topic of the group. */
  readonly topics?: readonly (string | null)[];
  /** Another common value would change a verdict. */
  readonly decides: boolean;
}

/** Kafka or a framework sets it on a topic of its own, or the release leaves no choice. */
function isCertain({ topic, settings, fixed, model, unknown }: TopicConfiguration, key: string): boolean {
  if (fixed?.includes(key)) return ownKey(topic, key) === undefined;
  if (!model || unknown.includes(KEYS.kafka)) return false;
  if (key === KEYS.elr) return !isSince(model.kafka, "4.0");
  const hasOneMode = isSince(model.kafka, "4.0") || !isSince(model.kafka, "2.8");
  return key === KEYS.mode && hasOneMode && settings.kafka.origin.kind !== "default";
}

function keyToGive({ topic, fixed }: TopicConfiguration, key: string): string {
  if (topic === null && key === KEYS.replicationFactor) return KEYS.defaultReplicationFactor;
  return (fixed?.includes(key) && ownKey(topic, key)) || key;
}

/** `deciding` holds the keys on which a verdict was found to depend. */
export function listAssumptions({ topics }: Pick<Group, "topics">, deciding: readonly string[]): Assumption[] {
  const all = topics.flatMap((entry) =>
    assumedKeys({ topics: [entry] })
      .filter((key) => !isCertain(entry, key))
      .map((key) => ({
        key: keyToGive(entry, key),
        value: entry.settings[key].value,
        decides: deciding.includes(key),
        topic: entry.topic,
      })),
  );
  const { size: count } = new Set(topics.map(({ topic }) => topic));
  return [...groupBy(all, ({ key, value }) => `${key}=${value}`).values()].map((same) => {
    const { topic: _, ...assumption } = same[0];
    const names = [...new Set(same.map(({ topic }) => topic))];
    return names.length < count ? { ...assumption, topics: names } : assumption;
  });
}
