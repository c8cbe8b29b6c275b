import * as fs from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { explain } from "../../commands/explain.ts";
import { folder, load, messages, refusal } from "./helpers.ts";

const SAFE = { "server.properties": "node.id=1\ndefault.replication.factor=3\nmin.insync.replicas=2\n" };

/** The unread files of a folder that also holds a safe broker, which must still be read. */
async function unreadBeside(files, options = {}) {
  const root = folder({ ...SAFE, ...files });
  const { topics, unread } = await load([root], options);
  expect(topics.map(({ model }) => model?.minInsyncReplicas)).toContain(2);
  return unread.map((one) => ({ ...one, file: relative(root, one.file) }));
}

test.each([
  ["hosts.yml", "kafka_broker:\n  hosts:\n    b1:\n", "Ansible"],
  ["hosts", "[kafka_broker]\nb1\n", "Ansible"],
  ["group_vars/all.yml", "kafka_min_insync_replicas: 1\nssl_password: hunter2\n", "min.insync.replicas"],
  ["vars.yml", "custom:\n  default.replication.factor: 1\n", "replication factor"],
  ["state.yaml", "topics:\n  orders:\n    partitions: 6\n    replication: 3\n", "kafka-gitops"],
  ["t.yaml", "apiVersion: kafka.jikkou.io/v1\nkind: KafkaTopic\nspec:\n  replicas: 3\n", "Jikkou"],
  ["t.yaml", "context: shop\nprojects:\n  - name: a\n", "JulieOps"],
  ["mm2.properties", "clusters = a, b\na.bootstrap.servers=a:9092\n", "MirrorMaker"],
  ["Dockerfile", "FROM apache/kafka\nENV KAFKA_UNCLEAN_LEADER_ELECTION_ENABLE true\n", "unclean"],
  ["beans.xml", '<beans>\n<entry key="bootstrap.servers"/><entry key="acks" value="1"/>\n</beans>\n', "acks"],
  ["site.xml", "<p>\n<name>min.insync.replicas</name>\n</p>\n", "XML"],
  ["telegraf.conf", "[[outputs.kafka]]\n  required_acks = 1\n", "acks"],
  ["filebeat.yml", "output.kafka:\n  hosts: [b1]\n", "sends to Kafka"],
  ["filebeat.yml", "output:\n  kafka:\n    hosts: [b1]\n", "sends to Kafka"],
  ["logstash.conf", 'output {\n  kafka {\n    topic_id => "logs"\n  }\n}\n', "sends to Kafka"],
  ["app.ini", "[kafka]\nacks=1\n", "an INI"],
  ["prod.env", "KAFKA_CFG_MIN_INSYNC_REPLICAS=1\nPASSWORD=hunter2\n", "min.insync.replicas"],
  ["task.json", '{"environment":[{"name":"KAFKA_DEFAULT_REPLICATION_FACTOR","value":"1"}]}', "replication factor"],
  ["appsettings.json", '{\n"Kafka": {\n"Acks": "Leader" } }', "acks"],
  ["main.go", "package main\nfunc f() { c.Producer.RequiredAcks = level }\n", "acks"],
  ["main.go", "package main\nvar p = sarama.NewSyncProducer(hosts, nil)\n", "default may be acks=1"],
  ["send.py", "from kafka import KafkaProducer\np = KafkaProducer(acks=level, password='hunter2')\n", "acks"],
  ["send.ts", 'import { Kafka } from "kafkajs";\nawait producer.send({ topic, acks: level });\n', "acks"],
  ["send.rs", 'use rdkafka;\nconfig.set("acks", level);\n', "acks"],
  ["admin.rb", 'kafka.create_topic("a", replication_factor: n)\n', "replication factor"],
  ["job.nomad", 'job "k" {\n  env {\n    KAFKA_PROCESS_ROLES = "broker"\n  }\n}\n', "broker"],
  ["server.properties.gz.properties", Buffer.from([0x1f, 0x8b, 0, 0]), "binary"],
  ["broken.properties", "node.id=2\nmin.insync.replicas=two\n", "min.insync.replicas"],
])("%s is unread: %j", async (name, content, cause) => {
  const unread = await unreadBeside({ [name]: content });
  expect(unread).toMatchObject([{ file: name, reason: expect.stringContaining(cause) }]);
  expect(unread[0].advice).toContain("--exclude");
  expect(JSON.stringify(unread)).not.toContain("hunter2");
});

test.each([
  ...[".orig", ".bak", ".bak.2", "~", ".swp", ".rej", ".rpmsave"].map((end) => [
    `server.properties${end}`,
    "node.id=1\n",
  ]),
  ["README.md", "min.insync.replicas=1\n"],
  ["docs/tuning.adoc", "acks=1\nlinger.ms=5\n"],
  ["notes.txt", "Last year we had min.insync.replicas=1 by mistake.\nIt is fixed.\n"],
  ["main.go", "package main\n// With Kafka, min.insync.replicas=1 is unsafe.\n"],
  ["cassandra.yaml", "keyspace:\n  replication_factor: 1\n"],
  ["tcp.c", "int acks = 0;\n"],
  ["stacks.py", "import kafka\nstacks = racks = 1\n"],
  ["alerts.yml", "rules:\n  - expr: kafka_underminisr > 0 or kafka_uncleanleaderelectionspersec > 0\n"],
  ["crd.yaml", "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec:\n  minInsyncReplicas: {}\n"],
  ["kafka.log", "[2024-01-01] INFO KafkaConfig values:\n\tmin.insync.replicas = 1\n\tis all that it says\n"],
  ["kafka.png", Buffer.from([0x89, 0, 0])],
  ["node_modules/a/server.properties", "node.id=1\n"],
  ["shrink-reports/new/a.json", fs.readFileSync("shrink-reports/acks-1.json")],
  ["shrink-reports/new/a.scenario", "config rf=3 min-isr=1\n"],
])("%s is passed over", async (name, content) => {
  const { topics, unread } = await load([folder({ ...SAFE, [name]: content })]);
  expect(unread).toEqual([]);
  expect(topics.map(({ model }) => model?.minInsyncReplicas)).toEqual(topics.map(() => 2));
});

