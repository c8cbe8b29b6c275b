// Faults and budgets as an operator would say them. Flags, policy files and JSON have the kinds' own names.

import {
  allowsAnother,
  type Budget,
  FAULT_KINDS,
  type FaultCounts,
  type FaultKind,
  totalFaults,
} from "../../settings/budget.ts";
import { groupBy } from "../../settings/group-by.ts";
import { listFew } from "../../settings/lists.ts";

const FAULT_WORDS: Record<FaultKind, readonly [one: string, several: string]> = {
  stop: ["a clean shutdown", "clean shutdowns"],
  elect: ["a preferred leader election", "preferred leader elections"],
  lag: ["a lagging follower", "lagging followers"],
  partition: ["a network cut", "network cuts"],
  crash: ["a kill -9", "kill -9s"],
  reassign: ["a reassignment", "reassignments"],
  "power-loss": ["a power loss", "power losses"],
  "disk-loss": ["a wiped disk", "wiped disks"],
  destroy: ["a broker lost for good", "brokers lost for good"],
  "destroy-rack": ["a rack lost for good", "racks lost for good"],
  "elect-unclean": ["a forced unclean election", "forced unclean elections"],
  "controller-crash": ["a controller killed", "controllers killed"],
};

/** These lose nothing by themselves, and serve to take a broker out of the way. */
const MILD: readonly FaultKind[] = ["stop", "lag", "partition", "crash"];

/** "a clean shutdown or a kill -9", or "2 clean shutdowns or 2 kill -9s". */
function anyOf(kinds: readonly FaultKind[], count: number): string {
  const words = kinds.map((kind) => (count === 1 ? FAULT_WORDS[kind][0] : `${count} ${FAULT_WORDS[kind][1]}`));
  return listFew(words, "or");
}

function terms(faults: FaultCounts): string[] {
  return FAULT_KINDS.flatMap((kind) => (faults[kind] ? anyOf([kind], faults[kind]) : []));
}

export function describeFaults(faults: FaultCounts): string {
  return terms(faults).join(" + ") || "no fault";
}

/** The one kind in which a set may differ from others that are told with it. */
function varyingKind(set: FaultCounts): FaultKind | undefined {
  const kinds = (totalFaults(set) === 1 ? FAULT_KINDS : MILD).filter((kind) => set[kind]);
  return kinds.length === 1 ? kinds[0] : undefined;
}

/** Sets that differ in one kind are told as one: "2 power losses + either a clean shutdown or a network cut". */
export function describeFaultSets(sets: readonly FaultCounts[]): string[] {
  const split = sets.map((set) => {
    const kind = varyingKind(set);
    return { set, kind, count: (kind && set[kind]) ?? 0, rest: terms(kind ? { ...set, [kind]: 0 } : set) };
  });
  return [...groupBy(split, ({ count, rest }) => `${count} ${rest}`).values()].map((alike) => {
    const [{ set, count, rest }] = alike;
    if (alike.length === 1) return describeFaults(set);
    const kinds = alike.flatMap(({ kind }) => kind ?? []);
    return rest.length === 0 ? anyOf(kinds, count) : `${rest.join(" + ")} + either ${anyOf(kinds, count)}`;
  });
}

/** All that one run may have. */
export function describeBudget(budget: Budget): string {
  const { transient = 0 } = budget;
  const pooled = FAULT_KINDS.filter((kind) => budget[kind] === undefined && allowsAnother({ transient }, {}, kind));
  const unlimited = FAULT_KINDS.filter((kind) => (pooled.includes(kind) ? transient : budget[kind]) === "any");
  const several = (kinds: readonly FaultKind[]): string => {
    const words = kinds.map((kind) => FAULT_WORDS[kind][1]);
    return [words.slice(0, -1).join(", "), words.at(-1)].filter(Boolean).join(" and ");
  };
  const parts = [
    ...terms(Object.fromEntries(Object.entries(budget).filter(([, count]) => count !== "any"))),
    transient !== "any" && pooled.length > 0 && `any ${transient} among ${several(pooled)}`,
    unlimited.length > 0 && `any number of ${several(unlimited)}`,
  ];
  return parts.filter(Boolean).join(" plus ") || "no fault at all";
}
