import { basename, join } from "node:path";
import { expect } from "vitest";
import { readTerraform } from "../../../config/read/terraform/index.ts";
import { InputError } from "../../../settings/input-error.ts";
import { folder } from "../helpers.ts";

export async function read(text, siblings = {}) {
  return readTerraform({ file: join(folder({ ...siblings, "main.tf": text }), "main.tf"), text }, {});
}

export async function refused(text) {
  const error = await read(text).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  return `${error.place.line}: ${error.reason}`;
}

export async function unsettled(text) {
  const { unread } = await read(text);
  return unread.map(({ line, reason }) => `${line}: ${reason}`).join("\n");
}

export const shown = ({ value, origin }) => `${value} ${origin.name ?? `${basename(origin.file)}:${origin.line}`}`;
export const show = (...sources) =>
  Object.fromEntries(sources.flatMap(({ values }) => Object.entries(values)).map(([key, one]) => [key, shown(one)]));
export const topic = (body, name = "t") => `resource "kafka_topic" "${name}" {\n  name = "${name}"\n${body}\n}\n`;
export const msk = (name, body = "", subnets = '["a", "b", "c"]', instance = "kafka.m5.large") => `
resource "aws_msk_cluster" "${name}" {
  kafka_version = "3.7.x.kraft"
  number_of_broker_nodes = 6
  broker_node_group_info {
    client_subnets = ${subnets}
    instance_type = "${instance}"
  }
  ${body}
}
`;
