import type { Nodes } from "../model/index.ts";
import type { Settings } from "../settings/settings.ts";
import type { CheckPlan } from "./checker.ts";
import { Execution, type RunEvent } from "./execution.ts";
import type { Violation } from "./property.ts";
import type { WitnessSet } from "./witnesses.ts";

/** Settings and a schedule, with what executing them gave. */
export interface Run {
  readonly settings: Settings;
  readonly events: readonly RunEvent[];
  readonly violation: Violation | undefined;
  readonly steps: number;
  readonly witnesses: WitnessSet;
  /** Bit N stands for the Nth exemption. */
  readonly exemptions: number;
}

export function toRun({ cluster, history, events, violation, steps, witnesses }: Execution): Run {
  return { settings: cluster.settings, events, violation, steps, witnesses, exemptions: history.exemptions };
}

/** Skips events that cannot happen, and stops at the first violation. The result holds only those executed. */
export function executeLeniently(
  settings: Settings,
  question: CheckPlan,
  events: readonly RunEvent[],
  nodes?: Nodes,
): Run {
  return toRun(applyLeniently(Execution.start(settings, question, nodes), events));
}

export function applyLeniently(execution: Execution, events: readonly RunEvent[]): Execution {
  for (const event of events) {
    if (execution.violation) break;
    if (execution.allows(event)) execution.apply(event);
  }
  return execution;
}

export interface Replay {
  readonly outcome: "reproduced" | "clean" | "diverged";
  /** The event that broke a property or was not possible, else the last; counted from 1. */
  readonly step: number;
  readonly run: Run;
}

export function replayEvents(
  settings: Settings,
  question: CheckPlan,
  events: readonly RunEvent[],
  nodes?: Nodes,
): Replay {
  const execution = Execution.start(settings, question, nodes);
  for (const [index, event] of events.entries()) {
    if (!execution.allows(event)) return { outcome: "diverged", step: index + 1, run: toRun(execution) };
    execution.apply(event);
    if (execution.violation) return { outcome: "reproduced", step: index + 1, run: toRun(execution) };
  }
  return { outcome: "clean", step: events.length, run: toRun(execution) };
}
