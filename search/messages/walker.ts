import { type Broker, type Cluster, denseMap, type Event, isEnabled } from "../../model/index.ts";
import type { Execution } from "../../properties/execution.ts";
import { allowsAnother, type Budget } from "../../settings/budget.ts";
import type { Feature } from "../../settings/workload.ts";
import type { Random } from "../random.ts";
import { MOVES } from "./moves.ts";
import type { ProposalContext } from "./proposals.ts";
import { SITUATION, situationsOf } from "./situations.ts";

/** After this many proposals that cannot happen, next to nothing can. */
const MAX_PROPOSALS = 500;
const HELD_FACTOR = 0.02;
const NO_FAULTS = {};

export function lowestBit(mask: number): number {
  return 31 - Math.clz32(mask & -mask);
}

/** By situation: the indices of its moves. */
const MOVES_WHEN = Object.values(SITUATION).map((bit) =>
  MOVES.flatMap(({ when }, index) => (SITUATION[when] === bit ? [index] : [])),
);

/** Each move's weight, and their sum for each situation. */
export interface Weights {
  readonly ofMove: readonly number[];
  readonly ofSituation: readonly number[];
}

/** Leaves out the clients and the faults that a run does not have, and makes the other faults `intensity` times as likely. */
export function weighMoves(features: readonly Feature[], budget: Budget, intensity: number): Weights {
  const ofMove = denseMap(MOVES, ({ weight, feature, fault }) => {
    if (fault) return allowsAnother(budget, NO_FAULTS, fault) ? weight * intensity : 0;
    return !feature || features.includes(feature) ? weight : 0;
  });
  const ofSituation = denseMap(MOVES_WHEN, (indices) => indices.reduce((sum, index) => sum + ofMove[index], 0));
  return { ofMove, ofSituation };
}

/** One situation of one broker, such as "metadata waits for broker 2": 32 times the broker's index, plus the situation's. */
export type Channel = number;

/** Holding these back would only stop the clients and the faults. */
const NEVER_HELD = SITUATION.always | SITUATION.leading;

export function movesFetch(event: Event): event is Extract<Event, { leader: number }> {
  return event.type === "fetch" || event.type === "fetch-wakeup" || event.type === "fetch-response";
}

/** Half of all steps move one fetch on, which changes nothing for a broker that only follows the same leader. */
function isBystander(event: Event | undefined, { id, fetcher }: Broker): boolean {
  return event !== undefined && movesFetch(event) && id !== event.broker && fetcher?.leader === event.leader;
}

/** A weighted choice among the events that can happen next. */
export class Walker implements ProposalContext {
  readonly execution: Execution;
  readonly cluster: Cluster;
  readonly random: Random;
  nextRecord = 1;
  /** Where the latest event came from. */
  channel: Channel = 0;
  private readonly budget: Budget;
  private readonly weights: Weights;
  /** By broker index: its situations, those of them that are held back, and their total weight. */
  private readonly situations: number[];
  private readonly held: number[];
  private readonly totals: number[];
  private previous: Event | undefined = undefined;

  constructor(execution: Execution, random: Random, budget: Budget, weights: Weights) {
    this.execution = execution;
    this.cluster = execution.cluster;
    this.random = random;
    this.budget = budget;
    this.weights = weights;
    this.situations = denseMap(this.cluster.brokers, () => 0);
    this.held = this.situations.slice();
    this.totals = denseMap(this.situations, () => Number.NaN);
  }

  /** Call this before the first step. A race needs one message to be late while many others pass. */
  hold(channel: Channel): void {
    this.held[channel >> 5] |= (1 << (channel & 31)) & ~NEVER_HELD;
  }

  heldChannels(): Channel[] {
    const channels: Channel[] = [];
    for (const [at, mask] of this.held.entries())
      for (let rest = mask; rest !== 0; rest &= rest - 1) channels.push(32 * at + lowestBit(rest));
    return channels;
  }

  next(): Event | undefined {
    const total = this.survey();
    for (let proposals = 0; proposals < MAX_PROPOSALS; proposals++) {
      const event = this.proposeAt(this.random() * total);
      if (!event || !isEnabled(this.cluster, event)) continue;
      if (event.type === "produce" || event.type === "send") this.nextRecord++;
      this.previous = event;
      return event;
    }
    return undefined;
  }

  private weigh(at: number, mask: number): number {
    const weight = this.weights.ofSituation[lowestBit(mask)];
    return this.held[at] & mask & -mask ? weight * HELD_FACTOR : weight;
  }

  /** Notes each broker's situations, and returns their total weight. Most steps change these for one broker only. */
  private survey(): number {
    const { cluster, situations, totals } = this;
    let total = 0;
    for (let at = 0; at < situations.length; at++) {
      const broker = cluster.brokers[at];
      const now = isBystander(this.previous, broker) ? situations[at] : situationsOf(cluster, broker);
      if (now !== situations[at]) {
        situations[at] = now;
        let sum = 0;
        for (let rest = now; rest !== 0; rest &= rest - 1) sum += this.weigh(at, rest);
        totals[at] = sum;
      }
      total += totals[at];
    }
    return total;
  }

  private proposeAt(point: number): Event | undefined {
    const { totals } = this;
    let remaining = point;
    let at = 0;
    while (at < totals.length - 1 && remaining >= totals[at]) remaining -= totals[at++];
    for (let rest = this.situations[at]; rest !== 0; rest &= rest - 1) {
      remaining -= this.weigh(at, rest);
      if (remaining >= 0) continue;
      this.channel = 32 * at + lowestBit(rest);
      const { propose, fault } = MOVES[this.drawMove(lowestBit(rest))];
      if (fault && !allowsAnother(this.budget, this.execution.history.faults, fault)) return undefined;
      return propose(this, this.cluster.brokers[at]);
    }
    return undefined;
  }

  private drawMove(situation: number): number {
    const indices = MOVES_WHEN[situation];
    if (indices.length === 1) return indices[0];
    let remaining = this.random() * this.weights.ofSituation[situation];
    for (const index of indices) {
      remaining -= this.weights.ofMove[index];
      if (remaining < 0) return index;
    }
    return indices[0];
  }
}
