// The overview of `check`: one line for the whole run, then a card for each group of topics.

import type { CheckResult, GroupResult } from "../../commands/check/check.ts";
import type { Unread } from "../../config/configuration.ts";
import { describeGroupNotes, describeTopics, verdictsOf } from "../words/check.ts";
import { summariseCheck } from "../words/check-summary.ts";
import { countDefects, defectsWorthTelling, describeDefect } from "../words/defects.ts";
import { describeFix } from "../words/fix.ts";
import { describeSettings } from "../words/general.ts";
import type { Note } from "../words/note.ts";
import { describeNow, NOW_TITLE, summariseNow } from "../words/now.ts";
import { offsetNotes, summariseOffsets } from "../words/offsets.ts";
import { describeUnread, summariseUnread } from "../words/unread.ts";
import type { AddStory } from "./links.ts";
import type { Card, Fact, Page } from "./page.ts";

function factsOf(notes: readonly Note[]): Fact[] {
  return notes.map(([label, text]) => ({ label, text }));
}

function groupCard(group: GroupResult, addStory: AddStory): Card {
  const title = describeTopics(group);
  const verdicts = verdictsOf(group).map((verdict) => ({
    label: verdict.title,
    tone: verdict.status,
    text: verdict.summary,
    links: addStory("See how", `${title}: ${verdict.concern}`, verdict),
  }));
  const fix = describeFix(group);
  const notes = describeGroupNotes(group).filter(([, text]) => !fix.some((note) => note[1] === text));
  const defects = defectsWorthTelling(group.durability);
  const facts = defects.map((defect) => ({
    label: "Known defect",
    text: describeDefect(defect).join(" "),
    links: addStory(`See ${defect.id}`, `${title}: ${defect.id}`, defect),
  }));
  return {
    title,
    tone: group.status,
    settings: group.model ? describeSettings(group.model) : undefined,
    verdicts,
    fix: factsOf(fix),
    notes: factsOf(notes),
    folded: facts.length > 0 ? { title: countDefects(defects), facts } : undefined,
  };
}

const WORST_FIRST: readonly Card["tone"][] = ["fail", "inconclusive", "waived", "pass"];

function worstFirst(cards: readonly Card[]): Card[] {
  return WORST_FIRST.flatMap((status) => cards.filter(({ tone }) => tone === status));
}

export function groupCards(groups: readonly GroupResult[], addStory: AddStory): Card[] {
  return worstFirst(groups.map((group) => groupCard(group, addStory)));
}

function unreadCard(unread: readonly Unread[]): Card {
  const notes = unread.flatMap((one): Note[] => [
    ["Unread", describeUnread(one)],
    ["What to do", one.advice],
  ]);
  return { title: summariseUnread(unread), tone: "inconclusive", notes: factsOf(notes) };
}

export function checkOverview(result: CheckResult, addStory: AddStory): Omit<Page, "stories"> {
  const { status, now, offsets, unread = [], results } = result;
  const cards = [
    now && { title: `${NOW_TITLE}: ${summariseNow(now)}`, tone: now.status, notes: factsOf(describeNow(now)) },
    offsets && {
      title: `Offsets: ${summariseOffsets(offsets)}`,
      tone: offsets.status,
      notes: factsOf(offsetNotes(offsets)),
    },
    unread.length > 0 ? unreadCard(unread) : undefined,
    ...groupCards(results, addStory),
  ].filter((card) => card !== undefined);
  return {
    title: `${status.toUpperCase()}: ${summariseCheck(result)}`,
    tone: status,
    cards: worstFirst(cards),
    notes: [],
    table: [],
    opens: "overview",
  };
}
