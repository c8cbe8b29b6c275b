import { parseInteger } from "../../../settings/setting-values.ts";
import { MAX_REPLICAS } from "../../../settings/table.ts";
import type { Origin, Unread, Warning } from "../../configuration.ts";
import type { Declaration, ProducerDeclaration, TopicDeclaration } from "../../declaration.ts";
import { distinct } from "../../distinct.ts";
import type { Values } from "../../values.ts";
import { readTopicSettings, TOPIC_KEYS } from "../keys/kafka-keys.ts";
import { declareProducer } from "../keys/producer.ts";
import { type Resolved, type Setting, SettingEntries } from "../yaml/settings.ts";
import { placeOfTree } from "../yaml/tree.ts";

export const FACTOR = "replication.factor";
export const GIVE_ACKS = "give its value with --acks, or leave the file out with --exclude";
export const GIVE_TOPIC = "check that topic with --rf and --min-isr, and leave the file out with --exclude";

const ACKS = /(^|[._-])(acks|ACKS)$|[a-z]Acks$|required?acks$|REQUIRED?ACKS$/;
const REPLICATION =
  /replication[._-]?factor$|min[._-]?(in[._-]?sync[._-]?replicas|isr)$|unclean[._-]?leader|replicas?[._-]?assignments?|(topic|sink).*replicas$/i;
const TOPIC_NAME = /^[\w.-]{1,249}$/;

export function isAcksKey(key: string): boolean {
  return ACKS.test(key);
}

/** Whether a key, in anybody's spelling, looks like one that a verdict depends on. */
export function looksDeciding(key: string): boolean {
  return key.length <= 300 && (ACKS.test(key) || REPLICATION.test(key));
}

/** Spring takes required-acks, requiredAcks and REQUIRED_ACKS for one key. */
function relaxed(name: string): string {
  return name
    .replace(/[^\w.-]/g, "\\$&")
    .replaceAll(".", "\\.")
    .replace(/[_-]/g, "[._-]?");
}

/** Fills in a text's placeholders. `redefined` are keys that have a second value. */
type Resolve = (text: string, redefined?: readonly string[]) => Partial<Resolved>;

/** The flat keys of an application or a connector. It collects what they declare, and knows which were not understood. */
export class ClientKeys {
  readonly file: string;
  /** Weakest first. */
  readonly settings: readonly Setting[];
  readonly producers: ProducerDeclaration[] = [];
  readonly topics: TopicDeclaration[] = [];
  readonly unread: Unread[] = [];
  readonly warnings: Warning[] = [];
  readonly #label: string | undefined;
  readonly #resolve: Resolve;
  readonly #understood = new Set<string>();

  /** `label` tells this reading of the file from others, as a profile's name does. */
  constructor(file: string, settings: readonly Setting[], label?: string, resolve: Resolve = () => ({})) {
    this.file = file;
    this.settings = settings.map((setting) => ({ spelling: setting.key, ...setting }));
    this.#label = label;
    this.#resolve = resolve;
  }

