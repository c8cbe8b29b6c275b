// A campaign on Kafka's own classes. The model proposes each schedule, and the properties alone judge what Kafka does.

import { setImmediate } from "node:timers/promises";
import { ClusterError } from "../../kafka/cluster-error.ts";
import { asShipped } from "../../kafka/embedded/nodes.ts";
import type { Nodes } from "../../model/index.ts";
import type { CheckPlan } from "../../properties/checker.ts";
import { sameOnModel } from "../../properties/diagnosis.ts";
import type { RunEvent } from "../../properties/execution.ts";
import { executeLeniently, type Run } from "../../properties/run.ts";
import { EMPTY_TALLY, type Failure, type RunRange, type RunResult, type Tally } from "../../search/campaign/batch.ts";
import { type CampaignControls, runCampaign } from "../../search/campaign/campaign.ts";
import { diagnoseTrimmed, shrinkApart } from "../../search/known-defects.ts";
import { proposeSchedule, type Schedule } from "../../search/messages/schedules.ts";
import { seededRandom } from "../../search/random.ts";
import { deleteEvery } from "../../search/shrink/edits.ts";
import { shrinkAsync, sweep } from "../../search/shrink/shrink.ts";
import { ifSameFailure } from "../../search/shrink/steps.ts";
import type { SearchSpace } from "../../search/space.ts";
import { type DefectId, isFailing } from "../../settings/known-defects.ts";
import { parseRelease } from "../../settings/releases.ts";
import { withEmbedded } from "../embedded.ts";

/** The model tries this many walks for each schedule that Kafka gets. */
const WALKS = 12;

/** Each attempt starts a cluster. */
const SHRINK_ATTEMPTS = 600;
const BLOCKS = [64, 16, 4, 1];

interface EmbeddedSearch {
  readonly tally: Tally;
  readonly searchMs: number;
  /** The tally's failure, as small as it could be made while Kafka still shows it. */
  readonly shrunk?: Run;
  /** Why the campaign ended early. It has no run if the classes never loaded. */
  readonly error?: { readonly run: number | null; readonly message: string };
}

export function scheduleOf(space: SearchSpace, seed: string, index: number): Schedule {
  return proposeSchedule(space, seededRandom(`${seed}#${index}`), WALKS);
}

function executeOn(nodes: Nodes, { settings, events }: Schedule, plan: CheckPlan): Run {
  return executeLeniently(asShipped(settings), plan, events, nodes);
}

/** Kafka cannot be repaired, so only the model can tell a known defect. Undefined if it does not show the violation. */
function defectBehind(run: Run, plan: CheckPlan): DefectId | null | undefined {
  const modelled = sameOnModel(run, plan);
  return modelled && diagnoseTrimmed(modelled, plan).defect;
}

/** A known defect ends its run, since a run is judged only up to its first violation. */
function executeRunOn(nodes: Nodes, space: SearchSpace, seed: string, index: number): RunResult {
  const run = executeOn(nodes, scheduleOf(space, seed, index), space.plan);
  const { steps, witnesses, exemptions } = run;
  const result = { steps, witnesses, exemptions, met: [], failure: undefined };
  if (!run.violation) return result;
  const defect = defectBehind(run, space.plan) ?? null;
  const failure = { index, run, defect };
  return defect === null || isFailing(defect, space.pinned, space.failOnDefects)
    ? { ...result, failure }
    : { ...result, met: [failure] };
}

/** On the model if Kafka confirms the result, else on Kafka. Neither may slip into another cause. */
export async function shrinkOn(nodes: Nodes, space: SearchSpace, { run }: Failure, signal?: AbortSignal): Promise<Run> {
  const { plan } = space;
  const cause = defectBehind(run, plan);
  let attemptsLeft = SHRINK_ATTEMPTS;
  const test = async (candidate: Schedule): Promise<Run | undefined> => {
    await setImmediate();
    if (attemptsLeft-- <= 0 || signal?.aborted) return undefined;
    try {
      const again = ifSameFailure(executeOn(nodes, candidate, plan), run);
      return again && defectBehind(again, plan) === cause ? again : undefined;
    } catch (error) {
      if (!(error instanceof ClusterError)) throw error;
      // The violation stands, but nothing more that this JVM says can be trusted.
      attemptsLeft = 0;
      return undefined;
    }
  };
  const modelled = sameOnModel(run, plan);
  const confirmed = modelled && (await test(shrinkApart(space, diagnoseTrimmed(modelled, plan))));
  const passes = [sweep<"events", RunEvent, Run>("events", ...BLOCKS.map(deleteEvery<RunEvent>))];
  return confirmed ?? shrinkAsync(run, { passes, test, order: ({ events }) => [events.length] });
}

/** The runs judged before an abort or a failure of the JVM stand. */
export async function searchEmbedded(
  version: string,
  range: RunRange,
  controls: CampaignControls,
  onTotal?: (total: Tally) => void,
): Promise<EmbeddedSearch> {
  const { signal } = controls;
  let found: EmbeddedSearch = { tally: EMPTY_TALLY, searchMs: 0 };
  let current: number | null = null;
  try {
    return await withEmbedded(parseRelease(version), { settings: [["kafka", version]], signal }, async (nodes) => {
      const started = performance.now();
      const execute = (space: SearchSpace, seed: string, index: number): RunResult => {
        current = index;
        return executeRunOn(nodes, space, seed, index);
      };
      const { failure } = await runCampaign(range, { ...controls, execute }, (tally) => {
        found = { tally, searchMs: Math.round(performance.now() - started) };
        onTotal?.(tally);
      });
      return { ...found, shrunk: failure && (await shrinkOn(nodes, range.space, failure, signal)) };
    });
  } catch (error) {
    if (signal?.aborted && current === null) return found;
    if (!(error instanceof ClusterError)) throw error;
    return { ...found, error: { run: current, message: error.message } };
  }
}
