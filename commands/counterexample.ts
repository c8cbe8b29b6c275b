import { createRequire } from "node:module";
import type { Report } from "../report/file/report.ts";
import { saveNew, saveReport } from "../report/file/store.ts";
import { formatScenario } from "../scenario/format.ts";
import { PROMISES } from "../scenario/model-target.ts";
import { inUserIds } from "../scenario/observe.ts";
import type { Operation } from "../scenario/scenario.ts";
import { beginSimulation } from "../search/operations/operator-run.ts";
import { countFaults, type FaultCounts } from "../settings/budget.ts";
import { commandLine } from "../settings/command-line.ts";
import { InputError } from "../settings/input-error.ts";
import { defaultTimers, type Settings } from "../settings/settings.ts";

/** A report and a shard name the version that made them, since a seed means something else in another. */
export const VERSION: string = createRequire(import.meta.url)("isrcheck/package.json").version;

/** The JSON fields that every command gives for a counterexample. */
export interface Counterexample {
  readonly property: Report["violation"]["property"];
  readonly message: string;
  readonly events: number;
  readonly faults: FaultCounts;
  /** The paths of the report and of the same story as a scenario, when they were written. */
  readonly report?: string;
  readonly scenario?: string;
  /** What the report holds. */
  readonly details: Report;
}

/** A scenario that ends by expecting what the model shows for these keys. */
export function tellAsScenario(
  comment: string,
  settings: Settings,
  operations: readonly Operation[],
  keys: readonly string[],
): string {
  const simulation = beginSimulation(settings, PROMISES);
  for (const operation of operations) simulation.execute(operation);
  const seen = inUserIds(simulation.observe(), settings);
  const expected = Object.fromEntries(keys.map((key) => [key, seen[key]]));
  return formatScenario(comment, { settings, timers: defaultTimers(settings.kafka) }, [
    ...operations,
    { type: "expect", expected },
  ]);
}

/** A full disk must not cost a finding that took hours, and a fresh seed, to make. */
function saveOrSayHowToFind(out: string, report: Report): string {
  try {
    return saveReport(out, report);
  } catch (error) {
    if (!(error instanceof InputError && report.found)) throw error;
    const again = commandLine("isrcheck", report.found.command);
    throw new InputError(`${error.reason}; to find this counterexample again: ${again}`, error.place);
  }
}

export function keepCounterexample(details: Report, out: string | undefined, scenarioText?: string): Counterexample {
  const { property, message } = details.violation;
  const report = out === undefined ? undefined : saveOrSayHowToFind(out, details);
  const scenario =
    out === undefined || scenarioText === undefined ? undefined : saveNew(out, property, "scenario", scenarioText);
  return {
    property,
    message,
    events: details.events.length,
    faults: countFaults(details.events),
    report,
    scenario,
    details,
  };
}
