import * as z from "zod";
import type { Warning } from "../config/configuration.ts";
import { readText } from "../config/read/text.ts";
import { defectShown } from "../properties/diagnosis.ts";
import type { RunEvent } from "../properties/execution.ts";
import type { OwnProperty } from "../properties/own-property.ts";
import type { Violation } from "../properties/property.ts";
import { replayEvents } from "../properties/run.ts";
import { parseReport } from "../report/file/parse-report.ts";
import type { Report } from "../report/file/report.ts";
import type { DefectId } from "../settings/known-defects.ts";
import type { Settings } from "../settings/settings.ts";
import { changeSettings } from "./change-settings.ts";
import type { Counterexample } from "./counterexample.ts";
import { MODEL_OR_EMBEDDED } from "./embedded.ts";
import { OWN_PROPERTIES, optionsOf, parseArgument, parseOptions, plainObject, SIGNAL, TEXT } from "./options.ts";
import { watchAnswers } from "./own-answers.ts";
import { replayEmbedded } from "./replay-embedded.ts";
import { readSettings, SETTINGS_OPTIONS } from "./settings.ts";

const OPTIONS = optionsOf({
  ...SETTINGS_OPTIONS.shape,
  /** Needed when the report is about one of your own properties. */
  own: OWN_PROPERTIES,
  on: MODEL_OR_EMBEDDED,
  /** Ends the wait for Kafka's classes to load. */
  signal: SIGNAL,
});

export type ReplayOptions = z.input<typeof OPTIONS>;

/** The path of a report file, a failed verdict, or a violation that `fuzz` found. */
export type ReportSource = string | Partial<Counterexample>;

export interface ReplayResult {
  readonly schema: 1;
  readonly command: "replay";
  /** Diverged: the event at `step` is no longer possible, or there is an `error`. */
  readonly outcome: "reproduced" | "clean" | "diverged";
  readonly step: number;
  readonly settings: Settings;
  readonly violation: (Violation & { readonly knownDefect: DefectId | null }) | null;
  /** About your own properties, when nothing was found. */
  readonly warnings?: readonly Warning[];
  /** The version of Kafka whose own classes executed the events. Absent on the model, as are the next four. */
  readonly embedded?: string;
  /** The report's release and safeguards, where they are not those that ran. The outcome then says nothing of them. */
  readonly reportDiffers?: readonly string[];
  /** The events that could not happen, counted from 1. Only a report that differs goes on past one. */
  readonly skipped?: readonly number[];
  /** Whether the model ends alike on the events that happened. */
  readonly modelAgrees?: boolean;
  /** The JVM failed, so nothing was judged. */
  readonly error?: string;
  /** The report as it was read, its path if it has one, and the settings that replaced its own. */
  readonly details?: {
    readonly report: Report;
    readonly file?: string;
    readonly changes?: Partial<Settings>;
    /** The events that happened on Kafka's classes. */
    readonly executed?: readonly RunEvent[];
  };
}

/** Executes a report's events again, under its settings with `changes` applied. */
export function replayReport(report: Report, changes: Partial<Settings> = {}, file?: string): ReplayResult {
  const settings = changeSettings(report.settings, changes);
  const { outcome, step, run } = replayEvents(settings, report.question, report.events);
  return {
    schema: 1,
    command: "replay",
    outcome,
    step,
    settings,
    violation: run.violation ? { ...run.violation, knownDefect: defectShown(run, report.question) } : null,
    details: { report, file, changes },
  };
}

const REPORT = "a path, or a counterexample from check, matrix or fuzz";
const SOURCE = z.union(
  [TEXT, z.custom<Counterexample>((found) => plainObject().safeParse(Object(found).details).success, REPORT)],
  REPORT,
);

/** A counterexample in memory goes through the parser too, since the caller may have edited it. */
export async function readReport(
  given: ReportSource,
  own?: readonly OwnProperty[],
): Promise<{ report: Report; file?: string }> {
  const source = parseArgument("the report", SOURCE, given);
  return typeof source === "string"
    ? { report: parseReport(await readText(source), source, own), file: source }
    : { report: parseReport(JSON.stringify(source.details), "the counterexample", own) };
}

export async function replay(source: ReportSource, given: ReplayOptions): Promise<ReplayResult> {
  const options = parseOptions("replay", OPTIONS, given);
  const { overrides } = readSettings(options);
  const { own, unanswered } = watchAnswers(options.own, options.onWarning);
  const { report, file } = await readReport(source, own);
  const result =
    options.on === "embedded"
      ? await replayEmbedded({ report, file }, overrides, options)
      : replayReport(report, overrides, file);
  const warnings = result.violation ? [] : unanswered();
  return warnings.length > 0 ? { ...result, warnings } : result;
}
