// What differs between the answers for two releases, and which of the releases' differences accounts for it.

import type { FaultCounts } from "../../settings/budget.ts";
import { FAULT_KINDS } from "../../settings/budget.ts";
import { type DefectId, defectsOf } from "../../settings/known-defects.ts";
import { isSince } from "../../settings/releases.ts";
import type { Settings } from "../../settings/settings.ts";
import { type Delivery, judgeDelivery } from "../check/delivery.ts";
import type { Judge, Subject } from "../check/judge.ts";
import type { Margin } from "../check/margin.ts";
import type { Status, Verdict } from "../check/verdict.ts";
import { type Cause, findCauses, upgradePath } from "./path.ts";

type Outages = Pick<Margin, "brokersDown" | "rackDown">;
type Retries = Pick<Delivery, "status" | "duplicates" | "reordering">;

interface Of<What extends string, Value> {
  readonly what: What;
  readonly before: Value;
  readonly after: Value;
  /** Empty if no difference by itself changed the answer, as when a sampled race or an unknown value decided it. */
  readonly causes: readonly Cause[];
}

export type Change =
  /** Where one of the two is inconclusive, `reason` is that verdict's. */
  | (Of<"durability" | "availability", Status> & { readonly reason?: string })
  /** Only the sets that the other release does not have. */
  | Of<"loss" | "stranded", readonly FaultCounts[]>
  | Of<"outages", Outages>
  | Of<"delivery", Retries>
  /** Whether a loss through the defect was shown. */
  | (Of<"defect", boolean> & { readonly id: DefectId });

/** One release's answers, and what they are about. */
export interface Answers {
  /** Missing where the inputs do not give the replication factor. */
  readonly subject?: Subject;
  readonly producers?: readonly Settings[];
  readonly durability: Verdict;
  readonly availability: Verdict;
  readonly margin: Margin | null;
  readonly delivery?: Delivery | null;
}

/** The path runs from the older release to the newer, in whichever order they were given. */
async function causesBetween(
  judge: Judge,
  before: Settings,
  after: Settings,
  answer: (settings: Settings) => unknown,
): Promise<Cause[]> {
  const isUpgrade = isSince(after.kafka, before.kafka);
  const path = isUpgrade ? upgradePath(before, after) : upgradePath(after, before);
  const causes = await findCauses(path, (settings) => judge.heed().then(() => answer(settings)));
  if (isUpgrade) return causes;
  return causes.map((cause) =>
    cause.kind === "setting" ? { ...cause, before: cause.after, after: cause.before } : cause,
  );
}

type Explain = (answer: (subject: Subject) => unknown) => Promise<Cause[]>;

const setKey = (set: FaultCounts): string => FAULT_KINDS.map((kind) => set[kind] ?? 0).join();
const outagesOf = ({ brokersDown, rackDown }: Margin): Outages => ({ brokersDown, rackDown });
const retriesOf = ({ status, duplicates, reordering }: Delivery): Retries => ({ status, duplicates, reordering });
const differ = (a: object, b: object): boolean => JSON.stringify(a) !== JSON.stringify(b);

function without(sets: readonly FaultCounts[], others: readonly FaultCounts[]): FaultCounts[] {
  return sets.filter((set) => !others.map(setKey).includes(setKey(set)));
}

async function marginChanges(judge: Judge, from: Margin, to: Margin, explain: Explain): Promise<Change[]> {
  const changes: Change[] = [];
  const measure = (subject: Subject): Margin => judge.margin(subject, undefined);
  if (differ(outagesOf(from), outagesOf(to))) {
    const causes = await explain((subject) => outagesOf(measure(subject)));
    changes.push({ what: "outages", before: outagesOf(from), after: outagesOf(to), causes });
  }
  for (const what of ["loss", "stranded"] as const) {
    const [before, after] = [without(from[what], to[what]), without(to[what], from[what])];
    if (before.length + after.length === 0) continue;
    // A set that comes and goes again on the way is no part of the change.
    const keys = [...before, ...after].map(setKey);
    const present = (subject: Subject): boolean[] =>
      keys.map((key) => measure(subject)[what].map(setKey).includes(key));
    const causes = await explain(present);
    // A failure's own set may need a race, which the margins' search does not have.
    const isRace = what === "loss" && causes.length === 0;
    const fails = (subject: Subject): boolean => judge.failsWithoutSampling(subject, "durability");
    changes.push({ what, before, after, causes: isRace ? await explain(fails) : causes });
  }
  return changes;
}

async function defectChanges(from: Verdict, to: Verdict, explain: Explain): Promise<Change[]> {
  // Where the settings lose data by themselves, or nothing was decided, the lists do not compare.
  if ([from, to].some(({ faults, knownDefect, knownDefects }) => !knownDefects || (faults && !knownDefect))) return [];
  const [before, after] = [from, to].map(({ knownDefects = [] }) => knownDefects.map(({ id }) => id));
  const changes: Change[] = [];
  for (const id of [...before, ...after].filter((one) => before.includes(one) !== after.includes(one))) {
    const causes = await explain(({ settings }) => defectsOf(settings).includes(id));
    changes.push({ what: "defect", id, before: before.includes(id), after: after.includes(id), causes });
  }
  return changes;
}

async function deliveryChanges(judge: Judge, from: Answers, to: Answers): Promise<Change[]> {
  if (!from.delivery || !to.delivery) return [];
  const [before, after] = [retriesOf(from.delivery), retriesOf(to.delivery)];
  if (!differ(before, after)) return [];
  const causes = new Map<string, Cause>();
  const retries = (settings: Settings): Retries => retriesOf(judgeDelivery([settings], [], undefined));
  for (const [index, producer] of (from.producers ?? []).entries()) {
    const later = to.producers?.[index];
    for (const cause of later ? await causesBetween(judge, producer, later, retries) : [])
      causes.set(JSON.stringify(cause), cause);
  }
  return [{ what: "delivery", before, after, causes: [...causes.values()] }];
}

export function changesVerdict(change: Change): boolean {
  if (change.what === "delivery") return change.before.status !== change.after.status;
  return change.what === "durability" || change.what === "availability";
}

export async function findChanges(judge: Judge, from: Answers, to: Answers): Promise<Change[]> {
  const explain: Explain = async (answer) => {
    const [first, last] = [from.subject, to.subject];
    if (!first || !last) return [];
    // The quorum comes with the mode.
    const at = (settings: Settings): Subject => ({
      ...(settings.mode === last.settings.mode ? last : first),
      settings,
    });
    return causesBetween(judge, first.settings, last.settings, (settings) => answer(at(settings)));
  };
  const changes: Change[] = [];
  for (const what of ["durability", "availability"] as const) {
    const [before, after] = [from[what].status, to[what].status];
    if (before === after) continue;
    const causes = await explain((subject) => judge.failsWithoutSampling(subject, what));
    const reason = [from[what], to[what]].find(({ status }) => status === "inconclusive")?.reason;
    changes.push({ what, before, after, causes, ...(reason && { reason }) });
  }
  return [
    ...changes,
    ...(from.margin && to.margin ? await marginChanges(judge, from.margin, to.margin, explain) : []),
    ...(await deliveryChanges(judge, from, to)),
    ...(await defectChanges(from.durability, to.durability, explain)),
  ];
}
