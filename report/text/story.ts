import { statementOf } from "../../properties/all.ts";
import type { Violation } from "../../properties/property.ts";
import { AGREEMENT } from "../../properties/recording.ts";
import { foldStory, markOf, type Story, type StoryLine, stepNumbers, tellReport } from "../story/story.ts";
import { stateCells } from "../story/table.ts";
import { reproductions, type StorySource } from "../words/finding.ts";
import { alignColumns, plain, type TextStyle, wrap } from "./terminal.ts";

const TEXT_WIDTH = 60;
const PROSE_WIDTH = 100;

function verdictLines(violation: Violation, { colors }: TextStyle): string[] {
  const { property, message, permitted, statement } = violation;
  const label = property === "acked-writes-survive" ? "LOST" : property === "writable" ? "BLOCKED" : "BROKEN";
  const remark =
    permitted || property === AGREEMENT
      ? []
      : [`${statement === undefined ? "Kafka promises this" : "Your property says"}: ${plain(statementOf(violation))}`];
  return [`${colors.bold(colors.red(label))} (${property}): ${plain(message)}`, ...remark];
}

/** A numbered story, with each broker's log and HW and the controller's ISR beside it. */
export function storyLines(story: Story, style: TextStyle): string[] {
  const lines = foldStory(story, style);
  const numbered = (line: StoryLine): string => `${markOf(story, line.first) ? "> " : ""}${stepNumbers(line)}.`;
  const width = lines.reduce((widest, line) => Math.max(widest, numbered(line).length), 3);
  const marked = new Set<number>();
  const rows: string[][] = [];
  for (const line of lines) {
    const [first, ...rest] = wrap(plain(line.text), TEXT_WIDTH);
    const mark = markOf(story, line.first);
    rows.push([numbered(line).padStart(width), first, ...stateCells(story, line)]);
    for (const text of rest) rows.push(["", text]);
    if (mark) marked.add(rows.push(["", `^ ${mark.toUpperCase()}`]) - 1);
  }
  const header = ["", "(* believes that it leads)", ...story.start.brokers.map(({ id }) => ` broker ${id}`), "ISR"];
  const [head, ...table] = alignColumns([header, ...rows]);
  const opening = story.opening === undefined ? [] : wrap(story.opening, PROSE_WIDTH);
  return [
    ...opening,
    style.colors.dim(head),
    ...table.map((row, index) => (marked.has(index) ? style.colors.bold(style.colors.yellow(row)) : row)),
    ...(story.violation ? verdictLines(story.violation, style) : []),
    ...(story.why ? wrap(plain(`Why: ${story.why.cause}`), PROSE_WIDTH) : []),
  ];
}

export function counterexampleLines(found: StorySource, style: TextStyle): string[] {
  const story = found.details ? storyLines(tellReport(found.details), style) : [plain(found.message ?? "")];
  const commands = reproductions(found, style.program).map(([purpose, command]) => [`${purpose}:`, command]);
  return [...story, "", ...alignColumns(commands)];
}
