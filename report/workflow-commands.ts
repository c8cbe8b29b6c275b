// The lines through which GitHub Actions is asked for annotations.

import { NO_LINE } from "../settings/input-error.ts";
import { plain } from "./text/terminal.ts";
import { plural } from "./words/general.ts";

export interface Annotation {
  readonly level: "error" | "warning" | "notice";
  readonly message: string;
  readonly title?: string;
  readonly file?: string;
  readonly line?: number;
}

/**
 * GitHub's runner obeys a line that starts with "::", and "##[" anywhere in a line.
 * The replacements are JSON escapes, so a JSON document keeps its meaning.
 */
export function disarmCommands(text: string): string {
  return text.replace(/^([^\S\n]*):(?=:)/gm, "$1\\u003a").replaceAll("##[", "#\\u0023[");
}

function encode(text: string, special: RegExp): string {
  return disarmCommands(plain(text)).replace(special, encodeURIComponent);
}

export function annotationLine({ level, message, title, file, line }: Annotation): string {
  const properties = Object.entries(line === NO_LINE ? { title } : { file, line, title }).flatMap(([key, value]) =>
    value === undefined ? [] : [`${key}=${encode(`${value}`, /[%:,]/g)}`],
  );
  return `::${[level, properties.join(",")].join(" ").trimEnd()}::${encode(message, /%/g)}`;
}

/** GitHub keeps only so many annotations of one level for a step. */
const KEPT = 10;

/** Where there are more than GitHub keeps, the last also says how many were cut. */
export function fitAnnotations(annotations: readonly Annotation[]): Annotation[] {
  return ["error", "warning", "notice"].flatMap((level) => {
    const all = annotations.filter((one) => one.level === level);
    if (all.length <= KEPT) return all;
    const last = all[KEPT - 1];
    const more = all.length - KEPT;
    const cut = `${plural(more, `more ${level}`)} ${more === 1 ? "has" : "have"} no annotation, since GitHub keeps ${KEPT} for a step; see the step's log`;
    return [...all.slice(0, KEPT - 1), { ...last, message: `${last.message} (${cut})` }];
  });
}
