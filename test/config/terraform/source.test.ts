import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadConfiguration } from "../../../config/load.ts";
import { readTerraform } from "../../../config/read/terraform/index.ts";
import { fixture, folder, load, refusal } from "../helpers.ts";
import { msk, read, refused, show, topic } from "./helpers.ts";

test("give each value its line", async () => {
  const { layers, topics } = await read(readFileSync(fixture("terraform-msk-and-topics.tf"), "utf8"));
  expect(show(...layers)).toEqual({
    defaultReplicationFactor: "3 main.tf:10",
    minInsyncReplicas: "2 main.tf:11",
    uncleanLeaderElection: "true MSK",
    kafka: "3.6 main.tf:8",
    mode: "zookeeper main.tf:8",
  });
  expect(topics.map((one) => [one.name, show(one)])).toEqual([
    ["meadow.harvests", { replicationFactor: "3 main.tf:3", uncleanLeaderElection: "false main.tf:20" }],
    ["meadow.weather", { replicationFactor: "1 main.tf:28" }],
  ]);
});

test("take variables, locals and overrides from the folder", async () => {
  const { topics } = await read(topic("replication_factor = var.rf\nconfig = local.all[var.tier]"), {
    "variables.tf": 'variable "rf" { default = 1 }\nvariable "tier" { default = "gold" }\nvariable "isr" {}',
    "locals.tf": 'locals {\n  all = { gold = { "min.insync.replicas" = var.isr, "retention.ms" = 7 * 24 } }\n}',
    "terraform.tfvars": "rf = 2\nisr = 2",
    "z.auto.tfvars.json": '{\n"rf": 4}',
    "override.tf": `resource "kafka_topic" "t" { name = "é \${var.tier}.\${var.rf} x" }`,
  });
  expect(topics[0].name).toBe("é gold.4 x");
  expect(show(topics[0])).toEqual({
    replicationFactor: "4 z.auto.tfvars.json:2",
    minInsyncReplicas: "2 terraform.tfvars:2",
  });
});

test.each([
  [topic("for_each = var.all"), /^3: kafka_topic.t depends on for_each/],
  [topic("count = 2"), /^3: kafka_topic.t depends on count/],
  [topic("replication_factor = var.rf"), /^3: .*var.rf, which has no value/],
  [topic("replication_factor = 3\nconfig = merge(local.a, {})"), /^4: config of .* a function call/],
  [topic("replication_factor = var.prod ? 3 : 1"), /^3: .*a condition/],
  [`${topic("replication_factor = local.a")}locals { a = local.a }`, /refers to itself/],
  ['module "orders" {\n source = "./kafka-topic"\n}', /^1: module.orders is not expanded/],
  ['module "a" {\n source = "acme/topic/x"\n}', /^1: module.a is not expanded/],
  ['resource "google_managed_kafka_topic" "g" {}', /^1: google_managed_kafka_topic.g is of a type/],
  ['resource "aws_msk_serverless_cluster" "s" {}', /^1: aws_msk_serverless_cluster.s is of a type/],
  ['resource "helm_release" "k" { chart = "bitnami/kafka" }', /^1: helm_release.k is of a type/],
  ['resource "kubernetes_manifest" "k" { manifest = { apiVersion = "kafka.strimzi.io/v1" } }', /manifest.k/],
  [msk("m", 'dynamic "configuration_info" {}'), /^9: the configuration of .* a dynamic block/],
  [msk("m", "configuration_info { arn = var.own ? aws_msk_configuration.c.arn : var.arn }"), /a condition/],
  [msk("m", "storage_mode = var.mode"), /^9: the storage mode of .* var.mode/],
  [
    'resource "aiven_kafka_topic" "d" {\n topic_name = "d"\n replication = 1\n config { inkless_enable = true }\n}',
    /^4: aiven_kafka_topic.d is diskless/,
  ],
])("leave unread only what cannot be worked out (%#)", async (text, reason) => {
  const { topics, layers, unread } = await read(`${text}\n${topic("replication_factor = 2", "plain")}`);
  expect(unread.map(({ line, reason }) => `${line}: ${reason}`)).toEqual([expect.stringMatching(reason)]);
  expect([topics.map(({ name }) => name), layers]).toEqual([["plain"], []]);
});

test.each([
  [topic(`replication_factor = ${"[".repeat(500)}${"]".repeat(500)}`), /nested more than/],
  [topic(""), /^1: kafka_topic.t has no replication_factor/],
  [topic("").repeat(2), /same name/],
])("refuse what is malformed (%#)", async (text, reason) => {
  expect(await refused(text)).toMatch(reason);
});

