// The state that a listing shows: which partitions take no writes, or would take none after one more fault.

import { modelledReplicas, ObservedSettings } from "../../../config/observed.ts";
import { isObserved, type ObservedPartition, without } from "../../../config/placement.ts";
import { INTERNAL } from "../../../config/resolve/internal-topics.ts";
import { namePartitions } from "../../../settings/partition-names.ts";
import { PARTITION_STATES, type PartitionState } from "../../impact/outage.ts";
import type { Judged } from "../fix/plan.ts";
import { severity, worst } from "../verdict.ts";
import { assessor } from "./assess.ts";
import type { Now, NowFinding } from "./result.ts";
import { absentBrokers } from "./voters.ts";

/** Only a member of the ISR or the ELR, or failing those the last leader, is elected without an unclean election. */
function remedyOf(
  partition: ObservedPartition,
  state: PartitionState,
  minIsr: number,
): Pick<NowFinding, "awaited" | "needed" | "stale"> {
  const { isr, elr, lastKnownElr = [], offline } = partition.state;
  const ids = modelledReplicas(partition).toSorted((a, b) => a - b);
  if (state === "offline") {
    const trusted = isr.length + elr.length > 0 ? [...isr, ...elr] : lastKnownElr.slice(0, 1);
    return { awaited: ids.filter((id) => trusted.includes(id)), needed: 1, stale: without(ids, trusted) };
  }
  const awaited = without(ids, without(isr, offline));
  const short = Math.min(minIsr, ids.length) - (ids.length - awaited.length);
  return { awaited, needed: state === "blocked" ? Math.max(0, short) : awaited.length };
}

interface Gathered {
  readonly finding: Omit<NowFinding, "count" | "topics" | "internal">;
  readonly stale: Set<number>;
  readonly ids: Map<string, number[]>;
}

const rank = ({ state }: { state: PartitionState }): number => PARTITION_STATES.indexOf(state);

/** Undefined if no input shows a partition's state. */
export function judgeNow(judged: readonly Judged[]): Now | undefined {
  const observed = new ObservedSettings();
  const absent = absentBrokers(judged.map(({ group }) => group));
  const partitions: Now["partitions"][number][] = [];
  const gathered = new Map<string, Gathered>();
  const totals = new Map<string, { listed: number; stated: number }>();
  for (const one of judged) {
    const waiver = one.group.waived.availability;
    let assess: ReturnType<typeof assessor> | undefined;
    for (const entry of one.group.topics) {
      const { topic, cluster, model } = entry;
      const listed = entry.partitions?.filter(isObserved) ?? [];
      if (topic === null || !model || listed.length === 0) continue;
      assess ??= assessor(one, observed, absent.get(cluster));
      const earlier = totals.get(`${topic} ${cluster}`)?.listed ?? 0;
      totals.set(`${topic} ${cluster}`, { listed: earlier + listed.length, stated: entry.partitionCount ?? 0 });
      for (const partition of listed) {
        const assessment = assess(entry, partition);
        const { status, state } = assessment;
        if (state !== "ok")
          partitions.push({ topic, partition: partition.id, state, ...(cluster !== null && { cluster }) });
        else if (status === "pass") continue;
        const { stale, ...remedy } = remedyOf(partition, state, model.minInsyncReplicas);
        const waived = status === "fail" && waiver !== undefined && { status: "waived" as const, waiver };
        const finding = { ...assessment, ...remedy, ...waived, cluster };
        const key = JSON.stringify([finding, INTERNAL.includes(topic) && topic]);
        const same = gathered.get(key) ?? {
          finding: { ...finding, place: partition.place },
          stale: new Set(),
          ids: new Map(),
        };
        for (const id of stale ?? []) same.stale.add(id);
        if (!same.ids.get(topic)?.push(partition.id)) same.ids.set(topic, [partition.id]);
        gathered.set(key, same);
      }
    }
  }
  if (totals.size === 0) return undefined;
  const findings = [...gathered.values()].map(({ finding, stale, ids }): NowFinding => {
    const topics = [...ids].map(([topic, some]) => namePartitions(topic, some));
    const [{ topic, count }] = topics;
    const { listed = 0, stated = 0 } = totals.get(`${topic} ${finding.cluster}`) ?? {};
    return {
      ...finding,
      count: topics.reduce((sum, named) => sum + named.count, 0),
      topics,
      ...(finding.state === "offline" && { stale: [...stale].sort((a, b) => a - b) }),
      ...(INTERNAL.includes(topic) && { internal: stated > 0 && count >= Math.max(listed, stated) ? "all" : "some" }),
    };
  });
  const sum = (count: (total: { listed: number; stated: number }) => number): number =>
    [...totals.values()].reduce((all, total) => all + count(total), 0);
  return {
    status: worst(findings.map(({ status }) => status)),
    partitions: partitions.sort(
      (a, b) => rank(b) - rank(a) || Number(a.topic > b.topic) - Number(a.topic < b.topic) || a.partition - b.partition,
    ),
    listed: sum(({ listed }) => listed),
    unlisted: sum(({ listed, stated }) => Math.max(0, stated - listed)),
    findings: findings.sort(
      (a, b) =>
        severity(b.status) - severity(a.status) ||
        rank(b) - rank(a) ||
        Number("internal" in b) - Number("internal" in a) ||
        b.count - a.count,
    ),
  };
}
