import type { ClusterVoter, Origin, Tuning, Unread, Warning } from "./configuration.ts";
import type { LibraryName, Runtime } from "./libraries.ts";
import type { Partition } from "./placement.ts";
import type { Resource } from "./read/kubernetes/resource.ts";
import type { Field, Sourced, Values } from "./values.ts";

/** Decoded text, whose lines end in "\n" alone. */
export interface Input {
  readonly file: string;
  readonly text: string;
}

export interface ReadOptions {
  /** Ask kustomize, helm and docker compose what their files amount to. */
  readonly render?: boolean;
  /** Has the user left this file or folder out on purpose? */
  readonly isExcluded?: (path: string) => boolean;
  /** The paths of the command line, in order. */
  readonly named?: readonly string[];
  /** Known only once every input has been seen. */
  readonly profileChoices?: readonly ProfileChoice[];
}

/** Profiles with which a deployment among the inputs starts an application. */
export interface ProfileChoice {
  readonly framework: "spring" | "quarkus";
  /** Weakest first. */
  readonly names: readonly string[];
  /** They join the active profiles, and do not replace them. */
  readonly isIncluded: boolean;
  readonly file: string;
  readonly line: number;
}

/**
 * Returns undefined when the content is not of its format, and throws InputError when it is but is malformed. What is
 * well formed but beyond the reader goes in the declaration's `unread`.
 */
export type FormatReader = (
  input: Input,
  options: ReadOptions,
) => Declaration | undefined | Promise<Declaration | undefined>;

/** What one input says, before any precedence or default is applied. */
export interface Declaration {
  readonly layers?: readonly BrokerLayer[];
  readonly topics?: readonly TopicDeclaration[];
  readonly producers?: readonly ProducerDeclaration[];
  /** Set for a listing of live topics, which rarely names its cluster. */
  readonly listing?: Listing;
  /** Set when this file is a tool's account of a running cluster. */
  readonly liveFile?: string;
  readonly unread?: readonly Unread[];
  /** Other files that this reading has used up, such as a base or a patch. They are not read again by themselves. */
  readonly covers?: readonly string[];
  /** Other files that belong to this one and are read by themselves, even if no given path leads to them. */
  readonly includes?: readonly string[];
  /** Kubernetes resources. They refer to each other across files, so they are declared once all inputs are in. */
  readonly resources?: readonly Resource[];
  /** About partitions that lack a leader or replicas in sync, for a command that does not judge those itself. */
  readonly stateWarnings?: readonly Warning[];
  readonly warnings: readonly Warning[];
}

/** What came of one input. */
export interface Reading {
  readonly file: string;
  readonly named: boolean;
  readonly declaration: Declaration;
}

/** Where a fix can add a key that an input lacks. */
export interface Slot {
  readonly file: string;
  readonly line?: number;
  /** Keys that are there, in whose manner another can be written. */
  readonly siblings?: readonly { readonly key: string; readonly origin: Extract<Origin, { kind: "file" }> }[];
  /** Failing those: the map, block or option that takes Kafka's keys. */
  readonly within?: string;
  /** Set if the keys are environment variables, which start with this. */
  readonly prefix?: string;
  /** `within` and `names` start in the YAML map that has a key on `line`, and not at the top. */
  readonly isRelative?: boolean;
  /** The format's own names for some of Kafka's keys. */
  readonly names?: Readonly<Record<string, string>>;
}

export interface Listing {
  readonly file: string;
  /** The id of each topic that has a header, or null where the release prints none. */
  readonly topicIds: ReadonlyMap<string, string | null>;
}

export interface ClusterIdentity {
  /** Joins the inputs of one cluster. Never shown, since it may hold host names. */
  readonly id: string;
  readonly name: string;
  /** Tells apart Kubernetes clusters with one id. Manifests often leave it to kubectl. */
  readonly namespace?: string;
  /** A tool's own name for the cluster, which no input of another format can match. */
  readonly isNickname?: boolean;
}

