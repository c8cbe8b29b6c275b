// Calls the library and prints its result.

import type { Result } from "../commands/result.ts";
import type { Warning } from "../config/configuration.ts";
import * as library from "../index.ts";
import { writeWhole } from "../report/file/store.ts";
import { annotationsOf, renderPage, renderPieces, warningLine } from "../report/render.ts";
import { plain } from "../report/text/terminal.ts";
import type { Annotation } from "../report/workflow-commands.ts";
import type { Progress } from "../search/campaign/campaign.ts";
import { InputError } from "../settings/input-error.ts";
import type { CommandName } from "./commands.ts";
import { EXIT } from "./exit-codes.ts";
import type { Flags } from "./flags.ts";
import { assertHtmlPath } from "./html-file.ts";
import { readOptions } from "./options.ts";
import { type Io, print, showProgress, textStyle } from "./output.ts";

function call(command: CommandName, operands: string[], flags: Flags, io: Io, warned: Annotation[]): Promise<Result> {
  const { signal } = io;
  const { options, axes } = readOptions(flags, command === "matrix");
  const onWarning = (warning: Warning): void => {
    print(io, "stderr", warningLine(warning), []);
    warned.push({ level: "warning", ...warning });
  };
  const onProgress = (progress: string | Progress): void => showProgress(io, progress);
  const watched = { ...options, signal, onWarning, onProgress };
  switch (command) {
    case "check":
      return library.check(operands, watched);
    case "explain":
      return library.explain(operands, { ...options, signal, onWarning });
    case "impact":
      return library.impact(operands, watched);
    case "matrix":
      return library.matrix(axes, { ...watched, lossesBeyondGate: flags.html !== undefined });
    case "fuzz":
      return library.fuzz(watched);
    case "merge":
      return library.merge(operands, { ...options, signal, onProgress });
    case "replay": {
      // The flag is accepted, but a replay writes no report.
      const { out, ...others }: { out?: string } = options;
      return library.replay(operands[0], { ...others, signal, onWarning });
    }
    case "shrink":
      return library.shrink(operands[0], options);
    case "run":
      return library.run(operands, watched);
    case "conform": {
      const { on, ...others }: { on?: string; signal?: AbortSignal } = watched;
      // Beside files, --seed is accepted and has no effect.
      const files = operands.length > 0 && { [on === "embedded" ? "reports" : "scenarios"]: operands, seed: undefined };
      const given = { ...others, ...files };
      if (on === "embedded") return library.conform("embedded", given);
      if (flags.shard !== undefined) throw new InputError("--shard needs --on embedded");
      return library.conform("kafka", given);
    }
  }
}

function exitCode(result: Result): number {
  if (result.command === "explain" && result.topics.length === 0) return EXIT.inconclusive;
  return EXIT["status" in result ? result.status : "outcome" in result ? result.outcome : "pass"];
}

/** Returns the exit code. */
export async function execute(command: CommandName, operands: string[], flags: Flags, io: Io): Promise<number> {
  const { html, format, on } = flags;
  if (html !== undefined) assertHtmlPath(html);
  if (html !== undefined && command === "run" && on !== "model")
    throw new InputError(`--html shows every message, which only the model can tell; leave out --on ${on}`);
  // Annotated last, so that they use up none of the few annotations that a verdict may need.
  const warned: Annotation[] = [];
  const result = await call(command, operands, flags, io, warned).finally(() => showProgress(io, ""));
  const style = textStyle(io, flags);
  const pieces = renderPieces(result, format, style);
  const page = html === undefined ? undefined : { file: html, text: renderPage(result, style.program) };
  // A result that does not say that it was cut short could be taken for a pass.
  if (io.signal?.aborted && !("interrupted" in result)) return EXIT.interrupted;
  print(io, "stdout", pieces, [...annotationsOf(result), ...warned]);
  if (page) {
    writeWhole(page.file, page.text);
    print(io, "stderr", `wrote ${plain(page.file)}`, []);
  }
  return exitCode(result);
}
