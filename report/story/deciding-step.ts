// The deciding step is the first after which ending the faults no longer helps. It is found by trying that on the model.

import { type Event, quiesce } from "../../model/index.ts";
import type { CheckPlan } from "../../properties/checker.ts";
import { Execution, type RunEvent, SETTLE, settleLimit } from "../../properties/execution.ts";
import { lostRecords } from "../../properties/loss.ts";
import type { Settings } from "../../settings/settings.ts";

const UNJUDGED: CheckPlan = { properties: [], anyLoss: false };
const WRITABLE: CheckPlan = { properties: ["writable"], anyLoss: false };

/** Every one of this many last steps is tried. A longer run is first narrowed to as many, by halving. */
const TRIED_IN_TURN = 128;

function advance(from: Execution, events: readonly RunEvent[]): Execution {
  const execution = from.clone();
  for (const event of events) if (event.type !== "settle") execution.apply(event);
  return execution;
}

/** Counts from 1; 0 if it ends badly even before the first event. `endsWell` may use up what it is given. */
function findDecidingStep(
  start: Execution,
  events: readonly RunEvent[],
  endsWell: (execution: Execution) => boolean,
): number {
  let [good, bad, atGood] = [0, events.length, start];
  while (bad - good > TRIED_IN_TURN) {
    const middle = (good + bad) >> 1;
    const atMiddle = advance(atGood, events.slice(good, middle));
    if (endsWell(atMiddle.clone())) [good, atGood] = [middle, atMiddle];
    else bad = middle;
  }
  while (bad > good && !endsWell(advance(atGood, events.slice(good, bad - 1)))) bad--;
  return bad;
}

/** The network heals and messages arrive in turn. The brokers that hold the record start first, and then all others. */
function recover(execution: Execution, record: string): void {
  const { cluster } = execution;
  const deliver = (event: Event, limit = Infinity): boolean => {
    execution.apply(event);
    return execution.steps < limit;
  };
  // The second round is for a holder that was still shutting down during the first.
  for (const holdersOnly of [true, true, false]) {
    for (const { id, log } of cluster.brokers) {
      const start: Event = { type: "start", broker: id };
      if (execution.allows(start) && (!holdersOnly || log.records.some(({ send }) => send.name === record)))
        deliver(start);
    }
    const limit = settleLimit(execution);
    quiesce(cluster, (event) => deliver(event, limit));
  }
}

/** `events` end with the loss of the record. */
export function decideLoss(settings: Settings, events: readonly RunEvent[], record: string): number {
  return findDecidingStep(Execution.start(settings, UNJUDGED), events, (execution) => {
    recover(execution, record);
    return !lostRecords(execution.snapshot, execution.history).includes(record);
  });
}

/** `events` are an outage that blocks writes. */
export function decideBlockage(settings: Settings, events: readonly RunEvent[]): number {
  return findDecidingStep(Execution.start(settings, WRITABLE), events, (execution) => {
    execution.apply(SETTLE);
    return execution.violation === undefined;
  });
}
