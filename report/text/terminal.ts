import picocolors from "picocolors";

type Colors = ReturnType<typeof picocolors.createColors>;

export const NO_COLORS: Colors = picocolors.createColors(false);

/** How text output should look. */
export interface TextStyle {
  readonly colors: Colors;
  /** What the user types to run isrcheck. */
  readonly program: string;
  /** Show every step of a story, folding none. */
  readonly verbose?: boolean;
}

export { commandLine, plain, unicodeEscape } from "../../settings/command-line.ts";

/** Keeps a path that starts with a dash from being read as a flag. */
export function pathArgument(path: string): string {
  return path.startsWith("-") ? `./${path}` : path;
}

const ZERO_WIDTH = /[\p{Mn}\p{Me}\p{Cf}]/gu;
const DOUBLE_WIDTH = /[\p{Script=Han}\p{Emoji_Presentation}\u3000-\u30ff\uac00-\ud7a3\uff01-\uff60]/gu;

/** The columns that a terminal gives this text: two for East Asian letters and emoji, none for an accent. */
function widthOf(text: string): number {
  return [...text.replace(ZERO_WIDTH, "").replace(DOUBLE_WIDTH, "  ")].length;
}

export function wrap(text: string, width: number): string[] {
  const lines = [""];
  for (const word of text.split(" ")) {
    const last = lines[lines.length - 1];
    if (last !== "" && widthOf(last + word) >= width) lines.push(word);
    else lines[lines.length - 1] = last === "" ? word : `${last} ${word}`;
  }
  return lines;
}

/** Pads the cells of each column to one width. */
export function alignColumns(rows: readonly (readonly string[])[]): string[] {
  const widths: number[] = [];
  for (const row of rows)
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, widthOf(cell));
  const pad = (cell: string, column: number): string => cell + " ".repeat(widths[column] - widthOf(cell));
  return rows.map((row) => row.map(pad).join("  ").trimEnd());
}

export function indent(lines: readonly string[]): string[] {
  return lines.map((line) => (line === "" ? line : `  ${line}`));
}
