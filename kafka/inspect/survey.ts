// Asks a cluster for everything that a verdict rests on, and notes what it would not tell.

import { BROKER_KEYS, TOPIC_KEYS } from "../../config/read/keys/kafka-keys.ts";
import { KEYS } from "../../config/values.ts";
import { InputError } from "../../settings/input-error.ts";
import { GONE, isCausedBy, REFUSED, whyNotConnected } from "./failures.ts";
import { type Gaps, named } from "./gaps.ts";
import {
  answerFor,
  type Each,
  type Failure,
  type Features,
  isFailure,
  type ListedBroker,
  type ListedPartition,
  type Move,
  type Quorum,
  type Read,
  type ShownSettings,
} from "./reads.ts";

export interface SurveyedTopic {
  readonly name: string;
  readonly id: string;
  readonly partitions: readonly ListedPartition[];
  readonly settings: ShownSettings;
}

export interface Survey {
  /** Those that are down too, as far as the cluster or a partition names them. */
  readonly brokers: readonly (ListedBroker & { readonly isUp: boolean })[];
  readonly brokerSettings: ReadonlyMap<number, ShownSettings>;
  readonly topics: readonly SurveyedTopic[];
  readonly moves: readonly Move[];
  readonly features: Features | undefined;
  readonly quorum: Quorum | undefined;
}

export const ROLES = "process.roles";
export const FETCH_TIMEOUT = "controller.quorum.fetch.timeout.ms";
const OF_BROKERS = [...BROKER_KEYS, ROLES, FETCH_TIMEOUT, KEYS.protocolVersion];

export const DESCRIBE_TOPICS = "Describe on those topics";
const DESCRIBE_CLUSTER = "Describe on the cluster";

/** No ACL is likely to name this topic, so whether it may be described tells whether any may. Nothing creates it. */
const ANY_TOPIC = "isrcheck-any-topic";

function split<K extends string | number, T>(
  names: readonly K[],
  answers: Each<T> | Failure,
): { found: Map<K, T>; failures: [K, Failure][] } {
  const [found, failures] = [new Map<K, T>(), [] as [K, Failure][]];
  for (const name of names) {
    const answer = answerFor(answers, name);
    if (!isFailure(answer)) found.set(name, answer);
    // A topic may be deleted between two reads.
    else if (!isCausedBy(answer, GONE)) failures.push([name, answer]);
  }
  return { found, failures };
}

/** A topic whose settings were not read is left out, since it could be judged only on a guess. */
async function readTopics(read: Read, names: readonly string[], gaps: Gaps): Promise<SurveyedTopic[]> {
  const settings = split(names, await read("settings", { of: "TOPIC", names, keys: TOPIC_KEYS }));
  const described = split(names, await read("topics", { names }));
  gaps.failedEach("the settings of topic", settings.failures, "DescribeConfigs on those topics");
  gaps.failedEach("the partitions of topic", described.failures, DESCRIBE_TOPICS);
  return [...described.found].flatMap(([name, topic]) => {
    const shown = settings.found.get(name);
    return shown ? { name, ...topic, settings: shown } : [];
  });
}

/** A listing silently omits the topics that the user may not describe. The brokers' log folders give them away. */
async function noteHiddenTopics(read: Read, stored: readonly string[], isAnyDown: boolean, gaps: Gaps): Promise<void> {
  const names = [...stored, ...(isAnyDown ? [ANY_TOPIC] : [])];
  if (names.length === 0) return;
  const { found, failures } = split(names, await read("topics", { names }));
  const advice = "allow it Describe on every topic, or choose topics with --topic";
  const refused = failures.flatMap(([name, failure]) => (isCausedBy(failure, REFUSED) ? name : []));
  const hidden = refused.filter((name) => name !== ANY_TOPIC);
  if (hidden.length > 0) gaps.note(`this user may not describe ${named("topic", hidden)}`, advice);
  else if (refused.length > 0)
    gaps.note(
      "a broker that is down may hold topics that this user may not describe",
      "allow it Describe on every topic",
    );
  const others = failures.filter(([name]) => !refused.includes(name));
  gaps.failedEach("the partitions of topic", others, DESCRIBE_TOPICS);
  if (found.size > 0) gaps.note(`${named("topic", [...found.keys()])} appeared during the reading`, "run this again");
}

export function isKraft({ features, brokerSettings }: Pick<Survey, "features" | "brokerSettings">): boolean {
  return (
    Boolean(features?.finalized["metadata.version"]) || [...brokerSettings.values()].some((one) => one[ROLES]?.text)
  );
}

export async function survey(read: Read, selects: (topic: string) => boolean, gaps: Gaps): Promise<Survey> {
  const up = await read("brokers", { withFenced: false });
  if (isFailure(up)) throw new InputError(`cannot read ${gaps.file}: ${whyNotConnected(up)}`);
  const ids = up.map(({ id }) => id).sort((a, b) => a - b);
  // What one silent broker or controller can hold up is asked for at once. The partitions come last, to be freshest.
  const [registered, features, ofBrokers, folders, moves, quorum] = await Promise.all([
    read("brokers", { withFenced: true }),
    read("features", {}),
    read("settings", { of: "BROKER", names: ids.map(String), keys: OF_BROKERS }),
    read("stored-topics", { brokers: ids }),
    read("moves", {}),
    read("voters", {}),
  ]);
  const orGap = <T>(what: string, answer: T | Failure): T | undefined => {
    if (!isFailure(answer)) return answer;
    gaps.failed(what, answer, DESCRIBE_CLUSTER);
    return undefined;
  };
  const [settings, stored] = [split(ids, ofBrokers), split(ids, folders)];
  gaps.failedEach("the settings of broker", settings.failures, "DescribeConfigs on the cluster");
  gaps.failedEach("the logs, which show any hidden topics, of broker", stored.failures, DESCRIBE_CLUSTER);
  const known = { features: orGap("the cluster's features", features), brokerSettings: settings.found };
  const listed = new Set(orGap("the list of topics", await read("topic-names", {})));
  const topics = await readTopics(read, [...listed].filter(selects), gaps);

  // Before 4.0 a broker that is down shows only as a replica, and without its rack.
  const racks = new Map([...(isFailure(registered) ? [] : registered), ...up].map(({ id, rack }) => [id, rack]));
  for (const { partitions } of topics)
    for (const { replicas } of partitions) for (const id of replicas) racks.set(id, racks.get(id) ?? null);
  const brokers = [...racks].map(([id, rack]) => ({ id, rack, isUp: ids.includes(id) })).sort((a, b) => a.id - b.id);
  const unlisted = [...new Set([...stored.found.values()].flat())].filter((name) => !listed.has(name) && selects(name));
  await noteHiddenTopics(read, unlisted.sort(), brokers.length > ids.length, gaps);
  return {
    ...known,
    brokers,
    topics,
    moves: orGap("the reassignments in progress", moves) ?? [],
    quorum: isKraft(known) ? orGap("the controller quorum", quorum) : undefined,
  };
}
