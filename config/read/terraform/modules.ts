import { dirname, join, resolve, sep } from "node:path";
import { InputError } from "../../../settings/input-error.ts";
import type { Declaration, ReadOptions } from "../../declaration.ts";
import { KAFKA_WORD, maySetSettings, mentionsSettings } from "../cloud/mentions.ts";
import { readFolder } from "./folder.ts";
import type { Block } from "./syntax.ts";
import { isKafkaChart, isKafkaType, PLAN_IT } from "./types.ts";

/** Of this well-known family of modules, only the one named for MSK declares a cluster. */
const OTHER_AWS_MODULE = /^terraform-aws-modules\/(?!msk)/;

/** Whether a resource is, or sets up, a topic, a cluster or a producer. */
export function isDeciding(block: Block): boolean {
  const [type = ""] = block.labels;
  if (block.type !== "resource") return false;
  return isKafkaType(type) || isKafkaChart(type, literalOf(block, "chart")) || maySetSettings(type, block.text);
}

/** Modules are not expanded, so one that may hold deciding resources is unread. */
export async function declareModule(call: Block, options: ReadOptions): Promise<Declaration> {
  const subject = `module.${call.labels[0]}`;
  const files = await decidingFiles(call, new Set(), options);
  if (!files) {
    const message = `${subject} is not expanded; if it holds Kafka resources, ${PLAN_IT}`;
    return { warnings: isLocal(call) || OTHER_AWS_MODULE.test(sourceOf(call)) ? [] : [{ message, ...call.place }] };
  }
  const reason = `${subject} is not expanded, so its Kafka resources are not read`;
  // Read by themselves, its files would be judged on defaults that the arguments replace.
  const covers = call.attributes.size > 1 ? files : [];
  return { unread: [{ ...call.place, reason, advice: PLAN_IT }], covers, warnings: [] };
}

/** The files of a module that may hold deciding resources: none if it is out of sight. Undefined if it holds none. */
async function decidingFiles(call: Block, seen: Set<string>, options: ReadOptions): Promise<string[] | undefined> {
  const path = join(dirname(call.place.file), sourceOf(call));
  const guess = soundsLikeKafka(call) ? [] : undefined;
  if (!isLocal(call)) return guess;
  if (seen.has(resolve(path))) return undefined;
  seen.add(resolve(path));
  const folder = await readFolder(join(path, sep).replace(/^\.[/\\]$/, ""), options).catch((error: unknown) => {
    if (!(error instanceof InputError)) throw error;
  });
  if (!folder?.documents.length || folder.foreign.length > 0) return guess;
  const blocks = folder.documents.flatMap((document) => document.blocks);
  let deciding = blocks.some(isDeciding);
  const files = folder.documents.map(({ place }) => place.file);
  for (const inner of blocks.filter(({ type }) => type === "module")) {
    const found = await decidingFiles(inner, seen, options);
    deciding ||= found !== undefined;
    files.push(...(found ?? []));
  }
  // A module that installs any chart or manifest is about Kafka only through its arguments.
  return deciding ? files : mentionsSettings(call.text) ? [] : undefined;
}

function soundsLikeKafka(call: Block): boolean {
  if (mentionsSettings(call.text)) return true;
  if (OTHER_AWS_MODULE.test(sourceOf(call))) return false;
  const names = [...call.labels, sourceOf(call), ...call.attributes.keys()].join(" ");
  const isOfTopics = /topic/i.test(`${call.labels} ${sourceOf(call)}`) && !/sns|pub.?sub|bus|event.?grid/i.test(names);
  return isOfTopics || KAFKA_WORD.test(names) || /confluent|replication_factor/i.test(names);
}

const sourceOf = (call: Block): string => literalOf(call, "source") ?? "";
const isLocal = (call: Block): boolean => /^\.\.?(\/|$)/.test(sourceOf(call));

function literalOf({ attributes }: Block, name: string): string | undefined {
  const given = attributes.get(name);
  return given?.kind === "template" && given.parts.every((part) => typeof part === "string")
    ? given.parts.join("")
    : undefined;
}
