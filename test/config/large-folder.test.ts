import { writeFileSync } from "node:fs";
import promises from "node:fs/promises";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { folder, load, ordinary } from "./helpers.ts";

const topic = (label, name, factor) =>
  `resource "kafka_topic" "${label}" {\n  name = "${name}"\n  replication_factor = ${factor}\n}\n`;
const factors = async (root) =>
  ordinary(await load([root])).map(({ topic, settings }) => `${topic}=${settings["replication.factor"].value}`);

test.each([
  ["tf", (name) => topic(name, name, 3)],
  [
    "yaml",
    (name) =>
      `Parameters: {Copies: {Type: Number, Default: 3}}\nResources:\n  T: {Type: "AWS::MSK::Topic", Properties: {TopicName: ${name}, ClusterArn: a, ReplicationFactor: !Ref Copies}}\n`,
  ],
])("a folder of .%s files is listed once for all of them, besides the walk", async (extension, text) => {
  const root = folder(Object.fromEntries([..."abcdefgh"].map((name) => [`${name}.${extension}`, text(name)])));
  const readdir = vi.spyOn(promises, "readdir");
  syncBuiltinESMExports();
  onTestFinished(() => {
    readdir.mockRestore();
    syncBuiltinESMExports();
  });
  expect(await factors(root)).toHaveLength(8);
  expect(readdir).toHaveBeenCalledTimes(2);
});

test("the next reading sees a changed variable", async () => {
  const root = folder({ "a.tf": topic("a", "a", "var.n"), "v.tf": 'variable "n" { default = 3 }\n' });
  expect(await factors(root)).toEqual(["a=3"]);
  writeFileSync(join(root, "v.tf"), 'variable "n" { default = 1 }\n');
  expect(await factors(root)).toEqual(["a=1"]);
});

test("files that define the same name are each read with their own", async () => {
  const local = (name, copies) => `locals { n = ${copies} }\n${topic(name, name, "local.n")}`;
  const root = folder({
    "a.tf": topic("t", "a", 1),
    "b.tf": topic("t", "b", 3),
    "c.tf": local("c", 1),
    "d.tf": local("d", 3),
  });
  expect(await factors(root)).toEqual(["a=1", "b=3", "c=1", "d=3"]);
});
