// The net under the readers: does a file that none of them took have a say in a verdict?

import { basename } from "node:path";
import type { Unread } from "../configuration.ts";
import type { Input } from "../declaration.ts";
import { plainSpaces } from "./text.ts";
import { describeFormat } from "./unsupported.ts";

/**
 * A key as any language spells it: a.b, A_B, a-b or aB. What follows must not be more of a word, as in the name of a
 * metric, or of a sentence.
 */
function key(words: string): RegExp {
  const name = `(${words.replaceAll(" ", "[._-]?")})([._-]?(config|prop))?`;
  return new RegExp(`${name}(\\\\?["'\`]|[\\]<(),]|\\s*([=:]|->|$)|\\s+([\\d"'$<{]|(true|false|all)\\b))`, "i");
}

interface Sign {
  /** Completes "it ...". The line itself is never quoted, since it may hold a secret. */
  readonly does: string;
  readonly line: RegExp;
  /** Other products have such a line too, so the file's name or text must match this as well. */
  readonly beside?: RegExp;
  /** Shows that the line is about another product after all. */
  readonly unless?: RegExp;
  readonly advice: string;
}

const KAFKA =
  /kafka|kcat|ksql|sarama|franz-go|confluent|strimzi|ProducerConfig|connector\.class|default\.replication\.factor|\bmsk\b|bootstrap[._-]?servers?/i;

const FOR_BROKERS =
  "check the server.properties that results, or the output of kafka-topics.sh --describe, and leave this file out with --exclude";
const FOR_TOPICS = "check the output of kafka-topics.sh --describe, and leave this file out with --exclude";
const FOR_PRODUCERS =
  "give the producer's settings with --acks, --client or a .properties file, and leave this file out with --exclude";

