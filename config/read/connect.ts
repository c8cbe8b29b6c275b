import type { Warning } from "../configuration.ts";
import type { Declaration, Input, TopicDeclaration } from "../declaration.ts";
import { parseFactor } from "./clients/client-keys.ts";
import { Entries } from "./keys/entries.ts";
import { readTopicSettings } from "./keys/kafka-keys.ts";
import { declareProducer } from "./keys/producer.ts";
import { readPropertiesAs } from "./properties.ts";

const STORES = ["config", "offset", "status"];
const WORKER_KEY = /^[ \t]*(config|offset|status)\.storage\.(topic|replication\.factor|file\.filename)\b/m;
/** A topic of a vendor's extension, such as the one for Confluent's licence. */
const OTHER_FACTOR = /^(confluent\.[\w.-]{0,100}|[\w.-]{1,100}\.topic\.)replication\.factor$/;
const DEFAULT_FACTOR = 3;

/** Reads a Kafka Connect worker: its topics, and the producer of its source connectors. */
export function readConnect(input: Input): Declaration | undefined {
  return WORKER_KEY.test(input.text) ? readPropertiesAs(input, () => declareConnectWorker) : undefined;
}

/** The keys are spelt as in a worker's .properties file. */
export function declareConnectWorker(entries: Entries, warnings: Warning[]): Omit<Declaration, "warnings"> {
  const isStandalone = entries.has("offset.storage.file.filename") && !entries.has("offset.storage.topic");
  const topics = [
    ...(isStandalone ? [] : STORES.map((store) => declareStore(`${store}.storage.`, entries))),
    ...entries.keys().flatMap((key) => (OTHER_FACTOR.test(key) ? declareOther(key, entries) : [])),
  ];
  if (entries.has("min.insync.replicas")) {
    const advice = "set it for each topic, as in offset.storage.min.insync.replicas";
    entries.warn("min.insync.replicas", `min.insync.replicas has no effect in a Connect worker; ${advice}`);
  }
  if (entries.has("acks")) entries.warn("acks", "acks does not reach a worker's connectors; producer.acks does");
  const overrides = under("producer.", entries, warnings);
  return {
    topics,
    producers:
      isStandalone || overrides.keys().length > 0 ? [{ ...declareProducer(overrides), library: "kafka-connect" }] : [],
  };
}

function declareStore(prefix: string, entries: Entries): TopicDeclaration {
  const named = entries.get(`${prefix}topic`);
  const factor = entries.read(`${prefix}replication.factor`, parseFactor) ?? {
    replicationFactor: { value: DEFAULT_FACTOR, origin: { kind: "platform", name: "Kafka Connect" } },
  };
  const { values, tuning } = readTopicSettings(under(prefix, entries));
  // The name may be left to the environment, and then its key stands for it.
  const isName = named && /^[\w.-]{1,249}$/.test(named.text) && named.line === named.lastLine;
  return {
    cluster: null,
    name: isName ? named.text : `<${prefix}topic>`,
    values: { ...values, ...factor },
    place: named && { file: entries.file, line: named.line },
    takesDefaultFactor: !factor.replicationFactor,
    internal: true,
    tuning,
  };
}

function declareOther(key: string, entries: Entries): TopicDeclaration {
  const values = entries.read(key, parseFactor) ?? {};
  return { cluster: null, name: `<${key}>`, values, takesDefaultFactor: !values.replicationFactor };
}

function under(prefix: string, entries: Entries, warnings?: Warning[]): Entries {
  const found = entries.keys().flatMap((key) => (key.startsWith(prefix) && entries.get(key)) || []);
  const stripped = found.map((entry) => ({
    ...entry,
    key: entry.key.slice(prefix.length),
    spelling: entry.spelling ?? entry.key,
  }));
  return new Entries(entries.file, stripped, warnings);
}
