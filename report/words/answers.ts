// Groups that differ in nothing that their verdicts show are told as one.

import type { GroupResult } from "../../commands/check/result.ts";
import { groupBy } from "../../settings/group-by.ts";
import { describeGroupSettings, verdictsOf } from "./check.ts";
import { describeMargin } from "./margin.ts";
import { describeTopics } from "./topics.ts";

/** Each list has one answer, so its first group speaks for all. They keep the order of their first groups. */
export function byAnswer(groups: readonly GroupResult[]): GroupResult[][] {
  // Many groups differ only in a waiver's reason, and a margin is slow to put in words.
  const margins = new Map<GroupResult, unknown>();
  const marginKey = ({ margin, policy, durability, placement }: GroupResult): string =>
    JSON.stringify([margin, policy, durability.faults, placement?.degraded]);
  for (const alike of groupBy(groups, marginKey).values()) {
    const words = describeMargin(alike[0], true);
    for (const group of alike) margins.set(group, words);
  }
  const answer = (group: GroupResult): string =>
    JSON.stringify([
      group.cluster,
      group.policy,
      group.settings.kafka?.value,
      describeGroupSettings(group),
      verdictsOf(group).map(({ status, summary, report, message, details }) => [
        status,
        summary,
        report,
        message,
        details,
      ]),
      margins.get(group),
    ]);
  return [...groupBy(groups, answer).values()];
}

/** Every group names as many topics as it would alone, or `all` of them. */
export function describeAnswerTopics(groups: readonly GroupResult[], all = false): string {
  const [{ cluster }] = groups;
  const names = new Set(groups.map((group) => describeTopics({ ...group, cluster: null }, all ? Infinity : undefined)));
  return `${[...names].join(", ")}${cluster === null ? "" : ` in ${cluster}`}`;
}