/** Calls that take the factor by position, with at least three arguments. */
const CREATES_BY_POSITION: Sign = {
  does: "creates a topic",
  line: /\.(auto)?create_?topics?\s*\(([^,(){}]{1,80},){2}|\bautoCreateTopics(With)?\s*\([^,]{1,80},|\bNewTopic::new\b/i,
  beside: KAFKA,
  advice: FOR_TOPICS,
};

const SIGNS: readonly Sign[] = [
  {
    does: "sets min.insync.replicas",
    line: key("min in sync replicas?|(?<!under.?|at.?)min isr"),
    advice: FOR_BROKERS,
  },
  { does: "sets unclean leader election", line: key("unclean leader election( enabled?)?"), advice: FOR_BROKERS },
  {
    does: "sets the replication factor of an internal topic",
    line: key("(offsets topic|state (log|topic)|(config|offset|status) storage) replication factor"),
    advice: FOR_BROKERS,
  },
  {
    does: "sets a replication factor",
    line: key("replication factor|replica assignment|(topic|sink|internal) replicas"),
    beside: new RegExp(`${KAFKA.source}|topic`, "i"),
    advice: FOR_TOPICS,
  },
  // ksqlDB's statements and Faust's topics.
  {
    does: "sets a replication factor",
    line: /\breplicas *=/i,
    beside: /kafka_topic *=|\bfaust\b/i,
    advice: FOR_TOPICS,
  },
  { does: "moves replicas", line: /\breplicas\\?"? *: *\[ *(\d|$)|^replicas:$/, beside: KAFKA, advice: FOR_TOPICS },
  {
    does: "creates or changes a topic",
    line: /\b(rpk|kaf|confluent kafka) (topic (create|alter|update|set-config)|cluster config set)|\bkafkactl (create|alter) (topic|partition)/,
    advice: FOR_TOPICS,
  },
  CREATES_BY_POSITION,
  { does: "sets acks", line: key("required? acks|producer( (override|properties))? acks"), advice: FOR_PRODUCERS },
  { does: "sets acks", line: key("(?<![a-z])(set|with)?acks"), beside: KAFKA, advice: FOR_PRODUCERS },
  { does: "sets enable.idempotence", line: key("enable idempotence"), advice: FOR_PRODUCERS },
  {
    does: "sets when logs are flushed",
    line: key("flush( interval)? messages"),
    beside: /log[._]flush|kafka.{0,40}flush[._]/i,
    advice: FOR_BROKERS,
  },
  {
    does: "creates or changes a topic",
    line: /kafka-(topics|configs)\b.{0,400}--(create|alter)\b|\bNewTopic\s*[({]|\bTopicBuilder\s*\.|\bcreateTopics\s*\(|\bKAFKA_CREATE_TOPICS\b/,
    beside: KAFKA,
    advice: FOR_TOPICS,
  },
  {
    // The defaults of sarama, kafka-go, kafka-python and aiokafka.
    does: "starts a producer of a library whose default may be acks=1 or 0",
    line: /\bsarama\.New(Sync|Async)Producer|\bkafka\.Writer\s*\{|\bAIOKafkaProducer\s*\(|(?<!new |\w)KafkaProducer\s*\(/,
    beside: /sarama|kafka-go|^[ \t"]*(from|import) (aio)?kafka\b/m,
    advice: FOR_PRODUCERS,
  },
  {
    // Variables and options outside a container's own, as in an env file, a Dockerfile or a chart's values.
    does: "names a channel of SmallRye or Spring Cloud Stream, whose acks may default to 1",
    line: /MP_MESSAGING_OUTGOING_|-D(%[\w,-]+\.)?mp\.messaging\.outgoing\.|SPRING_CLOUD_STREAM_BINDINGS_\w{1,200}(?<!_IN_\d|_INPUT)_DESTINATION|^mp\.messaging\.outgoing\.[\w.-]{1,200}: smallrye-kafka|(^(?=\S+: )|-[-D])spring\.cloud\.stream\.bindings\.[\w-]{1,200}(?<!-in-\d|\.input)\.destination/,
    unless: /^(?![\s\S]*kafka)[\s\S]*(smallrye-|rabbit|pubsub|solace|kinesis|rocketmq|pulsar|servicebus|eventhubs)/i,
    advice: FOR_PRODUCERS,
  },
  // Log shippers, which have defaults of their own: Beats, Telegraf and Fluentd, then Logstash and OpenTelemetry.
  {
    does: "sends to Kafka",
    line: /^\s*(output\.kafka\b|\[\[outputs\.kafka\]\]|@type\s+(rd)?kafka(2|_buffered)\s*$)/,
    advice: FOR_PRODUCERS,
  },
  {
    does: "sends to Kafka",
    line: /\bkafka\s*\{|^\s+kafka(\/[\w-]+)?:\s*$/,
    beside: /^(output\s*[:{]|exporters:)/m,
    advice: FOR_PRODUCERS,
  },
  {
    // The CDK and Pulumi. MSK turns unclean election on, so a cluster that sets nothing matters too.
    does: "declares an MSK cluster",
    line: /msk\w*\.(New)?(Cfn)?(Serverless)?Cluster\s*\(|\bCfn(Serverless)?Cluster(\s*\(|\.Builder)/i,
    beside: /msk/i,
    advice:
      "check the template that cdk synth writes, or the output of kafka-topics.sh --describe, and leave this file out with --exclude",
  },
  {
    does: "configures or starts a broker",
    line: new RegExp(`${key("process roles|advertised listeners").source}|kafka-server-start.{0,400}--override`, "i"),
    beside: KAFKA,
    advice: FOR_BROKERS,
  },
];

const COMMENT = /^\s*(#|\/\/|\/?\*|;|--\s|<!--|\{[{%]?-?\s*(\/\*|#)|rem\s)/i;
const SENTENCE = /^\W*([a-z']+,? ){3}/i;
/** These name every key, and set none. */
const DESCRIBES_KEYS = /^kind: ["']?CustomResourceDefinition|"\$schema": *"https?:\/\/json-schema|"panels": *\[/m;
const LOG_OR_LOCK = /\.(log|lock|map|sum)$|[.-]lock\.(json|ya?ml)$/i;

/** Comments, prose and schemas become empty lines, which keeps the numbers of the others. */
function linesInForce({ file, text }: Input): string[] {
  const isProse = /\.txt$/i.test(file);
  return text.split(/^(?=---)/m).flatMap((document) => {
    const idle = DESCRIBES_KEYS.test(document);
    const lines = document.replace(/\n$/, "").split("\n");
    return lines.map((line) => (idle || COMMENT.test(line) || (isProse && SENTENCE.test(line)) ? "" : line));
  });
}

/** Every sign has one of these, and most files none. */
const ANY_SIGN =
  /kafka|msk|sarama|sync|isr|unclean|replica|acks|idempotence|flush|topic|rpk|roles|listeners|outgoing|bindings/i;

/** Why a text that no reader took stands in the way of a pass, if it does. */
export function unreadText({ file, text: raw }: Input): Unread | undefined {
  const text = plainSpaces(raw);
  const input = { file, text };
  if (LOG_OR_LOCK.test(file)) return undefined;
  const format = describeFormat(input);
  const found = ANY_SIGN.test(text) ? findSign(input) : undefined;
  if (!found && !format?.isKafka) return undefined;
  const what = `${format?.name ?? "this file's format"} is not read`;
  if (!found) return { file, reason: what, advice: format?.advice ?? FOR_TOPICS };
  const { sign, line } = found;
  return { file, line, reason: `${what}, and it ${sign.does}`, advice: format?.advice ?? sign.advice };
}

const TEMPLATE = /\.(j2|jinja2?|erb|epp|tftpl|tpl|tmpl|ctmpl|template)$/i;
const SERVER_FILE = /^(server|broker|controller|kafka|kraft|producer|connect)[\w.-]*\.properties\./i;
const TEMPLATE_LOGIC = /\{%|<%[^=]|%\{|^[ \t]*(\{\{|<%=|\$\{)/m;

/** A loop or a condition in a template of Kafka's settings may write any key, or leave one out. */
export function unreadTemplate({ file, text }: Input): Unread | undefined {
  const name = basename(file);
  if (!TEMPLATE.test(name) || !SERVER_FILE.test(name) || /log4j/i.test(name) || !TEMPLATE_LOGIC.test(text))
    return undefined;
  return { file, reason: "a template of Kafka's settings is not read", advice: FOR_BROKERS };
}

export function hasSign(input: Input): boolean {
  return ANY_SIGN.test(input.text) && findSign(input) !== undefined;
}

/** For code in which a reader found no topic. */
export function unreadCreation(input: Input): Unread | undefined {
  const found = findSign(input, [CREATES_BY_POSITION]);
  const reason = "source code creates a topic in a way that is not read";
  return found && { file: input.file, line: found.line, reason, advice: found.sign.advice };
}

function findSign(input: Input, signs = SIGNS): { sign: Sign; line: number } | undefined {
  const lines = linesInForce(input);
  // The folders further up may be named for Kafka by chance, as a checkout is.
  const context = `${input.file.split(/[\\/]/).slice(-3).join("/")}\n${input.text}`;
  for (const sign of signs) {
    if ((sign.beside && !sign.beside.test(context)) || sign.unless?.test(input.text)) continue;
    const index = lines.findIndex((line) => sign.line.test(line));
    if (index >= 0) return { sign, line: index + 1 };
  }
  return undefined;
}

const CONFIGURATION = /\.(properties|ya?ml|json|tf|tfvars|env|conf|cfg|ini|toml|txt|sh)$/i;
const KAFKA_NAME =
  /kafka|broker|topic|producer|strimzi|msk|compose|kustomization|^(server|controller|connect|application).*\.(properties|ya?ml)$|^values|\.tf$/i;

/** For a file whose text could not be had. */
export function isNamedAsConfiguration(file: string): boolean {
  return CONFIGURATION.test(file) && KAFKA_NAME.test(basename(file));
}

/** Any of these could configure Kafka, if only it could be opened. */
export function mayBeConfiguration(file: string): boolean {
  return CONFIGURATION.test(file);
}
