import { groupBy } from "../../settings/group-by.ts";
import { InputError } from "../../settings/input-error.ts";
import { isSince } from "../../settings/releases.ts";
import { fewWarnings, type TopicConfiguration, type Warning } from "../configuration.ts";
import type { TopicDeclaration } from "../declaration.ts";
import type { FlagValues } from "../read/flags.ts";
import { byDefault, fieldsOf, KEYS, omit, placeOf, TOPIC_DEFAULTS, type Values } from "../values.ts";
import type { Inherited } from "./brokers.ts";
import { type Circumstances, describeTopic } from "./effective.ts";
import { withoutUncertain } from "./inherited.ts";
import { INTERNAL, internalTopics, whyNeverCreated } from "./internal-topics.ts";
import { weakestOf } from "./weakest.ts";

/** What the topics of one cluster share, and what is known of one of them. */
interface Context extends Circumstances, Inherited {
  /** The settings of the weakest producer. */
  readonly writes: Values;
  readonly flags: FlagValues;
  /** The internal topics are known to have their defaults. */
  readonly internalShown: boolean;
}

/** By name, with null for a new topic. One that Kafka could not have does not stop the others. */
export type Resolved = Map<string | null, TopicConfiguration | InputError>;

/** `fresh` is whether a new topic is listed, and if so whether Kafka's default factor is known to apply to it. */
export function resolveTopics(
  context: Context,
  all: readonly TopicDeclaration[],
  fresh: { readonly defaultApplies: boolean } | undefined,
  warnings: Warning[],
): Resolved {
  const resolved: Resolved = new Map();
  const keep = (name: string | null, describe: () => TopicConfiguration | undefined): void => {
    try {
      const entry = describe();
      if (entry) resolved.set(name, entry);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      resolved.set(name, error);
    }
  };
  if (fresh) keep(null, () => resolve(context, null, newTopicFactor(context, fresh.defaultApplies)));
  const declared = groupBy(all, ({ name }) => name);
  const internal = internalTopics({ ...context.broker, ...context.flags.overrides }, context.internalShown);
  const found: Warning[] = [];
  for (const [name, peers] of declared) keep(name, () => declaredTopic(context, peers, internal.get(name), found));
  for (const [name, own] of internal)
    if (!declared.has(name)) keep(name, () => internalTopic(context, name, own, found));
  const distinct = new Map(found.map((warning) => [warning.message, warning]));
  warnings.push(...fewWarnings([...distinct.values()], "inputs that disagree"));
  return resolved;
}

/** --racks names the rack of each broker, so it gives their number too. */
function brokerOf({ broker, flags }: Context): Values {
  return flags.overrides.racks ? { ...broker, brokers: undefined } : broker;
}

/** A new topic may be created by its first use, with the broker's factor, or by a client, with the controller's. */
function newTopicFactor(context: Context, defaultApplies: boolean): Values {
  const [first, second] = [defaultFactor(context, defaultApplies), defaultFactor(context, false, context.adminFactor)];
  return (second.replicationFactor?.value ?? Infinity) < (first.replicationFactor?.value ?? 0) ? second : first;
}

/** The default replication factor applies at creation, so it says nothing about a topic that exists. */
function defaultFactor(
  { broker, flags }: Context,
  defaultApplies: boolean,
  adminFactor?: Context["adminFactor"],
): Values {
  const own = adminFactor ?? broker.defaultReplicationFactor;
  const given = flags.overrides.defaultReplicationFactor ?? own ?? broker.replicationFactor;
  const replicationFactor = given ?? (defaultApplies && byDefault(TOPIC_DEFAULTS.defaultReplicationFactor));
  return replicationFactor ? { replicationFactor } : {};
}

