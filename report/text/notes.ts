// Labelled notes in two columns, wrapped for a terminal.

import type { Note } from "../words/note.ts";
import { plain, wrap } from "./terminal.ts";

/** Notes are indented by two more. */
const LINE_WIDTH = 98;
const LABEL_WIDTH = 15;

/** Stands for a blank at which no line may end. `plain` leaves no such character in a user's text. */
const TIE = "\0";

/** A flag stays with what precedes it and with its value, and a count with its noun. */
const TIED = /(?<=(?:^|[ (])(?:--[a-z-]+|\(?[\d,]*\d)) | (?=-\S)/g;

/** Lines that start at `column`, with the first left for the caller to lead up to it. `whole` is never broken. */
export function hanging(text: string, column: number, whole: readonly (string | undefined)[] = []): string {
  // Thousands of topics may name one file, and only a part with a blank can be broken.
  const kept = [...new Set(whole)].map((part) => plain(part ?? "")).filter((part) => part.includes(" "));
  const tied = kept.reduce((all, part) => all.replaceAll(part, () => part.replaceAll(" ", TIE)), plain(text));
  return wrap(tied.replace(TIED, TIE), LINE_WIDTH - column)
    .join(`\n${" ".repeat(column)}`)
    .replaceAll(TIE, " ");
}

/** `word` is a status, as it is to be shown, and how wide that is. */
export function noteLines([label, text, { list, whole } = {}]: Note, word = { shown: "", width: 0 }): string[] {
  const head = plain(`${label}: `).padEnd(LABEL_WIDTH);
  const column = head.length + word.width;
  const [lead, ...items] = list ?? [text];
  const parts = [
    ...(lead === "" ? [] : [hanging(lead, column, whole)]),
    ...items.map((item) => `- ${hanging(item, column + 2, whole)}`),
  ];
  return `${head}${word.shown}${parts.join(`\n${" ".repeat(column)}`)}`.split("\n");
}
