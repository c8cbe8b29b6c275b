// The overview of `check`: one line for the whole run, then a card for each group of topics.

import type { CheckResult, GroupResult } from "../../commands/check/result.ts";
import type { Unread } from "../../config/configuration.ts";
import { byAnswer, describeAnswerTopics } from "../words/answers.ts";
import { describeGroupNotes, verdictsOf } from "../words/check.ts";
import { summariseCheck } from "../words/check-summary.ts";
import { DEFECTS_TITLE, describeDefectsOf } from "../words/defects.ts";
import { describeFix } from "../words/fix.ts";
import { describeSettings } from "../words/general.ts";
import type { Note } from "../words/note.ts";
import { describeNow, NOW_TITLE, summariseNow } from "../words/now.ts";
import { offsetNotes, summariseOffsets } from "../words/offsets.ts";
import { describeUnread, summariseUnread } from "../words/unread.ts";
import { describeUpgrade, releaseSuffix, upgradeTitle } from "../words/upgrade.ts";
import { type AddStory, defectLinks } from "./links.ts";
import type { Card, Fact, Page } from "./page.ts";

const WORST_FIRST: readonly Card["tone"][] = ["fail", "inconclusive", "waived", "pass", undefined];

export function factsOf(notes: readonly Note[]): Fact[] {
  return notes.map(([label, text, { list, whole = [] } = {}]) =>
    list ? { label, text: list[0], items: list.slice(1) } : { label, text, code: whole[0] },
  );
}

/** For groups that have one answer. */
function answerCard(groups: readonly GroupResult[], addStory: AddStory, release: string): Card {
  const [first] = groups;
  const title = describeAnswerTopics(groups) + release;
  const verdicts = verdictsOf(first).map((verdict) => ({
    label: verdict.title,
    tone: verdict.status,
    text: verdict.summary,
    links: [...addStory("See how", `${title}: ${verdict.concern}`, verdict), ...defectLinks(title, verdict, addStory)],
  }));
  const fixLabels = new Set(groups.flatMap((group) => describeFix(group)).map(([label]) => label));
  const facts = factsOf(describeGroupNotes(groups));
  return {
    title,
    tone: first.status,
    settings: first.model ? describeSettings(first.model) : undefined,
    verdicts,
    fix: facts.filter(({ label }) => fixLabels.has(label)),
    notes: facts.filter(({ label }) => !fixLabels.has(label)),
  };
}

/** The known defects are told once, below all the groups that they reach. */
export function groupCards(
  groups: readonly GroupResult[],
  addStory: AddStory,
  of: Pick<CheckResult, "releases"> = {},
): Card[] {
  const defects = factsOf(describeDefectsOf(groups));
  return [
    ...byAnswer(groups).map((answer) => answerCard(answer, addStory, releaseSuffix(of, answer[0]))),
    ...(defects.length > 0 ? [{ title: DEFECTS_TITLE, notes: defects }] : []),
  ];
}

function unreadCard(unread: readonly Unread[]): Card {
  const notes = unread.flatMap((one): Note[] => [
    ["Unread", describeUnread(one)],
    ["What to do", one.advice],
  ]);
  return { title: summariseUnread(unread), tone: "inconclusive", notes: factsOf(notes) };
}

export function checkOverview(result: CheckResult, addStory: AddStory): Omit<Page, "stories"> {
  const { status, now, offsets, unread = [], results, upgrades = [] } = result;
  const cards = [
    now && { title: `${NOW_TITLE}: ${summariseNow(now)}`, tone: now.status, notes: factsOf(describeNow(now)) },
    offsets && {
      title: `Offsets: ${summariseOffsets(offsets)}`,
      tone: offsets.status,
      notes: factsOf(offsetNotes(offsets)),
    },
    unread.length > 0 ? unreadCard(unread) : undefined,
    ...groupCards(results, addStory, result),
  ].filter((card) => card !== undefined);
  return {
    title: `${status.toUpperCase()}: ${summariseCheck(result)}`,
    tone: status,
    cards: [
      ...upgrades.map((one) => ({ title: upgradeTitle(one), notes: factsOf(describeUpgrade(one)) })),
      ...WORST_FIRST.flatMap((rank) => cards.filter(({ tone }) => tone === rank)),
    ],
    notes: [],
    table: [],
    opens: "overview",
  };
}
