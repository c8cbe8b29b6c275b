// The complete search at operator level: breadth first, fewest and mildest faults first, until no new state is left.

import { controllerView, has, isServing } from "../../model/index.ts";
import { ANY_LOSS } from "../../properties/checker.ts";
import type { Operation } from "../../scenario/scenario.ts";
import {
  allowsAnother,
  type Budget,
  countFaults,
  FAULT_KINDS,
  type FaultCounts,
  type FaultKind,
  isUnlimited,
  totalFaults,
} from "../../settings/budget.ts";
import { rulesFor } from "../../settings/rules.ts";
import type { Settings } from "../../settings/settings.ts";
import { shrink, sweep } from "../shrink/shrink.ts";
import { ifSameFailure, renumberRecords } from "../shrink/steps.ts";
import { type Detail, isImpaired, truncatesWrongly } from "./abstraction.ts";
import { type OperatorRun, simulate, toOperatorRun } from "./operator-run.ts";
import { otherLeaders } from "./other-leaders.ts";
import { canLoseQuorum, hasCombinedVoters, isolationInstead } from "./quorum.ts";
import { type Cost, LOST, type State, StateGraph } from "./state-graph.ts";

/** Up to this many replicas, a search that runs out of states makes a verdict inconclusive. */
export const COMPLETE_UP_TO_REPLICAS = 6;

/** Each state keeps a whole cluster in memory. */
function stateLimit({ replicationFactor }: Settings): number {
  return replicationFactor <= COMPLETE_UP_TO_REPLICAS ? 20_000 : 3000;
}

export interface OperatorSearchResult {
  /** False if the states ran out first. */
  readonly complete: boolean;
  readonly states: number;
  /** The way there with the fewest faults. */
  readonly found: OperatorRun | undefined;
}

interface Goal {
  readonly budget: Budget;
  readonly isReached?: (state: State) => boolean;
  /** In all, on top of what the budget allows of each kind. */
  readonly mostFaults?: number;
}

interface Limits {
  readonly maxStates: number;
  /** Once it is aborted the search throws, so that what was judged before can still be given. */
  readonly signal: AbortSignal | undefined;
}

/** The costly detail, which is added only once a search without it has found nothing. */
type Finer = Partial<Pick<Detail, "order" | "truncation">>;

/** One way to a state. */
interface Route {
  readonly state: State;
  readonly cost: Cost;
  readonly spent: FaultCounts;
  readonly from: Route | undefined;
}

/** What has been spent from each allowance that can run out. Kinds that share the `transient` pool count together. */
function allowancesUsed(budget: Budget, spent: FaultCounts): number[] {
  const limited = FAULT_KINDS.filter((kind) => spent[kind] && !isUnlimited(budget, kind));
  const used = new Array<number>(FAULT_KINDS.length + 1).fill(0);
  for (const kind of limited) used[budget[kind] === undefined ? 0 : FAULT_KINDS.indexOf(kind) + 1] += spent[kind] ?? 0;
  return used;
}

/**
 * Isolating a broker does all that stopping it, stalling it or electing another would, and unlike a stop flushes nothing.
 * Not so if it takes a vote with it, which may be the one that the controller needs to act.
 */
function withoutWeakerKinds(budget: Budget, settings: Settings): Budget {
  return isUnlimited(budget, "partition") && !hasCombinedVoters(settings)
    ? { ...budget, stop: 0, lag: 0, elect: 0 }
    : budget;
}

/** Fewer faults come first, and then milder ones. */
function rankOf(spent: FaultCounts): number {
  return FAULT_KINDS.reduce((rank, kind, severity) => rank + (spent[kind] ?? 0) * (1000 + severity), 0);
}

/** With acks=all every ISR member has the record, so each that no fault has touched yet costs one more. */
function faultsStillNeeded({ key, simulation }: State, budget: Budget, detail: Detail): number {
  const { cluster } = simulation.execution;
  const manyAtOnce = allowsAnother(budget, {}, "destroy-rack") || allowsAnother(budget, {}, "reassign");
  if (key === LOST || manyAtOnce || cluster.settings.acks !== "all" || detail.truncation) return 0;
  const { isr } = controllerView(cluster).partition;
  return cluster.brokers.filter((broker) => has(isr, broker.id) && isServing(broker) && !isImpaired(cluster, broker.id))
    .length;
}

