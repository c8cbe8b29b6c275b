// Judging the partitions that the inputs place, in place of an ideal one.

import type { TopicConfiguration } from "../../config/configuration.ts";
import { isDegraded, settledReplicas } from "../../config/placement.ts";
import type { Concern, Requirements } from "../../config/policy/policy.ts";
import { mayBeReplica, seenFrom } from "../../config/resolve/modelled-voters.ts";
import { byRack, placedOn, type Shape, shapesOf, votersIn } from "../../config/shapes.ts";
import { KEYS } from "../../config/values.ts";
import { brokerIds } from "../../settings/broker-ids.ts";
import { allowsAnother } from "../../settings/budget.ts";
import { groupBy } from "../../settings/group-by.ts";
import { listBrokers } from "../../settings/lists.ts";
import { type NamedPartitions, namePartitions } from "../../settings/partition-names.ts";
import { withBrokerIds } from "../../settings/starting-state.ts";
import type { Judge, Subject } from "./judge.ts";
import { inconclusive, type Verdict } from "./verdict.ts";

/** A topic, or those of its partitions that have one shape. */
export type ShapedTopic = TopicConfiguration & { readonly shape?: Shape };

/** The partitions that a result is about. */
export interface Placement {
  readonly count: number;
  readonly topics: readonly NamedPartitions[];
  /** How many replicas each rack holds, most first. Null unless all their racks are known. */
  readonly spread: readonly number[] | null;
  /** Set when they are placed on brokers that the cluster does not have. */
  readonly missingBrokers?: readonly number[];
  /** How many of them lack a leader or an in-sync replica. The result's verdicts hold once none does. */
  readonly degraded: number;
}

export function dependsOnRacks({ writableWith, survive }: Requirements, concern?: Concern): boolean {
  const uses = { availability: writableWith === "rack", durability: allowsAnother(survive, {}, "destroy-rack") };
  return concern ? uses[concern] : uses.availability || uses.durability;
}

function withShape(topic: TopicConfiguration, shape: Shape, needsRacks: boolean): ShapedTopic {
  const [first] = shape.partitions;
  const isBare = topic.model && shape.lacksRacks && (!needsRacks || shape.lacksBrokers);
  const model = topic.model && isBare ? placedOn(topic.model, settledReplicas(first), undefined) : shape.settings;
  const { replicationFactor: value } = model;
  const factor = topic.settings[KEYS.replicationFactor];
  const origin = first.place && factor.value !== value ? { kind: "file" as const, ...first.place } : factor.origin;
  // No other reading of the inputs moves a partition that they place.
  const unmoved = <T extends { changes: object }>(other: T): T => {
    const kept = Object.entries(other.changes).filter(
      ([key]) => !["replicationFactor", "brokers", "racks"].includes(key),
    );
    return { ...other, changes: Object.fromEntries(kept) };
  };
  const alternatives = Object.entries(topic.alternatives ?? {}).map(([key, all]) => [key, all.map(unmoved)]);
  return {
    ...topic,
    shape,
    model,
    quorum: seenFrom(topic.quorum, settledReplicas(first)),
    partitions: shape.partitions,
    settings: { ...topic.settings, [KEYS.replicationFactor]: { value, origin } },
    alternatives: topic.alternatives && Object.fromEntries(alternatives),
    doubts: topic.doubts?.map((doubt) => ({ ...doubt, alternative: doubt.alternative && unmoved(doubt.alternative) })),
  };
}

/** One entry for each shape. A flag that sets the factor asks about partitions that Kafka has yet to place. */
export function splitByShape(topic: TopicConfiguration, requirements: Requirements): ShapedTopic[] {
  const shapes = shapesOf(topic);
  const factor = topic.model?.replicationFactor ?? 0;
  const isPlaced = ({ settings }: Shape): boolean => settings.replicationFactor === factor;
  const isFlag = topic.settings[KEYS.replicationFactor]?.origin.kind === "flag";
  if (shapes.length === 0 || (isFlag && !shapes.every(isPlaced))) return [topic];
  const placed = shapes.map((shape) => withShape(topic, shape, dependsOnRacks(requirements)));
  // Another input may ask for fewer replicas than any partition has, and a reassignment needs brokers to move to.
  const mayMove = allowsAnother(requirements.survive, {}, "reassign") && (topic.model?.brokers ?? 0) > factor;
  return shapes.some(isPlaced) && !mayMove ? placed : [{ ...topic, partitions: undefined }, ...placed];
}

