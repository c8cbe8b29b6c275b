import { InputError } from "../../../settings/input-error.ts";
import type { ProducerDeclaration } from "../../declaration.ts";
import { below, ClientKeys, FACTOR, GIVE_ACKS, GIVE_TOPIC, givesAllAcks } from "../clients/client-keys.ts";
import type { Setting } from "../yaml/settings.ts";
import { placeOfTree } from "../yaml/tree.ts";
import { bootProducer } from "./kafka.ts";

const ROOT = "spring.cloud.stream";
const BINDER = `${ROOT}.kafka.binder`;
export const OTHER_BINDER = /rabbit|pubsub|solace|kinesis|rocketmq|pulsar|servicebus|eventhubs/i;
const STREAMS_BINDER = /^(kstream|k?table|globalktable)$/i;
const OUTPUT = /out[._-]?\d+$/i;
const SIDE = /-(in|out)-\d+$/;
const LIBRARY = "spring-cloud-stream";
const MAX_PAIRS = 500;
const UNSET = "Spring Cloud Stream's acks is not set, and defaults to 1 up to 5.0.1 and to all from 5.0.2";

/** Declares the producer of each output binding on a Kafka binder, and the topics whose replication a binder sets. */
export function declareCloudStream(keys: ClientKeys): void {
  const all = keys.under(ROOT);
  if (all.length === 0) return;
  const mentions = (pattern: RegExp): boolean => keys.settings.some(({ key, text }) => pattern.test(`${key} ${text}`));
  if (!mentions(/kafka/i) && mentions(OTHER_BINDER)) return;
  const declared = keys.names(/^spring\.cloud\.stream\.binders\.([^.]+)\./i);
  const typeOf = (binder: string): string => keys.text(`${ROOT}.binders.${binder}.type`) ?? binder;
  const streams = [
    ...keys.settings.filter(({ key }) => /(^|\.environment\.)spring\.cloud\.stream\.kafka\.streams\./i.test(key)),
    ...declared
      .filter((name) => STREAMS_BINDER.test(typeOf(name)))
      .flatMap((name) => keys.under(`${ROOT}.binders.${name}`)),
  ];
  if (streams.length > 0) {
    const reason = "the Kafka Streams binder of Spring Cloud Stream is not read";
    keys.unread.push({ ...placeOfTree(streams[0]), reason, advice: GIVE_TOPIC.replace("that topic", "its topics") });
    keys.understand(streams);
  }
  const isKafka = (binder: string): boolean =>
    !OTHER_BINDER.test(typeOf(binder)) && !STREAMS_BINDER.test(typeOf(binder));
  const configured = keys.names(
    /(?:^|\.environment\.)spring\.cloud\.stream\.(?:kafka\.)?bindings\.(.{1,200}?)\.(?:destination|binder|group|content[._-]?type|producer|consumer)\b/i,
  );
  const bindings = [...new Set([...configured, ...listedOutputs(keys, configured)])];
  const binderOf = (binding: string): string | undefined =>
    keys.text(`${ROOT}.bindings.${binding}.binder`) ?? keys.text(`${ROOT}.default-binder`);
  // Unless a declared binder may be the default, the one on the class path is, with no environment of its own.
  const candidates = declared.filter((name) => !isOff(keys, `${ROOT}.binders.${name}.default-candidate`));
  const defaults = candidates.length > 0 ? candidates : [keys.text(`${ROOT}.default-binder`) ?? "kafka"];
  const named = [...declared, ...bindings.flatMap((binding) => binderOf(binding) ?? [])];
  const isDefaultUsed = named.length === 0 || bindings.some((binding) => binderOf(binding) === undefined);
  const binders = new Set([...named, ...(isDefaultUsed ? defaults : [])]);
  if (binders.size * bindings.length > MAX_PAIRS) {
    throw new InputError(`more than ${MAX_PAIRS} pairs of a binder and a binding`, { file: keys.file });
  }
  const first = keys.producers.length;
  const covered = [...binders].filter(isKafka).map((binder) => {
    const own = bindings.filter((binding) => (binderOf(binding) ?? (defaults.includes(binder) && binder)) === binder);
    const environment = keys.under(`${ROOT}.binders.${binder}.environment`);
    const isAlone = environment.length > 0 && isOff(keys, `${ROOT}.binders.${binder}.inherit-environment`);
    const view = keys.overlaid(environment, isAlone ? [] : keys.settings);
    const both = keys.overlaid(environment);
    const outputs = own.filter((binding) => isOutput(both, binding));
    const label = declared.includes(binder) ? binder : undefined;
    declareTopics(keys, view, label, own, outputs);
    return declareProducers(keys, view, label, own, outputs);
  });
  // Code can send through any binder, so each must answer for the channels that have no keys.
  const isShared = covered.every(Boolean);
  const producers = keys.producers.splice(first);
  keys.producers.push(
    ...producers.map((one) => (one.configures ? { ...one, configures: { ...one.configures, isShared } } : one)),
  );
}