test("a named file of a format that is not read is unread, and a named backup is read", async () => {
  const root = folder({ "t.yaml": "context: shop\nprojects:\n  - name: a\n", "a.bak": SAFE["server.properties"] });
  expect(await load([join(root, "t.yaml")])).toMatchObject({
    topics: [],
    unread: [{ reason: "JulieOps is not read" }],
  });
  expect((await load([join(root, "t.yaml")], { topic: "orders" })).unread).toHaveLength(1);
  expect((await load([root, join(root, "a.bak")])).topics[0].model.minInsyncReplicas).toBe(2);
});

test("a link that leads nowhere stops nothing, and counts by its name", async () => {
  const root = folder(SAFE);
  for (const name of ["loop", "kafka.yaml"]) fs.symlinkSync(name, join(root, name));
  fs.symlinkSync("absent", join(root, "latest"));
  const { topics, unread } = await load([root]);
  expect(topics).not.toEqual([]);
  expect(unread).toMatchObject([{ file: join(root, "kafka.yaml"), reason: "a broken link" }]);
});

test.runIf(process.platform === "linux")("a file with a Latin-1 name is unread, with the cause", async () => {
  const root = folder(SAFE);
  fs.writeFileSync(Buffer.concat([Buffer.from(root), Buffer.from("/caf\xe9.yaml", "latin1")]), "kind: KafkaTopic\n");
  expect((await load([root])).unread).toMatchObject([{ reason: "its name is not UTF-8; rename it" }]);
});

// Nothing is closed to root, and Windows has no such modes.
test.skipIf(!process.getuid?.())("a folder that cannot be opened is unread", async () => {
  const root = folder({ ...SAFE, "closed/a": "" });
  fs.chmodSync(join(root, "closed"), 0);
  const { unread } = await load([root]).finally(() => fs.chmodSync(join(root, "closed"), 0o700));
  expect(unread).toMatchObject([{ file: join(root, "closed"), reason: "cannot be read: permission denied" }]);
});

test("settings that cannot hold are refused in a named file, and unread in a folder", async () => {
  const files = { "old/server.properties": "broker.id=1\nzookeeper.connect=zk:2181\n" };
  const options = { set: { kafka: "4.1" } };
  expect((await refusal([join(folder(files), "old/server.properties")], options)).place.line).toBe(2);
  const beside = { ...files, "new/server.properties": "node.id=1\ncontroller.quorum.voters=1@a:9093\n" };
  expect(await unreadBeside(beside, options)).toMatchObject([{ file: "old/server.properties", line: 2 }]);
});

test("the warning about skipped files stays short", async () => {
  const files = Object.fromEntries(Array.from({ length: 40 }, (_, index) => [`${index}.c`, "int a;\n"]));
  const skipped = messages(await load([folder({ ...SAFE, ...files })])).find((one) => one.startsWith("skipped"));
  expect(skipped).toMatch(/^skipped 40 files: .* and 35 more$/);
});

describe("exclude", () => {
  const NAMES = ["dev/a.ini", "dev/deep/b.ini", "prod/a.ini", "prod/dev/c.ini"];
  const FILES = Object.fromEntries(NAMES.map((name) => [name, "[kafka]\nacks=1\n"]));

  test.each([
    ["dev", [2]],
    ["dev/", [2]],
    ["./dev", [2, 3]],
    ["dev/**", [2, 3]],
    ["dev/*", [2, 3]],
    ["**/dev/**", [2]],
    ["a.ini", [1, 3]],
    ["*.ini", []],
    ["prod/{a,b}.ini", [0, 1, 3]],
    ["!prod", [0, 1, 2, 3]],
  ])("%s", async (glob, left) => {
    const unread = await unreadBeside(FILES, { exclude: [glob] });
    expect(unread.map(({ file }) => file)).toEqual(left.map((index) => NAMES[index]));
  });

  test("a glob may be absolute or start at the working folder, and one that is idle gets a warning", async () => {
    const root = folder({ ...SAFE, ...FILES });
    const loaded = await load([root], { exclude: [join(root, "dev"), relative(".", join(root, "prod")), "stage"] });
    expect(loaded.unread).toEqual([]);
    expect(messages(loaded).filter((one) => one.includes("matches no"))).toEqual(["--exclude stage matches no file"]);
  });

  test("it applies to what a shell has expanded, and leaving out everything is no pass", async () => {
    const root = folder({ ...SAFE, ...FILES });
    const paths = ["server.properties", "dev", "prod/a.ini"].map((name) => join(root, name));
    expect((await load(paths, { exclude: ["dev", "*.ini"] })).unread).toEqual([]);
    expect((await refusal([root], { exclude: ["*"] })).reason).toContain("no files that are not excluded");
  });

  test("a policy's globs start at its folder, and add to the option's", async () => {
    const root = folder({ ...SAFE, ...FILES, "isrcheck.yaml": "schema: 1\nexclude: [./dev, stage]\n" });
    const { unread, warnings } = await explain(root, { exclude: ["c.ini"] });
    expect(unread).toMatchObject([{ file: join(root, "prod/a.ini") }]);
    expect(warnings).toContainEqual({ message: "exclude: stage matches no file", file: join(root, "isrcheck.yaml") });
  });
});
