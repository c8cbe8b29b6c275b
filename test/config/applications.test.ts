// biome-ignore-all lint/suspicious/noTemplateCurlyInString: Spring and Maven write their placeholders this way
import { expect, test, vi } from "vitest";
import { explain } from "../../commands/explain.ts";
import { folder } from "./helpers.ts";

const BROKER = "node.id=1\nprocess.roles=broker,controller\ndefault.replication.factor=3\nmin.insync.replicas=2\n";
const read = (files, options = {}) => explain(folder({ "server.properties": BROKER, ...files }), options);

/** The acks that counts, or "unread". */
async function outcome(files, options = {}) {
  const { topics, unread } = await read(files, options);
  return unread.length > 0 ? "unread" : topics[0].settings.acks.value;
}

const compose = (environment) => ({
  "compose.yaml": `services:\n  app: ${JSON.stringify({ image: "acme/app", environment })}`,
});
const pod = (variables) => {
  const env = Object.entries(variables).map(([name, value]) => `\n    - name: ${name}\n      value: "${value}"`);
  return {
    "pod.yaml": `apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - image: acme/app\n    env:${env.join("")}`,
  };
};
const app = (...lines) => ({ "a/src/main/resources/application.properties": lines.join("\n") });
const pom = (inner) => ({ "a/pom.xml": `<project>\n${inner}\n</project>` });
const artifact = (name, version) => `<artifactId>${name}</artifactId>\n<version>${version}</version>`;

const MP = "MP_MESSAGING_OUTGOING_";
const OUTGOING = "mp.messaging.outgoing";
const KAFKA_CHANNEL = { [`${MP}MY_A_CONNECTOR`]: "smallrye-kafka" };
const STREAM = "spring.cloud.stream";
const BINDER = `${STREAM}.kafka.binder`;
const IN = `${STREAM}.bindings.a-in-0.destination=orders`;
const OUT = `${STREAM}.bindings.a-out-0.destination=orders`;
const ALL = `${BINDER}.required-acks=all`;
const BINDING = `${STREAM}.kafka.bindings.a-out-0.producer`;
const PREFIX = `${BINDER}.transaction.transaction-id-prefix`;
const TRANSACTIONAL = `${BINDER}.transaction.producer.configuration.acks`;
const K = `${STREAM}.binders.k`;
const STARTER = "spring-cloud-starter-stream-kafka";
const BOOT = "spring.kafka.producer";
const EMITTER = {
  "a/src/main/A.java": 'import org.eclipse.microprofile.reactive.messaging.*;\n@Outgoing("a") String next() {}',
};
const ACTIVE = "SPRING_PROFILES_ACTIVE";
const ON = "#---\nspring.config.activate.on-profile=";
const SAFE_IN_PROD = app(`${BOOT}.acks=1`, "spring.profiles.active=prod", `${ON}prod`, `${BOOT}.acks=all`);
const WEAK_TOGETHER = app(`${BOOT}.acks=\${x:all}`, `${ON}a`, "x=${y:all}", `${ON}b`, "y=1");
const QUARKUS = app(`${OUTGOING}.a.topic=t`, "%prod.kafka.acks=all");
const secret = (name, more = "") => ({
  "pod.yaml": `${pod({ A: more })["pod.yaml"]}\n    - {name: ${name}, valueFrom: {secretKeyRef: {name: s, key: k}}}`,
});
const WORKER = "bootstrap.servers=k:9092\noffset.storage.topic=offsets\n";
const BRIDGE = {
  "a/src/main/A.java": 'import org.springframework.cloud.stream.function.StreamBridge;\nbridge.send("x", m);',
};

