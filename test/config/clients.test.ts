// biome-ignore-all lint/suspicious/noTemplateCurlyInString: Spring writes its placeholders this way
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { explain } from "../../commands/explain.ts";
import { declareApplication } from "../../config/read/container/application.ts";
import { folder, messages } from "./helpers.ts";

const BROKER = "node.id=1\nprocess.roles=broker,controller\ndefault.replication.factor=3\nmin.insync.replicas=2\n";
const read = (files, options = {}) => explain(folder({ "server.properties": BROKER, ...files }), options);

/** The acks that counts, the factor and min ISR of each named topic, and how much is unread. */
async function summary(files, options = {}) {
  const { topics, unread } = await read(files, options);
  const named = topics.filter(({ topic }) => topic !== null && !topic.startsWith("__"));
  const replication = named.map(
    ({ settings }) => `${settings["replication.factor"].value}/${settings["min.insync.replicas"].value}`,
  );
  return [`acks=${topics[0].settings.acks.value}`, ...replication, ...unread.map(() => "unread")].join(" ");
}

describe("--client", () => {
  test.each([
    ["sarama", "1"],
    ["Kafka-Go", "0"],
    ["aiokafka@0.14.0", "1"],
    ["java", "all"],
    ["java@2.8.2", "1"],
    ["java@3", "all"],
    ["librdkafka@0.11.6", "1"],
    ["librdkafka@v1.0", "all"],
    ["kafka-python", "1"],
    ["kafka-python@3.0", "all"],
    ["spring-cloud-stream@5.0.1", "1"],
    ["spring-cloud-stream@5.0.2", "all"],
  ])("%s has acks=%s, with a producer's file or without", async (client, acks) => {
    expect(await summary({}, { client })).toBe(`acks=${acks}`);
    expect(await summary({ "p.properties": "linger.ms=5" }, { client })).toBe(`acks=${acks}`);
  });

  test("files, flags and assumptions beat it, and its origin shows", async () => {
    expect(await summary({ "p.properties": "acks=all" }, { client: "sarama" })).toBe("acks=all");
    expect(await summary({}, { client: "sarama", assume: { acks: "all" } })).toBe("acks=all");
    expect(await summary({}, { client: "java", settings: { acks: 1 } })).toBe("acks=1");
    const { topics } = await read({}, { client: "java@2.0" });
    expect(topics[0].settings.retries).toEqual({ value: 0, origin: { kind: "platform", name: "java 2.0" } });
  });

  test("idempotence that a file asks for lifts the defaults that rule it out", async () => {
    const { topics } = await read({ "p.properties": "enable.idempotence=true" }, { client: "librdkafka@0.11" });
    expect(topics[0].settings).toMatchObject({ acks: { value: "all" }, "enable.idempotence": { value: true } });
  });

  test("it is one more producer beside those of other libraries, and does not lift theirs", async () => {
    const channel = "mp.messaging.outgoing.a.connector=smallrye-kafka\n";
    expect(await summary({ "application.properties": channel }, { client: "java" })).toBe("acks=1");
    const safe = { "application.properties": `${channel}mp.messaging.outgoing.a.acks=all` };
    expect(await summary(safe, { client: "kafka-go" })).toBe("acks=0");
  });

  test("a producer in another language does not stand for it", async () => {
    const java = { "A.java": 'p.put("acks", "all");' };
    expect(await summary(java, { client: "sarama" })).toBe("acks=1");
    expect(await summary(java, { client: "java@2.8" })).toBe("acks=all");
    expect(await summary({ "a.go": "c.RequiredAcks = sarama.WaitForAll" }, { client: "sarama" })).toBe("acks=all");
  });

  test("a policy names it, and the option beats the policy", async () => {
    const files = { "isrcheck.yaml": "schema: 1\nclient: sarama\n" };
    expect(await summary(files)).toBe("acks=1");
    expect(await summary(files, { client: "franz-go" })).toBe("acks=all");
    await expect(read({ "isrcheck.yaml": "schema: 1\nclient: x\n" })).rejects.toThrow(/:2: unknown client/);
  });

  test("the version that is taken is said", async () => {
    expect(messages(await read({}, { client: "java" })).join()).toMatch(/taken to be 4\.4.*1 before 3\.0/);
  });

  test.each([
    ["samara", /unknown client "samara".*the clients are/i],
    ["saramma", /did you mean sarama\?/],
    ["java@9", /known for 0\.9 to 4\.4/],
    ["java@", /unknown version/],
    ["constructor", /unknown client/],
  ])("%s is refused", (client, cause) => expect(read({}, { client })).rejects.toThrow(cause));

  test("Java 4 does not start with six requests in flight, unless idempotence is off", async () => {
    const text = "acks=all\nmax.in.flight.requests.per.connection=6\n";
    const named = join(folder({ "p.properties": text }), "p.properties");
    await expect(explain(named, { client: "java@4.0" })).rejects.toThrow(/:2: .*does not start/);
    expect(await summary({ "p.properties": text }, { client: "java@3.9" })).toBe("acks=all");
    expect(await summary({ "p.properties": `${text}enable.idempotence=false` }, { client: "java" })).toBe("acks=all");
  });
});

