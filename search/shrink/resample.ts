// The shrinking pass that looks for another route to the same failure. Deleting and rewriting cannot get from one way
// of, say, taking a follower out of the ISR to a shorter way; a fresh random walk can.

import { firstBrokers } from "../../model/index.ts";

import { Execution, type RunEvent, SETTLE } from "../../properties/execution.ts";
import { applyLeniently, type Run, toRun } from "../../properties/run.ts";
import { type Budget, countFaults, FAULT_KINDS, faultKindOf, totalFaults } from "../../settings/budget.ts";
import type { Settings } from "../../settings/settings.ts";
import { Walker, weighMoves } from "../messages/walker.ts";
import { below, pick, type Random, seededRandom } from "../random.ts";
import type { SearchSpace } from "../space.ts";
import { keepsPins } from "./rewrites.ts";
import type { Cursor } from "./shrink.ts";
import { ifSameFailure, renumberRecords } from "./steps.ts";
import { trim } from "./trim.ts";

/** The search gets this many steps for each event of the run; starting a run costs about as much as 20. */
const STEPS_PER_EVENT = 14_000;
const RUN_OVERHEAD_STEPS = 20;
/** Names from here on cannot clash with those of the events that are kept. */
const FIRST_NEW_RECORD = 1_000_000;
/** A walk that keeps part of the schedule mostly ends up on the same route. */
const WHOLE_CHANCE = 0.8;

function nearbySettings(settings: Settings, { pinned }: SearchSpace, random: Random): Settings {
  const brokers = Math.max(1, pick(random, [2, 2, settings.brokers - 1, settings.brokers]));
  const replicationFactor = Math.max(1, brokers - (random() < 0.25 ? 1 : 0));
  const minInsyncReplicas = random() < 0.5 ? settings.minInsyncReplicas : 1 + below(random, 2);
  const nearby = { ...settings, brokers, replicationFactor, minInsyncReplicas, racks: null, controllers: undefined };
  return brokers <= 3 && keepsPins(pinned, settings, nearby) ? nearby : settings;
}

/** The run's own faults and the mild ones. Leaving out half the kinds lets the others meet more often. */
function someFaults(run: Run, space: SearchSpace, random: Random): Budget {
  const mild: Budget = { stop: "any", elect: "any", lag: "any", partition: "any", reassign: "any" };
  const leftOut = FAULT_KINDS.filter((kind) => kind !== "controller-crash" && random() < 0.5).map((kind) => [kind, 0]);
  return { ...(space.budget ?? { ...countFaults(run.events), ...mild }), ...Object.fromEntries(leftOut) };
}

/** Replaces a stretch of the schedule by a fresh random one. Returns the steps spent, and the run if it still fails. */
function resampleOnce(run: Run, space: SearchSpace, random: Random): { steps: number; run?: Run } {
  const { events } = run;
  const whole = random() < WHOLE_CHANCE;
  const from = whole || random() < 0.5 ? 0 : below(random, events.length);
  const to = whole || random() < 0.5 ? events.length : from + below(random, events.length - from);
  const settings = nearbySettings(run.settings, space, random);
  const execution = Execution.start(settings, space.plan);
  applyLeniently(execution, events.slice(0, from));
  const budget = someFaults(run, space, random);
  const features = events.some((event) => "producer" in event) ? (["retries"] as const) : [];
  const walker = new Walker(execution, random, budget, weighMoves(features, budget, pick(random, [4, 8, 16])));
  walker.nextRecord = FIRST_NEW_RECORD + below(random, FIRST_NEW_RECORD);
  const room = totalFaults(countFaults(events)) - totalFaults(countFaults(events.slice(to)));
  const length = to === events.length ? 2 * (to - from) + 5 : 1 + below(random, to - from + 4);
  for (let left = length; left > 0 && !execution.violation; left--) {
    const event = walker.next();
    if (event && !(faultKindOf(event) && totalFaults(execution.history.faults) >= room)) execution.apply(event);
  }
  applyLeniently(execution, events.slice(to));
  if (to === events.length && events.at(-1)?.type === "settle") {
    applyLeniently(execution, [
      ...firstBrokers(settings.brokers).map((broker): RunEvent => ({ type: "start", broker })),
      SETTLE,
    ]);
  }
  const promising = from === 0 || execution.events.length < events.length;
  const found = promising && ifSameFailure(toRun(execution), run);
  // A fresh walk is full of idle events, and cannot be compared with a shrunk run until they are gone.
  return found
    ? { steps: execution.steps * (1 + found.events.length), run: trim(found, space.plan) }
    : { steps: execution.steps };
}

export function* resample(current: Run, space: SearchSpace, cursor: Cursor): Generator<Run> {
  const random = seededRandom(cursor.resampledSteps);
  // A new route has had none of the costly passes yet.
  cursor.attempts = 0;
  while (cursor.resampledSteps < STEPS_PER_EVENT * current.events.length) {
    const { steps, run } = resampleOnce(current, space, random);
    cursor.resampledSteps += steps + RUN_OVERHEAD_STEPS;
    if (run) yield { ...run, events: renumberRecords(run.events) };
  }
}
