// What every format says of the state that a listing shows. Like the other sentences, these hold users' text as it is.

import type { Now, NowFinding } from "../../commands/check/now/result.ts";
import type { PartitionState } from "../../commands/impact/outage.ts";
import { listFew } from "../../settings/lists.ts";
import { listPartitions } from "../../settings/partition-names.ts";
import { describeOutage, plural } from "./general.ts";
import type { Note } from "./note.ts";

export const NOW_TITLE = "Right now";

const SHOWN = 5;

const LABELS: Record<PartitionState, string> = {
  offline: "Offline",
  blocked: "Blocked",
  "at-min-isr": "At min ISR",
  ok: "Writable",
};

const NEXT = {
  blocked: "one more fault blocks acks=all writes",
  offline: "one more fault can leave no leader",
  unclean: "one more fault can bring an unclean election, which may lose acknowledged writes",
};

/** What needs each of Kafka's own topics, and what it then cannot do. */
export const USERS: Record<string, [who: string, what: string]> = {
  __consumer_offsets: ["consumer group", "commit"],
  __transaction_state: ["transactional producer", "begin or commit a transaction"],
  __share_group_state: ["share group", "store its acknowledgements"],
};

export function summariseNow({ status, partitions, listed, unlisted, findings }: Now): string {
  const counts = (["offline", "blocked", "at-min-isr"] as const).flatMap((state) => {
    const { length } = partitions.filter((partition) => partition.state === state);
    return length === 0 ? [] : `${length.toLocaleString("en-US")} ${state.replace("at-min-isr", "at min ISR")}`;
  });
  const short = findings.reduce((sum, one) => sum + (one.state === "ok" && one.tooShortFor ? one.count : 0), 0);
  if (short > 0) counts.push(`${short.toLocaleString("en-US")} too short of replicas`);
  if (findings.some(({ lostQuorum }) => lostQuorum))
    counts.push("some depend on a controller quorum that is short of voters");
  const calm =
    status === "inconclusive"
      ? "each has a leader, but the rest is not settled"
      : "none is offline, blocked or at min ISR";
  const rest = unlisted > 0 ? `; the inputs do not show ${plural(unlisted, "other partition")} of these topics` : "";
  return `of ${plural(listed, "partition")}, ${counts.join(", ") || calm}${rest}`;
}

function describeState({ state, next, tooShortFor, reason, lostQuorum }: NowFinding): string {
  if (state === "offline") return "no leader, so nothing can be written or read";
  if (state === "blocked") return `below min ISR, so acks=all writes ${reason ? "may be" : "are"} refused`;
  const isBeyondOne = tooShortFor !== undefined && (tooShortFor !== 1 || !next);
  const parts = [
    next && NEXT[next],
    lostQuorum &&
      `voters are down, so the outage that the policy allows leaves the controller quorum ${lostQuorum.voters - lostQuorum.down} of ${lostQuorum.voters}, and blocks writes`,
    isBeyondOne && `too few replicas are in sync for ${describeOutage(tooShortFor)} to stop`,
  ];
  return parts.filter(Boolean).join("; ") || "there is a leader";
}

function describeAwaited({ state, awaited, needed }: NowFinding): string | undefined {
  if (awaited.length === 0)
    return state === "offline" ? "The replica that led last must come back; the listing does not say which" : undefined;
  if (needed === 0) return undefined;
  const all = `${awaited.length > 1 ? "Brokers" : "Broker"} ${listFew(awaited)}`;
  const who =
    needed >= awaited.length
      ? all
      : needed === 1
        ? `Broker ${listFew(awaited, "or")}`
        : `${needed} of ${all.toLowerCase()}`;
  if (state === "offline") return `${who} must come back`;
  return state === "blocked"
    ? `${who} must come back and catch up`
    : `${who} ${awaited.length > 1 ? "are" : "is"} out of sync`;
}

function describeUnclean({ stale = [], count }: NowFinding): string | undefined {
  if (stale.length === 0) return undefined;
  const who = count === 1 ? `broker ${listFew(stale, "or")}` : "an out-of-sync replica";
  return `An unclean election would let ${who} lead, and lose every write acknowledged since that replica left the ISR`;
}

function describeConsequence({ internal, state, topics: [{ topic }] }: NowFinding): string | undefined {
  if (!internal || state === "ok") return undefined;
  const [who, what] = USERS[topic];
  const which = internal === "all" ? "" : " if its id maps to such a partition";
  return `${state === "at-min-isr" ? "After that fault" : "Until then"} no ${who} can ${what}${which}`;
}

export function describeFinding(finding: NowFinding): Note {
  const { topics, cluster, count, reason, waiver } = finding;
  const names = `${listPartitions(topics)}${count > SHOWN ? ` (${plural(count, "partition")})` : ""}`;
  const sentences = [
    `${names}${cluster === null ? "" : ` in ${cluster}`}: ${describeState(finding)}`,
    describeAwaited(finding),
    describeConsequence(finding),
    describeUnclean(finding),
    reason && `${finding.status === "inconclusive" ? "Undecided" : "The state may differ"}: ${reason}`,
    waiver !== undefined && `Waived: ${waiver}`,
  ];
  const isOpen = finding.status === "inconclusive" && finding.state === "ok";
  return [isOpen ? "Undecided" : LABELS[finding.state], sentences.filter(Boolean).join(". ")];
}

/** The first few of each state: a dead rack has thousands, which would bury the verdicts. */
export function describeNow({ findings }: Now, all = false): Note[] {
  const seen = new Map<string, number>();
  const shown = findings.filter(({ state }) => {
    seen.set(state, (seen.get(state) ?? 0) + 1);
    return all || Number(seen.get(state)) <= SHOWN;
  });
  const total = (some: readonly NowFinding[]): number => some.reduce((sum, { count }) => sum + count, 0);
  const left = total(findings) - total(shown);
  const rest: Note[] =
    left > 0 ? [["And", `${plural(left, "more partition")}, which --verbose and --format json list`]] : [];
  return [...shown.map(describeFinding), ...rest];
}
