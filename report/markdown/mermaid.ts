import type { Arrow, Lane } from "../story/events.ts";
import { markOf, type Story, type StoryLine, stepNumbers } from "../story/story.ts";
import { plain, wrap } from "../text/terminal.ts";

/** GitHub refuses a diagram of more than 50,000 characters, and few would read one near that size. */
const LINES_DRAWN = 40;
const SOURCE_LIMIT = 40_000;
const LABEL_LENGTH = 40;
const NOTE_LENGTH = 300;

/** Anything that could end a statement or start markup becomes one of Mermaid's character codes. */
function escapeMermaid(text: string): string {
  return plain(text).replace(/[^A-Za-z0-9 .,=?-]/gu, (char) => `#${char.codePointAt(0)};`);
}

function clip(text: string, length: number): string {
  const chars = [...text];
  return chars.length > length ? `${chars.slice(0, length).join("")}...` : text;
}

function participant({ start }: Story, lane: Lane): string {
  return typeof lane === "number" ? `B${start.brokers[lane - 1].id}` : lane;
}

function wideNote(text: string): string {
  return `Note over client,controller: ${wrap(clip(text, NOTE_LENGTH), 70).map(escapeMermaid).join("<br/>")}`;
}

function draw(story: Story, { from, to, label }: Arrow, number: number): string {
  const text = `${number}. ${escapeMermaid(clip(label, LABEL_LENGTH))}`;
  const [sender, receiver] = [participant(story, from), participant(story, to)];
  return from === to ? `Note over ${sender}: ${text}` : `${sender}->>${receiver}: ${text}`;
}

function tinted(statements: readonly string[]): string[] {
  return ["rect rgba(220, 50, 47, 0.15)", ...statements, "end"];
}

function drawLine(story: Story, line: StoryLine): string[] {
  const { text, first, last } = line;
  if (first < last) return [wideNote(`${stepNumbers(line)}. ${text}`)];
  const { arrows, fault } = story.steps[first - 1];
  const statements = arrows.map((arrow) => draw(story, arrow, first));
  const mark = markOf(story, first);
  if (mark) statements.push(wideNote(`${mark}: ${first}`));
  return fault || mark ? tinted(statements) : statements;
}

/** The end of a story as Mermaid source. */
export function sequenceDiagram(story: Story, lines: readonly StoryLine[]): string {
  const { opening, start, violation } = story;
  const drawn: string[][] = [];
  for (let size = 0; drawn.length < Math.min(lines.length, LINES_DRAWN) && size < SOURCE_LIMIT; ) {
    drawn.unshift(drawLine(story, lines[lines.length - drawn.length - 1]));
    size += drawn[0].join("\n  ").length;
  }
  const omitted = lines.length - drawn.length;
  return [
    "sequenceDiagram",
    "participant client as Client",
    ...start.brokers.map(({ id }, at) => `participant ${participant(story, at + 1)} as Broker ${id}`),
    "participant controller as Controller",
    ...(opening && omitted === 0 ? [wideNote(opening)] : []),
    ...(omitted > 0 ? [wideNote(`The table has what comes before step ${lines[omitted].first}.`)] : []),
    ...drawn.flat(),
    ...(violation ? tinted([wideNote(violation.message)]) : []),
  ].join("\n  ");
}
