// `isrcheck/vitest`. A rejected promise is all that a test runner needs, so vitest itself is not imported.

import { AssertionError } from "node:assert";
import { checkFlags } from "./commands/check/flags.ts";
import { type CheckOptions, type CheckResult, check, format } from "./index.ts";
import { PROGRAM } from "./report/render.ts";
import { commandLine, pathArgument, plain } from "./report/text/terminal.ts";

/** Rejects, with the story, the seed and the command, unless `check` passes or waives every topic. */
export async function assertSafe(paths: string | readonly string[], options: CheckOptions = {}): Promise<CheckResult> {
  const result = await check(paths, options);
  if (result.status === "pass" || result.status === "waived") return result;
  const files = [paths].flat();
  const subject = plain([...files, options.bootstrapServer ?? []].flat().join(", ")) || "these settings";
  const message = [
    result.status === "fail" ? `isrcheck fails ${subject}` : `isrcheck cannot decide on ${subject}`,
    "",
    format(result),
    "",
    `Seed:      ${plain(result.seed)}`,
    `Reproduce: ${commandLine(PROGRAM, ["check", ...files.map(pathArgument), ...checkFlags({ ...options, seed: result.seed })])}`,
  ].join("\n");
  const error = new AssertionError({ message, stackStartFn: assertSafe });
  // There are no two values to compare, and a runner would print an empty diff.
  throw Object.assign(error, { showDiff: false });
}
