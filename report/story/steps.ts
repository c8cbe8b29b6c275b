// Executes a run once more, and keeps each step with its words and the state after it.

import { type Effect, NO_LEADER } from "../../model/index.ts";
import type { CheckPlan } from "../../properties/checker.ts";
import { Execution, type RunEvent, SETTLE } from "../../properties/execution.ts";
import { lostRecords } from "../../properties/loss.ts";
import type { Violation } from "../../properties/property.ts";
import { actingLeader, type EffectOf } from "../../properties/trace.ts";
import { brokerId } from "../../settings/broker-ids.ts";
import { type FaultKind, faultKindOf } from "../../settings/budget.ts";
import type { Settings } from "../../settings/settings.ts";
import { type ClusterView, type RecordPosition, viewCluster } from "./cluster-view.ts";
import { type Narration, narrate, narrateUnsent } from "./narration.ts";

export interface StoryStep extends Narration {
  /** `settle` itself changes nothing here: the events within it follow, as steps of their own. */
  readonly event: RunEvent;
  readonly effects: readonly Effect[];
  readonly fault: FaultKind | undefined;
  /** A write that no broker gets, and the error that its producer gives it. */
  readonly unsent?: { readonly record: string; readonly error: string };
  /** The followed records that are lost after this step. */
  readonly lost: readonly string[];
  readonly after: ClusterView;
}

export interface Steps {
  /** How many events come before `start`. Words count steps from the run's true beginning. */
  readonly skipped: number;
  readonly start: ClusterView;
  /** The records that are kept track of in every log. */
  readonly followed: readonly string[];
  readonly steps: readonly StoryStep[];
  /** How many of the given events happened. */
  readonly executed: number;
  readonly violation: Violation | undefined;
}

export interface StepOptions {
  /** Records to keep track of in every log, by name. */
  readonly follow?: readonly string[];
  /** How many events happen before the first step that is kept. */
  readonly skip?: number;
}

/** What the producer is told of this record in this step, if anything. */
export function answerIn(
  { effects }: Pick<StoryStep, "effects">,
  record: string,
): EffectOf<"produce-result"> | undefined {
  const answers = effects.filter((effect) => effect.kind === "produce-result");
  return answers.find(({ send }) => send.name === record);
}

/** The state after this many steps. */
export function viewAt({ start, steps }: Steps, step: number): ClusterView {
  return steps[step - 1]?.after ?? start;
}

/** Asking what is lost scans every write, so a long story asks only when this changes. */
function whereabouts({ controller, brokers }: ClusterView): string {
  return JSON.stringify([
    controller.leader,
    controller.leaderEpoch,
    brokers.map(({ leads, believes, holds }) => [leads && believes.leaderEpoch, holds]),
  ]);
}

function isIdle(steps: readonly StoryStep[]): boolean {
  const [before, last] = steps.slice(-2);
  return last?.routine === true && JSON.stringify(last.after) === JSON.stringify(before.after);
}

/** Goes up to the first event that is impossible or breaks a property. */
export function tellSteps(
  settings: Settings,
  question: CheckPlan,
  events: readonly RunEvent[],
  { follow = [], skip = 0 }: StepOptions = {},
): Steps {
  const execution = Execution.start(settings, question);
  const isFollowed = (name: string): boolean => follow.includes(name);
  const id = (broker: number): number => brokerId(settings, broker);
  const positions: RecordPosition[] = execution.history.committed
    .map(({ send, epoch }, offset) => ({ name: send.name, epoch, offset }))
    .filter(({ name }) => isFollowed(name));
  let start = viewCluster(execution.cluster, positions);
  const steps: StoryStep[] = [];
  let lost: string[] = [];
  let executed = 0;
  let settling = false;

  function keep(event: RunEvent, effects: readonly Effect[]): void {
    for (const effect of effects) {
      if (effect.kind !== "appended" || !isFollowed(effect.stored.record.send.name)) continue;
      const { record, offset } = effect.stored;
      positions.push({ name: record.send.name, epoch: record.epoch, offset });
    }
    if (executed < skip) return;
    const after = viewCluster(execution.cluster, positions);
    if (executed === skip) {
      start = after;
      return;
    }
    const before = steps.at(-1)?.after ?? start;
    const acknowledges = follow.some((name) => answerIn({ effects }, name)?.result === "ok");
    if (follow.length > 0 && (acknowledges || whereabouts(before) !== whereabouts(after)))
      lost = lostRecords(execution.snapshot, execution.history).filter(isFollowed);
    const narration = narrate({ event, effects, before, after, id, settling });
    steps.push({ ...narration, event, effects, fault: faultKindOf(event), lost, after });
  }

  /** The verdict needs no write where nobody acts as the leader, but a reader wants to see what one meets. */
  function tryWrite(record: string): void {
    const { leader: broker } = execution.snapshot.metadata.partition;
    if (broker !== NO_LEADER) {
      execution.apply({ type: "produce", broker, record });
      return;
    }
    const unsent = { record, error: "LEADER_NOT_AVAILABLE" };
    const after = steps.at(-1)?.after ?? start;
    steps.push({ ...narrateUnsent(unsent), event: SETTLE, effects: [], fault: undefined, unsent, lost, after });
  }

  execution.onStep = (event) => keep(event, execution.effects.slice());
  for (const event of events) {
    if (execution.violation || !execution.allows(event)) break;
    executed++;
    settling = event.type === "settle";
    if (settling) keep(event, []);
    execution.apply(event);
  }
  // A cluster at rest goes on polling, which would bury what it came to.
  while (settling && execution.violation && isIdle(steps)) steps.pop();
  const { violation } = execution;
  if (violation?.property === "writable" && violation.record && !actingLeader(execution.snapshot))
    tryWrite(violation.record);
  return { skipped: skip, start, followed: follow, steps, executed, violation };
}