const APP = "application.properties";
const ACKS = "spring.kafka.producer.acks";
const STREAM = "spring.cloud.stream";
const BINDER = `${STREAM}.kafka.binder`;
const OUT = `${STREAM}.bindings.a-out-0.destination=orders\n`;
const CHANNEL = "mp.messaging.outgoing.a.connector=smallrye-kafka\n";
const STREAMS = "application.id=totals\nbootstrap.servers=k:9092\n";
const connector = (config) => JSON.stringify({ name: "c", config: { "connector.class": "X", ...config } }, null, 1);

// biome-ignore format: one case a line
test.each([
  ["the later of two active profiles wins", { [APP]: `spring.profiles.active=a,b\n${ACKS}=0`, "application-a.yml": `${ACKS}: 1`, "application-b.yml": `${ACKS}: all` }, "acks=all"],
  ["a profile that is not active still counts", { [APP]: `spring.profiles.active=a\n${ACKS}=1`, "application-a.yml": `${ACKS}: all`, "application-b.yml": "server.port: 1" }, "acks=1"],
  ["a group's member beats its group", { [APP]: `spring.profiles.group.prod=fast\n${ACKS}=all`, "application-prod.yml": `${ACKS}: all`, "application-fast.yml": `${ACKS}: 0` }, "acks=0"],
  ["an included profile applies", { [APP]: `spring.profiles.include[0]=safe\n${ACKS}=1`, "application-safe.yml": `${ACKS}: all` }, "acks=all"],
  ["a document in a profile's file", { [APP]: `spring.profiles.active=a\n${ACKS}=all`, "application-a.yml": `x: 1\n---\nspring.config.activate.on-profile: eu\n${ACKS}: 1` }, "acks=1"],
  ["the default profile has a file", { [APP]: `${ACKS}=1`, "application-default.yml": `${ACKS}: all` }, "acks=all"],
  ["a document that only changes a placeholder", { [APP]: `x=all\n${ACKS}=\${x}\n#---\nspring.config.activate.on-profile=p\nx=0` }, "acks=0"],
  ["imports nest, and may go round", { [APP]: `spring.config.import=classpath:a.yml\n${ACKS}=1`, "a.yml": `spring.config.import: [b.properties]\n${ACKS}: 0`, "b.properties": `spring.config.import=a.yml\n${ACKS}=all` }, "acks=all"],
  ["an import that changes a placeholder", { [APP]: `spring.config.import=optional:file:./v[.yaml]\n${ACKS}=\${x:all}`, v: "x: 1" }, "acks=1"],
  ["an optional import may be absent", { [APP]: `spring.config.import=optional:x.yml\n${ACKS}=all` }, "acks=all"],
  ["a missing import", { [APP]: `spring.config.import=x.yml\n${ACKS}=all` }, "acks=all unread"],
  ["a config server", { [APP]: `spring.config.import=optional:configserver:x\n${ACKS}=all` }, "acks=all unread"],
  ["a config server without Kafka", { [APP]: "spring.config.import=configserver:x" }, "acks=all"],
  ["an application's own key", { [APP]: `${ACKS}=all\napp.kafka.audit-acks=1` }, "acks=all unread"],
  ["an unknown key of Spring's", { [APP]: `${ACKS}=all\nspring.kafka.retry.topic.replication-factor=1` }, "acks=all unread"],
  ["Streams in Spring ignores the producer's acks", { [APP]: `${ACKS}=all\nspring.kafka.streams.properties.acks=0\nspring.kafka.streams.replicationFactor=2` }, "acks=0 2/2"],
  ["Streams' topic settings in Spring", { [APP]: "spring.kafka.streams.properties[topic.min.insync.replicas]=1" }, "acks=all 3/1"],
  ["a binding without acks", { [APP]: OUT }, "acks=all unread"],
  ["a binding that only reads", { [APP]: `${STREAM}.bindings.a-in-0.destination=orders\n${BINDER}.brokers=k` }, "acks=all"],
  ["another binder", { [APP]: `${OUT}spring.rabbitmq.host=r` }, "acks=all"],
  ["Boot's acks beats required-acks", { [APP]: `${OUT}${ACKS}=all\n${BINDER}.requiredAcks=1` }, "acks=all"],
  ["the binder beats Boot", { [APP]: `${OUT}${ACKS}=all\n${BINDER}.configuration.acks=0` }, "acks=0"],
  ["producer-properties beats configuration", { [APP]: `${OUT}${BINDER}.producerProperties.acks=all\n${BINDER}.configuration.acks=0` }, "acks=all"],
  ["a binding beats its binder", { [APP]: `${OUT}${BINDER}.required-acks=all\n${STREAM}.kafka.bindings.a-out-0.producer.configuration.acks=1` }, "acks=1"],
  ["one binding's acks is not another's", { [APP]: `${OUT}${STREAM}.kafka.bindings.b-out-0.producer.configuration.acks=all` }, "acks=all unread"],
  ["the default of bindings", { [APP]: `${OUT}${BINDER}.required-acks=all\n${STREAM}.kafka.default.producer.configuration.acks=0` }, "acks=0"],
  ["a binder's environment", { [APP]: `${OUT}${BINDER}.required-acks=all\n${STREAM}.binders.k.type=kafka\n${STREAM}.binders.k.environment.${BINDER}.required-acks=1` }, "acks=1"],
  ["a binder's topics", { [APP]: `${OUT}${BINDER}.required-acks=-1\n${BINDER}.replication-factor=1` }, "acks=all 1/2"],
  ["a binding's topic", { [APP]: `${OUT}${BINDER}.required-acks=-1\n${BINDER}.replication-factor=1\n${STREAM}.kafka.bindings.a-out-0.producer.topic.replicationFactor=4\n${STREAM}.kafka.bindings.a-out-0.producer.topic.properties.min.insync.replicas=1` }, "acks=all 4/1"],
  ["a channel in YAML", { "application.yaml": "mp:\n  messaging:\n    outgoing:\n      a:\n        connector: smallrye-kafka" }, "acks=1"],
  ["kafka.acks reaches a channel", { [APP]: `${CHANNEL}kafka.acks=all` }, "acks=all"],
  ["the connector beats kafka.*", { [APP]: `${CHANNEL}kafka.acks=all\nmp.messaging.connector.smallrye-kafka.acks=0` }, "acks=0"],
  ["a second channel", { [APP]: `${CHANNEL}mp.messaging.outgoing.a.acks=all\nmp.messaging.outgoing."b.c".topic=t` }, "acks=1"],
  ["a channel of another connector", { [APP]: "mp.messaging.outgoing.a.connector=smallrye-amqp" }, "acks=all"],
  ["%prod is how it runs", { [APP]: `%prod.mp.messaging.outgoing.a.acks=all\n${CHANNEL}%dev.kafka.bootstrap.servers=k` }, "acks=all"],
  ["another %profile counts", { [APP]: `%staging,qa.mp.messaging.outgoing.a.acks=0\n${CHANNEL}mp.messaging.outgoing.a.acks=all` }, "acks=0"],
  ["Quarkus's profile file", { [APP]: `${CHANNEL}kafka.acks=all`, "application-prod.properties": "kafka.acks=1" }, "acks=1"],
  ["Streams in Quarkus", { [APP]: "quarkus.kafka-streams.application-id=x\nkafka-streams.replication.factor=1\nkafka-streams.producer.acks=1" }, "acks=1 1/2"],
  ["Micronaut", { "application.yml": "micronaut.application.name: x\nkafka:\n  producers:\n    default:\n      acks: 1" }, "acks=1"],
  ["Streams' prefix beats the plain key", { "s.properties": `${STREAMS}producer.acks=1\nacks=all\nreplication.factor=-1\ntopic.min.insync.replicas=1` }, "acks=1 3/1"],
  ["a connector in JSON", { "c.json": connector({ "producer.override.acks": 1 }) }, "acks=1"],
  ["a connector's topic groups", { "c.json": connector({ "topic.creation.default.replication.factor": 2, "topic.creation.groups": "g", "topic.creation.g.min.insync.replicas": 1 }) }, "acks=all 2/2 2/1"],
  ["a connector in .properties", { "c.properties": "name=c\nconnector.class=X\nproducer.override.acks=0" }, "acks=0"],
  ["a connector's provider", { "c.json": connector({ "producer.override.acks": "${env:A}" }) }, "acks=all unread"],
  ["a connector's own producer", { "c.json": connector({ "schema.history.internal.producer.acks": "1" }) }, "acks=all unread"],
  ["Java's comments", { "A.java": '// kafka\n/*\np.put("acks", "0");\n*/ p.put("url", "a://b"); p.put("acks", "all"); // p.put("acks", "1");' }, "acks=all"],
  ["only a comment", { "A.java": '/* kafka\np.put("acks", "0");\n*/' }, "acks=all"],
  ["two producers", { "A.java": 'a.setProperty(ProducerConfig.ACKS_CONFIG,\n  "0");\nb.put(ProducerConfig.ACKS_CONFIG, "all");\nb.put("enable.idempotence", true);' }, "acks=0"],
  ["Map.of", { "A.java": 'import static org.apache.kafka.clients.producer.ProducerConfig.ACKS_CONFIG;\nvar m = Map.of("a", b, ACKS_CONFIG, String.valueOf(1), "c", d);' }, "acks=1"],
  ["Kotlin", { "A.kt": 'val m = mapOf(ProducerConfig.ACKS_CONFIG to "all")\np[ProducerConfig.ACKS_CONFIG] = "1"\nrun()' }, "acks=1"],
  ["Scala", { "A.scala": 'val m = Map("acks" -> "0", "a" -> b)' }, "acks=0"],
  ["a variable", { "A.java": "p.put(ProducerConfig.ACKS_CONFIG, acks);" }, "acks=all unread"],
  ["a condition", { "A.java": 'p.put("acks", "all".equals(x) ? "all" : "1");' }, "acks=all unread"],
  ["a key under another name", { "A.java": 'String K = "acks"; p.put(K, "1");' }, "acks=all unread"],
  ["Streams in Java", { "A.java": 'p.put(StreamsConfig.REPLICATION_FACTOR_CONFIG, 2);\np.put(StreamsConfig.producerPrefix(ProducerConfig.ACKS_CONFIG), "1");\np.put(StreamsConfig.TOPIC_PREFIX + TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG, 1);' }, "acks=1 2/1"],
  ["NewTopic", { "A.java": 'List.of(new NewTopic("a", 6, (short) 1), new NewTopic(B, n, (short) 3).configs(Map.of("min.insync.replicas", "1")));' }, "acks=all 1/2 3/1"],
  ["NewTopic with a variable", { "A.java": 'new NewTopic("a", 6, factor);' }, "acks=all unread"],
  ["settings of one of two topics", { "A.java": 'c.put("min.insync.replicas", "1"); x(new NewTopic("a", 1, (short) 3)); x(new NewTopic("b", 1, (short) 3));' }, "acks=all 3/2 3/2 unread"],
  ["TopicBuilder", { "A.java": 'return TopicBuilder.name("a")\n  .partitions(3)\n  .replicas(2)\n  .config(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG, "1")\n  .build();' }, "acks=all 2/1"],
  ["Python", { "a.py": "from kafka import KafkaProducer\n# acks=0\np = KafkaProducer(acks=1)\nNewTopic('a', num_partitions=1, replication_factor=2)" }, "acks=1 2/2"],
  ["Python's default", { "a.py": "from aiokafka import AIOKafkaProducer\na = AIOKafkaProducer(acks='all')\nb = AIOKafkaProducer()" }, "acks=all unread"],
  ["Python's condition", { "a.py": "import kafka\nconf = {'acks': 'all' if x else 1}" }, "acks=all unread"],
  ["sarama", { "a.go": "c := sarama.NewConfig()\nc.Producer.RequiredAcks = sarama.NoResponse\nsarama.NewSyncProducer(b, c)" }, "acks=0"],
  ["kafka-go", { "a.go": 'w := kafka.Writer{RequiredAcks: kafka.RequireAll}\nkafka.TopicConfig{Topic: "a", ReplicationFactor: 1}' }, "acks=all 1/2"],
  ["franz-go", { "a.go": "kgo.NewClient(kgo.RequiredAcks(kgo.LeaderAck()))" }, "acks=1"],
  ["KafkaJS", { "a.js": "kafka.producer().send({ topic, acks: 0 });" }, "acks=0"],
  ["KafkaJS with a variable", { "a.js": "kafka.producer().send({ topic, acks });" }, "acks=all unread"],
  ["words that end in acks", { "a.js": "const kafka = { callbacks: 1, stacks: 0 };" }, "acks=all"],
])("%s", async (_, files, expected) => expect(await summary(files)).toBe(expected));

