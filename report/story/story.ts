// A story is a run told step by step. Text, Markdown and HTML all show this one, folded in one way.

import type { CheckPlan } from "../../properties/checker.ts";
import type { RunEvent } from "../../properties/execution.ts";
import type { Violation } from "../../properties/property.ts";
import type { Settings } from "../../settings/settings.ts";
import type { Report } from "../file/report.ts";
import type { BrokerView } from "./cluster-view.ts";
import { describeOpening } from "./opening.ts";
import { type Steps, type StoryStep, tellSteps } from "./steps.ts";
import { findWhy, type Why, type WhyOptions } from "./why.ts";

/** One step that matters, or a stretch of routine ones. Steps count from 1. */
export interface StoryLine {
  readonly text: string;
  readonly first: number;
  readonly last: number;
}

export interface Story extends Steps {
  /** In words, the state that it begins from, unless that is a new partition. */
  readonly opening: string | undefined;
  readonly why: Why | undefined;
}

/**
 * A broker in a clean shutdown serves until it exits, but a shrunk story leaves out an exit that does not matter. So it
 * is shown as stopping only while it still has a part to play, and then as that exit would leave it.
 */
function withBrokersStopped(steps: readonly StoryStep[]): StoryStep[] {
  const actsLater = new Set<unknown>();
  const shown = steps.toReversed().map((step): StoryStep => {
    if (step.event.type !== "stop") for (const { from, to } of step.arrows) actsLater.add(from).add(to);
    const brokers = step.after.brokers.map((broker, index): BrokerView => {
      if (broker.status !== "stopping") actsLater.add(index + 1);
      return actsLater.has(index + 1) ? broker : { ...broker, status: "stopped", flushed: broker.leo };
    });
    const isSame = brokers.every((broker, index) => broker === step.after.brokers[index]);
    return isSame ? step : { ...step, after: { ...step.after, brokers } };
  });
  return shown.reverse();
}

/** The first of the followed records is the one whose loss is explained. */
export function tellStory(
  settings: Settings,
  question: CheckPlan,
  events: readonly RunEvent[],
  options: WhyOptions = {},
): Story {
  const told = tellSteps(settings, question, events, options);
  const why = findWhy(settings, question, events, told, options);
  return { ...told, steps: withBrokersStopped(told.steps), opening: describeOpening(settings), why };
}

/** A report with what its events did in the run that is to be told, which may be that nothing broke. */
export type ReplayedReport = Omit<Report, "violation"> & { readonly violation: Violation | null };

/** A user's own property is not asked again: a JSON copy has lost its function, and the report says where it broke. */
export function tellReport({ settings, question, events, violation }: ReplayedReport): Story {
  const own = violation?.statement === undefined ? undefined : violation;
  const follow = violation?.record === undefined ? [] : [violation.record];
  const story = tellStory(settings, { ...question, own: undefined }, events.slice(0, own?.step), { follow });
  return own ? { ...story, violation: own } : story;
}

/** What this step is marked as, if anything. A marked step is never folded. */
export function markOf({ why }: Story, step: number): string | undefined {
  if (why?.step === step) return "Deciding step";
  return why?.defect?.step === step ? why.defect.label : undefined;
}

/** The number of a line's step, or the range of those that it folds. */
export function stepNumbers({ first, last }: StoryLine): string {
  return first === last ? `${first}` : `${first}-${last}`;
}

const SUMMARIES_SHOWN = 6;

function summarise(steps: readonly StoryStep[]): string {
  if (steps.length === 1) return steps[0].text;
  const summaries = [...new Set(steps.flatMap(({ summary }) => summary ?? []))];
  const shown = summaries.length > SUMMARIES_SHOWN ? [...summaries.slice(0, SUMMARIES_SHOWN), "and more"] : summaries;
  return `${steps.length} routine messages${shown.length > 0 ? `: ${shown.join("; ")}` : ""}.`;
}

interface FoldOptions {
  /** The stretch of steps to fold; all by default. */
  readonly from?: number;
  readonly to?: number;
  /** The step at which things go wrong, which keeps a line of its own. */
  readonly problem?: number;
  /** Fold nothing. */
  readonly verbose?: boolean;
}

export function foldStory(story: Story, options: FoldOptions): StoryLine[] {
  const { steps, violation } = story;
  const { from = 1, to = steps.length, problem = violation && steps.length, verbose } = options;
  const folds = (step: number): boolean =>
    !verbose && step <= to && step !== problem && steps[step - 1].routine && !markOf(story, step);
  const lines: StoryLine[] = [];
  for (let last = from; last <= to; last++) {
    const first = last;
    while (folds(last) && folds(last + 1)) last++;
    lines.push({ text: summarise(steps.slice(first - 1, last)), first, last });
  }
  return lines;
}
