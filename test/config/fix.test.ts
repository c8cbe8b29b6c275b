import { expect, test } from "vitest";
import { NO_COLORS } from "../../report/text/terminal.ts";
import { describeFix } from "../../report/words/fix.ts";
import { noteLine } from "../../report/words/note.ts";
import { applyFixes, optionsOf } from "./apply-fix.ts";
import { built, gate } from "./gate.ts";
import { folder } from "./helpers.ts";

const { annotationsOf, render, renderPage } = built("report/render");

const VOTERS = "controller.quorum.voters=7@c7:9093,8@c8:9093,9@c9:9093";
const broker = (id, ...lines) => [`node.id=${id}`, "process.roles=broker", VOTERS, ...lines, ""].join("\n");
const SAFE = broker(1, "default.replication.factor=3", "min.insync.replicas=2");
const CREATE = "kafka-topics.sh --bootstrap-server b:9092 --create --topic";

const kafka = (replicas, config) => `apiVersion: kafka.strimzi.io/v1beta2
kind: Kafka
metadata: {name: shop}
spec:
  kafka:
    version: 3.9.0
    replicas: ${replicas}
    storage: {type: persistent-claim}
    config: ${config}
  zookeeper: {replicas: 3}
`;
const topic = (name, replicas) => `---
apiVersion: kafka.strimzi.io/v1beta2
kind: KafkaTopic
metadata: {name: ${name}, labels: {strimzi.io/cluster: shop}}
spec:
  replicas: ${replicas}
`;

/** The distinct lines of the fixes, and the exit code once their edits are made. */
async function repair(files, flags = {}) {
  const root = folder(files);
  const paths = Object.keys(files).length > 0 ? [root] : [];
  const { exit, result, complaint } = await gate("check", paths, optionsOf(flags));
  expect(complaint ?? exit).toBe(1);
  const notes = result.results
    .flatMap((group) => describeFix(group))
    .map((note) => noteLine(note).replaceAll(`${root}/`, ""));
  const fixes = result.results.flatMap(({ fix }) => fix ?? []);
  const after = await gate("check", paths, optionsOf(applyFixes(fixes, flags)));
  const lines = (label) =>
    [...new Set(notes)].flatMap((note) => (note.startsWith(label) ? note.slice(label.length + 2) : []));
  return {
    result,
    after: after.complaint ?? after.exit,
    fix: lines("Fix"),
    edits: lines("Edit"),
    needed: lines("Do"),
    also: lines("Also"),
  };
}

test.each([
  [
    "every broker's file, and the controller's",
    {
      "1.properties": broker(1, "default.replication.factor=3", "min.insync.replicas=1"),
      "2.properties": broker(2, "default.replication.factor=3"),
      "3.properties": broker(3, "default.replication.factor=3", "min.insync.replicas=2"),
      "7.properties": broker(7, "default.replication.factor=3").replace("=broker", "=controller"),
    },
    {},
    [
      "1.properties:5: set min.insync.replicas=2",
      "2.properties:4: add min.insync.replicas=2",
      "7.properties:4: add min.insync.replicas=2",
    ],
  ],
  [
    "every weak producer, in its own words",
    {
      "b.properties": SAFE,
      "p.properties": "bootstrap.servers=b\nrequest.required.acks=0\n",
      "q.properties": "bootstrap.servers=b\nlinger.ms=1\n",
      "s/application.yml": "spring:\n  kafka:\n    producer:\n      acks: 1\n",
      "t.sh": "kafka-console-producer --topic a --request-required-acks 1",
    },
    {},
    [
      "p.properties:2: set request.required.acks=all",
      "s/application.yml:4: set spring.kafka.producer.acks=all",
      "t.sh:1: set --request-required-acks all",
    ],
  ],
  [
    "Bitnami's prefix, though the key beside it lacks it",
    {
      "compose.yaml": `services:
  kafka:
    image: bitnami/kafka:3.9
    deploy: {replicas: 3}
    environment:
      - KAFKA_ZOOKEEPER_CONNECT=zk:2181
      - KAFKA_DEFAULT_REPLICATION_FACTOR=3
      - KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR=3
      - KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR=3
      - KAFKA_TRANSACTION_STATE_LOG_MIN_ISR=2
`,
    },
    {},
    ["compose.yaml:7: add KAFKA_CFG_MIN_INSYNC_REPLICAS=2"],
  ],
  [
    "more brokers, and the key that counts them",
    { "k.yaml": kafka(2, "{default.replication.factor: 2, min.insync.replicas: 2}") + topic("a", 2) },
    {},
    [
      "k.yaml:9: set default.replication.factor=3",
      "k.yaml:16: set spec.replicas=3",
      "k.yaml:7: set spec.kafka.replicas=3",
    ],
  ],
  [
    "a map that is empty",
    { "k.yaml": kafka(3, "{}") },
    {},
    [
      "k.yaml:5: add default.replication.factor=3 to spec.kafka.config",
      "k.yaml:5: add min.insync.replicas=2 to spec.kafka.config",
    ],
  ],
  [
    "a script's variable, and what only the absent brokers could say",
    { "t.sh": `RF=1\n${CREATE} a --replication-factor $RF` },
    {},
    [
      "t.sh:1: set RF=3",
      "t.sh:2: add --config min.insync.replicas=2",
      "t.sh:2: add --config unclean.leader.election.enable=false",
    ],
  ],
  ["the flag that beats a file", { "b.properties": SAFE }, { minIsr: "1" }, ["check with --min-isr 2"]],
  ["a library's default", { "b.properties": SAFE }, { client: "sarama" }, ["check with --acks all"]],
  [
    "flags alone",
    {},
    { rf: "2", brokers: "2" },
    ["check with --rf 3", "check with --min-isr 2", "check with --brokers 3"],
  ],
  [
    "idempotence, with what it needs",
    {
      "b.properties": SAFE,
      "p.properties":
        "bootstrap.servers=b\nacks=1\nenable.idempotence=false\nmax.in.flight.requests.per.connection=9\n",
    },
    { require: "no-duplicates" },
    [
      "p.properties:2: set acks=all",
      "p.properties:3: set enable.idempotence=true",
      "p.properties:4: set max.in.flight.requests.per.connection=1",
    ],
  ],
])("a fix names %s", async (_, files, flags, edits) => {
  const found = await repair(files, flags);
  expect([found.edits.toSorted(), found.needed, found.after]).toEqual([edits.toSorted(), [], 0]);
});

