// What GitHub Actions shows beside the diff, for each kind of result.

import type { NowFinding } from "../commands/check/now/result.ts";
import type { CheckResult, GroupResult } from "../commands/check/result.ts";
import type { Result } from "../commands/result.ts";
import type { Unread } from "../config/configuration.ts";
import { groupBy } from "../settings/group-by.ts";
import { listPartitions, type NamedPartitions } from "../settings/partition-names.ts";
import { verdictsOf, type WordedVerdict } from "./words/check.ts";
import { summariseCheck } from "./words/check-summary.ts";
import { describeDefectsOf } from "./words/defects.ts";
import { type Finding, findingOf } from "./words/finding.ts";
import { describeFix } from "./words/fix.ts";
import { plural, summariseFailure } from "./words/general.ts";
import { summariseImpact } from "./words/impact.ts";
import { noteLine } from "./words/note.ts";
import { describeFinding, NOW_TITLE } from "./words/now.ts";
import { describeShortReplica } from "./words/offsets.ts";
import { placeOf, topicName } from "./words/topics.ts";
import { describeUpgrade, releaseSuffix, upgradeTitle } from "./words/upgrade.ts";
import type { Annotation } from "./workflow-commands.ts";

const LEVELS = { fail: "error", inconclusive: "warning", waived: "notice" } as const;

/** The first of every list, then the second of every list, and so on, so that a cut takes no list whole. */
function inTurns(lists: readonly (readonly Annotation[])[]): Annotation[] {
  // Each level is cut by itself, so a list's warning must not use up the turn of its error.
  const byLevel = lists.flatMap((list) => [...groupBy(list, ({ level }) => level).values()]);
  const numbered = byLevel.flatMap((list) => list.map((annotation, turn) => ({ annotation, turn })));
  return numbered.sort((a, b) => a.turn - b.turn).map(({ annotation }) => annotation);
}

function unreadAnnotation({
  file,
  line,
  reason,
  advice,
}: Pick<Unread, "file" | "reason"> & Partial<Unread>): Annotation {
  return { level: LEVELS.inconclusive, title: "Unread", message: advice ? `${reason}; ${advice}` : reason, file, line };
}

function nowAnnotation(finding: NowFinding): Annotation[] {
  const { status, place } = finding;
  if (status === "pass") return [];
  return [{ level: LEVELS[status], title: `${NOW_TITLE}: ${status}`, message: describeFinding(finding)[1], ...place }];
}

function verdictAnnotations(group: GroupResult, verdict: WordedVerdict, release: string): Annotation[] {
  const { status, title, summary } = verdict;
  if (status === "pass") return [];
  const fix = describeFix(group).map((note) => `. ${noteLine(note)}`);
  const advice = status === "fail" ? fix.join("") : "";
  const placed = groupBy<NamedPartitions, string | null>(group.placement?.topics ?? [], ({ topic }) => topic);
  const which = (topic: string | null): string =>
    placed.has(topic) ? `. Partitions: ${listPartitions(placed.get(topic) ?? [])}` : "";
  // The first may be the only one of its group that GitHub keeps.
  const others = group.topics.length > 1 ? `. The same holds for ${plural(group.topics.length - 1, "more topic")}` : "";
  return group.topics.map((topic, index) => ({
    level: LEVELS[status],
    title: `${title}: ${status}`,
    message: `${topicName(topic)}${release}: ${summary}${which(topic)}${index === 0 ? others : ""}${advice}`,
    ...placeOf(group, index),
  }));
}

function checkAnnotations(result: CheckResult): Annotation[] {
  const { status, results, now, unread, offsets, upgrades = [] } = result;
  const notice = (title: string, message: string): Annotation => ({ level: "notice", title, message });
  const placed = inTurns([
    ...results.map((group) =>
      inTurns(verdictsOf(group).map((one) => verdictAnnotations(group, one, releaseSuffix(result, group)))),
    ),
    now?.findings.flatMap(nowAnnotation) ?? [],
    unread.map(unreadAnnotation),
    (offsets?.violations ?? []).map((one) => ({
      level: LEVELS.fail,
      title: "Offsets: fail",
      message: describeShortReplica(one),
    })),
    upgrades.map((one) => notice(upgradeTitle(one), describeUpgrade(one).map(noteLine).join(". "))),
    // The defects are Kafka's, and no line of the user's is at fault.
    describeDefectsOf(results).map(([title, message]) => notice(title, message)),
  ]);
  const whole = notice(`isrcheck: ${status.toUpperCase()}`, summariseCheck(result));
  return [whole, ...placed].sort((a, b) => Number(a.level === "notice") - Number(b.level === "notice"));
}

function findingAnnotations({ command, status, label, summary, story }: Finding, file?: string): Annotation[] {
  if (status === "pass") return [];
  const violation = story?.message ?? story?.details?.violation?.message;
  const saved = story?.report !== file && story?.report && `Report: ${story.report}`;
  const message = [`${summary}.`, violation, saved].filter(Boolean).join(" ");
  return [{ level: LEVELS[status], title: `${command}: ${label.toLowerCase()}`, message, file }];
}

/** No annotation holds a command, so the program's name is never shown. */
const PROGRAM = "isrcheck";

/** The most important come first. Warnings are left to the caller, who hears of them before there is a result. */
export function annotationsOf(result: Result): Annotation[] {
  if (result.command === "explain") return result.unread.map(unreadAnnotation);
  if (result.command === "check") return checkAnnotations(result);
  if (result.command === "impact" && result.status !== "pass") {
    const answer = {
      level: LEVELS[result.status],
      title: `Impact: ${result.status}`,
      message: summariseImpact(result),
    };
    return [answer, ...result.unread.map(unreadAnnotation)];
  }
  if (result.command === "fuzz") return findingAnnotations(findingOf(result, PROGRAM));
  if (result.command === "replay") return findingAnnotations(findingOf(result, PROGRAM), result.details?.file);
  if (result.command !== "run") return [];
  const failures = result.results.flatMap(({ file, failure }) =>
    failure ? { level: LEVELS.fail, message: summariseFailure(file, failure), file, line: failure.line } : [],
  );
  return [...failures, ...(result.unread ?? []).map(unreadAnnotation)];
}
