// A report's events on Kafka's own classes, which may be of another release than the report's.

import { ClusterError } from "../kafka/cluster-error.ts";
import { asShipped, EMBEDDED_RELEASES, whyNotEmbeddable } from "../kafka/embedded/nodes.ts";
import type { Nodes } from "../model/index.ts";
import type { CheckPlan } from "../properties/checker.ts";
import { defectShown, sameOnModel } from "../properties/diagnosis.ts";
import { Execution, type RunEvent } from "../properties/execution.ts";
import { type Replay, replayEvents, toRun } from "../properties/run.ts";
import type { Report } from "../report/file/report.ts";
import { InputError } from "../settings/input-error.ts";
import type { Settings } from "../settings/settings.ts";
import { changeSettings } from "./change-settings.ts";
import { assertAsShipped, embeddedRelease, embeddedVersion, withEmbedded } from "./embedded.ts";
import { withInstalledRelease } from "./real-brokers.ts";
import type { ReplayResult } from "./replay.ts";
import type { SettingsOptions } from "./settings.ts";

/** What the report was made under that Kafka's classes are not. */
function differences({ kafka, without, repairs, model }: Settings, ran: Settings): string[] {
  return [
    ...(kafka === ran.kafka ? [] : [`Kafka ${kafka}`]),
    ...(without.length > 0 ? [`--without ${without}`] : []),
    ...(repairs.length > 0 ? [`--repair ${repairs}`] : []),
    ...(model === ran.model ? [] : [`model.version=${model}`]),
  ];
}

/** Another protocol needs other messages, so an event that cannot happen is skipped. That still counts as diverging. */
function replayLeniently(
  settings: Settings,
  question: CheckPlan,
  events: readonly RunEvent[],
  nodes: Nodes,
): Replay & { skipped: number[] } {
  const execution = Execution.start(settings, question, nodes);
  const skipped: number[] = [];
  for (const [index, event] of events.entries()) {
    if (execution.allows(event)) execution.apply(event);
    else skipped.push(index + 1);
    if (execution.violation) return { outcome: "reproduced", step: index + 1, run: toRun(execution), skipped };
  }
  const outcome = skipped.length > 0 ? "diverged" : "clean";
  return { outcome, step: skipped[0] ?? events.length, run: toRun(execution), skipped };
}

export async function replayEmbedded(
  { report, file }: { readonly report: Report; readonly file?: string },
  changes: Partial<Settings>,
  options: Pick<SettingsOptions, "settings"> & { readonly signal?: AbortSignal },
): Promise<ReplayResult> {
  assertAsShipped(changes);
  const { question, events } = report;
  const own = EMBEDDED_RELEASES.find((release) => release === report.settings.kafka);
  const kafka = embeddedRelease({ ...changes, kafka: withInstalledRelease(changes).kafka ?? own });
  const settings = asShipped(changeSettings(report.settings, { ...changes, kafka }));
  const problem = whyNotEmbeddable(settings);
  if (problem) throw new InputError(problem, file === undefined ? undefined : { file });
  const embedded = embeddedVersion(kafka, options);
  const reportDiffers = differences(report.settings, settings);
  const head = { schema: 1, command: "replay", settings, embedded, reportDiffers } as const;
  const details = { report, file, changes };
  try {
    const { run, ...ending } = await withEmbedded(kafka, options, async (nodes) =>
      (reportDiffers.length > 0 ? replayLeniently : replayEvents)(settings, question, events, nodes),
    );
    const modelled = sameOnModel(run, question);
    return {
      ...head,
      ...ending,
      modelAgrees: modelled !== undefined,
      violation: run.violation
        ? { ...run.violation, knownDefect: modelled ? defectShown(modelled, question) : null }
        : null,
      details: { ...details, executed: run.events },
    };
  } catch (error) {
    if (!(error instanceof ClusterError)) throw error;
    return { ...head, outcome: "diverged", step: 0, error: error.message, violation: null, details };
  }
}
