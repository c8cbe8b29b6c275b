import { statementOf } from "../../properties/all.ts";
import type { Violation } from "../../properties/property.ts";
import { AGREEMENT } from "../../properties/recording.ts";
import { foldStory, type Story, tellReport } from "../story/story.ts";
import { stateCells } from "../story/table.ts";
import { reproductions, type StorySource } from "../words/finding.ts";
import { alignColumns, plain, type TextStyle, wrap } from "./terminal.ts";

const TEXT_WIDTH = 60;
const OPENING_WIDTH = 110;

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
  const rows = foldStory(story, style).flatMap((line, index) => {
    const [first, ...rest] = wrap(plain(line.text), TEXT_WIDTH);
    return [[`${index + 1}.`.padStart(3), first, ...stateCells(story, line)], ...rest.map((text) => ["", text])];
  });
  const header = ["", "(* believes that it leads)", ...story.start.brokers.map(({ id }) => ` broker ${id}`), "ISR"];
  const [head, ...table] = alignColumns([header, ...rows]);
  const opening = story.opening === undefined ? [] : wrap(story.opening, OPENING_WIDTH);
  return [
    ...opening,
    style.colors.dim(head),
    ...table,
    ...(story.violation ? verdictLines(story.violation, style) : []),
  ];
}

export function counterexampleLines(found: StorySource, style: TextStyle): string[] {
  const story = found.details ? storyLines(tellReport(found.details), style) : [plain(found.message ?? "")];
  const commands = reproductions(found, style.program).map(([purpose, command]) => [`${purpose}:`, command]);
  return [...story, "", ...alignColumns(commands)];
}