function declaredTopic(
  context: Context,
  peers: readonly TopicDeclaration[],
  internal: Values | undefined,
  warnings: Warning[],
): TopicConfiguration {
  const [{ name }] = peers;
  const takesDefault = peers.some((peer) => peer.takesDefaultFactor);
  const inherited = takesDefault ? defaultFactor(context, context.brokersShown, context.adminFactor) : {};
  const stated = withoutUncertain(weakestOf(peers, {}, warnings), peers, context.broker);
  const own: Values = Object.assign({}, inherited, internal, stated);
  const complete = peers.some((peer) => peer.complete);
  if (complete) warnings.push(...driftWarnings(own, context.broker));
  const isOwn = INTERNAL.includes(name) || peers.some((peer) => peer.internal);
  const known: Context = {
    ...context,
    writes: isOwn ? COORDINATOR_WRITES : context.writes,
    brokersShown: context.brokersShown || complete,
    inOneRack: peers.some((peer) => peer.inOneRack),
    place: peers.find((peer) => peer.place)?.place,
    tuning: Object.assign({}, context.tuning, ...peers.map((peer) => peer.tuning)),
  };
  const entry = resolve(known, name, own);
  return isOwn ? withoutChoice(entry, internal) : entry;
}

/** No producer sets the acks of a framework's own writes, nor do the brokers' defaults reach what it sets on its topic. */
function withoutChoice(entry: TopicConfiguration, own: Values = {}): TopicConfiguration {
  const keys = ["acks", ...fieldsOf(own)] as const;
  const fixed = keys.map((field) => KEYS[field]).filter((key) => !entry.unknown.includes(key));
  return { ...entry, fixed };
}

function internalTopic(
  context: Context,
  name: string,
  own: Values,
  warnings: Warning[],
): TopicConfiguration | undefined {
  const known = { ...context, writes: COORDINATOR_WRITES };
  const { overrides } = context.flags;
  const values = { ...brokerOf(context), ...own, ...overrides };
  const problem = whyNeverCreated(name, values);
  if (!problem) return withoutChoice(resolve(known, name, own), own);
  if (!problem.fails) {
    warnings.push({ message: problem.message, ...placeOf(values.brokers) });
    return undefined;
  }
  // It is described as it would be on enough brokers.
  const flags = { ...context.flags, overrides: omit(overrides, ["brokers", "racks"]) };
  const broker = omit(context.broker, ["brokers", "racks"]);
  const entry = resolve({ ...known, flags, broker }, name, own);
  if (values.brokers) entry.settings[KEYS.brokers] = values.brokers;
  return { ...entry, neverCreated: problem.message };
}

/** A live listing shows every inherited value that is not Kafka's default, so one that it lacks is not deployed. */
function driftWarnings(own: Values, broker: Values): Warning[] {
  const defaults = [
    ["minInsyncReplicas", 1],
    ["uncleanLeaderElection", false],
  ] as const;
  return defaults.flatMap(([field, value]) => {
    const [setting, place] = [broker[field], placeOf(broker[field])];
    if (own[field] || !place || setting?.value === value) return [];
    const message = `${KEYS[field]}=${setting?.value} is applied, but the topic listing does not show it, so it may not be deployed`;
    return { message, ...place };
  });
}

function resolve(context: Context, topic: string | null, own: Values): TopicConfiguration {
  const { overrides, tuning } = context.flags;
  // Object.assign is several times faster than spreading here, which shows with thousands of topics.
  const values: Values = Object.assign({}, brokerOf(context), own, overrides, context.writes);
  // Asking about an older release is asking about one without eligible leader replicas.
  const isOlder = overrides.kafka && !isSince(overrides.kafka.value, "4.0");
  if (isOlder && !overrides.elr && values.elr?.origin.kind === "file") delete values.elr;
  return describeTopic(topic, values, { ...context, tuning: Object.assign({}, context.tuning, tuning) });
}

/** The coordinators write to their topics themselves, so no producer's settings apply. */
const COORDINATOR_WRITES: Values = { acks: byDefault("all"), idempotence: byDefault(false) };