function search(
  graph: StateGraph,
  goal: Goal,
  { maxStates, signal }: Limits,
): { route?: Route; complete: boolean; states: number } {
  const { budget, isReached = ({ key }) => key === LOST, mostFaults = Infinity } = goal;
  const queues = new Map<number, Route[]>([[0, [{ state: graph.root, cost: "free", spent: {}, from: undefined }]]]);
  /** A state is entered again only with more left of some allowance than on every earlier visit. */
  const visits = new Map<State, number[][]>();
  while (queues.size > 0) {
    const rank = Math.min(...queues.keys());
    const entered: Route[] = [];
    for (const route of queues.get(rank) ?? []) {
      if (signal?.aborted) throw signal.reason;
      const { state, spent } = route;
      if (mostFaults < Infinity && totalFaults(spent) + faultsStillNeeded(state, budget, graph.detail) > mostFaults)
        continue;
      const used = allowancesUsed(budget, spent);
      const earlier = visits.get(state) ?? [];
      if (earlier.some((other) => other.every((count, index) => count <= used[index]))) continue;
      visits.set(state, [...earlier, used]);
      if (isReached(state)) return { route, complete: true, states: visits.size };
      if (graph.size > maxStates) return { complete: false, states: visits.size };
      if (state.key === LOST) continue;
      entered.push(route);
      for (const next of graph.successors(state, "free"))
        queues.get(rank)?.push({ state: next, cost: "free", spent, from: route });
    }
    queues.delete(rank);
    for (const route of entered.filter(({ spent }) => totalFaults(spent) < mostFaults)) {
      if (signal?.aborted) throw signal.reason;
      if (graph.size > maxStates) return { complete: false, states: visits.size };
      for (const kind of FAULT_KINDS.filter((one) => allowsAnother(budget, route.spent, one))) {
        const spent = { ...route.spent, [kind]: (route.spent[kind] ?? 0) + 1 };
        const queue = queues.get(rankOf(spent)) ?? [];
        queues.set(rankOf(spent), queue);
        for (const state of graph.successors(route.state, kind)) queue.push({ state, cost: kind, spent, from: route });
      }
    }
  }
  return { complete: true, states: visits.size };
}

/** The search writes before every story, which most do not need. */
function withoutIdleWrites(run: OperatorRun): OperatorRun {
  const { settings, operations } = shrink(run, {
    passes: [
      sweep("operations", (all: readonly Operation[], at) =>
        all[at].type === "produce" ? [all.toSpliced(at, 1)] : [],
      ),
    ],
    test: (candidate) => ifSameFailure(simulate(run.settings, ANY_LOSS, candidate.operations), run),
    order: (candidate) => [candidate.operations.length],
  });
  return simulate(settings, ANY_LOSS, renumberRecords(operations));
}

/** Searches one set of settings under any number of budgets, which share what they have in common. */
export class OperatorSearch {
  private readonly settings: Settings;
  private readonly limits: Limits;
  private readonly graphs = new Map<string, StateGraph>();
  private readonly ledBy = new Map<number, OperatorSearch>();

  constructor(settings: Settings, { maxStates = stateLimit(settings), signal }: Partial<Limits> = {}) {
    this.settings = settings;
    this.limits = { maxStates, signal };
  }

  /** Whether faults within the budget can lose a write. A complete result without one is a proof for the model. */
  findLoss(budget: Budget): OperatorSearchResult {
    let [complete, states] = [true, 0];
    for (const start of this.starts(budget)) {
      const result = start.findWithoutOutage(budget) ?? start.findDirectly(budget);
      states += result.states;
      if (result.found) return { ...result, states };
      complete &&= result.complete;
    }
    return { complete, states, found: undefined };
  }

  /** This search, and one under each other leader that matters. */
  private starts(budget: Budget): OperatorSearch[] {
    const others = otherLeaders(this.settings, budget).map((leader) => {
      const search = this.ledBy.get(leader) ?? new OperatorSearch({ ...this.settings, leader }, this.limits);
      this.ledBy.set(leader, search);
      return search;
    });
    return [this, ...others];
  }