function isOff(keys: ClientKeys, name: string): boolean {
  return /^(false|off|no|0)$/i.test(keys.text(name) ?? "");
}

/** Outputs that exist though they have no keys of their own. */
function listedOutputs(keys: ClientKeys, configured: readonly string[]): string[] {
  const names = ["output-bindings", "source"].flatMap((key) => keys.text(`${ROOT}.${key}`)?.match(/[\w.-]+/g) ?? []);
  const renamed = keys.under(`${ROOT}.function.bindings`);
  // A function that is given no input is taken to be a supplier. Composed ones are bound under their joined names.
  const plain = (name: string): string => name.replace(/[|,\s]/g, "");
  const bound = [...configured, ...renamed.map(({ key }) => key)].map((name) => plain(name).replace(SIDE, ""));
  const functions = plain(keys.text("spring.cloud.function.definition") ?? "").match(/[\w.-]+/g) ?? [];
  return [
    ...names.filter((name) => !configured.includes(name)).map((name) => `${name}-out-0`),
    ...functions.filter((name) => !bound.includes(name)).map((name) => `${name}-out-0`),
    ...renamed.flatMap((setting) => (OUTPUT.test(setting.key) && keys.resolved(setting).text.match(/[\w.-]+/g)) || []),
  ];
}

function extension(view: ClientKeys, binding: string | undefined, side: string): Setting[] {
  return [
    ...view.under(`${ROOT}.kafka.default.${side}`),
    ...(binding === undefined ? [] : view.under(`${ROOT}.kafka.bindings.${binding}.${side}`)),
  ];
}

/**
 * `view` is the application's keys under the binder's own environment. Returns whether a destination that only code
 * names is accounted for.
 */
