// What every format says of `impact`. These sentences hold users' text as it is, and each format escapes them.

import type { GroupResult } from "../../commands/check/result.ts";
import type { Harm, ImpactResult, ImpactStory, Move, PartitionChange } from "../../commands/impact/result.ts";
import { groupBy } from "../../settings/group-by.ts";
import { listBrokers, listFew } from "../../settings/lists.ts";
import { partitionName } from "../../settings/partition-names.ts";
import { plural } from "./general.ts";
import { fewNotes, type Note } from "./note.ts";
import { USERS } from "./now.ts";

const SHOWN = 10;

/** In the order in which they are told. */
export const HARM_LABELS: Record<Harm, string> = { offline: "Offline", unclean: "Loses data", blocked: "Blocked" };
const HARMS = Object.keys(HARM_LABELS) as Harm[];

const HARM_MEANINGS: Record<Harm, string> = {
  offline: "no leader, so no reads or writes",
  unclean: "a replica from outside the ISR is elected, and what it lacks is lost",
  blocked: "acks=all is refused",
};

function harmedBy({ partitions }: ImpactResult, harm: Harm): PartitionChange[] {
  return partitions.filter((change) => change.harm === harm);
}

function countHarms(result: ImpactResult): string[] {
  return HARMS.flatMap((harm) => {
    const { length } = harmedBy(result, harm);
    const some = plural(length, "partition");
    const words = { offline: `takes ${some} offline`, unclean: `can lose data in ${some}`, blocked: `blocks ${some}` };
    return length > 0 ? words[harm] : [];
  });
}

function summariseRoll({ status, already, batches = [], unsafe = [] }: ImpactResult): string {
  const count = plural(batches.flat().length, "broker");
  const rounds = `${batches.length} ${batches.length === 1 ? "batch" : "batches"}`;
  if (unsafe.length > 0) {
    const others = batches.length > 0 ? `; the other ${count} can, in ${rounds}` : "";
    return `${listBrokers(unsafe)} cannot restart now${others}`;
  }
  return status === "pass"
    ? `${count} can restart in ${rounds}, with no ${already.length > 0 ? "further " : ""}partition blocked or offline`
    : `the inputs do not show that a roll in ${rounds} is safe`;
}

export function describeQuestion({ question }: ImpactResult): string {
  if (question.kind === "roll") return "a rolling restart";
  if (question.kind === "plan") return `the plan ${question.file}`;
  if (question.brokers.length === 0) return `stopping rack ${question.rack}`;
  const brokers = listBrokers(question.brokers);
  return `stopping ${question.rack === undefined ? brokers : `rack ${question.rack} (${brokers})`}`;
}

/** The one line that answers the question. */
export function summariseImpact(result: ImpactResult): string {
  const { pattern } = result.scope;
  return `${answer(result)}${pattern === undefined ? "" : `, among the topics that match ${pattern}`}`;
}

function answer(result: ImpactResult): string {
  const { question, status, obstacles, results = [], moves = [], already } = result;
  if (question.kind === "roll") return summariseRoll(result);
  const subject = describeQuestion(result);
  if (status === "inconclusive") return `the inputs do not show that ${subject} is safe`;
  const failures = [
    ...countHarms(result),
    ...new Set(obstacles.flatMap(({ effect }) => effect ?? [])),
    ...(results.some((group) => group.status === "fail") ? ["breaks the policy"] : []),
  ];
  if (failures.length > 0) return `${subject} ${listFew(failures)}`;
  if (question.kind === "stop")
    return `${subject} leaves no ${already.length > 0 ? "further " : ""}partition blocked or offline`;
  const policy = status === "waived" ? "breaks only what the policy waives" : "keeps to the policy";
  return `${subject} moves ${plural(moves.length, "partition")}, and ${policy}`;
}

function names(partitions: readonly Pick<Move, "topic" | "partition">[], all: boolean): string {
  return all ? partitions.map(partitionName).join(", ") : listFew(partitions.map(partitionName));
}

function harmNotes(result: ImpactResult, all: boolean): Note[] {
  return HARMS.flatMap((harm): Note[] => {
    const harmed = harmedBy(result, harm);
    return harmed.length > 0 ? [[HARM_LABELS[harm], `${names(harmed, all)} (${HARM_MEANINGS[harm]})`]] : [];
  });
}

function consequenceNotes({ partitions }: ImpactResult): Note[] {
  return Object.entries(USERS).flatMap(([name, [who, what]]): Note[] => {
    const some = partitions.filter(
      ({ topic, harm, after }) => topic === name && harm && (after === "blocked" || after === "offline"),
    );
    const which = listFew([...new Set(some.map(partitionName))], "or");
    return some.length > 0 ? [["Consequence", `no ${who} can ${what} if its id maps to ${which}`]] : [];
  });
}

