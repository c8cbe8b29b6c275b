import type { TopicConfiguration } from "../../../config/configuration.ts";
import type { Policy } from "../../../config/policy/policy.ts";
import type { Speller } from "../../../config/read/spelling.ts";
import { PRODUCER_FIELDS, type Site, type Sites } from "../../../config/resolve/sites.ts";
import { type Field, KEYS } from "../../../config/values.ts";
import { formatPlace } from "../../../settings/input-error.ts";
import type { Settings } from "../../../settings/settings.ts";
import { changeDeployment } from "./deployment.ts";
import type { Fix } from "./fix.ts";
import type { Part } from "./plan.ts";
import { Sheet } from "./sheet.ts";

const FIELDS = ["replicationFactor", "minInsyncReplicas", "uncleanLeaderElection", "flushMessages", "acks"] as const;
/** What Delivery may ask of a producer. */
const RETRY_CHANGES = [
  { field: "acks", value: "all", cost: "every write waits for the followers" },
  { field: "idempotence", value: true, cost: "brokers keep state for each producer" },
  { field: "maxInFlight", value: 1, cost: "one request in flight at a time" },
] as const;
type RetryChange = (typeof RETRY_CHANGES)[number];
const JAVA_RETRIES = 2 ** 31 - 1;

export interface Inputs {
  /** Undefined for a configuration that was not read from anywhere. */
  readonly sites: Sites | undefined;
  readonly clients: readonly TopicConfiguration[];
  readonly policy: Policy | undefined;
}

interface Draft {
  readonly sheet: Sheet;
  readonly sites: Sites;
  readonly sitesOf: (topic: TopicConfiguration, field: Field) => Site[];
}

/** Turns one group's remedy, and that of a delivery that it requires, into edits of the inputs and steps on the cluster. */
export async function draftFix(part: Part, { sites, clients, policy }: Inputs, speller: Speller): Promise<Fix | null> {
  const { remedy, result, group } = part;
  const delivery = result.delivery?.status === "fail" ? result.delivery.fix : null;
  const isStuck = result.durability.status === "fail" || result.availability.status === "fail";
  if (!remedy && (!delivery || isStuck)) return null;
  const asked = Object.fromEntries(delivery?.split(" ").map((one) => one.split("=")) ?? []);
  const retrying = RETRY_CHANGES.filter(({ field }) => KEYS[field] in asked);
  const sheet = new Sheet(speller);
  const deciding = new Map<string, Set<string>>();
  if (sites) {
    // Topics that share their producers ask the same of them, so those are listed for the first alone.
    const listed = new Map<readonly TopicConfiguration[], Set<Field>>();
    const sitesOf = (topic: TopicConfiguration, field: Field): Site[] => {
      const writers = PRODUCER_FIELDS.includes(field) ? (policy?.(topic).writers ?? clients) : [];
      const fields = listed.get(writers) ?? new Set<Field>();
      if (fields.has(field)) return [];
      if (writers.length > 0) listed.set(writers, fields.add(field));
      const found = sites.of(
        topic,
        field,
        writers.map(({ client }) => client),
      );
      deciding.set(KEYS[field], new Set([...(deciding.get(KEYS[field]) ?? []), ...found.map(({ key }) => key)]));
      return found;
    };
    if (remedy) await changeTopics({ sheet, sites, sitesOf }, part, remedy.subject.settings);
    const topic = group.topics.find(({ shape }) => shape) ?? group.topics[0];
    if (remedy) await changeDeployment({ sheet, sites, topic, before: part.subject, remedy });
    listed.clear();
    if (delivery) for (const topic of group.topics) await changeRetries({ sheet, sites, sitesOf }, topic, retrying);
  }
  if (remedy && part.needsRelease) {
    const holds = `this passes on ${remedy.subject.settings.kafka}, but not on every release that the inputs allow`;
    sheet.need(`state the release, or give --kafka: ${holds}`);
  }
  const changes = { ...remedy?.changes, ...asked };
  return {
    changes,
    costs: [
      ...(remedy?.costs ?? []),
      ...retrying.filter(({ field }) => !remedy?.changes[KEYS[field]]).map(({ cost }) => cost),
    ],
    runs: remedy?.runs ?? 0,
    keys: Object.fromEntries(Object.keys(changes).map((key) => [key, [...(deciding.get(key) ?? [key])]])),
    ...sheet.contents(),
  };
}

async function changeTopics(draft: Draft, { group, subject, apart, kept }: Part, after: Settings): Promise<void> {
  for (const topic of group.topics) {
    for (const field of FIELDS) {
      // While a deciding value is unknown or disputed nothing passes, so the fix states it.
      const isOpen = topic.unknown.includes(KEYS[field]) || (field === "minInsyncReplicas" && topic.doubts);
      if (field === "minInsyncReplicas" && apart.has(topic)) await setApart(draft, topic, after[field]);
      else if (after[field] !== subject.settings[field] || isOpen) await setField(draft, topic, field, after[field]);
    }
  }
  for (const topic of kept) await setApart(draft, topic, topic.model?.minInsyncReplicas ?? 1);
}

async function setField(draft: Draft, topic: TopicConfiguration, field: Field, value: unknown): Promise<void> {
  for (const site of draft.sitesOf(topic, field)) {
    // A producer that does not set acks is taken to use all.
    if (field === "acks" && site.level === "producer" && site.value === undefined) continue;
    const shared = await sharedName(draft, topic, field, site);
    if (!shared || !site.origin) await draft.sheet.set(site, topic, value);
    else if (site.value !== value) {
      const both = `${shared} (${formatPlace(site.origin)}) gives both the factor and min ISR`;
      draft.sheet.need(`write ${site.key}=${value} by itself for ${topic.topic ?? "the brokers"}: ${both}`);
    }
  }
}

/** One variable may give both the factor and min ISR, and then no value of it is right. */
async function sharedName(
  { sheet, sites }: Draft,
  topic: TopicConfiguration,
  field: Field,
  site: Site,
): Promise<string | undefined> {
  if (!site.origin || site.isLive || (field !== "replicationFactor" && field !== "minInsyncReplicas")) return undefined;
  const { file, line } = site.origin;
  const others = sites.of(topic, field === "replicationFactor" ? "minInsyncReplicas" : "replicationFactor", []);
  const other = others.find(({ origin }) => origin?.file === file && origin.line === line);
  const name = other && (await sheet.spell(other));
  return name === (await sheet.spell(site)) ? name : undefined;
}

async function setApart({ sheet, sites }: Draft, topic: TopicConfiguration, minIsr: number): Promise<void> {
  const own = sites.ofTopic(topic, "minInsyncReplicas");
  for (const site of own) await sheet.set(site, topic, minIsr);
  if (own.length === 0) sheet.alter(topic, KEYS.minInsyncReplicas, `${minIsr}`, true);
}

/** Idempotence needs acks=all and some retries, or the producer does not start. */
async function changeRetries(draft: Draft, topic: TopicConfiguration, changes: readonly RetryChange[]): Promise<void> {
  for (const { field, value } of changes) await setField(draft, topic, field, value);
  for (const site of draft.sitesOf(topic, "retries")) {
    if (site.value === 0) await draft.sheet.set(site, topic, JAVA_RETRIES);
  }
}
