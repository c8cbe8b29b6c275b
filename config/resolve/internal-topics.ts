import { isSince } from "../../settings/releases.ts";
import { byDefault, KEYS, TOPIC_DEFAULTS, type Values } from "../values.ts";
import { platformOf } from "./release.ts";

const [OFFSETS, TRANSACTIONS, SHARES] = ["__consumer_offsets", "__transaction_state", "__share_group_state"];

export const INTERNAL = [OFFSETS, TRANSACTIONS, SHARES];

/**
 * Kafka's own topics, with the values that go on top of the brokers'. Unless `shown` says that unset keys have their
 * defaults, a topic is listed only if one of its keys is set.
 */
export function internalTopics(broker: Values, shown: boolean): Map<string, Values> {
  const { kafka } = platformOf(broker);
  const settingOf = (field: keyof typeof TOPIC_DEFAULTS): Values["replicationFactor"] =>
    broker[field] ?? byDefault(TOPIC_DEFAULTS[field]);
  const topics = new Map<string, Values>();
  if (shown || broker.offsetsReplicationFactor) {
    const factor = settingOf("offsetsReplicationFactor");
    // Before 0.11 it made do with the brokers that were up.
    const isCapped = !isSince(kafka, "0.11.0") && (broker.brokers?.value ?? Infinity) < (factor?.value ?? 0);
    topics.set(OFFSETS, { replicationFactor: isCapped ? broker.brokers : factor });
  }
  if (isSince(kafka, "0.11.0") && (shown || broker.transactionReplicationFactor || broker.transactionMinIsr)) {
    // The coordinator creates this topic with settings of its own, whatever the brokers' defaults are.
    topics.set(TRANSACTIONS, {
      replicationFactor: settingOf("transactionReplicationFactor"),
      minInsyncReplicas: settingOf("transactionMinIsr"),
      uncleanLeaderElection: byDefault(false),
    });
  }
  if (hasShareGroups(broker, kafka, shown)) {
    topics.set(SHARES, {
      replicationFactor: settingOf("shareReplicationFactor"),
      ...(isSince(kafka, "4.1") && { minInsyncReplicas: settingOf("shareMinIsr") }),
    });
  }
  return topics;
}

/** Share groups are on in a new cluster from 4.2. In 4.0 and 4.1 they are a preview, which an image's default does not ask for. */
function hasShareGroups(broker: Values, kafka: string, shown: boolean): boolean {
  const set = [broker.shareReplicationFactor, broker.shareMinIsr].flatMap((setting) => setting ?? []);
  if (isSince(kafka, "4.2") && isSince(broker.metadataVersion?.value ?? kafka, "4.2")) return shown || set.length > 0;
  return isSince(kafka, "4.0") && set.some(({ origin }) => origin.kind !== "platform");
}

const NEEDED_BY: Record<string, [key: string, feature: string]> = {
  [OFFSETS]: [KEYS.offsetsReplicationFactor, "consumer group"],
  [TRANSACTIONS]: [KEYS.transactionReplicationFactor, "transaction"],
  [SHARES]: [KEYS.shareReplicationFactor, "share group"],
};

const MIN_ISR_KEYS: Record<string, string> = { [TRANSACTIONS]: KEYS.transactionMinIsr, [SHARES]: KEYS.shareMinIsr };

/** The brokers' key that gives this setting to one of Kafka's own topics, if there is one. */
export function ownKey(topic: string | null, key: string): string | undefined {
  if (topic === null || !INTERNAL.includes(topic)) return undefined;
  if (key === KEYS.replicationFactor) return NEEDED_BY[topic][0];
  return key === KEYS.minInsyncReplicas ? MIN_ISR_KEYS[topic] : undefined;
}

/**
 * Set if the topic has more replicas than there are brokers. Nearly every cluster has consumer groups, but a small one that
 * uses no transactions or share groups need not lower their factors, so those fail only if a file asks for the factor.
 */
export function whyNeverCreated(name: string, values: Values): { message: string; fails: boolean } | undefined {
  const { replicationFactor: factor, brokers, racks } = values;
  const count = brokers?.value ?? (racks?.origin.kind === "flag" ? racks.value?.length : undefined);
  if (!factor || count === undefined || factor.value <= count) return undefined;
  const isAsked = factor.origin.kind === "file";
  // Flags that contradict an input are refused, as for any topic.
  if (factor.origin.kind === "flag" || (isAsked && (brokers ?? racks)?.origin.kind === "flag")) return undefined;
  const [key, feature] = NEEDED_BY[name];
  const cause = `${key} is ${factor.value}${isAsked ? "" : " by default"} but the cluster has ${count} ${count === 1 ? "broker" : "brokers"}`;
  const message = `${name} cannot be created, so no ${feature} works: ${cause}; lower it, or add brokers`;
  return { message, fails: name === OFFSETS || isAsked };
}
