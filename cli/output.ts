// Where the command line writes: results, warnings, progress and the annotations of GitHub Actions.

import { relative, sep } from "node:path";
import picocolors from "picocolors";
import { plain, type TextStyle } from "../report/text/terminal.ts";
import { type Annotation, annotationLine, disarmCommands, fitAnnotations } from "../report/workflow-commands.ts";
import type { Progress } from "../search/campaign/campaign.ts";
import type { Flags } from "./flags.ts";

interface Stream {
  write(text: string): unknown;
  readonly isTTY?: boolean;
  readonly columns?: number;
}

/** The process, or a test's stand-in for it. */
export interface Io {
  readonly stdout: Stream;
  readonly stderr: Stream;
  readonly env: NodeJS.ProcessEnv;
  /** Aborted by Ctrl-C. */
  readonly signal?: AbortSignal;
}

/** Printed commands start the way that this one was started, so that they can be pasted. */
function programName({ npm_command, npm_package_name }: NodeJS.ProcessEnv): string {
  if (npm_command === undefined) return "isrcheck";
  return npm_package_name === "isrcheck" && npm_command !== "exec" ? "npm run -s isrcheck --" : "npx isrcheck";
}

export function textStyle({ stdout, env }: Io, { format, verbose }: Flags): TextStyle {
  const coloured = format === "text" && stdout.isTTY === true && !env.NO_COLOR && env.TERM !== "dumb";
  return { colors: picocolors.createColors(coloured), program: programName(env), verbose };
}

function describeProgress({ runs, steps, elapsedMs, remainingMs }: Progress): string {
  const rate = Math.round((steps / elapsedMs) * 1000).toLocaleString("en-US");
  return `${runs.toLocaleString("en-US")} runs, ${rate} steps/s, ${Math.ceil(remainingMs / 1000)} s left`;
}

/** Rewrites one line on a terminal, and stays silent anywhere else. */
export function showProgress({ stderr }: Io, progress: string | Progress): void {
  if (!stderr.isTTY) return;
  const message = typeof progress === "string" ? plain(progress) : describeProgress(progress);
  stderr.write(`\r\u001b[K${message.slice(0, (stderr.columns || 80) - 1)}`);
}

/** About as many characters are written at a time. A larger chunk outlives V8's cheap collections, and piles up. */
const CHUNK = 1 << 16;

function* inChunks(pieces: Iterable<string>): Generator<string> {
  let chunk = "";
  for (const piece of pieces) {
    chunk += `${piece}\n`;
    if (chunk.length < CHUNK) continue;
    yield chunk;
    chunk = "";
  }
  if (chunk !== "") yield chunk;
}

/** Under GitHub Actions, the annotations go to standard error, which leaves standard output fit to parse. */
export function print(
  io: Io,
  stream: "stdout" | "stderr",
  text: string | Iterable<string>,
  annotations: readonly Annotation[],
): void {
  const inActions = io.env.GITHUB_ACTIONS === "true";
  for (const chunk of inChunks(typeof text === "string" ? [text] : text))
    io[stream].write(inActions ? disarmCommands(chunk) : chunk);
  for (const { file, line, ...rest } of inActions ? fitAnnotations(annotations) : []) {
    // GitHub shows a path beside the diff only when it is relative to the checkout. Standard input has none.
    const place =
      file === undefined || file === "-" || /^<.*>/.test(file)
        ? {}
        : { file: relative(io.env.GITHUB_WORKSPACE ?? ".", file).replaceAll(sep, "/"), line };
    io.stderr.write(`${annotationLine({ ...rest, ...place })}\n`);
  }
}
