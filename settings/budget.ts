import { InputError } from "./input-error.ts";
import { parseChoice, parseInteger, parseList } from "./setting-values.ts";

/** The partition's faults, mildest first, and then the quorum's. */
export const FAULT_KINDS = [
  "stop",
  "elect",
  "lag",
  "partition",
  "crash",
  "reassign",
  "power-loss",
  "disk-loss",
  "destroy",
  "destroy-rack",
  "elect-unclean",
  "controller-crash",
] as const;

export type FaultKind = (typeof FAULT_KINDS)[number];

const TRANSIENT_KINDS: readonly FaultKind[] = ["elect", "lag", "stop", "partition", "crash"];

export const BUDGET_KINDS = ["transient", ...FAULT_KINDS] as const;

/** How many faults of each kind one run may have. A kind not named does not occur. */
export type Budget = Readonly<Partial<Record<FaultKind | "transient", number | "any">>>;

export type FaultCounts = Partial<Record<FaultKind, number>>;

const KIND_OF_EVENT = new Map<string, FaultKind>([
  ...FAULT_KINDS.map((kind): [string, FaultKind] => [kind, kind]),
  ["cut", "partition"],
  ["isolate", "partition"],
]);

export function faultKindOf(event: { readonly type: string }): FaultKind | undefined {
  return KIND_OF_EVENT.get(event.type);
}

export function countFaults(events: readonly { readonly type: string }[]): FaultCounts {
  const counts: FaultCounts = {};
  const kinds = events.map(faultKindOf);
  for (const kind of FAULT_KINDS) {
    const count = kinds.filter((other) => other === kind).length;
    if (count > 0) counts[kind] = count;
  }
  return counts;
}

export function totalFaults(counts: FaultCounts): number {
  return Object.values(counts).reduce((sum, count) => sum + count, 0);
}

/** Whether one more fault of this kind fits. A kind named beside `transient` has its own count, outside that pool. */
export function allowsAnother(budget: Budget, spent: FaultCounts, kind: FaultKind): boolean {
  const own = budget[kind];
  if (own !== undefined) return own === "any" || (spent[kind] ?? 0) < own;
  if (budget.transient === undefined || !TRANSIENT_KINDS.includes(kind)) return false;
  if (budget.transient === "any") return true;
  let pooled = 0;
  for (const other of TRANSIENT_KINDS) if (budget[other] === undefined) pooled += spent[other] ?? 0;
  return pooled < budget.transient;
}

export function isUnlimited(budget: Budget, kind: FaultKind): boolean {
  return allowsAnother(budget, { [kind]: Infinity }, kind);
}

export function fitsBudget(budget: Budget, events: readonly { readonly type: string }[]): boolean {
  const spent: FaultCounts = {};
  for (const event of events) {
    const kind = faultKindOf(event);
    if (!kind) continue;
    if (!allowsAnother(budget, spent, kind)) return false;
    spent[kind] = (spent[kind] ?? 0) + 1;
  }
  return true;
}

export function coversFaults(budget: Budget, faults: FaultCounts): boolean {
  return fitsBudget(
    budget,
    FAULT_KINDS.flatMap((type) => new Array(faults[type] ?? 0).fill({ type })),
  );
}

export function parseBudget(key: string, text: string): Budget {
  const budget: Partial<Record<keyof Budget, number | "any">> = {};
  if (text.trim().toLowerCase() === "none") return budget;
  for (const item of parseList(key, text)) {
    const [name, count, ...rest] = item.split("=");
    if (count === undefined || rest.length > 0)
      throw new InputError(`${key} takes KIND=COUNT or KIND=any, not "${item}"`);
    const kind = parseChoice(`a fault kind in ${key}`, name, BUDGET_KINDS);
    if (kind in budget) throw new InputError(`${key} names ${kind} twice`);
    budget[kind] = count.trim().toLowerCase() === "any" ? "any" : parseInteger(`${kind} in ${key}`, count, 0);
  }
  return budget;
}

export function formatBudget(budget: Budget): string {
  const named = BUDGET_KINDS.filter((kind) => budget[kind] !== undefined);
  return named.map((kind) => `${kind}=${budget[kind]}`).join(",") || "none";
}