/** What keeps topics with equal settings apart. Racks count by their pattern, and not by their names. */
export function placementKey({ model, shape, quorum }: ShapedTopic, needsRacks: boolean): unknown[] {
  const racks = model?.racks?.map((rack) => [model.racks?.indexOf(rack), votersIn(rack, quorum)]);
  return [
    model && { ...model, racks },
    quorum?.voters.filter(mayBeReplica).length,
    Boolean(shape?.lacksBrokers),
    Boolean(racks && needsRacks && shape?.lacksRacks),
  ];
}

export function describePlacement(topics: readonly ShapedTopic[]): Placement | undefined {
  const shaped = topics.flatMap(({ topic, shape }) => (shape && topic !== null ? { topic, ...shape } : []));
  if (shaped.length === 0) return undefined;
  const named = [...groupBy(shaped, ({ topic, isPlanned }) => `${topic} ${isPlanned}`).values()].map((same) => {
    const ids = same.flatMap(({ partitions }) => partitions.map(({ id }) => id));
    return { ...namePartitions(same[0].topic, ids), ...(same[0].isPlanned && { planned: true }) };
  });
  const [{ settings }] = shaped;
  const racks = groupBy(settings.racks?.slice(0, settings.replicationFactor) ?? [], (rack) => rack);
  return {
    count: named.reduce((sum, { count }) => sum + count, 0),
    topics: named,
    spread: shaped.some(({ lacksRacks }) => lacksRacks) ? null : [...racks.values()].map(({ length }) => length),
    ...(shaped[0].lacksBrokers && { missingBrokers: missingBrokers(topics) }),
    degraded: topics.reduce((sum, { partitions = [] }) => sum + partitions.filter(isDegraded).length, 0),
  };
}

/** The brokers of these partitions that fail a test, in order. */
function brokersOf(topics: readonly ShapedTopic[], test: (rack: string | null | undefined) => boolean): number[] {
  const ids = new Set<number>();
  for (const { shape, brokers } of topics)
    for (const partition of shape?.partitions ?? [])
      for (const id of settledReplicas(partition)) if (test(brokers?.racks.get(id))) ids.add(id);
  return [...ids].sort((a, b) => a - b);
}

const missingBrokers = (topics: readonly ShapedTopic[]): number[] => brokersOf(topics, (rack) => rack === undefined);

/** Kafka refuses to place a replica on a broker that it does not know. */
export function whyRefused(topics: readonly ShapedTopic[]): string | undefined {
  const [{ shape, brokers }] = topics;
  if (!shape?.lacksBrokers) return undefined;
  const missing = listBrokers(missingBrokers(topics));
  const known = `the inputs show ${listBrokers([...(brokers?.racks.keys() ?? [])])}`;
  return `a replica is placed on ${missing}, which the cluster does not have: ${known}`;
}

/** A failure with the unknown racks at their best is certain. A pass is not. */
export function withKnownRacks(verdict: Verdict, topics: readonly ShapedTopic[], needsRacks: boolean): Verdict {
  if (verdict.status !== "pass" || !needsRacks || !topics.some(({ shape }) => shape?.lacksRacks)) return verdict;
  const ids = brokersOf(topics, (rack) => !rack);
  return inconclusive(
    `no input gives the rack of ${listBrokers(ids)}; add each one's file, or --racks ${ids[0]}=RACK,...`,
  );
}

/** A failing subject in the ids of one of the user's partitions, and in its order if it fails that way too. */
export function inUsersIds(judge: Judge, subject: Subject, concern: Concern, topics: readonly ShapedTopic[]): Subject {
  const { shape, brokers } = topics.find((topic) => topic.shape) ?? {};
  if (!shape || !judge.failsWithoutSampling(subject, concern)) return subject;
  const listed = settledReplicas(shape.partitions[0]);
  const known =
    subject.settings.racks && (!shape.lacksRacks || dependsOnRacks(subject.requirements)) ? brokers : undefined;
  // These are the model's own ids, and without racks their order says nothing.
  if (!subject.settings.racks && listed.every((id) => id >= 1 && id <= listed.length)) return subject;
  const named = [listed, byRack(listed, known)].map((ids): Subject => {
    const settings = placedOn(subject.settings, ids, known);
    const all = [...new Set([...ids, ...(brokers?.racks.keys() ?? [])])].slice(0, settings.brokers);
    const isOwn = `${all}` === `${brokerIds(settings)}`;
    return { ...subject, settings: isOwn ? settings : withBrokerIds(settings, all) };
  });
  return named.find((one) => judge.failsWithoutSampling(one, concern)) ?? subject;
}
