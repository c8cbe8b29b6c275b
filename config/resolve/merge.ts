import { groupBy } from "../../settings/group-by.ts";
import { InputError, type Place } from "../../settings/input-error.ts";
import { rowsReadFrom } from "../../settings/table.ts";
import type { TopicConfiguration, Warning } from "../configuration.ts";
import type { Declaration, ProducerDeclaration, TopicDeclaration } from "../declaration.ts";
import type { Brokers } from "../placement.ts";
import type { FlagValues } from "../read/flags.ts";
import { type Field, fieldsOf, pick, placeOf, type Values } from "../values.ts";
import { addAlternatives } from "./alternatives.ts";
import { type DeclaredCluster, groupClusters, separateListings } from "./clusters.ts";
import { describeProducer } from "./effective.ts";
import { mergePartitions, resolveBrokers } from "./members.ts";
import { type Given, resolveCluster } from "./one-cluster.ts";
import { flaggedQuorum } from "./quorum.ts";
import { type Resolved, resolveTopics } from "./topics.ts";
import { strength } from "./weakest.ts";

const PRODUCER_FIELDS = rowsReadFrom("producer").map(({ field }) => field);
const CLIENT_FIELDS: readonly Field[] = [...PRODUCER_FIELDS, "kafka"];

/**
 * Applies precedence: flags, topic, dynamic broker, static broker, assumptions, platform, and Kafka's defaults last.
 * `setAside` is told of each topic that the files make impossible, and may throw.
 */
export function merge(
  declarations: readonly Declaration[],
  flags: FlagValues,
  warnings: Warning[],
  setAside: (error: InputError) => void = refuse,
): TopicConfiguration[] {
  const producers = declarations
    .flatMap((declaration) => declaration.producers ?? [])
    .map((producer) => ({ ...producer, values: writeValues(producer.values, flags) }));
  const weakest = weakestProducer(producers) ?? writeValues({}, flags);
  // What the producer leaves open stays as an undefined key, and so hides the value of a weaker source.
  const writes: Values = Object.fromEntries(PRODUCER_FIELDS.map((field) => [field, weakest[field]]));
  const clusters = groupClusters(separateListings(declarations));
  const topics = clusters.flatMap((cluster) => {
    const { brokers, flags: own } = resolveBrokers(cluster, flags, warnings);
    const given = { flags: own, writes, brokers };
    const resolved = resolveCluster(cluster, given, warnings);
    addAlternatives(resolved, cluster, clusters, given, warnings);
    return place(withoutRefused(resolved, cluster, given, clusters.length > 1, setAside), cluster, brokers);
  });
  // With no broker or topic in any file, the flags describe a topic, and what they leave open is Kafka's default.
  const given = fieldsOf({ ...flags.assumptions, ...flags.overrides });
  if (clusters.length === 0 && (producers.length === 0 || given.some((field) => !CLIENT_FIELDS.includes(field)))) {
    const known = { broker: flags.assumptions, brokersShown: true, internalShown: false };
    const context = { cluster: null, ...known, quorum: flaggedQuorum(flags), tuning: {}, writes, flags };
    for (const entry of resolveTopics(context, [], { defaultApplies: producers.length === 0 }, warnings).values())
      topics.push(entry instanceof InputError ? refuse(entry) : entry);
  }
  return [...topics, ...producers.map(({ client, values, tuning }) => describeProducer(client, values, { ...tuning }))];
}

function place(entries: TopicConfiguration[], { topics }: DeclaredCluster, brokers: Brokers): TopicConfiguration[] {
  const placing = topics.filter(({ partitions }) => partitions);
  const declared = groupBy<TopicDeclaration, string | null>(placing, ({ name }) => name);
  for (const entry of entries) {
    const peers = declared.get(entry.topic);
    if (brokers.racks.size > 0) entry.brokers = brokers;
    if (peers) Object.assign(entry, mergePartitions(peers));
  }
  return entries;
}

/** The files can hold, but not with these flags. */
export class FlagClash extends InputError {}

function refuse(error: InputError): never {
  throw error;
}

function withoutRefused(
  resolved: Resolved,
  cluster: DeclaredCluster,
  given: Given,
  hasOthers: boolean,
  setAside: (error: InputError) => void,
): TopicConfiguration[] {
  let byFiles: Resolved | undefined;
  return [...resolved].flatMap(([name, entry]) => {
    if (!(entry instanceof InputError)) return entry;
    byFiles ??= resolveCluster(cluster, { ...given, flags: { overrides: {}, assumptions: {} } }, []);
    // Flags that clash with one cluster's file may be meant for the other clusters.
    const isOfFile = byFiles.get(name) instanceof InputError || (hasOthers && entry.place);
    if (!isOfFile) throw new FlagClash(entry.reason, entry.place);
    setAside(new InputError(entry.reason, entry.place ?? placeOfCluster(cluster)));
    return [];
  });
}

function placeOfCluster({ layers, topics }: DeclaredCluster): Place | undefined {
  const values = [...layers, ...topics].flatMap((one) => Object.values(one.values));
  return values.map(placeOf).find(Boolean);
}

function writeValues(producer: Values, { overrides, assumptions }: FlagValues): Values {
  const values = pick({ ...assumptions, ...producer, ...overrides }, CLIENT_FIELDS);
  // Idempotence needs acks=all, so it gives way to weaker acks from a stronger source.
  const rank = (field: Field): number => [overrides, producer, assumptions].findIndex((source) => source[field]);
  if (values.acks && values.acks.value !== "all" && rank("acks") < rank("idempotence")) delete values.idempotence;
  return values;
}

function weakestProducer(producers: readonly ProducerDeclaration[]): Values | undefined {
  const acks = (values: Values): number => strength("acks", values.acks?.value ?? "all");
  const retries = (values: Values): number => Math.min(values.retries?.value ?? 1, 1);
  const inFlight = (values: Values): number => values.maxInFlight?.value ?? 5;
  const idempotence = (values: Values): number => strength("idempotence", values.idempotence?.value ?? true);
  return producers
    .map(({ values }) => values)
    .sort(
      (a, b) =>
        acks(a) - acks(b) || idempotence(a) - idempotence(b) || retries(b) - retries(a) || inFlight(b) - inFlight(a),
    )[0];
}
