// The text of a check, and the parts of it that `impact` and `explain` share.

import type { Now } from "../../commands/check/now/result.ts";
import type { CheckResult, GroupResult } from "../../commands/check/result.ts";
import type { Status } from "../../commands/check/verdict.ts";
import type { Unread } from "../../config/configuration.ts";
import type { ClusterOffsets } from "../../kafka/inspect/offsets.ts";
import { byAnswer, describeAnswerTopics } from "../words/answers.ts";
import { describeGroupNotes, showsStory, verdictsOf, type WordedVerdict } from "../words/check.ts";
import { summariseCheck } from "../words/check-summary.ts";
import { DEFECTS_TITLE, describeDefectsOf } from "../words/defects.ts";
import { describeSettings } from "../words/general.ts";
import type { Note } from "../words/note.ts";
import { describeNow, NOW_TITLE, summariseNow } from "../words/now.ts";
import { offsetNotes, summariseOffsets } from "../words/offsets.ts";
import { describeUnread, fewUnread, summariseUnread } from "../words/unread.ts";
import { describeUpgrade, upgradeTitle } from "../words/upgrade.ts";
import { hanging, noteLines } from "./notes.ts";
import { counterexampleLines } from "./story.ts";
import { indent, plain, type TextStyle } from "./terminal.ts";

export function label(status: Status, { colors }: TextStyle, text = status.toUpperCase()): string {
  const paint = { pass: colors.green, fail: colors.red, inconclusive: colors.yellow, waived: colors.yellow }[status];
  return colors.bold(paint(text));
}

export function block(head: string, notes: readonly Note[]): string {
  return [head, ...indent(notes.flatMap((note) => noteLines(note)))].join("\n");
}

function verdictLines(verdict: WordedVerdict, style: TextStyle): string[] {
  const { title, status, summary, report } = verdict;
  const word = { shown: `${label(status, style)}  `, width: status.length + 2 };
  const head = noteLines([title, summary, { whole: [report] }], word);
  return showsStory(verdict, style) ? [...head, "", ...indent(counterexampleLines(verdict, style)), ""] : head;
}

function answerText(groups: readonly GroupResult[], style: TextStyle): string {
  const [first] = groups;
  const settings = first.model ? describeSettings(first.model) : "";
  const files = groups.flatMap(({ places }) => places.slice(0, 2).map((place) => place?.file));
  const names = hanging(`${describeAnswerTopics(groups, style.verbose)}  ${settings}`, first.status.length + 2, [
    settings,
    first.cluster ?? undefined,
    ...files,
  ]);
  const verdicts = verdictsOf(first).flatMap((verdict) => verdictLines(verdict, style));
  const head = [`${label(first.status, style)}  ${names.replace(/ +$/gm, "")}`, ...indent(verdicts)].join("\n");
  return block(head, describeGroupNotes(groups, style.verbose));
}

export function groupsText(groups: readonly GroupResult[], style: TextStyle): string[] {
  return byAnswer(groups).map((answer) => answerText(answer, style));
}

export function defectsText(groups: readonly GroupResult[], { colors, verbose }: TextStyle): string[] {
  const notes = describeDefectsOf(groups, verbose);
  return notes.length > 0 ? [block(colors.bold(DEFECTS_TITLE), notes)] : [];
}

/** Advice that several inputs in a row share follows the last of them. It holds commands, so it is not wrapped. */
export function unreadText(unread: readonly Unread[], word: string, style: TextStyle): string[] {
  if (unread.length === 0) return [];
  const { shown, rest } = fewUnread(unread, style.verbose);
  const notes = shown.flatMap((one, index): Note[] => [
    ["Unread", describeUnread(one), { whole: [one.file] }],
    ...(shown[index + 1]?.advice === one.advice ? [] : [["What to do", one.advice, { whole: [one.advice] }] as Note]),
  ]);
  const head = `${label("inconclusive", style, word)}  ${summariseUnread(unread)}`;
  return [[block(head, notes), ...indent(rest)].join("\n")];
}

function offsetsText(offsets: ClusterOffsets, style: TextStyle): string {
  const head = `${label(offsets.status, style)}  Offsets: ${summariseOffsets(offsets)}`;
  return block(head, offsetNotes(offsets, style.verbose));
}

function nowText(now: Now, style: TextStyle): string {
  return block(`${label(now.status, style)}  ${NOW_TITLE}: ${summariseNow(now)}`, describeNow(now, style.verbose));
}

/** The whole in one line; the present state, unless it is sound while something else is not; the rest, worst first. */
export function checkText(result: CheckResult, style: TextStyle): string {
  const { status, now, results, unread = [], offsets, upgrades = [] } = result;
  const groups = (failed: boolean): string[] =>
    groupsText(
      results.filter((group) => (group.status === "fail") === failed),
      style,
    );
  const measured = (failed: boolean): string[] =>
    offsets && (offsets.status === "fail") === failed ? [offsetsText(offsets, style)] : [];
  const present = (early: boolean): string[] =>
    now && (now.status !== "pass" || status === "pass") === early ? [nowText(now, style)] : [];
  return [
    `${label(status, style)}  ${plain(summariseCheck(result))}`,
    ...upgrades.map((one) => block(style.colors.bold(upgradeTitle(one)), describeUpgrade(one, style.verbose))),
    ...present(true),
    ...measured(true),
    ...groups(true),
    ...unreadText(unread, "INCONCLUSIVE", style),
    ...groups(false),
    ...measured(false),
    ...present(false),
    ...defectsText(results, style),
  ].join("\n\n");
}
