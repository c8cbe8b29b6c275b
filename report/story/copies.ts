// Which brokers have a followed record at each step of a story, and how the others came to be without it.

import { groupBy } from "../../settings/group-by.ts";
import type { BrokerView, ClusterView } from "./cluster-view.ts";
import { brokersNamed, listed } from "./events.ts";
import { answerIn, type Steps, viewAt } from "./steps.ts";

export function holdersIn({ brokers }: ClusterView, record: string): number[] {
  return brokers.filter(({ holds }) => holds.some(({ name }) => name === record)).map(({ id }) => id);
}

export function brokerIn({ brokers }: ClusterView, id: number): BrokerView {
  return brokers.find((broker) => broker.id === id) as BrokerView;
}

/** For a broker that lacks the record after step `end`: the last step that took its copy, or 0 if it never had one. */
export function stepThatTakesCopy(story: Steps, id: number, record: string, end: number): number {
  for (let step = end; step > 0; step--) if (holdersIn(viewAt(story, step - 1), record).includes(id)) return step;
  return 0;
}

/** What follows "broker 1", and the step that shows it, if one does. */
type Reason = readonly [words: string, step: number];

function howCopyGoes({ steps }: Steps, id: number, record: string, step: number): string {
  const { event, after } = steps[step - 1];
  if (event.type === "power-loss") return `had ${record} only in memory, not yet on disk, when it lost power`;
  if (event.type === "disk-loss") return `lost ${record} with its disk`;
  if (event.type === "destroy" || event.type === "destroy-rack") return `took ${record} with it for good`;
  if (!brokerIn(after, id).believes.replicas.includes(id)) return `deleted ${record} when it was reassigned away`;
  return `truncated ${record} from its log`;
}

function whyNeverHad(story: Steps, id: number, record: string, end: number): Reason {
  const never = `never got ${record}`;
  const step = story.steps.slice(0, end).findIndex((one) => answerIn(one, record)?.result === "ok") + 1;
  if (step === 0) return [holdersIn(story.start, record).length > 0 ? `began without ${record}` : never, 0];
  const { controller, minIsr } = viewAt(story, step);
  const { replicas, isr } = controller;
  const acks = answerIn(story.steps[step - 1], record)?.send.acks;
  const when = `when ${record} was ${acks === "0" ? "sent" : "acknowledged"}`;
  if (!replicas.includes(id)) return [`was no replica ${when}, and never got it`, step];
  const alone =
    acks === "all" && minIsr === 1 && isr.length === 1 ? " on one copy, as min.insync.replicas=1 allows" : "";
  if (!isr.includes(id)) return [`was outside the ISR ${when}${alone}, and never got it`, step];
  return [
    acks === "all"
      ? `${never}, which was acknowledged all the same`
      : `${never}, since acks=${acks} waits for no follower`,
    step,
  ];
}

/** Why each of these brokers lacks the record after step `end`. Those that lost it last come first. */
export function whyWithout(story: Steps, ids: readonly number[], record: string, end: number): string[] {
  const taken = ids.map((id) => ({ id, step: stepThatTakesCopy(story, id, record, end) }));
  const reasons = taken
    .sort((a, b) => b.step - a.step)
    .map(({ id, step }): [number, ...Reason] =>
      step > 0 ? [id, howCopyGoes(story, id, record, step), step] : [id, ...whyNeverHad(story, id, record, end)],
    );
  return [...groupBy(reasons, ([, words]) => words)].map(([words, alike]) => {
    const steps = [...new Set(alike.flatMap(([, , step]) => (step > 0 ? story.skipped + step : [])))];
    const at = steps.length === 0 ? "" : ` (step${steps.length > 1 ? "s" : ""} ${listed(steps)})`;
    return `${alike.length > 1 ? "each of " : ""}${brokersNamed(alike.map(([id]) => id))} ${words}${at}`;
  });
}
