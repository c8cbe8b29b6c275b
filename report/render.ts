// The way in to every renderer. Each works from the plain data of a result; to tell a story, it executes its events.

import picocolors from "picocolors";
import type { ExplainResult } from "../commands/explain.ts";
import type { Result } from "../commands/result.ts";
import type { Warning } from "../config/configuration.ts";
import { InputError } from "../settings/input-error.ts";
import { renderHtml } from "./html/document.ts";
import { pageOf } from "./html/results.ts";
import { jsonPieces } from "./json.ts";
import { renderJunit } from "./junit/results.ts";
import { renderMarkdown } from "./markdown/results.ts";
import { renderText } from "./text/results.ts";
import { plain, type TextStyle } from "./text/terminal.ts";
import { describeWarning, warningsOf } from "./words/general.ts";

export type Format = "text" | "json" | "markdown" | "junit";

interface FormatOptions {
  readonly color?: boolean;
  /** Tell every step of a story, folding none. */
  readonly verbose?: boolean;
}

/** A user of the library has the package installed, but seldom on the PATH. */
export const PROGRAM = "npx isrcheck";

export { annotationsOf } from "./annotations.ts";

const RENDERERS = { text: renderText, markdown: renderMarkdown, junit: renderJunit };

/** In pieces that a line break joins, made as they are asked for. Whole, a large cluster's would fill the memory. */
export function renderPieces(result: Result, format: Format, style: TextStyle): Iterable<string> {
  if (format === "json") return jsonPieces(result);
  const renderer = RENDERERS[format];
  return result.command === "explain" && format !== "junit"
    ? topicByTopic(result, (part) => renderer(part, style))
    : [renderer(result, style)];
}

/** What is unread goes with the first topic, and the warnings with the last. */
function* topicByTopic(result: ExplainResult, renderPart: (part: ExplainResult) => string): Generator<string> {
  const last = Math.max(0, result.topics.length - 1);
  for (let at = 0; at <= last; at++) {
    const [unread, warnings] = [at === 0 ? result.unread : [], at === last ? result.warnings : []];
    const part = renderPart({ ...result, unread, warnings, topics: result.topics.slice(at, at + 1) });
    yield at === 0 ? part : `\n${part}`;
  }
}

export function render(result: Result, format: Format, style: TextStyle): string {
  return [...renderPieces(result, format, style)].join("\n");
}

/** A whole HTML file. */
export function renderPage(result: Result, program: string): string {
  return renderHtml(pageOf(result, program));
}

export function warningLine(warning: Warning): string {
  return plain(`warning: ${describeWarning(warning)}`);
}

const COMMANDS = ["check", "explain", "impact", "matrix", "fuzz", "replay", "shrink", "run", "scenario", "conform"];

/** A result, or a JSON copy of one, as the command line would print it, warnings first. */
export function format(given: object, options: FormatOptions = {}): string {
  if (!COMMANDS.includes(Object(given).command))
    throw new InputError("format needs what an awaited isrcheck function returned");
  for (const [key, value] of Object.entries(options ?? {})) {
    if (key !== "color" && key !== "verbose")
      throw new InputError(`format has no option "${key}"; it takes color, verbose`);
    if (value !== undefined && typeof value !== "boolean")
      throw new InputError(`${key} must be true or false, not ${JSON.stringify(value)}`);
  }
  const { color = false, verbose } = options ?? {};
  const result = given as unknown as Result;
  return [
    ...warningsOf(result).map(warningLine),
    renderText(result, { colors: picocolors.createColors(color), program: PROGRAM, verbose }),
  ].join("\n");
}
