// What every format says of a check. These sentences hold users' text as it is, and each format escapes them.

import type { Delivery } from "../../commands/check/delivery.ts";
import type { GroupResult } from "../../commands/check/result.ts";
import type { Verdict } from "../../commands/check/verdict.ts";
import type { Concern } from "../../config/policy/policy.ts";
import { formatBudget, totalFaults } from "../../settings/budget.ts";
import { groupBy } from "../../settings/group-by.ts";
import type { TextStyle } from "../text/terminal.ts";
import { describeAssumed } from "./assumed.ts";
import { countDefects } from "./defects.ts";
import { describeBudget, describeFaults } from "./faults.ts";
import { describeFix } from "./fix.ts";
import { describeOutage, describeRetries, describeSettings, plural } from "./general.ts";
import { describeMargin, ONCE_IN_SYNC } from "./margin.ts";
import type { Note } from "./note.ts";
import { describePlacement } from "./placement.ts";
import { describeTopics } from "./topics.ts";

export function describeBounds({ writes, faults }: NonNullable<Verdict["bounds"]>): string {
  return `once more, exhaustively, up to ${plural(writes, "write")} and ${plural(faults, "fault")}`;
}

function describeSearch({ method, runs, steps, states, bounds, operatorLevel }: Verdict): string {
  const effort = `${plural(runs, "run")}${steps ? `, ${plural(steps, "step")}` : ""}`;
  if (!operatorLevel) return `Searched: ${method}, ${effort}`;
  const visited = plural(operatorLevel.states, "state");
  const orders = operatorLevel.complete
    ? `every order of these faults (${visited})`
    : `only some orders of these faults (stopped at ${visited})`;
  const again = bounds ? `, and ${describeBounds(bounds)} (${plural(states ?? 0, "state")})` : "";
  return `Searched: ${orders}${again}; races between messages only by sample (${effort})`;
}

function withWaiver(summary: string, { waiver }: Verdict): string {
  return waiver === undefined ? summary : `${summary}; waived: ${waiver}`;
}

function summariseDurability({ durability, policy }: GroupResult): string {
  const budget = describeBudget(policy.survive);
  const { faults, reason, knownDefect, knownDefects = [] } = durability;
  const ids = knownDefects.map(({ id }) => id).join(", ");
  const except = knownDefects.length > 0 ? `, except through ${countDefects(knownDefects.length)} (${ids})` : "";
  if (!faults) return reason ?? `no acknowledged write is lost with ${budget}${except}. ${describeSearch(durability)}`;
  const loss =
    totalFaults(faults) > 0
      ? `${describeFaults(faults)} can lose an acknowledged write`
      : "an acknowledged write can be lost without any fault";
  const through = knownDefect ? ` through Kafka's known defect ${knownDefect}` : "";
  return withWaiver(`${loss}${through}. The policy asks it to survive ${budget}`, durability);
}

function summariseAvailability({ availability, placement, policy: { writableWith } }: GroupResult): string {
  const { faults, message, reason, method, lostQuorum: lost } = availability;
  if (message && (!faults || method === "story")) return withWaiver(message, availability);
  const count = (faults?.stop ?? 0) + (faults?.crash ?? 0);
  const outage =
    lost?.rack === undefined ? describeOutage(writableWith === "rack" ? "rack" : count) : `rack ${lost.rack}`;
  const loss = lost && `the controller quorum is lost, with ${lost.down} of ${plural(lost.voters, "voter")} down`;
  if (faults) {
    const blocked = `writes are blocked with ${count > 0 ? `${outage} ${faults.stop ? "stopped" : "down"}` : "every replica up"}`;
    return withWaiver(loss ? `${blocked}: ${loss}` : blocked, availability);
  }
  const frozen = loss ? `; but${lost.rack ? ` without ${outage}` : ""} ${loss}, and then no replica may fail` : "";
  const any = `any ${describeOutage(writableWith)}`;
  const claim = placement?.degraded
    ? `${ONCE_IN_SYNC}, ${any} may stop without blocking writes`
    : `writes go on with ${any} stopped`;
  return reason ?? `${claim} (each case tried, ${plural(availability.runs, "run")})${frozen}`;
}

