// A race needs several unlikely things in a row, and a walk that starts afresh must be lucky in all of them at once.
// So a run keeps a copy of each state in which a hazard arose, and goes on from there several times.

import type { Execution } from "../../properties/execution.ts";
import { type Run, toRun } from "../../properties/run.ts";
import type { Random } from "../random.ts";
import { HAZARD_RESUMPTIONS, hazardsOf } from "./hazards.ts";
import { type Channel, lowestBit, movesFetch, type Walker } from "./walker.ts";

/** Bounds a run, however its hazards feed each other. */
const MAX_RESUMED_STEPS = 20_000;
const BRANCH_LENGTH = 50;
/** Less than always, because the late message has to arrive in the end. */
const HOLD_CHANCE = 0.7;

/** A state to come back to. */
interface Checkpoint {
  readonly execution: Execution;
  readonly nextRecord: number;
  /** The index of the hazard that arose here, and all that are present. */
  readonly hazard: number;
  readonly hazards: number;
  /** All that arose on the way here. */
  readonly met: number;
  /** What was held back on the way here, and what has ended the hazard since. */
  readonly delayed: Channel[];
  resumptionsLeft: number;
}

/** Hears of each path when it ends, and of the hazards that arose on it. */
export type OnPath = (execution: Execution, hazards: number) => void;

/** The checkpoints of one run. Runs share nothing, so each depends on its seed alone. */
export class Guide {
  private readonly random: Random;
  private readonly checkpoints: Checkpoint[] = [];
  /** By hazard: how often it has arisen in this run. */
  private readonly arisen: number[] = HAZARD_RESUMPTIONS.map(() => 0);

  /** The hazards that have arisen on the path being walked. */
  private met = 0;

  constructor(random: Random) {
    this.random = random;
  }

  /** Walks on for `length` steps, or until a property breaks. */
  explore(walker: Walker, length: number): void {
    const { execution } = walker;
    for (let hazards = 0; execution.steps < length && !execution.violation; ) {
      const event = walker.next();
      if (!event) return;
      execution.apply(event);
      if (execution.history.changed || !movesFetch(event)) hazards = this.observe(walker, hazards);
    }
  }

  /** Goes back to the checkpoints, the newest first. Returns the path that broke a property, or else `first`. */
  resumeAll(first: Execution, walkerAt: (execution: Execution) => Walker, onPath?: OnPath): Run {
    onPath?.(first, this.met);
    let { violation, events, steps, witnesses, exemptions } = toRun(first);
    const limit = steps + MAX_RESUMED_STEPS;
    for (let from = this.take(); from && !violation && steps < limit; from = this.take()) {
      const branch = from.execution.clone();
      this.resume(from, walkerAt(branch));
      onPath?.(branch, this.met);
      steps += branch.steps - from.execution.steps;
      witnesses |= branch.witnesses;
      exemptions |= branch.history.exemptions;
      if (branch.violation) ({ violation, events } = branch);
    }
    return { settings: first.cluster.settings, events, violation, steps, witnesses, exemptions };
  }

  private take(): Checkpoint | undefined {
    const { checkpoints } = this;
    const newest = checkpoints.at(-1);
    if (newest && --newest.resumptionsLeft === 0) checkpoints.pop();
    return newest;
  }

  /** A branch lasts as long as its hazard. Whichever message ends that is likely to be late in the next branch. */
  private resume(from: Checkpoint, walker: Walker): void {
    const { execution } = walker;
    walker.nextRecord = from.nextRecord;
    this.met = from.met;
    for (const channel of from.delayed) if (this.random() < HOLD_CHANCE) walker.hold(channel);
    let { hazards } = from;
    for (let left = BRANCH_LENGTH; left > 0 && isPresent(hazards, from.hazard); left--) {
      const event = walker.next();
      if (!event) return;
      execution.apply(event);
      if (execution.violation) return;
      hazards = this.observe(walker, hazards);
    }
    if (!isPresent(hazards, from.hazard) && !from.delayed.includes(walker.channel)) from.delayed.push(walker.channel);
  }

  /** Keeps a checkpoint for each hazard that has just arisen, and returns those present. */
  private observe(walker: Walker, before: number): number {
    const hazards = hazardsOf(walker.execution);
    this.met |= hazards;
    for (let fresh = hazards & ~before; fresh !== 0; fresh &= fresh - 1) {
      const hazard = lowestBit(fresh);
      const times = ++this.arisen[hazard];
      // What this run has met before is worth much less. Chance rounds the fraction.
      const resumptionsLeft = Math.floor(HAZARD_RESUMPTIONS[hazard] / times ** 2 + this.random());
      if (resumptionsLeft === 0) continue;
      const { execution, nextRecord } = walker;
      const delayed = walker.heldChannels();
      this.checkpoints.push({
        execution: execution.clone(),
        nextRecord,
        hazard,
        hazards,
        met: this.met,
        delayed,
        resumptionsLeft,
      });
    }
    return hazards;
  }
}

function isPresent(hazards: number, hazard: number): boolean {
  return ((hazards >> hazard) & 1) === 1;
}