// biome-ignore format: one case a line
test.each([
  ["a channel in Compose", compose(KAFKA_CHANNEL), "unread"],
  ["a channel in a pod, by any attribute", pod({ [`${MP}A_MERGE`]: "true" }), "unread"],
  ["a channel in JVM options", compose({ JAVA_OPTS: `-D${OUTGOING}.a.topic=t` }), "unread"],
  ["a channel of a profile", compose({ [`_PROD_${MP}A_TOPIC`]: "t" }), "unread"],
  ["a channel in an env file", { "prod.env": `${MP}A_TOPIC=t` }, "unread"],
  ["a channel that starts as another does", compose({ [`${MP}A_ACKS`]: "all", [`${MP}A_B_TOPIC`]: "t" }), "unread"],
  ["a channel with its acks", compose({ ...KAFKA_CHANNEL, [`${MP}MY_A_ACKS`]: "all", [`${MP}MY_A_MERGE`]: "true" }), "all"],
  ["a channel with a shared acks", compose({ ...KAFKA_CHANNEL, KAFKA_ACKS: "all" }), "all"],
  ["a channel of another connector", pod({ [`${MP}A_CONNECTOR`]: "smallrye-amqp", [`${MP}A_ADDRESS`]: "q" }), "all"],
  ["a channel that a file has", { ...compose(KAFKA_CHANNEL), ...app(`${OUTGOING}.my-a.acks=all`) }, "all"],
  ["a channel that a file has, by any attribute", { ...pod({ [`${MP}MY_A_MERGE`]: "true" }), ...app(`${OUTGOING}.my-a.acks=all`) }, "all"],
  ["a channel that the file lacks", { ...compose(KAFKA_CHANNEL), ...app(`${OUTGOING}.my.acks=all`) }, "unread"],
  ["a file's shared acks", { ...compose(KAFKA_CHANNEL), ...app("quarkus.http.port=80", "kafka.acks=all") }, "all"],
  ["a shared acks of one application in two", { ...compose(KAFKA_CHANNEL), ...app("quarkus.http.port=80", "kafka.acks=all"), "b/src/application.properties": `${OUTGOING}.b.acks=all` }, "unread"],
  ["a container's dead letters", compose({ MP_MESSAGING_INCOMING_A_FAILURE_STRATEGY: "dead-letter-queue" }), "unread"],
  ["a container's output", compose({ SPRING_CLOUD_STREAM_BINDINGS_A_OUT_0_DESTINATION: "t" }), "unread"],
  ["a container's output that a file has", { ...compose({ SPRING_CLOUD_STREAM_BINDINGS_A_OUT_0_DESTINATION: "t" }), ...app(`${BINDING}.configuration.acks=all`) }, "all"],
  ["a container's input", pod({ SPRING_CLOUD_STREAM_BINDINGS_A_IN_0_DESTINATION: "t", SPRING_CLOUD_STREAM_KAFKA_BINDER_BROKERS: "k" }), "all"],
  ["a container's binder, for a file that only reads", { ...compose({ SPRING_CLOUD_STREAM_KAFKA_BINDER_BROKERS: "k" }), ...app(IN) }, "all"],
  ["a container's transactions", { ...compose({ SPRING_CLOUD_STREAM_KAFKA_BINDER_TRANSACTION_TRANSACTIONIDPREFIX: "t" }), ...app(`${BINDING}.configuration.acks=all`) }, "unread"],
  ["two variables of options", compose({ JAVA_OPTS: `-D${BOOT}.acks=1`, JAVA_TOOL_OPTIONS: `-D${BOOT}.acks=all` }), "1"],
  ["a variable beside one that is read", compose({ SPRING_KAFKA_PRODUCER_ACKS: "all", CATALINA_OPTS: `-D${BOOT}.acks=1` }), "unread"],
  ["an option beside one that is read", compose({ JAVA_OPTS: `-D${BOOT}.acks=all -Dapp.topic.replication-factor=1` }), "unread"],
  ["a placeholder that a pod weakens", { ...app(`${BOOT}.acks=\${LEVEL:all}`), ...pod({ LEVEL: "1" }) }, "unread"],
  ["a placeholder that a pod keeps", { ...app(`${BOOT}.acks=\${LEVEL:all}`), ...pod({ LEVEL: "-1", LOG_LEVEL: "1" }) }, "all"],
  ["a factor that Compose lowers", { ...app(OUT, ALL, `${BINDER}.replicationFactor=\${app.rf:3}`), ...compose(["APP_RF=1"]) }, "unread"],
  ["a factor that Compose raises", { ...app(OUT, ALL, `${BINDER}.replicationFactor=\${RF:3}`), ...compose({ RF: 4 }) }, "all"],
  ["a placeholder in the starting profile's file", { ...app("spring.profiles.active=p"), "a/src/main/resources/application-p.properties": `${BOOT}.acks=\${LEVEL:all}`, ...pod({ LEVEL: "1" }) }, "unread"],
  ["options that the image may not read", compose({ JAVA_OPTS: `-D${BOOT}.acks=all`, SPRING_KAFKA_PRODUCER_ACKS: "1" }), "1"],
  ["options that the JVM reads", compose({ JAVA_TOOL_OPTIONS: `-D${BOOT}.acks=all`, SPRING_KAFKA_PRODUCER_ACKS: "1" }), "all"],
  ["options of which the image may read one", compose({ JAVA_OPTS: `-D${BOOT}.acks=1`, JVM_OPTS: `-D${BOOT}.properties.acks=all` }), "1"],
  ["JSON from a Secret", secret("SPRING_APPLICATION_JSON"), "unread"],
  ["JSON from an unset variable", compose({ SPRING_APPLICATION_JSON: "${ISRCHECK_UNSET}" }), "unread"],
  ["JSON with a password from elsewhere", compose({ SPRING_APPLICATION_JSON: '{"password":"${ISRCHECK_UNSET}"}' }), "all"],
  ["options from a Secret, beside Kafka", secret("JAVA_OPTS", "kafka:9092"), "unread"],
  ["options from a Secret, with no sign of Kafka", secret("JAVA_OPTS"), "all"],
  ["a channel of one application in two", { ...compose(KAFKA_CHANNEL), ...app(`${OUTGOING}.my-a.acks=all`), "b/application.properties": `${OUTGOING}.b.acks=all` }, "unread"],
  ["a channel that one application has, and the other shares", { ...compose(KAFKA_CHANNEL), ...app(`${OUTGOING}.my-a.acks=all`), "b/application.properties": `${OUTGOING}.b.topic=t\nkafka.acks=all` }, "all"],

  ["the starting profile, chosen again", { ...SAFE_IN_PROD, ...pod({ [ACTIVE]: "prod" }) }, "all"],
  ["the starting profile and another", { ...SAFE_IN_PROD, ...compose({ [ACTIVE]: "cloud, prod" }) }, "all"],
  ["a profile that no file names", { ...SAFE_IN_PROD, ...pod({ [ACTIVE]: "cloud" }) }, "1"],
  ["a profile in a Dockerfile", { ...SAFE_IN_PROD, Dockerfile: 'CMD ["java", "-Dspring.profiles.active=cloud"]' }, "1"],
  ["a profile that is not shown", { ...SAFE_IN_PROD, ...secret(ACTIVE) }, "1"],
  ["a profile that is shown in part", { ...SAFE_IN_PROD, "a.env": `${ACTIVE}=prod\${SUFFIX}` }, "1"],
  ["a profile through a placeholder", { ...app(`${BOOT}.acks=1`, "spring.profiles.active=${STAGE:prod}", `${ON}prod`, `${BOOT}.acks=all`), "b/application.properties": "quarkus.profile=${STAGE:prod}", ...pod({ STAGE: "qa" }) }, "1"],
  ["a profile for a ConfigMap's file", { ...pod({ [ACTIVE]: "cloud" }), "map.yaml": `apiVersion: v1\nkind: ConfigMap\ndata: ${JSON.stringify({ "application.properties": Object.values(SAFE_IN_PROD)[0] })}` }, "1"],
  ["a profile beside an included one's file", { ...app(`${BOOT}.acks=1`, "spring.profiles.active=prod", "spring.profiles.include=c", `${ON}prod`, `${BOOT}.acks=all`), "a/src/main/resources/application-c.properties": "a=b", ...pod({ [ACTIVE]: "cloud" }) }, "1"],
  ["one of two starting profiles", { ...app(`${BOOT}.acks=1`, "spring.profiles.active=prod,c", `${ON}prod`, `${BOOT}.acks=all`), "a/src/main/resources/application-c.properties": "a=b", ...pod({ [ACTIVE]: "c" }) }, "1"],
  ["profiles that nothing joins", WEAK_TOGETHER, "all"],
  ["profiles that a container joins", { ...WEAK_TOGETHER, ...compose([`${ACTIVE}=a,b`]) }, "1"],
  ["a profile that a container includes", { ...WEAK_TOGETHER, ...pod({ [ACTIVE]: "a", SPRING_PROFILES_INCLUDE: "b" }) }, "1"],
  ["a profile of Quarkus", { ...QUARKUS, ...pod({ QUARKUS_PROFILE: "staging" }) }, "1"],
  ["Quarkus's dev profile, with a file", { ...QUARKUS, "a/src/main/resources/application-dev.properties": "a=b", ...pod({ QUARKUS_PROFILE: "dev" }) }, "1"],
  ["two profiles of Quarkus", { ...QUARKUS, ...pod({ QUARKUS_PROFILE: "prod,eu" }) }, "all"],
  ["a profile of the other framework", { ...QUARKUS, ...pod({ [ACTIVE]: "staging" }) }, "all"],
  ["a profile that leaves code's channel open", { ...EMITTER, ...app("%prod.kafka.acks=all"), "a/src/main/resources/application-qa.properties": "a=b", ...pod({ QUARKUS_PROFILE: "qa" }) }, "unread"],

  ["transactions ignore a binding's acks", app(OUT, `${BINDING}.configuration.acks=all`, `${PREFIX}=\${random.uuid}`), "unread"],
  ["transactions ignore a dead letter queue's acks", app(IN, `${STREAM}.kafka.default.consumer.enableDlq=true`, `${STREAM}.kafka.default.consumer.dlqProducerProperties.configuration.acks=all`, `${PREFIX}=t`), "unread"],
  ["transactions with their own acks", app(OUT, `${BINDING}.configuration.acks=1`, `${PREFIX}=t`, `${TRANSACTIONAL}=all`), "all"],
  ["transactions beat the binder", app(OUT, ALL, `${PREFIX}=t`, `${TRANSACTIONAL}=1`), "1"],
  ["transactions that are off", app(OUT, `${BINDER}.required-acks=1`, `${PREFIX}=`, `${TRANSACTIONAL}=all`), "1"],
  ["transactions in an environment", app(OUT, `${BINDING}.configuration.acks=all`, `${K}.environment.${PREFIX}=t`), "unread"],
  ["a transaction manager", app(OUT, ALL, `${BINDING}.transactionManager=m`), "unread"],
  ["a binder that does not inherit", app(OUT, ALL, `${K}.inheritEnvironment=false`, `${K}.environment.${BINDER}.brokers=k`), "unread"],
  ["a binder that is not the default", app(OUT, `${K}.defaultCandidate=false`, `${K}.environment.${ALL}`), "unread"],
  ["a binder that is named as the default", app(OUT, `${STREAM}.default-binder=k`, `${K}.defaultCandidate=false`, `${K}.environment.${ALL}`), "all"],
  ["another binder as the default", app(OUT, `${K}.type=rabbit`, "spring.kafka.consumer.group-id=g"), "all"],
  ["a binding in an environment", app(IN, `${K}.environment.${BINDING}.sync=true`), "unread"],
  ["a Streams binder by its type", app(OUT, `${K}.type=kstream`), "unread"],
  ["code beside one safe binder of two", { ...BRIDGE, ...app(`${K}.environment.${ALL}`, `${STREAM}.binders.j.type=kafka`, `${STREAM}.bindings.a-in-0.binder=j`) }, "unread"],
  ["code beside a weak default of bindings", { ...BRIDGE, ...app(OUT, ALL, `${BINDING}.configuration.acks=all`, `${STREAM}.kafka.default.producer.configuration.acks=1`) }, "unread"],
  ["a placeholder that an environment redefines", app(OUT, `${BINDER}.required-acks=\${level}`, "level=all", `${K}.environment.level=1`), "unread"],
  ["a placeholder that an environment leaves", app(OUT, `${BINDER}.required-acks=\${level}`, "level=1", `${K}.environment.other=all`), "1"],
  ["a function with no binding", app(IN, "spring.cloud.function.definition=a;b"), "unread"],
  ["a function with no binding, and a shared acks", app(IN, ALL, "spring.cloud.function.definition=a;b"), "all"],
  ["composed functions with an input", app(`${STREAM}.bindings.ab-in-0.destination=t`, "spring.cloud.function.definition=a|b"), "all"],
  ["a function with a renamed input", app(`${STREAM}.function.bindings.a-in-0=input`, `${STREAM}.bindings.input.destination=t`, "spring.cloud.function.definition=a"), "all"],
  ["a function that is a component", { ...app(IN), "a/src/main/A.java": "@Component\npublic class A implements Function<B, C> {}" }, "unread"],
  ["a component whose output is configured", { ...app(IN, `${BINDING}.configuration.acks=all`), "a/src/main/A.java": "@Service class A implements UnaryOperator<B> {}" }, "all"],
  ["a renamed output", app(IN, `${STREAM}.function.bindings.a-out-0=events`), "unread"],

  ["binder 3.0.7", { ...app(OUT, ALL), ...pom(artifact(STARTER, "3.0.7.RELEASE")) }, "unread"],
  ["binder 3.0.10", { ...app(OUT, ALL), ...pom(artifact(STARTER, "3.0.10.RELEASE")) }, "all"],
  ["an old binder with a factor", { ...app(OUT, ALL, `${BINDER}.replicationFactor=3`), ...pom(artifact(STARTER, "2.1.0")) }, "all"],
  ["an old binder that creates nothing", { ...app(IN, `${BINDER}.autoCreateTopics=false`), ...pom(artifact(STARTER, "2.1.0")) }, "all"],
  ["an old binder that only reads", { ...app(IN), "a/build.gradle": `implementation 'g:${STARTER}:2.1.2.RELEASE'` }, "unread"],
  ["an old binder with no configuration", pom(`<v>2.2.1</v>${artifact(STARTER, "${v}")}`), "unread"],
  ["an old binder in a catalog", { ...app(IN), "gradle/libs.versions.toml": `[versions]\ns = "3.0.4"\n[libraries]\nb = { module = "g:${STARTER}", version.ref = "s" }` }, "unread"],
  ["an old binder of another module", { ...app(IN), "b/pom.xml": "<v>Hoxton.SR3</v>" }, "all"],
  ["a parent's old train", { ...app(IN), "pom.xml": "<v>Hoxton.SR7</v>", ...pom(STARTER) }, "unread"],
  ["a later train, and a comment", { ...app(IN), ...pom(`<!-- Finchley.SR1 --><v>Hoxton.SR12</v>${STARTER}`) }, "all"],
  ["an old Java client", { ...app(`${BOOT}.retries=3`), ...pom(artifact("kafka-clients", "2.8.1")) }, "unread"],
  ["an old Java client with acks", { ...app(`${BOOT}.acks=all`), ...pom(artifact("kafka-clients", "2.8.1")) }, "all"],
  ["an old Boot", { ...app(`${BOOT}.retries=3`), "a/build.gradle.kts": 'id("org.springframework.boot") version "2.5.15"' }, "unread"],
  ["an old Boot with a new client", { ...app(`${BOOT}.retries=3`), ...pom(`${artifact("spring-boot-starter-parent", "2.5.15")}<kafka.version>3.1.2</kafka.version>`) }, "all"],
  ["Quarkus's version is not Streams'", { "s.properties": "application.id=a\nacks=all", "build.gradle": "implementation 'io.quarkus:quarkus-kafka-streams:2.16.0'" }, "all"],
  ["old Streams", { "s.properties": "application.id=a\nacks=all", "build.sbt": '"org.apache.kafka" % "kafka-streams" % "2.8.1"' }, "unread"],

  ["a retry topic", app("mp.messaging.incoming.a.failure-strategy=delayed-retry-topic"), "1"],
  ["dead letters for every channel", app("mp.messaging.incoming.a.topic=t", "mp.messaging.connector.smallrye-kafka.failure-strategy=dead-letter-queue"), "1"],
  ["a starting profile in a placeholder", app(`${OUTGOING}.a.topic=t`, "%prod.kafka.acks=all", "quarkus.profile=${STAGE:qa}"), "1"],
  ["code's channel, configured for dev alone", { ...EMITTER, ...app("%dev.kafka.acks=all") }, "unread"],
  ["code's channel, configured in a file for dev", { ...EMITTER, ...app("quarkus.http.port=80"), "a/src/main/resources/application-dev.properties": "kafka.acks=all" }, "unread"],
  ["code's channel, configured in a file for prod", { ...EMITTER, ...app("quarkus.http.port=80"), "a/src/main/resources/application-prod.properties": "kafka.acks=all" }, "all"],
  ["code's channel, configured for tests", { ...EMITTER, "a/src/test/application.properties": `${OUTGOING}.a.acks=all` }, "unread"],
])("%s", async (_, files, expected) => expect(await outcome(files)).toBe(expected));

