import { readFileSync } from "node:fs";
import { join } from "node:path";

/** All of a campaign's result that must not depend on how its runs were divided. */
export function essence(run) {
  const { status, runs, steps, witnesses, exemptions, knownDefects, violation } = run.json();
  return {
    code: run.status,
    status,
    runs,
    steps,
    witnesses,
    exemptions,
    knownDefects,
    violation,
    report: violation && readFileSync(join(run.cwd, violation.report), "utf8"),
  };
}
