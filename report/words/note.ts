import { firstFew } from "../../settings/lists.ts";

/** How a note may be broken into lines. A format that does not break lines needs only the text. */
interface Layout {
  /** The same text as a lead, which may be empty, and a list. */
  readonly list?: readonly [lead: string, ...items: string[]];
  /** The commands and paths in the text, which must stay on one line. */
  readonly whole?: readonly (string | undefined)[];
}

export type Note = [label: string, text: string, layout?: Layout];

export function listNote(label: string, lead: string, items: readonly string[]): Note {
  const text = `${lead} ${items.join("; ")}`.trimStart();
  return items.length > 1 ? [label, text, { list: [lead, ...items] }] : [label, text];
}

export function noteLine([label, text]: Note): string {
  return `${label}: ${text}`;
}

/** The first `most` unless `all` are wanted, and then how many more there are. */
export function fewNotes(notes: readonly Note[], most: number, all: boolean): Note[] {
  const [shown, more] = firstFew(notes, all ? Infinity : most);
  if (more === 0) return [...shown];
  const rest = `and ${more.toLocaleString("en-US")} more, which --verbose and --format json list`;
  return [...shown, [notes[most][0], rest]];
}
