import { members, NO_LEADER } from "../../model/index.ts";
import { holds, replicaOf } from "../../properties/trace.ts";
import { OperatorSearch } from "../../search/operations/complete.ts";
import type { State } from "../../search/operations/state-graph.ts";
import { LOST } from "../../search/operations/state-graph.ts";
import { type Budget, coversFaults, FAULT_KINDS, type FaultCounts, totalFaults } from "../../settings/budget.ts";
import type { Settings } from "../../settings/settings.ts";
import { type Deployed, findBlockage } from "./outages.ts";

/** How far a configuration is from trouble, whatever the policy asks. */
export interface Margin {
  /** Minimal sets of faults that lose an acknowledged write, fewest first. */
  readonly loss: readonly FaultCounts[];
  /** Minimal sets after which the data survives, but only an unclean election can give the partition a leader. */
  readonly stranded: readonly FaultCounts[];
  /** How many brokers may be down while writes go on; null if writes are blocked with all up. */
  readonly brokersDown: number | null;
  /** Whether writes go on with any one rack down; null when the racks of brokers or of voters are unknown. */
  readonly rackDown: boolean | null;
}

function contains(larger: FaultCounts, smaller: FaultCounts): boolean {
  return FAULT_KINDS.every((kind) => (larger[kind] ?? 0) >= (smaller[kind] ?? 0));
}

/** Kinds have no common scale, so every set stays that contains no other. */
function minimalSets(sets: readonly FaultCounts[]): FaultCounts[] {
  const minimal: FaultCounts[] = [];
  for (const set of sets.toSorted((a, b) => totalFaults(a) - totalFaults(b))) {
    if (!minimal.some((smaller) => contains(set, smaller))) minimal.push(set);
  }
  return minimal;
}

/** The sets within the budget come first, and among equals the earlier. */
export function rankLosses(sets: readonly FaultCounts[], budget: Budget): FaultCounts[] {
  return minimalSets(sets).sort((a, b) => Number(coversFaults(budget, b)) - Number(coversFaults(budget, a)));
}

/** The fewest faults that lose a write with the help of `harsh`, for each way of taking the other brokers out of the way. */
function lossesWith(search: OperatorSearch, harsh: Budget, { replicationFactor, elr }: Settings): FaultCounts[] {
  // Isolation does whatever a stop or a stall would, so it shows how many faults are needed, if any number will do.
  const isolating = search.fewestFaults({ budget: { ...harsh, partition: "any" }, mostFaults: replicationFactor });
  if (!isolating) return [];
  const mostFaults = totalFaults(isolating);
  // One fault at least must be left for the harsh kind.
  const mild = mostFaults - Object.keys(harsh).length;
  // Under ELR a kill costs a replica its eligibility, and so can stand in for a loss of storage.
  const mixed = elr && (harsh["power-loss"] || harsh["disk-loss"]);
  const killing: Budget = mixed ? { transient: mild, lag: 0, partition: 0, elect: 0 } : { crash: mild };
  const ways: Budget[] = [{ stop: mild }, { lag: mild }, killing, { partition: mild }];
  return ways.flatMap((way) => search.fewestFaults({ budget: { ...harsh, ...way }, mostFaults }) ?? []);
}

/** A broker still has the record, but all that could be elected are gone for good. */
function isStranded({ key, simulation }: State): boolean {
  const { snapshot, history } = simulation.execution;
  const stored = history.acknowledged.at(-1)?.stored;
  const { leader, isr, elr } = snapshot.metadata.partition;
  const hopeless = members(isr | elr).every((id) => replicaOf(snapshot, id).status === "destroyed");
  return (
    key !== LOST &&
    leader === NO_LEADER &&
    hopeless &&
    snapshot.brokers.some((broker) => stored && holds(broker, stored))
  );
}

export function measureOutages(deployed: Deployed): Pick<Margin, "brokersDown" | "rackDown"> {
  const survives = (down: number | "rack"): boolean | null => {
    const { blocked, open } = findBlockage(deployed, down);
    return !blocked && (open ? null : true);
  };
  let down = 0;
  while (survives(down)) down++;
  return { brokersDown: down === 0 ? null : down - 1, rackDown: survives("rack") };
}

export function measureLosses(settings: Settings, signal?: AbortSignal): Pick<Margin, "loss" | "stranded"> {
  const search = new OperatorSearch(settings, { signal });
  const harsh: Budget[] = [{}, { "power-loss": "any" }, { "disk-loss": "any" }, { destroy: "any" }];
  if (settings.racks) harsh.push({ "destroy-rack": "any" });
  const stranding = {
    budget: { stop: "any", destroy: "any" },
    isReached: isStranded,
    mostFaults: settings.replicationFactor,
  } as const;
  const stranded = !settings.uncleanLeaderElection && search.fewestFaults(stranding);
  return {
    loss: minimalSets(harsh.flatMap((kind) => lossesWith(search, kind, settings))),
    stranded: stranded ? [stranded] : [],
  };
}
