// What every format says of the offsets of a running cluster.

import type { ClusterOffsets, PartitionOffsets, ReplicaOffset, ShortReplica } from "../../kafka/inspect/offsets.ts";
import { groupBy } from "../../settings/group-by.ts";
import { plural } from "./general.ts";
import { fewNotes, type Note } from "./note.ts";

const SHOWN = 20;

export function summariseOffsets({ status, violations, partitions }: ClusterOffsets): string {
  if (status === "fail")
    return `the HW is past the log end of ${plural(violations.length, "in-sync replica")}, whose election would lose committed records`;
  if (status === "inconclusive") return "the HW could not be compared with the log end of every in-sync replica";
  const led = partitions.filter(({ leader }) => leader !== null).length;
  return `the HW is at most the log end of every in-sync replica, in ${plural(led, "partition")} with a leader`;
}

export function describeShortReplica({ topic, partition, broker, hw, leo }: ShortReplica): string {
  return `${topic}-${partition} has HW ${hw}, but broker ${broker} is in its ISR and ends at ${leo}`;
}

/** One line for each broker that lags, or whose lag is not known. */
function brokerLags(partitions: readonly PartitionOffsets[]): string[] {
  const replicas = partitions.flatMap((of) => (of.leader === null ? [] : of.replicas.map((one) => ({ ...one, of }))));
  const byBroker = [...groupBy(replicas, ({ broker }) => broker)].sort(([a], [b]) => a - b);
  const lines = byBroker.flatMap(([broker, own]) => {
    const behind = own.filter(({ lag }) => lag);
    const unknown = own.filter(({ lag }) => lag === null).length;
    const { lag, of } = own.reduce((a, b) => ((b.lag ?? 0) > (a.lag ?? 0) ? b : a));
    const parts = [
      ...(lag
        ? [`behind in ${plural(behind.length, "partition")}, most by ${lag} in ${of.topic}-${of.partition}`]
        : []),
      ...(unknown > 0 ? [`unknown in ${plural(unknown, "partition")}`] : []),
    ];
    return parts.length > 0 ? `broker ${broker}: ${parts.join("; ")}` : [];
  });
  return lines.length > 0 || replicas.length === 0 ? lines : ["no replica is behind its leader"];
}

function describeReplica({ broker, inSync, leo, lag }: ReplicaOffset): string {
  return `broker ${broker}${inSync ? "" : " (out of sync)"} LEO ${leo ?? "unknown"}, lag ${lag ?? "unknown"}`;
}

function describePartition({ topic, partition, leader, hw, replicas }: PartitionOffsets): string {
  const head = leader === null ? "no leader" : `HW ${hw ?? "unknown"}`;
  return `${topic}-${partition}: ${[head, ...replicas.map(describeReplica)].join("; ")}`;
}

/** Labelled lines. `all` adds every replica of every partition. */
export function offsetNotes({ violations, partitions }: ClusterOffsets, all = false): Note[] {
  const labelled = (label: string, lines: readonly string[]): Note[] =>
    fewNotes(
      lines.map((line): Note => [label, line]),
      SHOWN,
      all,
    );
  return [
    ...labelled("Below the HW", violations.map(describeShortReplica)),
    ...labelled("Lag", brokerLags(partitions)),
    ...labelled("Partition", all ? partitions.map(describePartition) : []),
  ];
}
