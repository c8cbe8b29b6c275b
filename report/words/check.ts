// What every format says of a check. These sentences hold users' text as it is, and each format escapes them.

import type { GroupResult } from "../../commands/check/check.ts";
import type { Delivery } from "../../commands/check/delivery.ts";
import type { Margin } from "../../commands/check/margin.ts";
import type { Verdict } from "../../commands/check/verdict.ts";
import type { Concern } from "../../config/policy/policy.ts";
import { type FaultCounts, formatBudget, totalFaults } from "../../settings/budget.ts";
import { formatPlace, type Place } from "../../settings/input-error.ts";
import type { TextStyle } from "../text/terminal.ts";
import { countDefects } from "./defects.ts";
import { describeFix } from "./fix.ts";
import { describeFaults, describeOutage, describeSettings, plural } from "./general.ts";
import { describePlacement } from "./placement.ts";

export { summariseCheck } from "./check-summary.ts";

const TOPICS_NAMED = 5;

export function describeTopics({ cluster, topics, places }: GroupResult): string {
  const names = topics.slice(0, TOPICS_NAMED).map((topic, index) => {
    const place = topics.length <= 2 && places[index];
    return `${topic ?? "a new topic"}${place ? ` (${formatPlace(place)})` : ""}`;
  });
  const more =
    topics.length > TOPICS_NAMED ? ` and ${(topics.length - TOPICS_NAMED).toLocaleString("en-US")} more` : "";
  return `${names.join(", ")}${more}${cluster === null ? "" : ` in ${cluster}`}`;
}

export function describeBounds({ writes, faults }: NonNullable<Verdict["bounds"]>): string {
  return `exhaustive at operator level up to ${plural(writes, "write")} and ${plural(faults, "fault")}`;
}

function describeEffort({ method, runs, steps, states, bounds, operatorLevel }: Verdict): string {
  const effort = `${plural(runs, "run")}${steps ? `, ${plural(steps, "step")}` : ""}`;
  if (!operatorLevel) return `${method}, ${effort}`;
  const visited = plural(operatorLevel.states, "state");
  const operator = operatorLevel.complete
    ? `complete at operator level, ${visited}`
    : `only a sample: the operator level stopped at ${visited}`;
  return `${operator}; ${bounds ? `${describeBounds(bounds)}, ${plural(states ?? 0, "state")}; ` : ""}races sampled, ${effort}`;
}

function withWaiver(summary: string, { waiver }: Verdict): string {
  return waiver === undefined ? summary : `${summary}; waived: ${waiver}`;
}

function summariseDurability({ durability, policy }: GroupResult): string {
  const budget = formatBudget(policy.survive);
  const { faults, reason, knownDefect, knownDefects = [] } = durability;
  const except = knownDefects.length > 0 ? `, except through ${countDefects(knownDefects)}` : "";
  if (!faults) return reason ?? `no acknowledged write is lost with ${budget}${except} (${describeEffort(durability)})`;
  const through = knownDefect ? ` through Kafka's known defect ${knownDefect}` : "";
  return withWaiver(
    `${describeFaults(faults)} can lose an acknowledged write${through} (budget ${budget})`,
    durability,
  );
}

const ONCE_IN_SYNC = "once every replica is back in sync";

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
  return reason ?? `${claim} (${describeEffort(availability)})${frozen}`;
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

/** Where a topic is declared; for a new topic, the line of a setting that the fix changes, or else of any. */
export function placeOf({ places, settings, fix }: GroupResult, index: number): Place | undefined {
  const declared = places[index];
  // The settings' origins are those of the first topic alone.
  if (declared || index > 0) return declared ?? undefined;
  const origins = [...Object.keys(fix?.changes ?? {}), ...Object.keys(settings)].map((key) => settings[key]?.origin);
  const origin = origins.find((candidate) => candidate?.kind === "file");
  return origin && { file: origin.file, line: origin.line };
}

/** Sets that differ only in how the other brokers are taken out of the way are told as one: "1 stop/lag + 2 destroy". */
export function describeFaultSets(sets: readonly FaultCounts[]): string {
  const ways = new Map<string, string[]>();
  for (const set of sets) {
    const [mild, ...others] = (["stop", "lag", "partition", "crash"] as const).filter((kind) => set[kind]);
    const shape =
      mild && others.length === 0 && totalFaults(set) > 1
        ? describeFaults(set).replace(mild, "#")
        : describeFaults(set);
    ways.set(shape, [...(ways.get(shape) ?? []), mild]);
  }
  return [...ways].map(([shape, kinds]) => shape.replace("#", kinds.join("/"))).join("; ") || "none found";
}

function describeOutages({ brokersDown, rackDown }: Margin): string {
  if (brokersDown === null) return "writes are blocked even with every broker up";
  return `${plural(brokersDown, "broker")}${rackDown === null ? "" : rackDown ? ", or any one rack" : ", and no whole rack for certain"}`;
}

function describeDelivery({ duplicates, reordering, runs, message, report, fix }: Delivery): string {
  if (!duplicates && !reordering) return `no duplicate or reordering by retries in ${plural(runs, "directed run")}`;
  const harm = [duplicates && "duplicate", reordering && "reorder"].filter(Boolean).join(" and ");
  const head = `retries can ${harm} records. ${message}`;
  return `${head}${fix ? ` Fix: ${fix} (rechecked).` : ""}${report ? ` Story: ${report}` : ""}`;
}

function describeAssumptions({ assumed, settings, durability, availability }: GroupResult): string {
  const deciding = new Set([...(durability.hangsOn ?? []), ...(availability.hangsOn ?? [])]);
  const pairs = assumed.filter((key) => key !== "enable.idempotence").map((key) => `${key}=${settings[key]?.value}`);
  return `${pairs.join(" ")}${deciding.size > 0 ? `; the verdict hangs on ${[...deciding].join(" and ")}` : ""}`;
}

/** What follows a group's verdicts, each with its label: the fix, the margins, and what was assumed. */
export function describeGroupNotes(group: GroupResult): [label: string, text: string][] {
  const { margin, delivery, placement } = group;
  const notes: [string, string][] = delivery?.required.length === 0 ? [["Delivery", describeDelivery(delivery)]] : [];
  if (placement) notes.unshift(["Partitions", describePlacement(placement)]);
  notes.push(...describeFix(group));
  if (margin)
    notes.push(
      ["Loses data", describeFaultSets(margin.loss)],
      ["Strands it", describeFaultSets(margin.stranded)],
      [
        "May be down",
        `${describeOutages(margin)}${placement?.degraded && margin.brokersDown ? `, ${ONCE_IN_SYNC}` : ""}`,
      ],
    );
  const assumptions = describeAssumptions(group);
  return assumptions === "" ? notes : [...notes, ["Assumed", assumptions]];
}
