// Where the inputs leave something open, the cluster is resolved again each other way, and the topics note what differs.

import { groupBy } from "../../settings/group-by.ts";
import { InputError } from "../../settings/input-error.ts";
import type { Settings } from "../../settings/settings.ts";
import { RETRY_SETTINGS, SETTING_ROWS } from "../../settings/table.ts";
import type { Alternative, TopicConfiguration, Warning } from "../configuration.ts";
import type { BrokerLayer } from "../declaration.ts";
import { byDefault, KEYS, placeOf } from "../values.ts";
import type { DeclaredCluster } from "./clusters.ts";
import { brokersWithoutControllers, isForBrokers, isForControllers } from "./controllers.ts";
import { type Given, resolveCluster, supposing } from "./one-cluster.ts";
import { possibleReleases } from "./release.ts";
import type { Resolved } from "./topics.ts";

/** The key under which it is shown that controllers are taken to be configured like the brokers. */
export const CONTROLLER_SETTINGS = "controller.settings";

/** Calls `note` for each topic that would differ in `other`, with null if it could not exist there. */
type Compare = (
  other: DeclaredCluster,
  note: (entry: TopicConfiguration, alternative: Alternative | null) => void,
) => void;

export function addAlternatives(
  resolved: Resolved,
  cluster: DeclaredCluster,
  all: readonly DeclaredCluster[],
  given: Given,
  warnings: Warning[],
): void {
  const compare: Compare = (other, note) => {
    for (const [name, there] of resolveCluster(other, given, [])) {
      const here = resolved.get(name);
      if (!here || here instanceof InputError) continue;
      const alternative = there instanceof InputError || there.neverCreated ? null : difference(here, there);
      if (alternative !== undefined) note(here, alternative);
    }
  };
  const releases = possibleReleases(cluster.layers, given.flags);
  for (const kafka of releases.slice(0, -1)) {
    compare(supposing(cluster, { values: { kafka } }), (entry, alternative) => {
      if (!entry.unknown.includes(KEYS.kafka)) entry.unknown.push(KEYS.kafka);
      addAlternative(entry, KEYS.kafka, alternative);
    });
  }
  controllerAlternatives(cluster, compare, warnings);
  const declared = new Set<string | null>(cluster.topics.map(({ name }) => name));
  for (const [other, reason] of [
    ...partControllers(cluster),
    ...stricterReadings(cluster),
    ...withoutElr(cluster),
    ...otherHomes(cluster, all),
  ]) {
    compare(other, (entry, alternative) => {
      // Another cluster's new and internal topics are its own.
      if (other.name !== cluster.name && !declared.has(entry.topic)) return;
      entry.doubts = [...(entry.doubts ?? []), { reason, alternative }];
    });
  }
}

function addAlternative(entry: TopicConfiguration, key: string, alternative: Alternative | null): void {
  if (alternative)
    entry.alternatives = { ...entry.alternatives, [key]: [...(entry.alternatives?.[key] ?? []), alternative] };
}

const COMPARED = SETTING_ROWS.map(({ field }) => field).filter((field) => !RETRY_SETTINGS.includes(field));

/** Undefined if nothing differs. */
function difference(
  here: TopicConfiguration,
  { model, quorum, ephemeral }: TopicConfiguration,
): Alternative | undefined {
  if (!here.model || !model) return undefined;
  const fields = COMPARED.filter((field) => String(here.model?.[field]) !== String(model[field]));
  const isSameQuorum = JSON.stringify(quorum) === JSON.stringify(here.quorum);
  if (fields.length === 0 && ephemeral === here.ephemeral && isSameQuorum) return undefined;
  const changes: Partial<Settings> = Object.fromEntries(fields.map((field) => [field, model[field]]));
  return { changes, quorum: isSameQuorum ? undefined : quorum, ephemeral: here.ephemeral ? undefined : ephemeral };
}

const AT_STAKE: readonly [keyof Settings, string][] = [
  ["minInsyncReplicas", "min ISR is 1, since eligible leader replicas are on"],
  ["replicationFactor", "a topic made through the Admin API with no factor has one replica"],
  ["uncleanLeaderElection", "unclean election is off"],
];

function controllerAlternatives(cluster: DeclaredCluster, compare: Compare, warnings: Warning[]): void {
  if (cluster.layers.some((layer) => !isForBrokers(layer))) {
    // A cluster that was upgraded to 4.1 has no ELR, and there the brokers' min ISR applies.
    compare(supposing(cluster, { values: { elr: byDefault(false) } }), (entry, alternative) =>
      addAlternative(entry, KEYS.elr, alternative),
    );
  }
  const brokers = brokersWithoutControllers(cluster.layers);
  if (!brokers) return;
  const changed = new Set<string>();
  compare(supposing(cluster, { roles: ["controller"], wholeFile: "a controller" }), (entry, alternative) => {
    entry.settings[CONTROLLER_SETTINGS] = byDefault("like-brokers");
    addAlternative(entry, CONTROLLER_SETTINGS, alternative);
    for (const field of Object.keys(alternative?.changes ?? {})) changed.add(field);
  });
  const effects = AT_STAKE.flatMap(([field, effect]) => (changed.has(field) ? effect : []));
  if (effects.length === 0) return;
  const assumption = "no controller's settings are shown, so they are taken to be like the brokers'";
  const message = `${assumption}. If a controller sets nothing, ${effects.join(", and ")}; add the controllers' files`;
  warnings.push({ message, ...placeOf(brokers.values.mode) });
}

