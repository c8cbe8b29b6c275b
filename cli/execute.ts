// Calls the library and prints its result. This is loaded only when a command runs, which keeps --help quick.

import { setImmediate } from "node:timers/promises";
import type { Result } from "../commands/result.ts";
import type { Warning } from "../config/configuration.ts";
import * as library from "../index.ts";
import type { Annotation } from "../report/annotations.ts";
import { writeWhole } from "../report/file/store.ts";
import { annotationsOf, render, renderPage, warningLine } from "../report/render.ts";
import { plain } from "../report/text/terminal.ts";
import { CUT_SHORT } from "../report/words/general.ts";
import type { Progress } from "../search/campaign/campaign.ts";
import { stopWorkers } from "../search/campaign/workers.ts";
import { InputError } from "../settings/input-error.ts";
import type { Flags } from "./flags.ts";
import { assertHtmlPath } from "./html-file.ts";
import { readOptions } from "./options.ts";
import { EXIT, type Io, print, showProgress, textStyle } from "./output.ts";
import type { CommandName } from "./program.ts";

/** The first Ctrl-C asks `work` to stop and print what it has; a second one ends the process. */
async function interruptible(
  work: (signal: AbortSignal) => Promise<number>,
  io: Io,
  readsStdin: boolean,
): Promise<number> {
  const controller = new AbortController();
  const interrupt = (): void => {
    controller.abort();
    if (readsStdin) process.stdin.destroy();
    // Exiting, rather than dying of the signal, lets the exit hooks clean up.
    process.once("SIGINT", () => process.exit(EXIT.interrupted));
  };
  process.once("SIGINT", interrupt).once("SIGTERM", interrupt).once("SIGHUP", interrupt);
  try {
    const code = await work(controller.signal);
    return controller.signal.aborted ? EXIT.interrupted : code;
  } catch (error) {
    if (!controller.signal.aborted) throw error;
    return EXIT.interrupted;
  } finally {
    process.off("SIGINT", interrupt).off("SIGTERM", interrupt).off("SIGHUP", interrupt);
    if (controller.signal.aborted) io.stderr.write(`${CUT_SHORT}\n`);
    await stopWorkers();
  }
}

function call(
  command: CommandName,
  operands: string[],
  flags: Flags,
  io: Io,
  warned: Annotation[],
  signal?: AbortSignal,
): Promise<Result> {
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
  const work = async (signal?: AbortSignal): Promise<number> => {
    // Annotated last, so that they use up none of the few annotations that a verdict may need.
    const warned: Annotation[] = [];
    const result = await call(command, operands, flags, io, warned, signal).finally(() => showProgress(io, ""));
    const code = exitCode(result);
    // A signal that came during the last stretch of work is heard only here, within two turns of the event loop.
    if (signal) await setImmediate().then(() => setImmediate());
    if (signal?.aborted && code === EXIT.pass) return EXIT.interrupted;
    const style = textStyle(io, flags);
    print(io, "stdout", render(result, format, style), [...annotationsOf(result), ...warned]);
    if (html !== undefined) {
      writeWhole(html, renderPage(result, style.program));
      io.stderr.write(`wrote ${plain(html)}\n`);
    }
    return code;
  };
  // These have nothing to show of half their work, so Ctrl-C simply ends them, unless there is a JVM to end first.
  const isPlain =
    ["explain", "replay", "shrink"].includes(command) && flags.bootstrapServer === undefined && on !== "embedded";
  return isPlain ? work() : interruptible(work, io, operands.includes("-"));
}
