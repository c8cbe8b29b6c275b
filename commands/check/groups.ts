import type { Origin, TopicConfiguration } from "../../config/configuration.ts";
import {
  DEFAULT_REQUIREMENTS,
  type DeliveryGuarantee,
  type Policy,
  type Requirements,
  type TopicPolicy,
} from "../../config/policy/policy.ts";
import { INTERNAL } from "../../config/resolve/internal-topics.ts";
import { seenFrom } from "../../config/resolve/modelled-voters.ts";
import { KEYS } from "../../config/values.ts";
import type { Budget } from "../../settings/budget.ts";
import { isSince } from "../../settings/releases.ts";
import { parseAcks } from "../../settings/setting-values.ts";
import { completeSettings, type Settings } from "../../settings/settings.ts";
import { dependsOnRacks, placementKey, type ShapedTopic, splitByShape } from "./placement.ts";

/** Topics that get one verdict from one search. */
export interface Group {
  /** As the policy leaves them. A topic whose partitions differ in shape has an entry for each shape. */
  readonly topics: ShapedTopic[];
  readonly requirements: Requirements;
  /** Set on ephemeral storage: the budget that would hold on disks that last. */
  readonly persistentBudget?: Budget;
  /** The first topic's settings with each of its producers' own, and what is required of their retries. */
  readonly producers: readonly Settings[];
  readonly guarantees: readonly DeliveryGuarantee[];
  readonly waived: NonNullable<TopicPolicy["waived"]>;
  readonly strict?: boolean;
}

/** Where a restart empties the disk, every restart that the budget allows may be a disk loss. */
export function withEphemeralStorage(budget: Budget): Budget {
  const { stop, crash, transient } = budget;
  const pooled = stop === undefined || crash === undefined ? transient : 0;
  const counts = [stop, crash, pooled, budget["power-loss"], budget["disk-loss"]];
  const total = counts.reduce<number>((sum, count = 0) => sum + (count === "any" ? Infinity : count), 0);
  return total === 0 ? budget : { ...budget, "disk-loss": total === Infinity ? "any" : total };
}

/** Durability and availability do not depend on how the producer retries, so their searches can be shared. */
export function withoutIdempotence(settings: Settings, acks = settings.acks): Settings {
  return completeSettings({ ...settings, acks, idempotence: undefined, retries: undefined, maxInFlight: undefined });
}

function applyAcks(topic: ShapedTopic, { acks }: TopicPolicy): ShapedTopic {
  const model = topic.model && withoutIdempotence(topic.model, acks && parseAcks("acks", `${acks.value}`));
  return { ...topic, model, settings: acks ? { ...topic.settings, acks } : topic.settings };
}

type Retrying = Partial<Pick<Settings, "acks" | "idempotence" | "retries" | "maxInFlight">>;

/** What is left out takes the default of the topic's release. */
function retryingOf({ settings }: TopicConfiguration, ignored: readonly Origin["kind"][] = ["default"]): Retrying {
  const given = (field: keyof Retrying): unknown => {
    const setting = settings[KEYS[field]];
    return setting && !ignored.includes(setting.origin.kind) ? setting.value : undefined;
  };
  const fields = ["idempotence", "retries", "maxInFlight"] as const;
  return {
    acks: settings.acks?.value,
    ...Object.fromEntries(fields.map((field) => [field, given(field)])),
  } as Retrying;
}

/** Many topics share one long list of writers. */
const retryingByWriters = new WeakMap<readonly TopicConfiguration[], Retrying[]>();

/** Every producer counts: the one with the weakest acks may be the only one that never retries. */
function distinctRetrying(topic: TopicConfiguration, writers: readonly TopicConfiguration[]): Retrying[] {
  // With no writer, whatever a file says is about another topic's producer.
  if (writers.length === 0) return [retryingOf(topic, ["default", "file"])];
  const distinct = retryingByWriters.get(writers) ?? [
    ...new Map(writers.map((one) => retryingOf(one)).map((one) => [JSON.stringify(one), one])).values(),
  ];
  retryingByWriters.set(writers, distinct);
  return distinct;
}