function rollNotes({ batches = [], unsafe = [], partitions, brokers }: ImpactResult, all: boolean): Note[] {
  const byBroker = groupBy(partitions, ({ stopped }) => stopped[0]);
  const held = unsafe.map((id): Note => {
    const harms = groupBy(byBroker.get(id) ?? [], ({ harm }) => harm as Harm);
    const told = [...harms].map(([harm, harmed]) => `${HARM_LABELS[harm].toLowerCase()}: ${names(harmed, all)}`);
    return ["Unsafe", `broker ${id} (${told.join("; ") || "the controller quorum needs it"})`];
  });
  const rackOf = new Map(brokers.map(({ id, rack }) => [id, rack]));
  const rounds = batches.map((batch, index): Note => {
    const racks = [...new Set(batch.map((id) => rackOf.get(id)))];
    const where = racks.length === 1 && racks[0] ? ` (rack ${racks[0]})` : "";
    return [`Batch ${index + 1}`, `${batch.join(",")}${where}`];
  });
  const pace: Note = ["Each time", "wait until the restarted brokers are back in every ISR that they were in"];
  return [...fewNotes(held, SHOWN, all), ...rounds, ...(batches.length > 1 ? [pace] : [])];
}

function describeMove(move: Move): string {
  const { from, to, racksBefore, racksAfter } = move;
  const span = (racks: number | null): string => (racks === null ? "" : ` (${plural(racks, "rack")})`);
  return `${partitionName(move)} from ${from}${span(racksBefore)} to ${to}${span(racksAfter)}`;
}

function planNotes({ moves = [] }: ImpactResult, all: boolean): Note[] {
  const narrowed = moves.filter(({ racksBefore, racksAfter }) => (racksAfter ?? Infinity) < (racksBefore ?? 0));
  const resized = groupBy(
    moves.filter(({ from, to }) => from.length !== to.length),
    ({ from, to }) => `from ${from.length} to ${to.length}`,
  );
  const degraded = moves.filter((move) => move.degraded);
  const notes: (Note | false)[] = [
    narrowed.length > 0 && ["Fewer racks", names(narrowed, all)],
    ...[...resized].map(([change, some]): Note => ["Factor", `${change}: ${names(some, all)}`]),
    degraded.length > 0 && ["Degraded", `${names(degraded, all)} (moved while a replica is outside the ISR)`],
  ];
  const each = [...new Set([...narrowed, ...moves])].map((move): Note => ["Move", describeMove(move)]);
  return [...notes.filter((note) => note !== false), ...fewNotes(each, SHOWN, all)];
}

/** All that follows the first line, apart from the stories. `all` cuts no list short. */
export function describeImpact(result: ImpactResult, all = false): Note[] {
  const { question, obstacles, partitions, already, scope, assumed } = result;
  const byState = groupBy(
    partitions.filter(({ harm }) => !harm),
    ({ after }) => after,
  );
  const changed = [...byState].map(([state, some]): Note => {
    if (state === "at-min-isr") return ["At min ISR", `${names(some, all)} (one more fault stops writes)`];
    return [state === "ok" ? "Recovers" : "Unsure", `${names(some, all)}${state === "ok" ? "" : ` (${state})`}`];
  });
  const stuck = [...groupBy(already, ({ state }) => state)].map(([state, some]) => `${state}: ${names(some, all)}`);
  const notes: (Note | false)[] = [
    ...(question.kind === "roll" ? [] : harmNotes(result, all)),
    ...consequenceNotes(result),
    ...fewNotes(
      obstacles.map(({ status, message }): Note => [status === "fail" ? "Problem" : "Unknown", message]),
      SHOWN,
      all,
    ),
    ...rollNotes(result, all),
    ...planNotes(result, all),
    ...changed,
    stuck.length > 0 && ["Already", stuck.join("; ")],
    ["Judged", `${plural(scope.partitions, "partition")} of ${plural(scope.topics, "topic")}`],
    assumed.length > 0 && ["Assumed", assumed.join("; ")],
  ];
  return notes.filter((note) => note !== false);
}

export function storyTitle(story: Pick<ImpactStory, "topic" | "partition" | "harm">): string {
  const verb = {
    offline: "goes offline",
    unclean: "loses data",
    blocked: "is blocked",
    quorum: "stays down after one more fault, without the quorum",
  }[story.harm];
  return `How ${partitionName(story)} ${verb}`;
}

/** Of the verdicts on a plan's placement, the passes say no more than the first line does. */
export function groupsWorthTelling({ results = [] }: ImpactResult): GroupResult[] {
  return results.filter(({ status }) => status !== "pass");
}