type Reading = [DeclaredCluster, reason: string];

/** What a controller's settings omit is not the brokers' value just because some of them were not shown. */
function partControllers(cluster: DeclaredCluster): Reading[] {
  const isPart = (layer: BrokerLayer): boolean =>
    layer.level === "static" && isForControllers(layer) && !isForBrokers(layer) && layer.wholeFile === null;
  if (!cluster.layers.some(isPart)) return [];
  const layers = cluster.layers.map((layer) => (isPart(layer) ? { ...layer, wholeFile: "a controller" } : layer));
  const reason =
    "the controllers' settings are shown only in part, and this does not pass if the rest are Kafka's defaults; set min.insync.replicas and default.replication.factor on the controllers too";
  return [[{ ...cluster, layers }, reason]];
}

const ELR_UNVERIFIED = ["Confluent Cloud", "Aiven"];

/** These platforms are not known to have eligible leader replicas, so no pass may rest on them. */
function withoutElr(cluster: DeclaredCluster): Reading[] {
  const isUnverified = cluster.layers.some(({ values }) => {
    const origin = values.minInsyncReplicas?.origin;
    return origin?.kind === "platform" && ELR_UNVERIFIED.includes(origin.name);
  });
  if (!isUnverified || cluster.layers.some(({ values }) => values.elr)) return [];
  const reason =
    "the platform is not known to have eligible leader replicas, and this does not pass without them; give --elr";
  return [[supposing(cluster, { values: { elr: byDefault(false) } }), reason]];
}

/** The lowest min ISR is the worst for durability, but the highest is the first to block writes. */
function stricterReadings(cluster: DeclaredCluster): Reading[] {
  const minIsr = ({ values }: Pick<BrokerLayer, "values">): number => values.minInsyncReplicas?.value ?? 1;
  const strictest = <T extends Pick<BrokerLayer, "values">>(peers: readonly T[]): T =>
    peers.reduce((a, b) => (minIsr(b) > minIsr(a) ? b : a));
  const disagree = (peers: readonly Pick<BrokerLayer, "values">[]): boolean =>
    new Set(peers.filter(({ values }) => values.minInsyncReplicas).map(minIsr)).size > 1;
  const levels = [...groupBy(cluster.layers, ({ level }) => level).values()];
  const topics = [...groupBy(cluster.topics, ({ name }) => name).values()];
  const hasOwn = cluster.layers.some((layer) => layer.level === "per-broker" && minIsr(layer) > 1);
  if (!hasOwn && !levels.some(disagree) && !topics.some(disagree)) return [];
  const raise = <T extends Pick<BrokerLayer, "values">>(peer: T, { values: { minInsyncReplicas } }: T): T => ({
    ...peer,
    values: minInsyncReplicas ? { ...peer.values, minInsyncReplicas } : peer.values,
  });
  const layers = levels.flatMap((peers) => {
    const top = strictest(peers);
    // One broker's setting blocks the partitions that it leads, as it would if the whole cluster had it.
    return peers.map((peer) => ({
      ...raise(peer, top),
      ...(peer.level === "per-broker" && { level: "dynamic" as const }),
    }));
  });
  // All of them stay, since the strictest may not be the one that gives the replication factor.
  const declared = topics.flatMap((peers) => {
    const top = strictest(peers);
    return disagree(peers) ? peers.map((peer) => raise(peer, top)) : peers;
  });
  const reason =
    "the inputs disagree on min.insync.replicas, and the highest does not pass; make them agree, or check each deployment by itself";
  return [[{ ...cluster, layers, topics: declared }, reason]];
}

/** Beside several clusters, what names none may belong to any. */
function otherHomes(cluster: DeclaredCluster, all: readonly DeclaredCluster[]): Reading[] {
  const advice = "check each deployment by itself";
  if (cluster.isLoose) {
    if (cluster.topics.length === 0) return [];
    return all
      .filter((other) => other !== cluster && other.layers.length > 0)
      .map((other) => [
        { ...other, topics: cluster.topics },
        `nothing says which cluster this belongs to, and it does not pass in ${other.name ?? "one of them"}; ${advice}`,
      ]);
  }
  const stray = all
    .filter(({ isLoose }) => isLoose)
    .flatMap(({ layers }) => layers.filter(({ level }) => level === "dynamic" || level === "per-broker"));
  if (stray.length === 0) return [];
  const reason = `an input has dynamic settings that name no cluster, and this does not pass with them; ${advice}`;
  return [[{ ...cluster, layers: [...cluster.layers, ...stray] }, reason]];
}