function declareProducers(
  keys: ClientKeys,
  view: ClientKeys,
  binder: string | undefined,
  bindings: readonly string[],
  outputs: readonly string[],
): boolean {
  const prefix = view
    .named(`${BINDER}.transaction.transaction-id-prefix`, "")
    .map((one) => view.resolved(one))
    .at(-1);
  const isTransactional = Boolean(prefix?.problem ?? prefix?.text.trim());
  const shared = [
    ...view.named(`${BINDER}.required-acks`, "acks"),
    ...bootProducer(view),
    ...view.under(`${BINDER}.configuration`),
    ...view.under(`${BINDER}.producer-properties`),
    ...(isTransactional ? view.under(`${BINDER}.transaction.producer.configuration`) : []),
  ];
  const where = binder === undefined ? "" : " in the binder's environment";
  const advice = `set ${BINDER}.required-acks${where}, or give --client spring-cloud-stream@VERSION`;
  const add = (
    channel: string | undefined,
    at: Setting,
    side: ClientKeys,
    path: string,
    more: Partial<ProducerDeclaration> = {},
  ): void => {
    const part = [binder, channel].filter(Boolean).join(" ") || "binder";
    const own = side.under(path);
    const configures = { library: LIBRARY, channel, isShared: false } as const;
    const manager = side.named("transaction-manager", "").at(-1);
    if (manager || isTransactional) {
      keys.understand(own);
      for (const setting of own.filter(({ key }) => key === "acks")) {
        const message = `${setting.spelling} has no effect, since a transactional producer replaces the binding's`;
        keys.warnings.push({ message, ...placeOfTree(setting) });
      }
    }
    if (manager) {
      keys.understand(shared.filter(({ key }) => key === "acks"));
      const reason = "a transaction manager bean gives this binding its producer";
      keys.addProducer(part, [], { configures, unsettled: { ...placeOfTree(manager), reason, advice: GIVE_ACKS } });
      return;
    }
    const settings = isTransactional ? shared : [...shared, ...own];
    const open = { library: LIBRARY, unsettled: { ...placeOfTree(at), reason: UNSET, advice } } as const;
    keys.addProducer(part, settings, { configures, ...more, ...(!settings.some(({ key }) => key === "acks") && open) });
  };
  const sideOf = (binding: string | undefined, side: string): ClientKeys =>
    new ClientKeys(keys.file, extension(view, binding, side));
  for (const binding of bindings.filter((one) => !outputs.includes(one))) {
    const consumer = sideOf(binding, "consumer");
    const at = consumer.named("enable-dlq", "").at(-1);
    if (!at || /^false$/i.test(keys.resolved(at).text.trim())) continue;
    // The dead letter queue is written by a producer of the binder's.
    add(`${binding} dead letters`, at, consumer, "dlq-producer-properties.configuration");
  }
  // Code can send to destinations that no binding names.
  const isUnbound = outputs.length === 0 && (bindings.length === 0 || shared.some(({ key }) => key === "acks"));
  for (const binding of isUnbound ? [undefined] : outputs) {
    const at = (binding && keys.under(`${ROOT}.bindings.${binding}`)[0]) || keys.under(ROOT)[0];
    const more: Partial<ProducerDeclaration> = binding || isTransactional ? {} : { deployed: "binder" };
    add(binding, at, sideOf(binding, "producer"), "configuration", more);
  }
  const unnamed = isTransactional ? [] : sideOf(undefined, "producer").under("configuration");
  return isUnbound || givesAllAcks([...shared, ...unnamed]);
}

function declareTopics(
  keys: ClientKeys,
  view: ClientKeys,
  binder: string | undefined,
  bindings: readonly string[],
  outputs: readonly string[],
): void {
  const factor = view.named(`${BINDER}.replication-factor`, FACTOR);
  const creates = !isOff(view, `${BINDER}.auto-create-topics`);
  let takesDefault = false;
  for (const binding of bindings.length > 0 ? bindings : [undefined]) {
    const topic = below(
      "topic.",
      extension(view, binding, !binding || outputs.includes(binding) ? "producer" : "consumer"),
    );
    const ownFactor = topic.filter(({ key }) => /^replication[._-]?factor$/i.test(key));
    const settings = [...factor, ...ownFactor.map((one) => ({ ...one, key: FACTOR })), ...below("properties.", topic)];
    takesDefault ||= factor.length + ownFactor.length === 0;
    if (!creates) keys.understand(settings);
    else if (settings.length > 0) {
      const destinations = binding && (keys.text(`${ROOT}.bindings.${binding}.destination`) ?? binding);
      for (const name of destinations?.split(",") ?? [undefined]) {
        keys.addTopic(name?.trim(), `topics of ${binding ?? binder ?? "the binder"}`, settings);
      }
    }
  }
  if (creates && takesDefault) keys.addTopic(undefined, "topics of the binder", [], { ofBinder: true });
}

/** A binding is taken to write unless its name or its keys show that it reads. */
function isOutput(keys: ClientKeys, binding: string): boolean {
  const own = [...keys.under(`${ROOT}.bindings.${binding}`), ...keys.under(`${ROOT}.kafka.bindings.${binding}`)];
  if (OUTPUT.test(binding) || own.some(({ key }) => key.startsWith("producer."))) return true;
  return !/[._-]in[._-]\d+$|^input$/i.test(binding) && !own.some(({ key }) => /^(group$|consumer\.)/.test(key));
}
