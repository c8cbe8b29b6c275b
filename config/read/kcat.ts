import { InputError, type Place } from "../../settings/input-error.ts";
import type { Unread } from "../configuration.ts";
import type { Declaration, Input } from "../declaration.ts";
import { NO_BROKERS } from "../placement.ts";
import { brokerIds, type PartitionRow } from "./describe-lines.ts";
import { childOf, type Json, parseValidJson } from "./json.ts";
import { plainSpaces } from "./text.ts";
import { declareListing } from "./topics-describe.ts";

const TOPIC = /^[ \t>]*topic "([^"\s]+)" with (\d+) partitions:/m;
const TOPIC_COUNT = /^[ \t>]*(\d+) topics:/gm;
const ANY_ROW = /^[ \t>]*partition \d/;
const ROW = /^[ \t>]*partition (\d+), leader (-?\d+), replicas: ([\d,]+), isrs:\s*([\d,]*)/;

interface ListedTopic {
  readonly name: string;
  readonly line: number;
  readonly count: number;
  readonly rows: PartitionRow[];
}

/** Reads the output of `kcat -L`, with or without -J. It shows replicas, leaders and ISRs, but no settings. */
export function readKcat({ file, text: raw }: Input): Declaration | undefined {
  const input = { file, text: plainSpaces(raw) };
  const isJson = /^\s*\{\s*"originating_broker"\s*:/.test(input.text);
  if (!isJson && !TOPIC.test(input.text)) return undefined;
  const topics = isJson ? parseJsonListing(input) : parseTextListing(input);
  const unread = topics.flatMap(({ name, line, rows }): Unread[] => {
    const advice = "list it again once it exists and may be described, or remove it from the listing";
    return rows.length > 0 ? [] : [{ file, line, reason: `kcat shows no partition of ${name}`, advice }];
  });
  const counted = [...input.text.matchAll(TOPIC_COUNT)].reduce((sum, [, count]) => sum + Number(count), 0);
  if (counted > topics.length) {
    const reason = `kcat counts ${counted} topics, and this listing has only ${topics.length} of them`;
    unread.push({ file, reason, advice: "give its whole output, or list one topic with -t" });
  }
  const rows = topics.flatMap((topic) => topic.rows);
  const declaration = declareListing(file, rows, "none") ?? { warnings: [] };
  const counts = new Map(topics.map(({ name, count }) => [name, count]));
  return {
    ...declaration,
    topics: declaration.topics?.map((topic) => ({ ...topic, partitionCount: counts.get(topic.name) })),
    listing: { file, topicIds: new Map(topics.map(({ name }) => [name, null])) },
    unread,
  };
}

function parseTextListing({ file, text }: Input): ListedTopic[] {
  const topics: ListedTopic[] = [];
  for (const [index, content] of text.split("\n").entries()) {
    const [line, header, topic] = [index + 1, TOPIC.exec(content), topics.at(-1)];
    if (header) topics.push({ name: header[1], line, count: Number(header[2]), rows: [] });
    if (!ANY_ROW.test(content)) continue;
    const match = ROW.exec(content);
    if (!match || !topic) throw new InputError("this line of kcat -L output is cut off or edited", { file, line });
    const [replicas, isr] = [match[3], match[4]].map(brokerIds);
    topic.rows.push(rowOf(topic.name, { file, line }, Number(match[1]), Number(match[2]), replicas, isr));
  }
  return topics;
}

function parseJsonListing(input: Input): ListedTopic[] {
  const damaged = (json: Json, key: string): InputError =>
    new InputError(`this output of kcat -L -J has no "${key}"`, json.place);
  const list = (json: Json, key: string): Json[] => {
    const child = childOf(json, key);
    if (child?.kind !== "list") throw damaged(json, key);
    return child.items;
  };
  const text = (json: Json, key: string, form: RegExp): string => {
    const child = childOf(json, key);
    if (child?.kind !== "text" || !form.test(child.text)) throw damaged(json, key);
    return child.text;
  };
  return list(parseValidJson(input), "topics").map((topic) => {
    const name = text(topic, "topic", /^\S+$/);
    const rows = list(topic, "partitions").map((one) => {
      const [partition, leader] = ["partition", "leader"].map((key) => Number(text(one, key, /^-?\d+$/)));
      const ids = (key: string): number[] => list(one, key).map((broker) => Number(text(broker, "id", /^\d+$/)));
      return rowOf(name, one.place, partition, leader, ids("replicas"), ids("isrs"));
    });
    return { name, line: topic.place.line, count: rows.length, rows };
  });
}

function rowOf(
  topic: string,
  place: Required<Place>,
  id: number,
  leader: number,
  replicas: readonly number[],
  isr: readonly number[],
): PartitionRow {
  const state = { leader: leader < 0 ? null : leader, isr, elr: NO_BROKERS };
  return { kind: "row", topic, line: place.line, partition: { id, replicas, state, place } };
}
