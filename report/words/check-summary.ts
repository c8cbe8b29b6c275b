// The one line with which every format opens a check.

import type { CheckResult, GroupResult } from "../../commands/check/result.ts";
import type { Status } from "../../commands/check/verdict.ts";
import { listFew } from "../../settings/lists.ts";
import { countDefects, defectsWorthTelling } from "./defects.ts";
import { CUT_SHORT, plural } from "./general.ts";
import { summariseNow } from "./now.ts";
import { summariseOffsets } from "./offsets.ts";
import { distinctTopics, topicName } from "./topics.ts";
import { summariseUpgrade } from "./upgrade.ts";

/** Worst first, for one topic and for several. */
const VERBS: Record<Status, readonly [one: string, several: string]> = {
  fail: ["fails", "fail"],
  inconclusive: ["is inconclusive", "are inconclusive"],
  waived: ["is waived", "are waived"],
  pass: ["passes", "pass"],
};

/** The releases under which the worst result is found. */
function describeReleases(releases: readonly string[], groups: readonly GroupResult[]): string {
  const worst = groups.filter(({ status }) => status === groups[0].status);
  const some = releases.filter((release) => worst.some(({ settings }) => settings.kafka.value === release));
  return ` on Kafka ${listFew(some, groups[0]?.status === "pass" ? "and" : "or")}`;
}

/** Each topic counts once, by its worst result. `where` goes with the first count. */
function countTopics(groups: readonly GroupResult[], where: string): string {
  const statuses = Object.keys(VERBS) as Status[];
  const upTo = statuses.map(
    (_, rank) => distinctTopics(groups.filter(({ status }) => statuses.indexOf(status) <= rank)).size,
  );
  const total = upTo[statuses.length - 1];
  const counts = statuses.flatMap((status, rank) => {
    const count = upTo[rank] - (upTo[rank - 1] ?? 0);
    return count === 0 ? [] : { count: count.toLocaleString("en-US"), verb: VERBS[status][count === 1 ? 0 : 1] };
  });
  if (total === 0) return "no topic was judged";
  const [first, ...rest] = counts;
  if (rest.length === 0) return `${total > 2 ? "all " : ""}${plural(total, "topic")} ${first.verb}${where}`;
  const others = rest.map(({ count, verb }) => `${count} ${verb}`);
  return [`${first.count} of ${plural(total, "topic")} ${first.verb}${where}`, ...others].join(", ");
}

const HARMS = [
  ["durability", "can lose acknowledged writes"],
  ["availability", "can stop taking writes"],
  ["delivery", "can duplicate or reorder records"],
] as const;

const TOPICS_NAMED = 3;

function nameOrCount(some: readonly GroupResult[], all: readonly GroupResult[]): string {
  const [{ size }, { size: total }] = [some, all].map(distinctTopics);
  if (total === 1) return "it";
  const names = [...new Set(some.flatMap(({ topics }) => topics.map(topicName)))];
  return size <= TOPICS_NAMED && names.length === size ? listFew(names) : size.toLocaleString("en-US");
}

function describeHarms(groups: readonly GroupResult[]): string {
  const harms = HARMS.flatMap(([concern, harm]) => {
    const harmed = groups.filter((group) => group[concern]?.status === "fail");
    return harmed.length === 0 ? [] : { who: nameOrCount(harmed, groups), harm };
  });
  // Equal names are the same topics, but equal counts need not be.
  const told = harms.map(({ who, harm }, at) =>
    who === harms[at - 1]?.who && !/^[\d,]+$/.test(who) ? harm : `${who} ${harm}`,
  );
  return harms.length > 0 ? `: ${told.join(", and ")}` : "";
}

function describeExceptions(groups: readonly GroupResult[]): string {
  const ids = new Set(groups.flatMap(({ durability }) => defectsWorthTelling(durability).map(({ id }) => id)));
  return ids.size > 0 ? `, leaving aside ${countDefects(ids.size)}` : "";
}

/** What follows the status word. */
export function summariseCheck(result: CheckResult): string {
  const { status, results, interrupted, unread = [], now, offsets, releases, upgrades = [] } = result;
  const topics = `${countTopics(results, releases ? describeReleases(releases, results) : "")}${describeHarms(results) || describeExceptions(results)}`;
  const others = [
    interrupted && CUT_SHORT,
    now && (now.status !== "pass" || now.partitions.length > 0) && `right now, ${summariseNow(now)}`,
    offsets && offsets.status !== "pass" && summariseOffsets(offsets),
    unread.length > 0 && `${plural(unread.length, "input")} about Kafka could not be read`,
  ].filter(Boolean);
  // Whatever decided the status comes first: "FAIL all 3 topics pass" would read as a contradiction.
  const topicsDecide = !interrupted && results.some((group) => group.status === status);
  const parts = topicsDecide || others.length === 0 ? [topics, ...others] : [...others, `apart from that, ${topics}`];
  return [...parts, ...(results.length > 0 ? upgrades.map(summariseUpgrade) : [])].join("; ");
}
