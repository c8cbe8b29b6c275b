import { groupBy } from "../../settings/group-by.ts";
import { rowsReadFrom } from "../../settings/table.ts";
import type { Origin, TopicConfiguration } from "../configuration.ts";
import type { BrokerLayer, Declaration, ProducerDeclaration, Slot, TopicDeclaration } from "../declaration.ts";
import type { FlagValues } from "../read/flags.ts";
import { BROKER_SPELLING } from "../read/keys/kafka-keys.ts";
import { type Field, KEYS, type Sourced, TOPIC_DEFAULTS, type Values } from "../values.ts";
import { groupClusters, separateListings } from "./clusters.ts";
import { isForBrokers } from "./controllers.ts";

/** One place that gives a setting its value, or that would if it had the key. */
export interface Site {
  readonly level: "override" | "assumption" | "topic" | "brokers" | "producer";
  /** Kafka's key at that level. */
  readonly key: string;
  /** What the place amounts to now, if that is known. */
  readonly value?: unknown;
  /** Where it is written. Without it, the key has to be added at `slot`. */
  readonly origin?: Extract<Origin, { kind: "file" }>;
  readonly slot?: Slot;
  /** The input is a tool's account of a running cluster, which a command changes and an edit does not. */
  readonly isLive?: boolean;
  /** The factor is not written, but is the length of a list of brokers. */
  readonly isList?: boolean;
  /** It counts only when the topic is created. */
  readonly atCreation?: boolean;
  readonly layer?: BrokerLayer;
}

interface Cluster {
  readonly layers: readonly BrokerLayer[];
  readonly topics: ReadonlyMap<string, readonly TopicDeclaration[]>;
}

/** The brokers' keys from which Kafka creates its own topics. */
const INTERNAL_FIELDS = new Map<string | null, Partial<Record<Field, Field>>>([
  ["__consumer_offsets", { replicationFactor: "offsetsReplicationFactor" }],
  [
    "__transaction_state",
    { replicationFactor: "transactionReplicationFactor", minInsyncReplicas: "transactionMinIsr" },
  ],
  ["__share_group_state", { replicationFactor: "shareReplicationFactor", minInsyncReplicas: "shareMinIsr" }],
]);
const ON_CONTROLLERS: readonly Field[] = ["minInsyncReplicas", "uncleanLeaderElection", "defaultReplicationFactor"];
const FALLBACKS: Partial<Record<Field, unknown>> = {
  ...TOPIC_DEFAULTS,
  minInsyncReplicas: 1,
  uncleanLeaderElection: false,
};
export const PRODUCER_FIELDS: readonly Field[] = rowsReadFrom("producer").map(({ field }) => field);

/** Precedence run backwards: every place that must agree for a topic's setting to have some value. */
export class Sites {
  readonly #declarations: readonly Declaration[];
  readonly #flags: FlagValues;
  #clusters: Map<string | null, Cluster> | undefined;
  /** By client, each with its place among them all. */
  #producers: Map<string | null, [number, ProducerDeclaration][]> | undefined;
  readonly #live = new Set<string>();

  constructor(declarations: readonly Declaration[], flags: FlagValues) {
    this.#declarations = declarations;
    this.#flags = flags;
    for (const { liveFile } of declarations) if (liveFile !== undefined) this.#live.add(liveFile);
  }

