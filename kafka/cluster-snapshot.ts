// What one look at real brokers shows, and what follows from it.

import { type BrokerId, CONTROLLER, NO_LEADER } from "../model/index.ts";
import { whyLost } from "../properties/loss.ts";
import { listValue, type Observation } from "../scenario/scenario.ts";
import type { ConsumerView } from "./client.ts";
import type { LinkFaults } from "./link-faults.ts";
import type { QuorumView } from "./local-quorum.ts";
import type { PartitionState } from "./metadata-log.ts";
import type { ProbedReplica } from "./replica-probe.ts";

export interface ServingLeader {
  readonly replica: ProbedReplica;
  readonly uncommitted: ConsumerView;
  readonly committed: ConsumerView;
  readonly lw: number | undefined;
}

/** One look at a real cluster. All of it comes from Kafka. */
export interface ClusterSnapshot {
  readonly partition: PartitionState;
  readonly metadataOffset: number;
  readonly unfenced: ReadonlySet<number>;
  readonly replicas: readonly ProbedReplica[];
  /** Set when the controller's leader answers consumers. */
  readonly leader: ServingLeader | undefined;
  readonly results: ReadonlyMap<string, string>;
  readonly deleted: ReadonlySet<string>;
  readonly quorum: QuorumView;
}

function lostRecords({ results, deleted, replicas, leader }: ClusterSnapshot): string[] {
  const isLost = (name: string): boolean => {
    const holders = replicas.filter(({ records }) => records.includes(name)).map(({ id }) => id);
    return whyLost({ deleted: deleted.has(name), holders, leader: leader?.replica.id }) !== undefined;
  };
  return [...results.keys()].filter((name) => results.get(name) === "ok" && isLost(name)).sort();
}

export function toObservation(snapshot: ClusterSnapshot): Observation {
  const { partition, replicas, leader, results, quorum } = snapshot;
  const sorted = (ids: readonly number[]): string => listValue(ids.toSorted((a, b) => a - b));
  const sum = (value: (replica: ProbedReplica) => number | undefined): string =>
    `${replicas.reduce((total, replica) => total + (value(replica) ?? 0), 0)}`;
  return {
    leader: partition.leader === NO_LEADER ? "none" : `${partition.leader}`,
    replicas: listValue(partition.replicas),
    isr: sorted(partition.isr),
    osr: sorted(partition.replicas.filter((id) => !partition.isr.includes(id))),
    elr: sorted(partition.elr),
    quorum: quorum.active === undefined ? "down" : "up",
    hw: `${leader?.uncommitted.hw ?? "none"}`,
    lw: `${leader?.lw ?? "none"}`,
    lso: `${leader?.committed.lso ?? "none"}`,
    visible: listValue(leader?.uncommitted.records ?? []),
    committed: listValue(leader?.committed.records ?? []),
    ...Object.fromEntries(
      replicas.flatMap(({ id, leo, records }) => [
        [`leo.${id}`, `${leo}`],
        [`log.${id}`, listValue(records)],
      ]),
    ),
    ...Object.fromEntries([...results].map(([name, result]) => [`result.${name}`, result])),
    lost: listValue(lostRecords(snapshot)),
    "under-replicated": sum(({ metrics }) => metrics.underReplicated),
    "under-min-isr": sum(({ metrics }) => metrics.underMinIsr),
    ...(quorum.offline !== undefined && { offline: `${quorum.offline}` }),
    "max-lag": `${Math.max(...replicas.map(({ metrics }) => metrics.maxLag ?? 0))}`,
    "isr-shrinks": sum(({ isrShrinks }) => isrShrinks),
    "isr-expands": sum(({ isrExpands }) => isrExpands),
  };
}

function hearsController(id: BrokerId, { active }: QuorumView, faults: LinkFaults): boolean {
  return active !== undefined && !faults.blocks(id, CONTROLLER);
}

/** Whether something is plainly still under way. This only decides how long to keep looking, never what is seen. */
export function isUnderWay(
  { partition, replicas, leader, metadataOffset, unfenced, quorum }: ClusterSnapshot,
  faults: LinkFaults,
  replicationHeld: boolean,
): boolean {
  if (quorum.changing) return true;
  const connected = replicas.filter(({ id, launched }) => launched && hearsController(id, quorum, faults));
  const isCatchingUp = ({ id, serving, metrics }: ProbedReplica): boolean =>
    !serving ||
    !unfenced.has(id) ||
    ((metrics.metadataOffset ?? -1) < metadataOffset && !faults.isDelayed(id, "metadata"));
  if (connected.some(isCatchingUp)) return true;
  if (!connected.some(({ id }) => id === partition.leader)) return false;
  if (!leader || leader.replica.metrics.inSyncReplicas !== partition.isr.length) return true;
  if (replicationHeld) return false;
  const followers = connected.filter(
    ({ id }) => partition.replicas.includes(id) && !faults.blocks(id, partition.leader),
  );
  return followers.some(
    ({ id, leo, logStart }) =>
      !partition.isr.includes(id) || leo !== leader.replica.leo || logStart < leader.replica.logStart,
  );
}

export function hasExpiringSession({ replicas, unfenced, quorum }: ClusterSnapshot, faults: LinkFaults): boolean {
  if (quorum.active === undefined) return quorum.changing;
  return replicas.some(({ id, serving }) => unfenced.has(id) && (!serving || faults.blocks(id, CONTROLLER)));
}

/** The unfenced followers whose fetches cannot reach the leader. */
export function stalledFollowers(snapshot: ClusterSnapshot, faults: LinkFaults): number[] {
  const { partition, replicas, leader, unfenced, quorum } = snapshot;
  if (!leader) return [];
  // With no controller to fence it, a dead follower is left to the leader's lag timer.
  const staysDead = (id: BrokerId): boolean => quorum.active === undefined && !replicas[id - 1].serving;
  return partition.replicas.filter(
    (id) => id !== partition.leader && unfenced.has(id) && (faults.blocks(id, partition.leader) || staysDead(id)),
  );
}