function ownRetrying({ model }: TopicConfiguration): Retrying[] {
  if (!model) return [];
  const { acks, idempotence, retries, maxInFlight } = model;
  return [{ acks, idempotence, retries, maxInFlight }];
}

function withProducer(model: Settings, retrying: Retrying): Settings {
  const { acks = model.acks } = retrying;
  const possible = acks === "all" && isSince(model.kafka, "0.11.0");
  return completeSettings({ ...model, ...retrying, acks, idempotence: possible && retrying.idempotence });
}

/** `flags` beat the policy. Producers are judged by themselves only where no topic is known. */
export function groupTopics(
  entries: readonly TopicConfiguration[],
  flags: Partial<Requirements> & Pick<Group, "strict">,
  policy: Policy | undefined,
): Group[] {
  const clients = entries.filter(({ client }) => client !== null);
  const topics = clients.length < entries.length ? entries.filter(({ client }) => client === null) : entries;
  const groups = new Map<string, Group>();
  const shaped = topics.flatMap((whole) => {
    const own = policy?.(whole) ?? {};
    const budget = flags.survive ?? own.survive ?? DEFAULT_REQUIREMENTS.survive;
    const writableWith = flags.writableWith ?? own.writableWith ?? DEFAULT_REQUIREMENTS.writableWith;
    const needsRacks = dependsOnRacks({ survive: budget, writableWith });
    return splitByShape(whole, { survive: budget, writableWith }).map((given) => ({
      given,
      own,
      budget,
      writableWith,
      needsRacks,
    }));
  });
  for (const { given, own, budget, writableWith, needsRacks } of shaped) {
    const topic = applyAcks(given, own);
    const failOnDefect = flags.failOnDefect ?? own.failOnDefect;
    const requirements = {
      survive: topic.ephemeral ? withEphemeralStorage(budget) : budget,
      writableWith,
      ...(failOnDefect && { failOnDefect }),
    };
    const waived = own.waived ?? {};
    const guarantees = flags.require ?? own.require ?? [];
    const written = clients.length > 0 ? distinctRetrying(topic, own.writers ?? clients) : ownRetrying(given);
    const retrying = INTERNAL.includes(given.topic ?? "") ? [] : written;
    const key = JSON.stringify([
      retrying,
      guarantees,
      topic.cluster,
      placementKey(topic, needsRacks),
      topic.unknown,
      topic.alternatives,
      topic.doubts,
      topic.neverCreated,
      // Which of the voters are on the replicas is a part of the placement.
      seenFrom(topic.quorum),
      requirements,
      waived,
      // Or a topic that states a value would be undecided along with one that leaves it to be assumed.
      flags.strict && guessedKeys({ topics: [topic] }),
    ]);
    const { model } = topic;
    const group: Group = groups.get(key) ?? {
      topics: [],
      producers: model ? retrying.map((one) => withProducer(model, one)) : [],
      guarantees,
      requirements,
      persistentBudget: topic.ephemeral ? budget : undefined,
      waived,
      strict: flags.strict,
    };
    group.topics.push(topic);
    groups.set(key, group);
  }
  return [...groups.values()];
}

/** The keys that some topic of the group takes from Kafka's defaults. */
export function assumedKeys({ topics }: Pick<Group, "topics">): string[] {
  const keys = new Set<string>();
  for (const { settings } of topics) {
    for (const key in settings)
      if (settings[key].origin.kind === "default" && settings[key].value !== null) keys.add(key);
  }
  return [...keys];
}

/** The assumed keys that could have another value without any input showing it. */
export function guessedKeys({ topics }: Pick<Group, "topics">): string[] {
  const keys = topics.flatMap((topic) => assumedKeys({ topics: [topic] }).filter((key) => !topic.fixed?.includes(key)));
  return [...new Set(keys)];
}
