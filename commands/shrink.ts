import type { z } from "zod";
import { defectShown } from "../properties/diagnosis.ts";
import { executeLeniently, replayEvents } from "../properties/run.ts";
import { createReport } from "../report/file/report.ts";
import { assertWritableFolder } from "../report/file/store.ts";
import { shrinkApart } from "../search/known-defects.ts";
import { ifSameFailure } from "../search/shrink/steps.ts";
import { InputError } from "../settings/input-error.ts";
import type { DefectId } from "../settings/known-defects.ts";
import { type Counterexample, keepCounterexample } from "./counterexample.ts";
import { OWN_PROPERTIES, optionsOf, parseOptions, SEARCH } from "./options.ts";
import { watchAnswers } from "./own-answers.ts";
import { type ReplayResult, type ReportSource, readReport } from "./replay.ts";

const OPTIONS = optionsOf({ own: OWN_PROPERTIES, out: SEARCH.out });

export type ShrinkOptions = z.input<typeof OPTIONS>;

export interface ShrinkResult extends Omit<ReplayResult, "command" | "violation"> {
  readonly command: "shrink";
  readonly eventsBefore: number;
  readonly violation: (Counterexample & { readonly knownDefect: DefectId | null }) | null;
}

export async function shrink(source: ReportSource, given: ShrinkOptions): Promise<ShrinkResult> {
  const { out, ...options } = parseOptions("shrink", OPTIONS, given);
  const { own, unanswered } = watchAnswers(options.own);
  const { report, file } = await readReport(source, own);
  if (report.question.recording)
    throw new InputError(
      "its recording holds for these events alone, so only Kafka's classes can shrink it; give it to conform --on embedded",
      { file: file ?? "the counterexample" },
    );
  if (out !== undefined) assertWritableFolder(out);
  const { settings, question, budget, events } = report;
  const { outcome, step, run } = replayEvents(settings, question, events);
  const result = {
    schema: 1,
    command: "shrink",
    outcome,
    step,
    settings,
    eventsBefore: events.length,
    violation: null,
    details: { report, file },
  } as const;
  if (!run.violation) {
    const warnings = unanswered();
    return warnings.length > 0 ? { ...result, warnings } : result;
  }
  const space = { pinned: settings, budget, plan: question, workload: "everything" } as const;
  const apart = shrinkApart(space, { run, defect: defectShown(run, question) });
  // That repairs other defects while it works, but the result must have the report's own settings.
  const shrunk = ifSameFailure(executeLeniently(settings, question, apart.events), run) ?? run;
  const unchanged = JSON.stringify(shrunk.events) === JSON.stringify(events);
  const shrunkReport = createReport(shrunk, { question, budget, found: unchanged ? report.found : undefined });
  return {
    ...result,
    step: shrunk.events.length,
    violation: { ...keepCounterexample(shrunkReport, out), knownDefect: defectShown(shrunk, question) },
  };
}