  /** `clients` names the producers that write to the topic. */
  of(topic: TopicConfiguration, field: Field, clients: readonly (string | null)[]): Site[] {
    const flagged = this.#flagged("override", field);
    if (flagged) return [flagged];
    if (PRODUCER_FIELDS.includes(field)) return this.#ofProducers(field, clients);
    const { layers, topics } = this.#cluster(topic.cluster);
    const peers = topics.get(topic.topic ?? "") ?? [];
    const stating = peers.filter(({ values }) => values[field]);
    const own = stating.map((peer) => this.#ofTopic(peer, field));
    // A command that leaves the key out, or deletes it, lets the brokers' value through.
    const isInherited = peers.some(
      ({ creates, inherits, values }) => inherits?.includes(field) || (creates && !values[field]),
    );
    const effective = topic.settings[KEYS[field]];
    const isOwn = stating.some(({ values }) => JSON.stringify(values[field]) === JSON.stringify(effective));
    if (own.length > 0 && (isOwn || !isInherited)) return own;
    const internal = INTERNAL_FIELDS.get(topic.topic)?.[field];
    const brokerField = internal ?? (field === "replicationFactor" ? "defaultReplicationFactor" : field);
    const override = this.#flagged("override", brokerField);
    const shared = override ? [override] : this.#ofBrokers(layers, brokerField, effective);
    if (shared.length > 0) return [...own, ...shared.map((site) => ({ ...site, atCreation: internal !== undefined }))];
    const assumed = this.#flagged("assumption", field) ?? this.#flagged("assumption", brokerField);
    if (peers.length > 0) return assumed ? [assumed] : this.ofTopic(topic, field);
    if (assumed) return [assumed];
    return [
      {
        level: layers.length > 0 ? "brokers" : "override",
        key: KEYS[layers.length > 0 ? brokerField : (internal ?? field)],
      },
    ];
  }

  /** Where the topic can be given a value of its own. Empty for a topic that no input declares. */
  ofTopic({ cluster, topic }: TopicConfiguration, field: Field): Site[] {
    return (this.#cluster(cluster).topics.get(topic ?? "") ?? []).map((peer) => this.#ofTopic(peer, field));
  }

  /** Where the number of brokers or of voters is given. A pool's value is its own share. */
  ofCount(cluster: string | null, field: "brokers" | "voters"): Site | undefined {
    const { layers } = this.#cluster(cluster);
    const counts = layers.filter(({ values }) => values[field]?.value);
    const layer = counts.find(({ level }) => level === "pool") ?? counts[0];
    const given =
      layer && this.#site("brokers", field, layer.values, layer.slot?.names?.[KEYS[field]] ? layer.slot : undefined);
    return this.#flagged("override", field) ?? given ?? this.#flagged("assumption", field);
  }

  /** Where nodes are given storage that a restart erases. */
  ofStorage(cluster: string | null, field: "ephemeralStorage" | "ephemeralControllers"): Site[] {
    const erased = this.#cluster(cluster).layers.filter(({ values }) => values[field]?.value);
    return erased.map(({ values }) => this.#site("brokers", field, values, undefined));
  }

  #cluster(name: string | null): Cluster {
    this.#clusters ??= new Map(
      [...groupBy(groupClusters(separateListings(this.#declarations)), (one) => one.name)].map(([key, parts]) => {
        const topics = groupBy(
          parts.flatMap((part) => part.topics),
          (topic) => topic.name,
        );
        return [key, { layers: parts.flatMap((part) => part.layers), topics }];
      }),
    );
    return this.#clusters.get(name) ?? { layers: [], topics: new Map() };
  }

  #flagged(level: "override" | "assumption", field: Field): Site | undefined {
    const setting = this.#flags[level === "override" ? "overrides" : "assumptions"][field];
    return setting?.origin.kind === "flag" ? { level, key: KEYS[field], value: setting.value } : undefined;
  }

  #site(level: Site["level"], field: Field, values: Values, slot: Slot | undefined): Site {
    const setting = values[field];
    const origin = setting?.origin.kind === "file" ? setting.origin : undefined;
    const key = (level === "brokers" && BROKER_SPELLING.get(KEYS[field])) || KEYS[field];
    return { level, key, value: setting?.value, origin, slot, isLive: this.#live.has((origin ?? slot)?.file ?? "") };
  }

  #ofTopic({ values, slot, place, creates, listsReplicas }: TopicDeclaration, field: Field): Site {
    return {
      ...this.#site("topic", field, values, slot ?? place),
      atCreation: creates,
      isList: listsReplicas && field === "replicationFactor",
    };
  }

  #ofProducers(field: Field, clients: readonly (string | null)[]): Site[] {
    this.#producers ??= groupBy(
      [...this.#declarations.flatMap(({ producers = [] }) => producers).entries()],
      ([, { client }]) => client,
    );
    const writers = [...new Set(clients)]
      .flatMap((client) => this.#producers?.get(client) ?? [])
      .sort(([a], [b]) => a - b);
    const assumed = this.#flagged("assumption", field);
    const sites = writers.map(([, { values, slot }]): Site => {
      // Idempotence that another key turned off has that key's line.
      const isImplied =
        field === "idempotence" &&
        [values.retries, values.maxInFlight].some(
          (other) => JSON.stringify(other?.origin) === JSON.stringify(values.idempotence?.origin),
        );
      const site = this.#site("producer", field, isImplied ? {} : values, slot);
      return site.origin || !assumed ? site : assumed;
    });
    return sites.length > 0 ? sites : [assumed ?? { level: "override", key: KEYS[field] }];
  }

  #ofBrokers(layers: readonly BrokerLayer[], field: Field, effective: Sourced<unknown> | undefined): Site[] {
    const stating = (level: BrokerLayer["level"]): BrokerLayer[] =>
      layers.filter((layer) => layer.level === level && layer.values[field]);
    const isRead = (layer: BrokerLayer): boolean => isForBrokers(layer) || ON_CONTROLLERS.includes(field);
    const fixed = layers.filter(
      (layer) =>
        (layer.level === "static" || layer.level === "pool") &&
        isRead(layer) &&
        (layer.values[field] || layer.wholeFile || layer.slot?.siblings?.length),
    );
    const given = stating("platform").filter(({ values }) => values[field]?.origin.kind === "file");
    const deciding = [stating("dynamic"), fixed, given].find((some) => some.length > 0) ?? [];
    const beneath = this.#flags.assumptions[field] ?? stating("platform")[0]?.values[field];
    const fallback = effective?.origin.kind === "default" ? effective.value : (beneath?.value ?? FALLBACKS[field]);
    return [...deciding, ...stating("per-broker")].map((layer) => {
      const site = this.#site(
        "brokers",
        field,
        layer.values,
        layer.slot ?? (layer.wholeFile ? { file: layer.wholeFile } : undefined),
      );
      // What a part of a file omits is unknown, and has to be stated.
      return { ...site, value: site.value ?? (layer.wholeFile ? fallback : beneath?.value), layer };
    });
  }
}
