// The cluster as the inputs show it: each partition with its shape, and what the listing leaves out.

import type { Configuration, TopicConfiguration } from "../../config/configuration.ts";
import { modelledReplicas, ObservedSettings, stateKey } from "../../config/observed.ts";
import { type Brokers, isObserved, type ObservedPartition } from "../../config/placement.ts";
import { DEFAULT_REQUIREMENTS } from "../../config/policy/policy.ts";
import { withoutVoters } from "../../config/resolve/modelled-voters.ts";
import { groupBy } from "../../settings/group-by.ts";
import { InputError } from "../../settings/input-error.ts";
import { listFew } from "../../settings/lists.ts";
import type { PartitionName } from "../../settings/partition-names.ts";
import type { Settings } from "../../settings/settings.ts";
import { guessedKeys } from "../check/groups.ts";
import { likelySubjects } from "../check/unknowns.ts";
import type { Obstacle } from "./result.ts";
import { type Reading, Shape } from "./shape.ts";
import { Voters } from "./voters.ts";

export interface Standing extends PartitionName {
  readonly listed: ObservedPartition;
  /** The user's id of each of the model's brokers. */
  readonly ids: readonly number[];
  readonly shape: Shape;
}

export interface ListedCluster {
  /** Every named topic, whether or not its partitions are shown. */
  readonly topics: readonly TopicConfiguration[];
  readonly partitions: readonly Standing[];
  readonly brokers: Brokers;
  readonly voters: Voters;
  /** The brokers that hold replicas and are in no ISR. A listing cannot tell down from slow. */
  readonly absent: ReadonlySet<number>;
}

const NO_STATE =
  "no input shows a partition's leader and ISR; give the output of kafka-topics.sh --describe, or --bootstrap-server";

/** Neither changes what an acks=all write finds on a listed partition. */
const IRRELEVANT = ["acks", "replication.factor", "enable.idempotence"];

const showsState = ({ partitions }: TopicConfiguration): boolean => partitions?.some(isObserved) ?? false;

/** A broker id means nothing across clusters. Topics that name no cluster may be this one's. */
function topicsOfOne({ topics, unread }: Configuration): TopicConfiguration[] {
  const named = topics.filter(({ topic }) => topic !== null);
  const listed = [...groupBy(named.filter(showsState), ({ cluster }) => cluster).keys()];
  if (listed.length === 0 && unread.length === 0) throw new InputError(NO_STATE);
  if (listed.length > 1)
    throw new InputError(
      `the inputs list the partitions of several clusters (${listFew(listed.map((name) => name ?? "one with no name"))}); give one at a time`,
    );
  return named.filter(({ cluster }) => cluster === listed[0] || cluster === null);
}

/** An eligible replica can take over, but one that no ISR shows is more likely to be down than behind. */
function withAbsentDown(partition: ObservedPartition, isRunning: (id: number) => boolean): ObservedPartition {
  const { state } = partition;
  const absent = state.elr.filter((id) => !isRunning(id));
  if (absent.length === 0) return partition;
  return { ...partition, state: { ...state, offline: [...(state.offline ?? []), ...absent] } };
}

function readingsOf(settings: Settings, open: Parameters<typeof likelySubjects>[1]): Reading[] {
  const [, ...others] = likelySubjects({ settings, quorum: undefined, requirements: DEFAULT_REQUIREMENTS }, open);
  return others.map(({ subject, reason = "", isDoubt }) => ({
    settings: withoutVoters(subject.settings),
    reason,
    isDoubt,
  }));
}

export function listCluster(configuration: Configuration, strict: boolean): ListedCluster {
  const topics = topicsOfOne(configuration);
  const running = new Set<number>();
  for (const { partitions = [] } of topics)
    for (const { state } of partitions) if (state && state.leader !== null) for (const id of state.isr) running.add(id);
  const observed = new ObservedSettings();
  const kinds = new Map<string, { readings: Reading[]; shapes: Map<string, Shape> }>();
  const standing: Standing[] = [];
  for (const entry of topics) {
    const { topic, alternatives, doubts, partitions = [] } = entry;
    if (!entry.model || topic === null) continue;
    // The quorum is the whole cluster's, and is judged once.
    const model = withoutVoters(entry.model);
    const open = [...entry.unknown, ...(strict ? guessedKeys({ topics: [entry] }) : [])];
    const unknown = [...new Set(open)].filter((key) => !IRRELEVANT.includes(key));
    const key = JSON.stringify([model, unknown, alternatives, doubts]);
    const kind = kinds.get(key) ?? {
      readings: readingsOf(model, { unknown, alternatives, doubts }),
      shapes: new Map(),
    };
    kinds.set(key, kind);
    for (const given of partitions.filter(isObserved)) {
      const listed = withAbsentDown(given, (id) => running.has(id));
      const state = stateKey(listed);
      const begin = (reading: Reading): Reading => ({ ...reading, settings: observed.of(reading.settings, listed) });
      const shape = kind.shapes.get(state) ?? new Shape(observed.of(model, listed), kind.readings.map(begin));
      kind.shapes.set(state, shape);
      standing.push({ topic, partition: listed.id, listed, ids: modelledReplicas(listed), shape });
    }
  }
  const absent = new Set<number>();
  for (const { ids } of standing) for (const id of ids) if (!running.has(id)) absent.add(id);
  const first = topics.find(showsState);
  const brokers = first?.brokers ?? { racks: new Map(), areAll: false };
  return { topics, partitions: standing, brokers, absent, voters: new Voters(first, brokers, [...absent]) };
}

/** Only one account of a partition is executed, and the other could be the true one. */
export function disputesIn({ topics }: ListedCluster): Obstacle[] {
  const names = topics.flatMap(({ topic, disputed = [] }) => disputed.map((partition) => `${topic}-${partition}`));
  const message = `the inputs disagree on the state of ${listFew(names)}; give one listing, of one cluster at one time`;
  return names.length > 0 ? [{ status: "inconclusive", message }] : [];
}

/** A partition that is not shown could be the one that is harmed. An internal topic that nothing declares may not exist yet. */
export function gapsIn({ topics }: ListedCluster): Obstacle[] {
  const gaps = groupBy(topics, (topic) => {
    const shown = topic.partitions?.filter(isObserved).length ?? 0;
    if (shown === 0) return topic.place && "no input shows the leaders and ISRs of";
    if (topic.partitionCount === undefined) return "the listing is filtered, and may not show every partition of";
    return shown < topic.partitionCount || !topic.model ? "the listing leaves out partitions of" : undefined;
  });
  return [...gaps].flatMap(([gap, some]) => {
    const advice = "give the whole output of kafka-topics.sh --describe, or choose topics with --topic";
    const message = `${gap} ${listFew(some.flatMap(({ topic }) => topic ?? []))}; ${advice}`;
    return gap ? { status: "inconclusive", message } : [];
  });
}