test("that only hold variables are no pass", async () => {
  const root = folder({ "variables.tf": 'variable "rf" {}', "main.tf": topic("replication_factor = 3") });
  expect((await refusal([join(root, "variables.tf")])).message).toMatch(/no topic was read/);
});

test("never quote a secret", async () => {
  expect(await refused('provider "kafka" {\n  sasl_password = "hunter2 \n')).not.toContain("hunter2");
  expect(await refused(topic('replication_factor = "password=hunter2"'))).not.toContain("hunter2");
});

test("warn of a misspelt key, and of a module that shows no sign of Kafka", async () => {
  const modules =
    'module "app" { source = "acme/app/x" }\nmodule "kafka_sg" { source = "terraform-aws-modules/sg/aws" }';
  const { warnings, unread } = await read(
    topic('replication_factor = 3\nconfig = { "min.insync.replica" = 2 }') + modules,
  );
  expect(warnings.map(({ message }) => message)).toEqual([
    expect.stringContaining("probably meant"),
    expect.stringContaining("module.app is not expanded"),
  ]);
  expect(unread).toEqual([]);
});

test("a local module is judged by what it holds, and not on its defaults", async () => {
  const root = folder({
    "main.tf": 'module "a" {\n source = "./outer"\n n = 3\n}\nmodule "kafka_users" { source = "./acl" }',
    "outer/main.tf": 'module "b" {\n source = "../inner"\n n = var.n\n}',
    "inner/main.tf": `variable "n" { default = 1 }\n${topic("replication_factor = var.n")}`,
    "acl/main.tf": 'resource "kafka_acl" "a" {}',
    "broken/main.tf": 'resource "aws_vpc" "v" {',
  });
  const { topics, unread } = await load([root]);
  expect(topics).toEqual([]);
  expect(unread).toMatchObject([{ line: 1, reason: expect.stringContaining("module.a") }]);
  expect(unread[0].advice).toContain("terraform show -json plan.bin | isrcheck check -");
});

test("a variable file that is not applied is unread only if it changes a deciding value", async () => {
  const text = `variable "rf" { default = 3 }\nvariable "env" { default = "a" }\nresource "kafka_topic" "t" {
      name = "t.\${var.env}"\n replication_factor = var.rf\n}`;
  const files = { "dev.tfvars": 'env = "dev"\nrf = 3', "envs/prod.tfvars.json": '{"rf": 1}', "main.tf": text };
  const root = folder(files);
  expect((await load([root])).unread).toMatchObject([{ file: join(root, "envs/prod.tfvars.json") }]);
  const options = { paths: [root], overrides: [], assumptions: [], exclude: ["**/prod.*"] };
  expect((await loadConfiguration(options)).unread).toEqual([]);
});

test.each([
  ["terraform.tfstate", '{"lineage": "x", "resources": [{"type": "aws_msk_topic"}]}', /raw Terraform state/],
  ["t.tf.json", '{"resource": {"kafka_topic": {"t": {}}}}', /JSON syntax/],
  ["override.tf.json", '{"variable": {"rf": {"default": 1}}}', /may override/],
  ["kafka/terragrunt.hcl", "inputs = {\n  copies = 1\n}", /Terragrunt/],
  ["plan.txt", 'Terraform will perform the following actions:\n  + resource "kafka_topic" "t" {', /printed/],
])("%s is unread by name", async (name, text, reason) => {
  const root = folder({ [name]: text, "main.tf": topic("replication_factor = 3") });
  const { topics, unread } = await load([root]);
  expect(unread).toMatchObject([{ file: join(root, name), reason: expect.stringMatching(reason) }]);
  expect(topics).toMatchObject([{ topic: "t" }]);
});

test("may quote Markdown", async () => {
  const text = `variable "v" {\n description = <<E\n\`\`\`\nE\n}\n${topic("replication_factor = 1")}`;
  expect(await load([folder({ "main.tf": text })])).toMatchObject({ topics: [{ topic: "t" }], unread: [] });
});

test("are told from text that quotes them by how they begin", async () => {
  const source = topic("replication_factor = 3");
  expect(await readTerraform({ file: "notes.txt", text: `Write this:\n${source}` }, {})).toBeUndefined();
  const { topics } = await readTerraform({ file: "<stdin>", text: `# a\n/* b\n\nc */\n${source}` }, {});
  expect(topics).toHaveLength(1);
});
