import type { CheckPlan } from "../../properties/checker.ts";
import type { RunEvent } from "../../properties/execution.ts";
import type { Violation } from "../../properties/property.ts";
import type { Run } from "../../properties/run.ts";
import { type Budget, formatBudget, parseBudget } from "../../settings/budget.ts";
import type { Settings } from "../../settings/settings.ts";

/** Schema 1 lacks the later settings. The table of settings says what each was then. */
export const REPORT_SCHEMA = 2;

/** How a counterexample was found. Only the events are needed to replay it: a seed goes stale when the search changes. */
interface Provenance {
  readonly version: string;
  /** The arguments that find it again, seed and run included. */
  readonly command: readonly string[];
}

/** A counterexample, as stored in a file. */
export interface Report {
  readonly schema: 1 | typeof REPORT_SCHEMA;
  readonly violation: Violation;
  /**
   * Set by hand once the fault behind a committed report is fixed, so that tests expect it to stay gone.
   * A recording with which the model agreed has it from the start.
   */
  readonly fixed?: boolean;
  readonly settings: Settings;
  readonly question: CheckPlan;
  /** Shrinking stays within this. Absent when budgets were generated. */
  readonly budget?: Budget;
  readonly found?: Provenance;
  readonly events: readonly RunEvent[];
}

export function createReport(run: Run, context: Pick<Report, "question" | "budget" | "found">): Report {
  const { violation, settings, events } = run;
  if (!violation) throw new Error("a report needs a violation");
  const { question, found } = context;
  // In one fixed order, so that the bytes do not depend on how the budget was typed.
  const budget = context.budget && parseBudget("the budget", formatBudget(context.budget));
  return { schema: REPORT_SCHEMA, violation, settings, question, budget, found, events };
}

function oneALine(items: readonly object[]): string {
  return `[\n${items.map((item) => `    ${JSON.stringify(item)}`).join(",\n")}\n  ]`;
}

function serializeQuestion({ recording, ...rest }: CheckPlan): string {
  if (!recording) return JSON.stringify(rest);
  const recorded = `{"target":${JSON.stringify(recording.target)},"changes":${oneALine(recording.changes)}}`;
  return `${JSON.stringify(rest).slice(0, -1)},"recording":${recorded}}`;
}

/** One line for each field and each event, so that a report diffs well and errors can name a line. */
export function serializeReport({ events, ...head }: Report): string {
  const fields = Object.entries(head).filter(([, value]) => value !== undefined);
  const lines = fields.map(
    ([key, value]) => `  "${key}": ${key === "question" ? serializeQuestion(head.question) : JSON.stringify(value)},\n`,
  );
  return `{\n${lines.join("")}  "events": ${oneALine(events)}\n}\n`;
}
