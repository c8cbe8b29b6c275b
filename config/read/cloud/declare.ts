import type { Unread, Warning } from "../../configuration.ts";
import type { BrokerLayer, ClusterIdentity, Declaration, TopicDeclaration } from "../../declaration.ts";
import { type Values, withOrigin } from "../../values.ts";
import { aivenLayers, aivenTopicValues } from "./aiven.ts";
import { aivenHome, confluentHome, findClusters, type Home, mongeyHome, mskHome } from "./membership.ts";
import { configurationOf, type Layer, mskLayers, mskTopicConfig } from "./msk.ts";
import { readFactor, readTopicConfig, required, topicName, topicTuning } from "./settings.ts";
import { ASK_THE_CLUSTER, at, type Resource, textOf, Unsettled, unresolved } from "./value.ts";

const CONFLUENT = { kind: "platform", name: "Confluent Cloud" } as const;
const CONFLUENT_LAYER: Layer = {
  level: "platform",
  wholeFile: null,
  values: withOrigin({ defaultReplicationFactor: 3, minInsyncReplicas: 2, uncleanLeaderElection: false }, CONFLUENT),
};

/** The resources that are deployed together: a folder, a plan or a template. */
export interface Scope extends ClusterIdentity {
  readonly resources: readonly Resource[];
  /** How to settle what the input leaves open. */
  readonly advice: string;
}

export function isReadType(type: string): boolean {
  return /^((confluent_|aiven_)?kafka_topic|aws_msk_(cluster|configuration|topic)|aiven_kafka)$/.test(type);
}

/** What a scope's resources say of each other. */
interface Surroundings {
  readonly clusters: readonly Resource[];
  readonly configurations: readonly Resource[];
  /** All Mongey topics share one provider. */
  readonly sole: boolean;
}

/** Declares some of a scope's resources, such as those of one file, and the clusters that they belong to. */
export function declarerOf(scope: Scope): (own: readonly Resource[]) => Declaration {
  const { resources } = scope;
  const providers = resources.filter(({ type }) => type === "kafka_topic").map(({ provider }) => provider?.name);
  const surroundings = {
    clusters: findClusters(resources),
    configurations: resources.filter(({ type }) => type === "aws_msk_configuration"),
    sole: new Set(providers).size === 1,
  };
  return (own) => declareOwn(scope, surroundings, own);
}

export function declareScope(scope: Scope): Declaration {
  return declarerOf(scope)(scope.resources);
}

function declareOwn(
  scope: Scope,
  { clusters, configurations, sole }: Surroundings,
  own: readonly Resource[],
): Declaration {
  const { advice } = scope;
  const topics: TopicDeclaration[] = [];
  const warnings: Warning[] = [];
  const unread: Unread[] = [];
  const layers = new Map<string, BrokerLayer[]>();

  function attempt({ type, address, place, body }: Resource, read: () => void): void {
    try {
      if (!isReadType(type)) throw new Unsettled(`${address} is of a type that is not read`, place, ASK_THE_CLUSTER);
      if (body.kind === "unknown") throw unresolved(address, body);
      read();
    } catch (error) {
      if (!(error instanceof Unsettled)) throw error;
      unread.push({ file: place.file, ...error.place, reason: error.reason, advice: error.advice ?? advice });
    }
  }

  function settle(home: Home, platform?: Layer): ClusterIdentity | null {
    if (!home) return null;
    const label = "label" in home ? home.label : home.address;
    const cluster = {
      id: `cloud:${scope.id}:${label}`,
      name: scope.name === "." ? label : `${label} in ${scope.name}`,
    };
    if (layers.has(label)) return cluster;
    const keep = (found: readonly Layer[]): void =>
      void layers.set(
        label,
        found.map((layer) => ({ ...layer, cluster })),
      );
    keep(platform ? [platform] : []);
    if ("label" in home) return cluster;
    attempt(home, () =>
      keep(home.type === "aiven_kafka" ? aivenLayers(home) : mskLayers(home, configurations, warnings, advice)),
    );
    return cluster;
  }

  function declare(resource: Resource): void {
    const { type, place, body } = resource;
    const config = type === "aws_msk_topic" ? mskTopicConfig(resource) : at(body, "config");
    const add = (argument: string, home: Home, settings: Settings, platform?: Layer): void => {
      const name = topicName(resource, argument);
      // A plan is not edited, and the other providers spell these keys in ways of their own.
      const takesKafkaKeys = place.file.endsWith(".tf") && /^(confluent_)?kafka_topic$/.test(type);
      const slot = { ...place, within: takesKafkaKeys ? "config" : undefined };
      topics.push({ cluster: settle(home, platform), name, place, slot, tuning: topicTuning(config), ...settings });
    };
    if (type === "kafka_topic") add("name", mongeyHome(resource, clusters, sole), mongeyTopic(resource, warnings));
    else if (type === "confluent_kafka_topic") {
      add("topic_name", confluentHome(resource), { values: confluentValues(resource, warnings) }, CONFLUENT_LAYER);
    } else if (type === "aiven_kafka_topic") {
      add("topic_name", aivenHome(resource, clusters), { values: aivenTopicValues(resource, warnings) });
    } else if (type === "aws_msk_topic") {
      const factor = readFactor(resource, "replication_factor");
      const values = { ...readTopicConfig(resource, config, warnings), ...factor };
      add("name", mskHome(resource, clusters), { values });
    } else for (const one of clusters) if (configurationOf(one, configurations) === resource) settle(one);
  }

  for (const resource of own) {
    if (clusters.includes(resource)) settle(resource);
    else attempt(resource, () => declare(resource));
  }
  return { layers: [...layers.values()].flat(), topics, unread, warnings };
}

type Settings = Pick<TopicDeclaration, "values" | "takesDefaultFactor">;

function mongeyTopic(topic: Resource, warnings: Warning[]): Settings {
  const factor = required(topic, "replication_factor");
  const values = readTopicConfig(topic, at(topic.body, "config"), warnings);
  if (textOf(factor) !== "-1") return { values: { ...values, ...readFactor(topic, "replication_factor") } };
  if (!at(topic.body, "config", "confluent.placement.constraints")) return { values, takesDefaultFactor: true };
  const message = `${topic.address} takes its replicas from placement constraints; add the output of kafka-topics.sh --describe`;
  warnings.push({ message, ...factor.place });
  return { values };
}

function confluentValues(topic: Resource, warnings: Warning[]): Values {
  const { uncleanLeaderElection, ...config } = readTopicConfig(topic, at(topic.body, "config"), warnings);
  if (uncleanLeaderElection?.value) {
    const message = `${topic.address}: Confluent Cloud does not let a topic turn on unclean.leader.election.enable`;
    warnings.push({ message, ...topic.place });
  }
  return { ...config, ...withOrigin({ replicationFactor: 3 }, CONFLUENT) };
}
