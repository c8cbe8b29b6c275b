import type { Setting } from "../yaml/settings.ts";
import { placeOfTree } from "../yaml/tree.ts";
import { type ClientKeys, GIVE_ACKS, givesAllAcks } from "./client-keys.ts";
import { declareStreams } from "./streams.ts";

const OUTGOING = "mp.messaging.outgoing";
const CONNECTOR = "smallrye-kafka";

/** Declares each outgoing Kafka channel of SmallRye Reactive Messaging, which Quarkus uses. */
export function declareChannels(keys: ClientKeys, isContainer: boolean): void {
  const shared = [...keys.under("kafka"), ...keys.under(`mp.messaging.connector.${CONNECTOR}`)];
  const isShared = shared.some(({ key }) => key === "acks");
  const mentionsKafka = keys.settings.some(({ key, text }) => /kafka/i.test(key + text));
  const namesOther = keys.settings.some(({ key, text }) => /^mp\..*\.connector$/.test(key) && !/kafka/.test(text));
  for (const channel of channelsOf(keys, isContainer)) {
    const prefix = `${OUTGOING}.${channel}`;
    const attributes = keys.under(prefix);
    const own = attributes.length > 0 ? attributes : keys.named(prefix, "");
    const connector = keys.text(`${prefix}.connector`);
    // Quarkus attaches a channel that names no connector to the only one on the class path.
    const mayBeKafka = mentionsKafka || !namesOther;
    if (keys.text(`${prefix}.enabled`) === "false" || !(connector ? /kafka|\$\{/.test(connector) : mayBeKafka)) {
      keys.understand(own);
      continue;
    }
    const isOpen = !own.some(({ key }) => key === "acks");
    const isForeign = connector !== undefined && connector !== CONNECTOR;
    const settings = [...(isForeign ? keys.under(`mp.messaging.connector.${connector}`) : shared), ...own];
    const cause = isForeign
      ? !settings.some(({ key }) => key === "acks") && "the default of its connector is not known"
      : isOpen && own.some(({ key }) => /^kafka[.-]configuration$/.test(key)) && "a bean configures it";
    const unsettled = cause
      ? {
          ...placeOfTree(own[0]),
          reason: `this channel does not set acks, and ${cause}`,
          advice: `set acks, ${GIVE_ACKS}`,
        }
      : undefined;
    if (!isContainer && !unsettled && !settings.some(({ key }) => key === "acks")) {
      const message = `a channel does not set acks, which SmallRye defaults to 1; set ${prefix}.acks=all`;
      keys.warnings.push({ message, ...placeOfTree(own[0]) });
    }
    keys.addProducer(channel, settings, {
      library: isForeign ? undefined : "smallrye",
      unsettled,
      ...(attributes.length === 0 && { deployed: "key" }),
      configures: { library: "smallrye", channel, isShared: givesAllAcks(shared) },
    });
  }
  // Channels that only the code names get these, as does a producer that the code builds.
  const micronaut = keys.names(/^kafka\.producers\.([\w-]+)\./);
  const hasChannels = keys.producers.some(({ library }) => library === "smallrye");
  if (!hasChannels && isShared) keys.addProducer("kafka", shared, { configures: { library: "smallrye", isShared } });
  // Micronaut's producers may inherit from one another, so each counts with only what it sets itself.
  for (const name of micronaut) keys.addProducer(name, keys.under(`kafka.producers.${name}`));
  declareDeadLetters(keys, shared);
}

/** A dead letter queue or a retry topic is written as an outgoing channel is, with the same default. */
function declareDeadLetters(keys: ClientKeys, shared: readonly Setting[]): void {
  const forAll = keys.text(`mp.messaging.connector.${CONNECTOR}.failure-strategy`);
  const channels = keys.names(/^mp\.messaging\.incoming\.([\w."-]{1,200})\.(?:failure[.-]strategy|connector)$/);
  const others = keys.names(/^mp\.messaging\.incoming\.([\w-]{1,200})\.topics?$/);
  for (const channel of new Set([...channels, ...others])) {
    const prefix = `mp.messaging.incoming.${channel}`;
    if (!/^(dead-letter-queue|delayed-retry-topic)$/.test(keys.text(`${prefix}.failure-strategy`) ?? forAll ?? ""))
      continue;
    if (!/kafka|\$\{/.test(keys.text(`${prefix}.connector`) ?? CONNECTOR)) continue;
    const settings = [...shared, ...keys.under(`${prefix}.dead-letter-queue`)];
    const configures = { library: "smallrye", channel: `${channel} dead letters`, isShared: false } as const;
    keys.addProducer(configures.channel, settings, { library: "smallrye", configures });
  }
}

/** In a variable's name, a channel's name ends where one of these starts. */
const ATTRIBUTE =
  /^mp\.messaging\.outgoing\.([\w."-]{1,200})\.(?:connector|acks|(?<!\.reply\.)topic|(?:key|value)\.serializer|enable\.idempotence)$/;

/** A name with dots is in quotes; in a variable's name it is known only by the attribute that follows it. */
function channelsOf(keys: ClientKeys, isContainer: boolean): string[] {
  const whole = keys.names(isContainer ? ATTRIBUTE : /^mp\.messaging\.outgoing\.([\w."-]{1,200})\.(?:connector|acks)$/);
  if (isContainer) {
    const rests = keys.names(/^mp\.messaging\.outgoing\.([\w."-]{1,200})$/);
    return [...whole, ...rests.filter((rest) => !whole.some((name) => rest.startsWith(`${name}.`)))];
  }
  const first = keys.names(/^mp\.messaging\.outgoing\.("[\w.-]{1,200}"|[\w-]{1,200})\./);
  return [...new Set([...whole, ...first.filter((name) => !whole.some((other) => other.startsWith(`${name}.`)))])];
}

export function declareQuarkusStreams(keys: ClientKeys): void {
  if (!keys.has(/^(quarkus\.)?kafka[.-]streams\./) || keys.has(/^(micronaut|spring)\./)) return;
  const id = keys.named("quarkus.kafka-streams.application-id", "application.id");
  declareStreams(keys, [...keys.under("quarkus.kafka-streams"), ...keys.under("kafka-streams"), ...id]);
}
