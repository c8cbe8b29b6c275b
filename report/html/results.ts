import type { CheckResult } from "../../commands/check/result.ts";
import type { ImpactResult } from "../../commands/impact/result.ts";
import type { Cell, MatrixResult } from "../../commands/matrix.ts";
import type { Result } from "../../commands/result.ts";
import { describeFaults } from "../words/faults.ts";
import { type Finding, findingOf } from "../words/finding.ts";
import { describeSettings, describeWarning } from "../words/general.ts";
import { groupsWorthTelling } from "../words/impact.ts";
import {
  describeBlockage,
  describeGate,
  describeLoss,
  matrixChanges,
  matrixNotes,
  settingColumns,
} from "../words/matrix.ts";
import { checkOverview, factsOf, groupCards } from "./check.ts";
import { mapPage } from "./impact.ts";
import { type AddStory, addingTo, defectLinks } from "./links.ts";
import type { Page, StoryPage, TableCell } from "./page.ts";
import { runPage } from "./scenario.ts";
import { reportStory } from "./story.ts";

function gridCell(cell: Cell, addStory: AddStory): TableCell {
  const name = describeSettings(cell.settings);
  const gated = cell.durability.details !== undefined;
  const loss = gated ? cell.durability : cell.details?.lossBeyondGate;
  const faults = describeFaults(loss?.faults ?? {});
  return {
    text: describeGate(cell),
    tone: cell.status,
    details: [
      ...(cell.changed ? [`Changed since Kafka ${cell.changed.from}; see below`] : []),
      `Fewest faults that lose data: ${describeLoss(cell.margin)}`,
      `Writes blocked by: ${describeBlockage(cell.margin)}`,
    ],
    links: [
      ...addStory(gated ? "See the loss" : "See a loss beyond the gate", `${name}: loss by ${faults}`, loss),
      ...addStory("See the blocked write", `${name}: blocked`, cell.availability),
      ...defectLinks(name, cell.durability, addStory),
    ],
  };
}

/** Replication factor and min ISR run down the side, and every other setting that varies along the top. */
function matrixOverview(result: MatrixResult, addStory: AddStory): Omit<Page, "stories"> {
  const axes = settingColumns(result.cells);
  const label = (cell: Cell, some: typeof axes): string =>
    some.map(([title, show]) => `${title} ${show(cell)}`).join(", ");
  const columns = new Set<string>();
  const rows = new Map<string, Map<string, TableCell>>();
  for (const cell of result.cells) {
    const [row, column] = [label(cell, axes.slice(0, 2)), label(cell, axes.slice(2))];
    columns.add(column);
    rows.set(row, (rows.get(row) ?? new Map()).set(column, gridCell(cell, addStory)));
  }
  const table = [
    ["Settings", ...columns].map((text) => ({ text })),
    ...[...rows].map(([text, cells]) => [{ text }, ...[...columns].map((column) => cells.get(column) ?? { text: "" })]),
  ];
  const cards = matrixChanges(result).map(([title, notes]) => ({ title, notes: factsOf(notes) }));
  const title = "The fewest faults that lose data or block writes";
  return { title, cards, notes: matrixNotes(result), table, opens: "overview" };
}

/** The map, and for a plan the verdicts that its placement does not pass. */
function impactPage(result: ImpactResult, program: string): Page {
  const page = mapPage(result, program);
  const stories = [...page.stories];
  return { ...page, cards: groupCards(groupsWorthTelling(result), addingTo(stories, program)), stories };
}

/** An overview that links to stories, with the warnings below it. */
function overviewPage(result: CheckResult | MatrixResult, program: string): Page {
  const stories: StoryPage[] = [];
  const addStory = addingTo(stories, program);
  const page = result.command === "check" ? checkOverview(result, addStory) : matrixOverview(result, addStory);
  return { ...page, footnotes: result.warnings.map((warning) => `Warning: ${describeWarning(warning)}`), stories };
}

function findingPage({ subject, label, summary, notes, story: source = {} }: Finding, program: string): Page {
  const story = reportStory(subject, source, program);
  return story
    ? { title: subject, notes: [], table: [], opens: "story", stories: [story] }
    : { title: `${label}  ${summary}`, notes, table: [], opens: "overview", stories: [] };
}

export function pageOf(result: Result, program: string): Page {
  switch (result.command) {
    case "check":
    case "matrix":
      return overviewPage(result, program);
    case "impact":
      return impactPage(result, program);
    case "run":
      return runPage(result, program);
    case "explain":
    case "scenario":
    case "conform":
      throw new Error(`${result.command} has no page`);
    default:
      return findingPage(findingOf(result, program), program);
  }
}