  /** Others on top of these keys, or of some of them, to read from. */
  overlaid(settings: readonly Setting[], beneath = this.settings): ClientKeys {
    const redefined = settings.map(({ key }) => key);
    const all = [...beneath, ...settings].map((setting) => {
      const { problem } = this.#resolve(setting.text, redefined);
      return problem && !this.resolved(setting).problem ? { ...setting, problem } : setting;
    });
    return new ClientKeys(this.file, all, this.#label, this.#resolve);
  }

  has(pattern: RegExp): boolean {
    return this.settings.some(({ key }) => pattern.test(key));
  }

  /** The distinct texts that the pattern's first group matches in the keys. */
  names(pattern: RegExp): string[] {
    return [...new Set(this.settings.flatMap(({ key }) => pattern.exec(key)?.[1] ?? []))];
  }

  /** The settings below a prefix, keyed by the rest. */
  under(prefix: string): Setting[] {
    const pattern = new RegExp(`^${relaxed(prefix)}\\.`, "i");
    return this.settings
      .filter(({ key }) => pattern.test(key))
      .map((setting) => ({ ...setting, key: setting.key.replace(pattern, "") }));
  }

  /** The settings of a framework's own key, under the key of Kafka's that it stands for. */
  named(name: string, key: string): Setting[] {
    const pattern = new RegExp(`^${relaxed(name)}$`, "i");
    return this.settings.filter((setting) => pattern.test(setting.key)).map((setting) => ({ ...setting, key }));
  }

  text(name: string): string | undefined {
    const setting = this.named(name, name).at(-1);
    return setting && this.resolved(setting).text.trim();
  }

  resolved(setting: Setting): Setting {
    return setting.problem ? setting : { ...setting, ...this.#resolve(setting.text) };
  }

  understand(settings: readonly Setting[]): void {
    for (const setting of settings) this.#understood.add(identityOf(setting));
  }

  /** Later settings beat earlier ones. */
  addProducer(part: string | undefined, settings: readonly Setting[], more: Partial<ProducerDeclaration> = {}): void {
    // A topic's keys have no effect in a producer, which a warning says.
    this.understand(settings.filter(({ key }) => key === "acks" || TOPIC_KEYS.includes(key)));
    const labels = [this.#label, part].filter(Boolean).join(", ");
    const client = labels ? `${this.file} (${labels})` : this.file;
    this.producers.push({ ...declareProducer(this.#entries(settings)), client, runtime: "jvm", ...more });
  }

  /** Without a name that Kafka would accept, the description stands for it. Without a factor it gets the brokers'. */
  addTopic(
    name: string | undefined,
    description: string,
    settings: readonly Setting[],
    more: Partial<TopicDeclaration> = {},
  ): void {
    const own = settings.filter(({ key }) => key === FACTOR || TOPIC_KEYS.includes(key));
    this.understand(own);
    const entries = this.#entries(settings.filter(({ key }) => key !== FACTOR));
    const factor = this.#entries(own).read(FACTOR, parseFactor) ?? {};
    const { values, tuning } = readTopicSettings(entries);
    const label = this.#label && this.#label !== "default" ? ` (${this.#label})` : "";
    const first = own.at(-1);
    this.topics.push({
      cluster: null,
      name: topicName(name) ?? `<${description}${label}>`,
      values: { ...values, ...factor },
      place: first && placeOfTree(first),
      takesDefaultFactor: !factor.replicationFactor,
      tuning,
      ...more,
    });
  }

  /** Of the keys that `concernsKafka`, each that looks deciding and was not understood is unread. */
  declaration(concernsKafka: (setting: Setting) => boolean = () => true): Declaration {
    const left = this.settings.filter(
      (setting) => looksDeciding(setting.key) && concernsKafka(setting) && !this.#understood.has(identityOf(setting)),
    );
    // Whatever such a key means, acks=all weakens nothing.
    const unread = left
      .filter((setting) => !isAcksKey(setting.key) || !/^(all|-1)$/i.test(this.resolved(setting).text.trim()))
      .map((setting) => ({
        ...placeOfTree(setting),
        reason: `${/^[\w.%"-]+$/.test(setting.spelling ?? "") ? setting.spelling : "this key"} may decide the verdict, but what reads it is not known`,
        advice: isAcksKey(setting.key) ? "check with --acks, and leave the file out with --exclude" : GIVE_TOPIC,
      }));
    const { producers, topics, warnings } = this;
    return { producers, topics, unread: [...this.unread, ...unread], warnings };
  }

  #entries(settings: readonly Setting[]): SettingEntries {
    const resolved = settings.map((setting) => ({
      ...this.resolved(setting),
      spelling: setting.spelling === setting.key ? undefined : setting.spelling,
    }));
    return new SettingEntries(this.file, resolved, this.warnings);
  }
}

function identityOf({ file, line, spelling, key }: Setting): string {
  return `${file}:${line}:${spelling ?? key}`;
}

export function topicName(text: string | undefined): string | undefined {
  return text !== undefined && TOPIC_NAME.test(text) ? text : undefined;
}

/** A factor of -1 asks for the brokers' default. */
export function parseFactor(key: string, text: string, origin: Origin): Values {
  return text === "-1" ? {} : { replicationFactor: { value: parseInteger(key, text, 1, MAX_REPLICAS), origin } };
}

/** The settings below a prefix, among some that already have Kafka's keys. */
export function below(prefix: string, settings: readonly Setting[]): Setting[] {
  return settings
    .filter(({ key }) => key.startsWith(prefix))
    .map((setting) => ({ ...setting, key: setting.key.slice(prefix.length) }));
}

/** Joins readings of one file, which often repeat each other. Undefined if they declare nothing. */
export function joinReadings(readings: readonly Declaration[]): Declaration | undefined {
  const producers = distinct(readings.flatMap((reading) => reading.producers ?? []));
  const topics = distinct(readings.flatMap((reading) => reading.topics ?? []));
  const unread = distinct(readings.flatMap((reading) => reading.unread ?? []));
  if (producers.length + topics.length + unread.length === 0) return undefined;
  return { producers, topics, unread, warnings: distinct(readings.flatMap((reading) => reading.warnings)) };
}

/** Whether the strongest of these settings that gives acks says all. */
export function givesAllAcks(settings: readonly Setting[]): boolean {
  return /^(all|-1)$/i.test(settings.findLast(({ key }) => key === "acks")?.text.trim() ?? "");
}
