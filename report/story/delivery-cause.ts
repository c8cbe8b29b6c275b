// Why a producer's retry stores a record twice or out of order, from the steps that send and write it.

import type { EffectOf } from "../../properties/trace.ts";
import type { Settings } from "../../settings/settings.ts";
import { answerIn, type Steps } from "./steps.ts";

type Append = EffectOf<"appended">["stored"] & { readonly step: number };

interface Cause {
  readonly step: number;
  readonly cause: string;
}

/** The appends that the log ends up with, in its order: a later one at the same offset has replaced the earlier. */
function lastingAppends({ steps }: Steps): Append[] {
  const log: Append[] = [];
  for (const [index, { effects }] of steps.entries())
    for (const effect of effects)
      if (effect.kind === "appended") log[effect.stored.offset] = { ...effect.stored, step: index + 1 };
  return log.filter(Boolean);
}

function nameOf({ record }: Append): string {
  return record.send.name;
}

/** What goes wrong first with the record's request from step `from` on, so that the producer has to send it again. */
function describeSetback({ steps, skipped }: Steps, record: string, from: number): string {
  for (let step = from; step <= steps.length; step++) {
    const { effects } = steps[step - 1];
    const result = answerIn({ effects }, record)?.result ?? "ok";
    if (result !== "ok") return `the answer for ${record} is ${result} (step ${skipped + step})`;
    const waits = effects.some(
      (effect) =>
        effect.kind === "batch" && effect.state === "waiting" && effect.sends.some(({ name }) => name === record),
    );
    if (waits) return `the producer gets no acknowledgement of ${record} (step ${skipped + step})`;
  }
  return `the producer gets no acknowledgement of ${record}`;
}

function whyUnrecognised({ idempotence }: Settings, first: Append, second: Append): string {
  if (!idempotence) return "without idempotence a leader cannot tell a retry from a new record";
  return first.record.send.producerEpoch === second.record.send.producerEpoch
    ? "the leader does not recognise the retry"
    : "the producer has started a new epoch, which makes the retry look like a new record";
}

export function explainDuplicate(settings: Settings, story: Steps, record: string): Cause | undefined {
  const [first, second] = lastingAppends(story).filter((append) => nameOf(append) === record);
  if (!second) return undefined;
  const at = ({ step }: Append): string => `step ${story.skipped + step}`;
  const setback = describeSetback(story, record, first.step);
  return {
    step: second.step,
    cause: `At ${at(second)}, ${record} is written a second time: ${whyUnrecognised(settings, first, second)}. It was first written at ${at(first)}, and sent again because ${setback}.`,
  };
}

/** `record` was sent first, and is written after another. */
export function explainReordering({ maxInFlight }: Settings, story: Steps, record: string): Cause | undefined {
  const firsts = lastingAppends(story).filter(
    (append, index, all) => all.findIndex((other) => nameOf(other) === nameOf(append)) === index,
  );
  const index = firsts.findIndex((append) => nameOf(append) === record);
  if (index < 1) return undefined;
  const [ahead, late] = [firsts[index - 1], firsts[index]];
  const at = ({ step }: Append): string => `step ${story.skipped + step}`;
  const allowed = maxInFlight > 1 ? `, as max.in.flight.requests.per.connection=${maxInFlight} allows` : "";
  return {
    step: ahead.step,
    cause: `At ${at(ahead)}, ${nameOf(ahead)} is written ahead of ${record}${allowed}: ${describeSetback(story, record, 1)}, and its retry is written only at ${at(late)}.`,
  };
}