export interface BrokerLayer {
  readonly cluster: ClusterIdentity | null;
  /**
   * Dynamic settings beat static ones, which beat a platform's defaults. A pool is a group of nodes:
   * the counts of a cluster's pools add up, and beat a static count. One broker's dynamic settings beat the cluster's.
   */
  readonly level: "platform" | "static" | "pool" | "dynamic" | "per-broker";
  /** The file, if it holds all of a broker's or a controller's static settings: then what it omits has its default. */
  readonly wholeFile: string | null;
  readonly values: Values;
  /** Whose settings these are, in KRaft. An operator or a platform that configures both alike gives none. */
  readonly roles?: readonly ("broker" | "controller")[];
  readonly node?: ServerDeclaration;
  /** Every broker that a live cluster has registered. */
  readonly members?: readonly { readonly id: number; readonly rack: string | null }[];
  /** The voters that a live cluster lists, or in a pool, those that it runs. */
  readonly voters?: Sourced<readonly ClusterVoter[]>;
  /** The broker of a per-broker layer. */
  readonly brokerId?: string;
  /** A service runs the brokers, and does not say how it creates their internal topics. */
  readonly isManaged?: boolean;
  /** Settings of this layer that were not understood. */
  readonly unread?: readonly Unread[];
  /** A pool's name. One that is declared twice counts once. */
  readonly pool?: string;
  readonly tuning?: Tuning;
  readonly slot?: Slot;
}

/** What one server's settings say of its place in the cluster. */
export interface ServerDeclaration {
  readonly id: string | undefined;
  readonly isBroker: boolean;
  readonly isController: boolean;
  readonly rack: Sourced<string> | undefined;
  /** The ids in its static quorum. */
  readonly voters?: Sourced<readonly number[]>;
  /** How many controllers it is told of, in a dynamic quorum. There may be more. */
  readonly bootstrap?: Sourced<number>;
  /** How many servers have these settings, if more than one. */
  readonly copies?: number;
}

export interface TopicDeclaration {
  readonly cluster: ClusterIdentity | null;
  readonly name: string;
  readonly values: Values;
  readonly place?: { readonly file: string; readonly line: number };
  /** Those that the input places on brokers. */
  readonly partitions?: readonly Partition[];
  /** How many it has, where a listing says. */
  readonly partitionCount?: number;
  /** Every replica of a partition is placed in one rack. */
  readonly inOneRack?: boolean;
  /** The topic is to be created without a replication factor, so it gets the brokers' default. */
  readonly takesDefaultFactor?: boolean;
  /** Kafka Streams creates it, and before 3.0 gave it one replica unless told otherwise. */
  readonly ofStreams?: boolean;
  /** Stands for all that a Cloud Stream binder creates with its default factor, which matters only if it is an old one. */
  readonly ofBinder?: boolean;
  /** The factor was found by counting the brokers that a plan lists. */
  readonly listsReplicas?: boolean;
  /** A command creates the topic, so it has no settings of its own but these. */
  readonly creates?: boolean;
  /** A command deletes these settings of the topic, so the brokers' apply. */
  readonly inherits?: readonly Field[];
  /** The values include what the topic inherits, so what they omit is known to have its default. */
  readonly complete?: boolean;
  /** A framework writes to the topic with acks=all, whatever the producers say. */
  readonly internal?: boolean;
  readonly tuning?: Tuning;
  readonly slot?: Slot;
}

export interface ProducerDeclaration {
  readonly client: string;
  /** Set when the file shows which library this is. */
  readonly library?: LibraryName;
  /** Set when the file shows only where it runs, which rules out some libraries. */
  readonly runtime?: Runtime;
  /** Set when the file cannot show acks. The producer is unread unless a flag gives acks, or names its library. */
  readonly unsettled?: Unread;
  /** The channel that source code sends to, or that a container names; empty if it could be any. */
  readonly channel?: string;
  /**
   * A container's variables show it, and the application's files may give its acks. `channel` is its "name" or, where
   * a variable does not show the name's end, the rest of that "key". A "binder" is shown with no binding.
   */
  readonly deployed?: "name" | "key" | "binder";
  /** The channel is a function bean's, so it exists only where Cloud Stream is used. */
  readonly isBean?: boolean;
  /** The channel that a configuration declares. `isShared` if those that it does not name are no weaker. */
  readonly configures?: { readonly library: LibraryName; readonly channel?: string; readonly isShared: boolean };
  readonly values: Values;
  readonly tuning?: Tuning;
  readonly slot?: Slot;
}

type Summed = "layers" | "topics" | "producers" | "unread" | "covers" | "warnings";

/** The sum of several declarations. */
export function combine(parts: readonly Declaration[]): Required<Pick<Declaration, Summed>> {
  return {
    layers: parts.flatMap(({ layers = [] }) => layers),
    topics: parts.flatMap(({ topics = [] }) => topics),
    producers: parts.flatMap(({ producers = [] }) => producers),
    unread: parts.flatMap(({ unread = [] }) => unread),
    covers: parts.flatMap(({ covers = [] }) => covers),
    warnings: parts.flatMap(({ warnings }) => warnings),
  };
}