  /**
   * An outage of the quorum multiplies the states, and a controller that stays up settles most questions without them.
   * A loss under it counts if its story holds with the quorum too. And isolating brokers does all that an outage would.
   */
  private findWithoutOutage(budget: Budget): OperatorSearchResult | undefined {
    const { settings } = this;
    if (!canLoseQuorum(settings, budget)) return undefined;
    const steady = new OperatorSearch({ ...settings, controllers: undefined }, this.limits);
    const result = steady.findDirectly({ ...budget, "controller-crash": 0 });
    if (result.found) {
      const found = simulate(settings, ANY_LOSS, result.found.operations);
      return found.violation && { ...result, found };
    }
    if (truncatesWrongly(rulesFor(settings))) return undefined;
    const wider = steady.findDirectly(isolationInstead(settings, budget));
    return wider.complete && !wider.found ? wider : undefined;
  }

  private findDirectly(budget: Budget): OperatorSearchResult {
    const goal = { budget: withoutWeakerKinds(budget, this.settings) };
    // Most losses cost each replica one fault, and are found sooner if no route wastes one.
    let result = this.find({ ...goal, mostFaults: this.settings.replicationFactor });
    if (!result.found) result = this.find(goal);
    // Only an unclean election chooses among replicas that differ in what they hold, so only then does their order count.
    if (!result.found && result.complete && this.electsUncleanly(budget)) result = this.find(goal, { order: true });
    if (!result.found && result.complete && truncatesWrongly(rulesFor(this.settings)))
      result = this.findByTruncation(budget);
    if (!result.found) return result;
    const mostFaults = totalFaults(countFaults(result.found.operations));
    const milder =
      goal.budget !== budget &&
      isUnlimited(budget, "stop") &&
      this.find({ budget: { ...goal.budget, stop: "any", partition: 0 }, mostFaults }).found;
    return { ...result, found: withoutIdleWrites(milder || result.found) };
  }

  /** Most losses need no crash, stall or partition, and are found far sooner without them. False says nothing. */
  losesSoon(budget: Budget): boolean {
    const mild = { ...budget, crash: 0, lag: 0, partition: 0, elect: 0, reassign: 0, "controller-crash": 0 };
    return this.find({ budget: mild, mostFaults: this.settings.replicationFactor }).found !== undefined;
  }

  private findByTruncation(budget: Budget): OperatorSearchResult {
    const finer = { truncation: true, order: this.electsUncleanly(budget) };
    if (rulesFor(this.settings).truncation !== "high-watermark")
      return this.find({ budget: withoutWeakerKinds(budget, this.settings) }, finer);
    // A stalled follower hears of an election that an isolated one does not, so here no kind stands in for another.
    // Cut links multiply the states, so they come last.
    const uncut = this.find({ budget: { ...budget, partition: 0 } }, finer);
    return uncut.found || !uncut.complete ? uncut : this.find({ budget }, finer);
  }

  private electsUncleanly(budget: Budget): boolean {
    const { uncleanLeaderElection, without } = this.settings;
    return uncleanLeaderElection || without.includes("clean-election") || allowsAnother(budget, {}, "elect-unclean");
  }

  fewestFaults(goal: Goal): FaultCounts | undefined {
    const found = this.starts(goal.budget).flatMap((start) => start.find(goal).found ?? []);
    return found.map(({ operations }) => countFaults(operations)).sort((a, b) => rankOf(a) - rankOf(b))[0];
  }

  private find(goal: Goal, finer: Finer = {}): OperatorSearchResult {
    const graph = this.graphFor(goal.budget, finer);
    const { route, complete, states } = search(graph, goal, this.limits);
    const path: Route[] = [];
    for (let step = route; step?.from; step = step.from) path.unshift(step);
    const end = route && graph.execute(path);
    if (!route || end) return { complete, states, found: end && toOperatorRun(end) };
    // The route needs the brokers in an order that they do not have.
    return finer.order ? { complete: false, states, found: undefined } : this.find(goal, { ...finer, order: true });
  }

  private graphFor(budget: Budget, { order = false, truncation = false }: Finer): StateGraph {
    const allows = (kind: FaultKind): boolean => allowsAnother(budget, {}, kind);
    const detail: Detail = {
      flushes: allows("power-loss"),
      racks: allows("destroy-rack"),
      // Stopping the other leaders does what a preferred election would.
      preference: allows("elect") && !isUnlimited(budget, "stop"),
      spares: allows("reassign"),
      outsiders: this.electsUncleanly(budget),
      order,
      truncation,
      quorum: canLoseQuorum(this.settings, budget),
    };
    const key = Object.values(detail).join();
    const graph = this.graphs.get(key) ?? new StateGraph(this.settings, detail);
    this.graphs.set(key, graph);
    return graph;
  }
}