test("what the advice names settles it", async () => {
  const [{ advice }] = (await read(compose(KAFKA_CHANNEL))).unread;
  expect(await outcome(compose({ ...KAFKA_CHANNEL, [/MP_\w+/.exec(advice)[0]]: "all" }))).toBe("all");
  expect(await outcome(compose(KAFKA_CHANNEL), { client: "smallrye" })).toBe("1");
  const old = { ...app(`${BOOT}.retries=3`), ...pom(artifact("kafka-clients", "2.8.1")) };
  expect(await outcome(old, { client: "java@2.8" })).toBe("1");
  vi.stubEnv("LEVEL", "1");
  const filled = await outcome({ ...app(`${BOOT}.acks=\${LEVEL:all}`), ...pod({ LEVEL: "1" }) });
  vi.unstubAllEnvs();
  expect(filled).toBe("1");
});

test("--acks settles what a Secret hides", async () => {
  expect(await outcome(secret("SPRING_APPLICATION_JSON"), { settings: { acks: "all" } })).toBe("all");
});

test("a chosen profile is judged once, and a warning says what chose it", async () => {
  const files = { ...SAFE_IN_PROD, "a/src/main/resources/application-qa.properties": `${BOOT}.retries=1` };
  const { topics, warnings } = await read({ ...files, ...pod({ [ACTIVE]: "qa" }), "a.env": `\n${ACTIVE}=cloud` });
  expect(topics.flatMap(({ client }) => client?.split(/[\\/]/).at(-1) ?? []).sort()).toEqual([
    "application-qa.properties (qa)",
    "application.properties (cloud)",
    "application.properties (prod)",
  ]);
  expect(warnings.filter(({ file }) => file?.endsWith("a.env"))).toMatchObject([{ line: 2 }]);
});

