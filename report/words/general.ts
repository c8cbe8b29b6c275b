import type { Delivery } from "../../commands/check/delivery.ts";
import type { Result } from "../../commands/result.ts";
import type { Warning } from "../../config/configuration.ts";
import type { ScenarioDefect, ScenarioFailure } from "../../scenario/run.ts";
import { settingWords } from "../../settings/format.ts";
import { formatPlace } from "../../settings/input-error.ts";
import { isSince } from "../../settings/releases.ts";
import type { Settings } from "../../settings/settings.ts";
import { MAIN_SETTINGS, rowsInOrder } from "../../settings/table.ts";

export const CUT_SHORT = "cut short by a signal, so nothing counts as passed";

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}

export function describeOutage(down: number | "rack"): string {
  return down === "rack" ? "one rack" : plural(down, "replica");
}

export function describeRetries({ duplicates, reordering }: Pick<Delivery, "duplicates" | "reordering">): string {
  const harm = [duplicates && "duplicate", reordering && "reorder"].filter(Boolean).join(" and ");
  return harm ? `retries can ${harm} records` : "no duplicate or reordering by retries was found";
}

const SUMMARY_ROWS = rowsInOrder(...MAIN_SETTINGS).filter((row) => !row.minor);

export function describeSettings(settings: Settings): string {
  const { kafka, replicationFactor, minInsyncReplicas } = settings;
  const [rf, minIsr, ...rest] = settingWords(settings, SUMMARY_ROWS, isSince(kafka, "4.0") ? "elr" : "mode");
  const capped = minInsyncReplicas > replicationFactor && isSince(kafka, "3.7");
  return [rf, capped ? `${minIsr} (capped to ${replicationFactor})` : minIsr, ...rest].join(" ");
}

export function warningsOf(result: Result): readonly Warning[] {
  return ("warnings" in result && result.warnings) || [];
}

export function describeWarning({ message, file, line }: Warning): string {
  return file === undefined ? message : `${formatPlace({ file, line })}: ${message}`;
}

export function describeFailure(file: string, { line, command, mismatches, brokenPromise }: ScenarioFailure): string[] {
  const wrong = mismatches.map(
    ({ key, expected, actual }) => `${file}:${line}: expected ${key}=${expected}, but it is ${actual}`,
  );
  return brokenPromise
    ? [...wrong, `${file}:${line}: "${command}" breaks ${brokenPromise.property}: ${brokenPromise.message}`]
    : wrong;
}

/** The broken promise, or else the last wrong value. */
export function summariseFailure(file: string, failure: ScenarioFailure): string {
  return describeFailure(file, failure).at(-1) ?? "";
}

export function describeMetDefect({ id, fixedIn, property, message }: ScenarioDefect): string {
  return `Kafka's known defect ${id} (${fixedIn ? `fixed in ${fixedIn}` : "no release has a fix"}) breaks ${property}: ${message}`;
}