test("a topic that wants another min ISR than the brokers' gets its own", async () => {
  const { edits, after } = await repair({
    "k.yaml": kafka(3, "{default.replication.factor: 3, min.insync.replicas: 2}") + topic("cache", 2),
    "isrcheck.yaml": "schema: 1\ntopics:\n  - match: cache\n    survive: stop=any\n",
  });
  expect([edits, after]).toEqual([["k.yaml:14: add min.insync.replicas=1 to spec.config"], 0]);
});

test("a topic that passes keeps the min ISR that a fix takes from the brokers", async () => {
  const { edits, after } = await repair({
    "k.yaml": kafka(3, "{default.replication.factor: 3, min.insync.replicas: 1}") + topic("cache", 2),
    "isrcheck.yaml": "schema: 1\ntopics:\n  - match: cache\n    survive: stop=any\n",
  });
  expect([edits, after]).toEqual([
    ["k.yaml:9: set min.insync.replicas=2", "k.yaml:14: add min.insync.replicas=1 to spec.config"],
    0,
  ]);
});

test("one variable for the factor and min ISR is not set to either", async () => {
  const script = `N=1\n${CREATE} a --replication-factor $N --config min.insync.replicas=$N`;
  const { edits, needed } = await repair({ "b.properties": SAFE, "t.sh": script });
  expect(edits).toEqual([]);
  expect(needed).toContain("write min.insync.replicas=2 by itself for a: N (t.sh:1) gives both the factor and min ISR");
});

test("a listing gets commands, with the topic's name as one word, in every format", async () => {
  const listing = "Topic: a;b<i> TopicId: x PartitionCount: 1 ReplicationFactor: 2 Configs: min.insync.replicas=1\n";
  const { result, edits, needed } = await repair({ "l.txt": listing });
  expect(edits).toEqual([]);
  expect(needed).toEqual([
    expect.stringMatching(/lists 3 brokers for each partition: kafka-reassign-partitions.sh .* --execute$/),
    expect.stringMatching(/: kafka-configs.sh .* --entity-name 'a;b<i>' --add-config min.insync.replicas=2$/),
  ]);
  const style = { colors: NO_COLORS, program: "isrcheck" };
  const [text, ...marked] = ["text", "markdown", "junit"].map((name) => render(result, name, style));
  marked.push(renderPage(result, "isrcheck"));
  for (const output of [text, ...marked, annotationsOf(result)[0].message]) {
    expect(output.replaceAll("\\", "")).toContain("--add-config min.insync.replicas=2");
  }
  for (const output of marked) expect(output).not.toContain("a;b<i>");
});
