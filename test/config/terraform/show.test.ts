import { expect, test } from "vitest";
import { readTerraform } from "../../../config/read/terraform/index.ts";
import { fixture, load } from "../helpers.ts";
import { show } from "./helpers.ts";

const json = async (document) =>
  readTerraform({ file: "show.json", text: JSON.stringify({ format_version: "1.2", ...document }, null, 1) }, {});
const resource = (address, values, mode = "managed") => ({ address, mode, type: address.split(".").at(-2), values });
const change = (address, pending) => ({ address, change: { after_unknown: pending } });

test("a state is read through child modules, without data sources", async () => {
  const resources = [
    resource('module.a.kafka_topic.t["x"]', { name: "x", replication_factor: 2, config: null }),
    resource("module.a.data.kafka_topic.d", { name: "d" }, "data"),
    resource("module.a.aiven_kafka_topic.t", {
      topic_name: "y",
      replication: 3,
      config: [{ min_insync_replicas: "" }],
    }),
  ];
  const { topics } = await json({ values: { root_module: { child_modules: [{ address: "module.a", resources }] } } });
  expect(topics.map((one) => [one.name, show(one)])).toEqual([
    ["x", { replicationFactor: "2 show.json:15" }],
    ["y", { replicationFactor: "3 show.json:33" }],
  ]);
});

test("a plan joins a cluster to a configuration that has no ARN yet", async () => {
  const resources = [
    resource("aws_msk_configuration.c", { server_properties: "min.insync.replicas=3\n" }),
    resource("aws_msk_cluster.m", {
      kafka_version: "3.6.0",
      broker_node_group_info: [{ client_subnets: [null, null] }],
      configuration_info: [{}],
    }),
  ];
  const arn = { references: ["aws_msk_configuration.c.arn", "aws_msk_configuration.c"] };
  const expressions = { configuration_info: [{ arn }] };
  const { layers } = await json({
    planned_values: { root_module: { resources } },
    resource_changes: [change("aws_msk_cluster.m", { storage_mode: true, configuration_info: [{ arn: true }] })],
    configuration: { root_module: { resources: [{ address: "aws_msk_cluster.m", expressions }] } },
  });
  expect(layers).toHaveLength(2);
  expect(show(...layers)).toMatchObject({ defaultReplicationFactor: "2 MSK", minInsyncReplicas: "3 show.json:11" });
});

test("a value known only after apply does not pass for unset", async () => {
  const resources = [resource("kafka_topic.t", { name: "t", replication_factor: 3, config: {} })];
  const changes = [change("kafka_topic.t", { config: { "min.insync.replicas": true } })];
  const { unread } = await json({ planned_values: { root_module: { resources } }, resource_changes: changes });
  expect(unread[0].reason).toMatch(/min.insync.replicas of kafka_topic.t depends on a value known only after apply/);
});

const plain = resource("kafka_topic.t", { name: "t", replication_factor: 3 });
const written = (...resources) => ({ configuration: { root_module: { resources } } });

test.each([
  [{ errored: true }, /failed/],
  [{ complete: false }, /incomplete/],
  [written(resource("kafka_topic.other")), /kafka_topic.other is declared, but/],
])("a partial plan is judged, but unread too (%#)", async (extra, reason) => {
  const { topics, unread } = await json({ planned_values: { root_module: { resources: [plain] } }, ...extra });
  expect([topics.length, unread]).toMatchObject([1, [{ reason: expect.stringMatching(reason) }]]);
});

test("a provisioner that makes a topic is unread, and an alarm that names a setting is not", async () => {
  const command = { constant_value: "kafka-topics.sh --create --topic x" };
  const script = { ...resource("terraform_data.p", {}), provisioners: [{ expressions: { command } }] };
  const alarm = resource("aws_cloudwatch_metric_alarm.a", { alarm_description: "below min.insync.replicas" });
  const resources = [plain, resource("terraform_data.p", {}), alarm];
  const { unread } = await json({ planned_values: { root_module: { resources } }, ...written(script) });
  expect(unread).toMatchObject([{ reason: expect.stringContaining("terraform_data.p") }]);
});

test("what a plan deletes is not judged", async () => {
  const old = resource("kafka_topic.old", { name: "old", replication_factor: 1 });
  const { topics, unread, warnings } = await json({
    planned_values: { root_module: { resources: [plain] } },
    prior_state: { values: { root_module: { resources: [old] } } },
    resource_changes: [{ ...old, change: { actions: ["delete"] } }],
  });
  expect([topics.map(({ name }) => name), unread]).toEqual([["t"], []]);
  expect(warnings[0].message).toMatch(/deletes kafka_topic.old/);
});

test("a cluster that is pinned to a revision misses the one that the plan makes", async () => {
  const configuration = resource("aws_msk_configuration.c", { arn: "c", server_properties: "min.insync.replicas=2" });
  const cluster = resource("aws_msk_cluster.m", { configuration_info: [{ arn: "c", revision: 1 }] });
  const update = { actions: ["update"], before: { latest_revision: 1 }, after_unknown: { latest_revision: true } };
  const { layers, unread } = await json({
    planned_values: { root_module: { resources: [configuration, cluster] } },
    resource_changes: [{ ...configuration, change: update }],
  });
  expect([layers, unread]).toMatchObject([[], [{ reason: expect.stringMatching(/holds only revision 2/) }]]);
});

test.each([
  [{}, 0],
  [{ mode: { references: ["random_string.s.result", "random_string.s"] } }, 1],
])("a pending argument is null unless it draws on another resource (%#)", async (expressions, count) => {
  const address = "module.a.aws_msk_cluster.m";
  const inner = { address: "aws_msk_cluster.m", expressions: { storage_mode: { references: ["var.mode"] } } };
  const resources = [resource(address, { number_of_broker_nodes: 3 })];
  const { unread } = await json({
    planned_values: { root_module: { child_modules: [{ address: "module.a", resources }] } },
    resource_changes: [change(address, { storage_mode: true })],
    configuration: { root_module: { module_calls: { a: { expressions, module: { resources: [inner] } } } } },
  });
  expect(unread).toHaveLength(count);
});

test("a provider is followed through a module's output", async () => {
  const resources = [resource("module.a.aws_msk_cluster.m", { number_of_broker_nodes: 3 })];
  const outputs = {
    hosts: { expression: { references: ["aws_msk_cluster.m.bootstrap_brokers", "aws_msk_cluster.m"] } },
  };
  const { topics, layers } = await json({
    planned_values: { root_module: { resources: [plain], child_modules: [{ address: "module.a", resources }] } },
    configuration: {
      provider_config: {
        kafka: { expressions: { bootstrap_servers: { references: ["module.a.hosts", "module.a"] } } },
      },
      root_module: {
        resources: [{ address: "kafka_topic.t", provider_config_key: "kafka" }],
        module_calls: { a: { module: { outputs } } },
      },
    },
  });
  expect(topics[0].cluster).toEqual(layers[0].cluster);
});

test("a real plan links a dynamic block, and each module's cluster, to its configuration", async () => {
  const { topics, unread } = await load([fixture("../reader-cases/msk-plan-modules/plan.json")]);
  const of = (name) => topics.find(({ cluster, topic }) => topic === null && cluster.startsWith(name)).model;
  expect(unread).toEqual([]);
  expect(of("aws_msk_cluster.dyn").uncleanLeaderElection).toBe(false);
  expect([of('module.m["good"]').minInsyncReplicas, of('module.m["weak"]').minInsyncReplicas]).toEqual([2, 1]);
});