test.each([
  ["3.0.4", app(OUT, ALL), "unread"],
  ["3.0.4", { "p.properties": "bootstrap.servers=k\nacks=all" }, "unread"],
  ["3.0.4", app(OUT, ALL, `${BINDER}.replication-factor=3`), "all"],
  ["3.0.8", app(OUT, ALL), "all"],
])("the topics of --client spring-cloud-stream@%s: %j", async (version, files, expected) => {
  expect(await outcome(files, { client: `spring-cloud-stream@${version}` })).toBe(expected);
});

test.each([
  { "worker.properties": `${WORKER}confluent.topic.replication.factor=1` },
  compose({ CONNECT_BOOTSTRAP_SERVERS: "k", CONNECT_CONFLUENT_TOPIC_REPLICATION_FACTOR: "1" }),
])("a worker's own topic is judged: %j", async (files) => {
  const own = (await read(files)).topics.find(({ topic }) => topic === "<confluent.topic.replication.factor>");
  expect(own.settings["replication.factor"].value).toBe(1);
});

test("an old binder is reported at its version", async () => {
  const { unread } = await read({ ...app(OUT, ALL), ...pom(`<!--\n-->\n${artifact(STARTER, "3.0.7.RELEASE")}`) });
  expect(unread).toMatchObject([{ file: expect.stringMatching(/pom\.xml$/), line: 5 }]);
});
