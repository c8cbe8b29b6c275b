// `isrcheck/vitest`. A rejected promise is all that a test runner needs, so vitest itself is not imported.

import { AssertionError } from "node:assert";
import { CHECK_OPTIONS } from "./commands/check/options.ts";
import { parseOptions } from "./commands/options.ts";
import { pairFlags } from "./commands/settings.ts";
import { type CheckOptions, type CheckResult, check, format } from "./index.ts";
import { PROGRAM } from "./report/render.ts";
import { commandLine, pathArgument, plain } from "./report/text/terminal.ts";
import { formatBudget } from "./settings/budget.ts";
import { failOnDefectFlags } from "./settings/known-defects.ts";

function flag(name: string, value: string | number | undefined): string[] {
  return value === undefined ? [] : [name, `${value}`];
}

/** The arguments with which the command line makes the same check. */
function checkArguments(paths: readonly string[], options: CheckOptions, seed: string): string[] {
  const given = parseOptions("check", CHECK_OPTIONS, options);
  const bounds = typeof given.exhaustive === "object" ? given.exhaustive : {};
  return [
    "check",
    ...paths.map(pathArgument),
    ...pairFlags(given),
    ...flag("--topic", given.topic),
    ...flag("--client", given.client),
    ...flag("--policy", given.policy),
    ...(given.exclude ?? []).flatMap((glob) => flag("--exclude", glob)),
    ...(given.render ? ["--render"] : []),
    ...(given.strict ? ["--strict"] : []),
    ...(given.ignoreState ? ["--ignore-state"] : []),
    ...flag("--survive", given.survive && formatBudget(given.survive)),
    ...flag("--writable-with", given.writableWith),
    ...failOnDefectFlags(given.failOnDefect),
    ...flag("--require", given.require?.join(",") || undefined),
    ...(given.exhaustive ? ["--exhaustive"] : []),
    ...Object.entries(bounds).flatMap(([key, value]) => flag(`--max-${key}`, value)),
    ...flag("--seed", seed),
    ...flag("--run", given.run),
    ...flag("--runs", given.runs),
  ];
}

/** Rejects, with the story, the seed and the command, unless `check` passes or waives every topic. */
export async function assertSafe(paths: string | readonly string[], options: CheckOptions = {}): Promise<CheckResult> {
  const result = await check(paths, options);
  if (result.status === "pass" || result.status === "waived") return result;
  const files = [paths].flat();
  const subject = plain(files.join(", ")) || "these settings";
  const message = [
    result.status === "fail" ? `isrcheck fails ${subject}` : `isrcheck cannot decide on ${subject}`,
    "",
    format(result),
    "",
    `Seed:      ${plain(result.seed)}`,
    `Reproduce: ${commandLine(PROGRAM, checkArguments(files, options, result.seed))}`,
  ].join("\n");
  const error = new AssertionError({ message, stackStartFn: assertSafe });
  // There are no two values to compare, and a runner would print an empty diff.
  throw Object.assign(error, { showDiff: false });
}