test("a flag settles what a file cannot show", async () => {
  expect(await summary({ [APP]: OUT }, { client: "spring-cloud-stream@4.1" })).toBe("acks=1");
  expect(await summary({ [APP]: OUT }, { client: "java" })).toBe("acks=all unread");
  expect(await summary({ "A.java": 'p.put("acks", x);' }, { settings: { acks: 0 } })).toBe("acks=0");
  expect(await summary({ "s.properties": `${STREAMS}acks=all` }, { client: "java@2.8" })).toBe("acks=all 1/2");
});

test("an origin has the key as the file spells it", async () => {
  const root = folder({ [APP]: `${OUT}${BINDER}.requiredAcks=1` });
  const { topics } = await explain(root, {});
  const origin = { kind: "file", file: join(root, APP), line: 2, key: `${BINDER}.requiredAcks` };
  expect(topics[0].settings.acks.origin).toEqual(origin);
});

test.each([
  [{ SPRING_KAFKA_PRODUCER_ACKS: "all", SPRING_KAFKA_PRODUCER_PROPERTIES_ACKS: "1" }, "1"],
  [{ SPRING_CLOUD_STREAM_KAFKA_BINDER_REQUIREDACKS: "0" }, "0"],
  [{ SPRING_CLOUD_STREAM_KAFKA_BINDINGS_A_OUT_0_PRODUCER_CONFIGURATION_ACKS: "0" }, "0"],
  [{ SPRING_KAFKA_PRODUCER_ACKS: "all", JAVA_TOOL_OPTIONS: `-Xmx1g -D${ACKS}=0` }, "0"],
  [{ SPRING_APPLICATION_JSON: '{"spring":{"kafka.producer":{"acks":1}}}' }, "1"],
  [{ MP_MESSAGING_OUTGOING_MY_ORDERS_ACKS: "0", MP_MESSAGING_OUTGOING_B_TOPIC: "b" }, "0,open"],
  [{ KAFKA_ACKS: "1" }, "1"],
  [{ ORDERS_ACKS: "1" }, "unread"],
  [{ QUEUE_ACKS: "manual" }, ""],
  [{ SPRING_KAFKA_PRODUCER_ACKS: "some" }, "unread"],
  [{ SPRING_KAFKA_BOOTSTRAP_SERVERS: "k:9092", MP_MESSAGING_OUTGOING_B_TOPIC: "b" }, "open"],
  [{ SPRING_KAFKA_BOOTSTRAP_SERVERS: "k:9092" }, ""],
])("the variables %j", (variables, expected) => {
  const settings = Object.entries(variables).map(([key, text], line) => ({ key, text, file: "c.yml", line }));
  const { producers = [], unread = [] } = declareApplication("app", settings) ?? {};
  expect([...producers.map(({ values }) => values.acks?.value ?? "open"), ...unread.map(() => "unread")].join()).toBe(
    expected,
  );
});
