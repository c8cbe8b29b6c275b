import { expect, test } from "vitest";
import { msk, read, show, topic, unsettled } from "./helpers.ts";

test.each([
  [msk("m"), ["3 MSK", "2 MSK", "true MSK"]],
  [msk("m", "", "[aws_subnet.a.id, aws_subnet.b.id]"), ["2 MSK", "1 MSK", "true MSK"]],
  [msk("m", 'storage_mode = "TIERED"'), ["3 MSK", "2 MSK", "false MSK"]],
  [msk("m", "", "var.subnets", "express.m7g.large"), ["3 MSK", "2 MSK", "false MSK"]],
  [msk("m", "", "aws_subnet.all[*].id"), [undefined, undefined, "true MSK"]],
  [msk("m", 'configuration_info { arn = "elsewhere" }'), [undefined, undefined, undefined]],
])("MSK's defaults follow the cluster (%#)", async (text, expected) => {
  const values = show(...(await read(text)).layers);
  expect([values.defaultReplicationFactor, values.minInsyncReplicas, values.uncleanLeaderElection]).toEqual(expected);
  expect([values.kafka, values.mode]).toEqual(["3.7 main.tf:3", "kraft main.tf:3"]);
});

test("a gap in server_properties matters only in a deciding key", async () => {
  const text = (key) =>
    `resource "aws_msk_configuration" "c" {\n server_properties = <<E\n${key}=\${var.x}\n\${local.k} = \${local.n}\nE\n}\n` +
    'locals {\n k = "min.insync.replicas"\n n = 2\n}';
  expect(show(...(await read(text("num.partitions"))).layers).minInsyncReplicas).toBe("2 main.tf:4");
  expect(await unsettled(text("default.replication.factor"))).toMatch(
    /^3: default.replication.factor depends on var.x/,
  );
});

test("a topic follows its provider to its cluster", async () => {
  const provider = (name) =>
    `provider "kafka" {\n alias = "${name}"\n bootstrap_servers = split(",", aws_msk_cluster.${name}.bootstrap_brokers)\n}\n`;
  const text = ["a", "b"].map(
    (name) => provider(name) + topic(`provider = kafka.${name}\nreplication_factor = 2`, name),
  );
  const { topics, layers } = await read(text.join(""), { "msk.tf": msk("a") + msk("b", "", '["a", "b"]') });
  const of = ({ cluster }) => show(...layers.filter((layer) => layer.cluster.id === cluster.id));
  expect(topics.map((one) => of(one).minInsyncReplicas)).toEqual(["2 MSK", "1 MSK"]);
});

test.each(['["other:9092"]', "var.servers", 'var.own ? [aws_msk_cluster.m.bootstrap_brokers] : ["other:9092"]'])(
  "a provider that names %s is not taken for the only cluster",
  async (servers) => {
    const provider = `provider "kafka" { bootstrap_servers = ${servers} }\n`;
    const { topics, layers } = await read(provider + topic("replication_factor = 3") + msk("m"));
    expect(topics[0].cluster.id).not.toBe(layers[0].cluster.id);
  },
);

test("a cluster must run the revision that is shown", async () => {
  const text = (revision) =>
    msk("m", `configuration_info {\narn = aws_msk_configuration.c.arn\nrevision = ${revision}\n}`) +
    'resource "aws_msk_configuration" "c" { server_properties = "min.insync.replicas=3" }';
  expect(await read(text("aws_msk_configuration.c.latest_revision"))).toMatchObject({ unread: [], warnings: [] });
  expect(await unsettled(text("1"))).toMatch(/pinned to revision 1/);
  expect(await unsettled(text("4"))).toMatch(/^11: .*pinned to revision 4/);
  expect(await unsettled(text("var.revision"))).toMatch(/^11: .*var.revision/);
});

test("an MSK topic has its settings in JSON", async () => {
  const one = (name, configs) => `resource "aws_msk_topic" "${name}" {
      name = "${name}"\n cluster_arn = aws_msk_cluster.m.arn\n replication_factor = 2\n configs = ${configs}\n}\n`;
  const text =
    one("a", 'jsonencode({ "min.insync.replicas" = 1 })') +
    one("b", '<<E\n{\n"unclean.leader.election.enable": "true"}\nE') +
    one("c", 'file("c.json")');
  const { topics, layers, unread } = await read(text + msk("m"));
  expect(topics.map((each) => [each.cluster, show(each)])).toEqual([
    [layers[0].cluster, { replicationFactor: "2 main.tf:4", minInsyncReplicas: "1 main.tf:5" }],
    [layers[0].cluster, { replicationFactor: "2 main.tf:10", uncleanLeaderElection: "true main.tf:13" }],
  ]);
  expect(unread).toMatchObject([{ reason: expect.stringContaining("aws_msk_topic.c") }]);
});

test("Confluent Cloud fixes the replication factor", async () => {
  const one = (name) =>
    `resource "confluent_kafka_topic" "${name}" {\n topic_name = "t"\n kafka_cluster { id = confluent_kafka_cluster.${name}.id }\n}\n`;
  const { topics, layers } = await read(one("a") + one("b"));
  expect(topics[0].cluster.id).not.toBe(topics[1].cluster.id);
  expect(show(layers[0], topics[0])).toMatchObject({
    replicationFactor: "3 Confluent Cloud",
    minInsyncReplicas: "2 Confluent Cloud",
    uncleanLeaderElection: "false Confluent Cloud",
  });
});

test("an Aiven topic inherits from its service", async () => {
  const { topics, layers } = await read(`resource "aiven_kafka" "k" {
      kafka_user_config {
        kafka_version = "3.8"
        kafka { min_insync_replicas = 2 }
      }
    }
    resource "aiven_kafka_topic" "t" {
      service_name = aiven_kafka.k.service_name
      topic_name = "t"
      replication = 3
      config { unclean_leader_election_enable = true }
    }`);
  expect(topics[0].cluster).toEqual(layers[0].cluster);
  expect([show(...layers).uncleanLeaderElection, layers[1].wholeFile]).toEqual([undefined, null]);
  expect(show(...layers, topics[0])).toMatchObject({
    kafka: "3.8 main.tf:3",
    minInsyncReplicas: "2 main.tf:4",
    replicationFactor: "3 main.tf:10",
    uncleanLeaderElection: "true main.tf:11",
  });
});
