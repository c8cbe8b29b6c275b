// How the topics of a check are named and counted.

import type { GroupResult } from "../../commands/check/result.ts";
import { formatPlace, type Place } from "../../settings/input-error.ts";

export type Topics = Pick<GroupResult, "cluster" | "topics"> & Partial<Pick<GroupResult, "places">>;

const TOPICS_NAMED = 5;

export function topicName(topic: string | null): string {
  return topic ?? "a new topic";
}

/** The first few by name. One or two come with their places, where those are given. */
export function describeTopics({ cluster, topics, places = [] }: Topics, named = TOPICS_NAMED): string {
  const names = topics.slice(0, named).map((topic, index) => {
    const place = topics.length <= 2 && places[index];
    return `${topicName(topic)}${place ? ` (${formatPlace(place)})` : ""}`;
  });
  const more = topics.length > named ? ` and ${(topics.length - named).toLocaleString("en-US")} more` : "";
  return `${names.join(", ")}${more}${cluster === null ? "" : ` in ${cluster}`}`;
}

/** Each topic once: it is in several groups when its partitions differ, or under several releases. */
export function distinctTopics(groups: readonly Topics[]): Set<string> {
  return new Set(
    groups.flatMap(({ cluster, topics, places }) =>
      topics.map((topic, index) => JSON.stringify([cluster, topic ?? places?.[index]])),
    ),
  );
}

/** Where a topic is declared; for a new topic, the line of a setting that the fix changes, or else of any. */
export function placeOf({ places, settings, fix }: GroupResult, index: number): Place | undefined {
  const declared = places[index];
  // The settings' origins are those of the first topic alone.
  if (declared || index > 0) return declared ?? undefined;
  const origins = [...Object.keys(fix?.changes ?? {}), ...Object.keys(settings)].map((key) => settings[key]?.origin);
  const origin = origins.find((candidate) => candidate?.kind === "file");
  return origin && { file: origin.file, line: origin.line };
}