export type WordedVerdict = Verdict & {
  readonly concern: Concern | "delivery";
  readonly title: string;
  readonly summary: string;
};

/** Delivery is a verdict where something is required of it, and otherwise a note. */
function deliveryVerdict({ delivery }: GroupResult): WordedVerdict[] {
  if (!delivery?.required.length) return [];
  const { status, runs, required } = delivery;
  const summary = `${required.join(" and ")} required; ${describeDelivery(status === "fail" ? { ...delivery, report: undefined } : delivery)}`;
  return [
    {
      ...(status === "fail" && delivery),
      status,
      method: "sampled",
      runs,
      concern: "delivery",
      title: "Delivery",
      summary,
    },
  ];
}

/** The columns of a table of these groups' verdicts. */
export function verdictTitles(groups: readonly GroupResult[]): string[] {
  return [
    "Durability",
    "Availability",
    ...(groups.some(({ delivery }) => delivery?.required.length) ? ["Delivery"] : []),
  ];
}

export function verdictsOf(group: GroupResult): WordedVerdict[] {
  return [
    { ...group.durability, concern: "durability", title: "Durability", summary: summariseDurability(group) },
    { ...group.availability, concern: "availability", title: "Availability", summary: summariseAvailability(group) },
    ...deliveryVerdict(group),
  ];
}

/** A waived failure keeps its story for those who ask. */
export function showsStory({ status, property }: Verdict, { verbose }: TextStyle): boolean {
  return property !== undefined && (status !== "waived" || verbose === true);
}

export function describeGroupSettings({ model }: GroupResult): string {
  return model ? describeSettings(model) : "unknown settings";
}

function describeDelivery({ duplicates, reordering, runs, message, report, fix, knownDefect }: Delivery): string {
  if (!duplicates && !reordering) return `no duplicate or reordering by retries in ${plural(runs, "directed run")}`;
  const defect = knownDefect ? ` That is Kafka's known defect ${knownDefect}.` : "";
  return `${describeRetries({ duplicates, reordering })}. ${message}${defect}${fix ? ` Fix: ${fix} (rechecked).` : ""}${report ? ` Story: ${report}` : ""}`;
}

function deliveryNote({ delivery }: GroupResult): Note[] {
  return delivery?.required.length === 0
    ? [["Delivery", describeDelivery(delivery), { whole: [delivery.report] }]]
    : [];
}

/** Notes that not all of the groups share say whose they are. */
function byOwner(groups: readonly GroupResult[], notesOf: (group: GroupResult) => Note[]): Note[] {
  const kinds = [...groupBy(groups, (group) => JSON.stringify(notesOf(group))).values()];
  return kinds.flatMap((owners) => {
    const notes = notesOf(owners[0]);
    if (kinds.length === 1 || notes.length === 0) return notes;
    const [[label, text, layout], ...rest] = notes;
    const topics = [...new Set(owners.flatMap((owner) => owner.topics))];
    return [[label, `for ${describeTopics({ cluster: null, topics })}: ${text}`, layout], ...rest];
  });
}

/**
 * What follows the verdicts of a group, or of several with one answer: what it survives, what lies beyond the policy,
 * what to change, and what was assumed.
 */
export function describeGroupNotes(given: GroupResult | readonly GroupResult[], verbose = false): Note[] {
  const groups = [given].flat();
  const { survive, writableWith } = groups[0].policy;
  const policy: Note = ["Policy", `--survive ${formatBudget(survive)} --writable-with ${writableWith}`];
  return [
    ...groups.flatMap(({ placement }): Note[] => (placement ? [["Partitions", describePlacement(placement)]] : [])),
    ...describeMargin(groups[0], verbose),
    ...byOwner(groups, (group) => describeFix(group, verbose)),
    ...byOwner(groups, deliveryNote),
    ...describeAssumed(groups),
    ...(verbose ? [policy] : []),
  ];
}
