import type { Settings } from "../settings/settings.ts";
import { distinct } from "./distinct.ts";
import type { Brokers, Partition } from "./placement.ts";
import type { Sites } from "./resolve/sites.ts";

export type Origin =
  /** `key` is the key as that file spells it, where that is not Kafka's own spelling. */
  | { kind: "file"; file: string; line: number; key?: string }
  | { kind: "flag" }
  | { kind: "platform"; name: string }
  | { kind: "default" };

/** Where each key is set. The values are left out, since nothing checks them. */
export type Tuning = Record<string, Origin>;

export interface Warning {
  message: string;
  file?: string;
  line?: number;
}

export interface EffectiveSetting {
  /** Null when no input can say. */
  value: string | number | boolean | null | string[];
  origin: Origin;
}

export interface ClusterVoter {
  readonly id?: number;
  /** Null where no input gives it. */
  readonly rack: string | null;
  /** It is combined with a broker, in one process, and has that broker's id. */
  readonly isBroker: boolean;
  /** It is combined with a broker that holds no replica of the partitions at hand. */
  readonly isApart?: boolean;
  /** Only a live cluster says, or a flag. */
  readonly alive?: boolean;
  /** A flag asks about the cluster without it, so it is down in every verdict, and not only right now. */
  readonly staysDown?: boolean;
}

export interface Quorum {
  /** Empty if the inputs show that there is a quorum, and no more. */
  readonly voters: readonly ClusterVoter[];
  readonly origin: Origin;
  /** A restart empties a controller's disk. */
  readonly ephemeral?: boolean;
  /** Why the real quorum may be larger, so that losing this one proves nothing. */
  readonly doubt?: string;
}

export interface TopicConfiguration {
  /** Null unless the inputs describe several clusters. */
  cluster: string | null;
  /** Set when this entry is a producer rather than a topic. */
  client: string | null;
  /** Null is a new topic with the cluster's defaults, or a producer. */
  topic: string | null;
  settings: Record<string, EffectiveSetting>;
  /** Null for a producer, and when the replication factor is unknown. */
  model: Settings | null;
  /** Keys whose value is a guess, because the brokers' settings were not shown. */
  unknown: string[];
  /** Keys that Kafka or a framework sets on a topic of its own, so that their defaults are no guess. */
  fixed?: string[];
  /** What would differ if an unknown or assumed key had another value, where that is more than the key itself. */
  alternatives?: Record<string, Alternative[]>;
  /** Other ways to read the inputs. A pass must hold under each. */
  doubts?: Doubt[];
  /** Set for an internal topic with more replicas than there are brokers: the cause, and what does not work. */
  neverCreated?: string;
  /** Its cluster's controller quorum, where an input shows one. `withVoters` puts its voters in a partition's settings. */
  quorum?: Quorum;
  /** Set when a restart can empty a broker's disk, as with Strimzi's ephemeral storage. */
  ephemeral?: boolean;
  /** One entry for each partition that an input places, in order of id. A listing beats a plan. */
  partitions?: readonly Partition[];
  /** Other placements of those partitions: where a plan, or a reassignment in progress, puts them. */
  planned?: readonly Partition[];
  /** How many partitions the topic has, if a listing says. It may show fewer. */
  partitionCount?: number;
  /** The partitions that are listed twice, with other replicas, another ISR, or a leader only once. */
  disputed?: readonly number[];
  /** The brokers of its cluster. */
  brokers?: Brokers;
  /** Where the topic is declared. */
  place?: { file: string; line: number };
  /** Keys that the inputs set and that no verdict depends on. */
  tuning?: Tuning;
}

/** Only what differs from the topic. */
export interface Alternative extends Pick<TopicConfiguration, "quorum" | "ephemeral"> {
  changes: Partial<Settings>;
}

interface Doubt {
  /** Why the verdict is inconclusive if the topic does not pass this way. */
  reason: string;
  /** Null if the topic could not exist this way. */
  alternative: Alternative | null;
}

/** An input, or a part of one, that concerns Kafka and was not understood. While there is any, nothing passes. */
export interface Unread {
  file: string;
  line?: number;
  reason: string;
  /** What the user can do about it. */
  advice: string;
}

export interface Configuration {
  topics: TopicConfiguration[];
  unread: Unread[];
  warnings: Warning[];
  /** Each cluster's brokers, by the name that its topics have for it. */
  brokers?: ReadonlyMap<string | null, Brokers>;
  /** Finds the places that give a setting, for a fix. */
  sites?: Sites;
}

const MAX_WARNINGS = 20;

/** One dead broker touches thousands of partitions, and a warning for each would bury the verdicts. */
export function fewWarnings(warnings: readonly Warning[], about: string): Warning[] {
  if (warnings.length <= MAX_WARNINGS + 1) return [...warnings];
  return [
    ...warnings.slice(0, MAX_WARNINGS),
    { message: `${warnings.length - MAX_WARNINGS} more warnings about ${about} are not shown` },
  ];
}

/** Topics that inherit one setting, like profiles that share it, all warn of the same line. */
export function distinctWarnings(warnings: readonly Warning[]): Warning[] {
  return distinct(warnings);
}
