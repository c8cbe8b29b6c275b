// A comparison as a report, which carries what Kafka showed and so replays without a JVM.

import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { Comparison } from "../../kafka/embedded/compare.ts";
import { AGREEMENT, describeDifferences, disagreement, toRecording } from "../../properties/recording.ts";
import { REPORT_SCHEMA, type Report, serializeReport } from "../../report/file/report.ts";
import { saveNew, writeWhole } from "../../report/file/store.ts";
import { InputError } from "../../settings/input-error.ts";
import { VERSION } from "../counterexample.ts";
import { readReport } from "../replay.ts";
import type { Subject } from "./plan.ts";

export function toReport(
  { settings, events, seen, differences }: Comparison,
  target: string,
  subject: Subject,
): Report {
  const { origin, report } = subject;
  const agrees = differences.length === 0;
  const message = agrees ? "Nothing differed when this was recorded." : describeDifferences(differences, target);
  const { property, ...finding } = disagreement(message);
  // A disagreement that has been fixed goes on saying what it was.
  const former = agrees && report?.violation.property === AGREEMENT ? report.violation : undefined;
  return {
    schema: REPORT_SCHEMA,
    violation: former ?? { property, step: events.length, ...finding },
    fixed: agrees || undefined,
    settings,
    question: { properties: [], anyLoss: false, recording: toRecording(target, seen) },
    found: report ? undefined : { version: VERSION, command: origin.repeat },
    events,
  };
}

/** A recording keeps the name of its report. It may replace an earlier recording, and nothing else. */
export async function assertRecordable(files: readonly string[], folder: string): Promise<void> {
  const names = new Set<string>();
  for (const file of files) {
    const name = basename(file);
    const path = join(folder, name);
    if (names.has(name)) throw new InputError(`two reports would be recorded as ${path}; rename one`, { file });
    names.add(name);
    if (existsSync(path) && !(await readReport(path)).report.question.recording)
      throw new InputError("a recording would replace this report; record into another folder", { file: path });
  }
}

export function saveRecording(folder: string, report: Report, { run, file = "-" }: Subject["origin"]): string {
  const text = serializeReport(report);
  if (file === "-") return saveNew(folder, `run-${run ?? 0}`, "json", text);
  const path = join(folder, basename(file));
  writeWhole(path, text);
  return path;
}
