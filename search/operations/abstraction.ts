// What a verdict depends on, in a cluster that has come to rest. Two clusters with the same key can be made to lose a
// write by the same faults, so the complete search visits only one of them. docs/search.md argues why.

import {
  type Broker,
  type BrokerId,
  brokerOf,
  type Cluster,
  controllerView,
  currentLeader,
  has,
  hasQuorum,
  isAlive,
  isCutFromController,
  isServing,
  isVoterUp,
  leo,
  linksOf,
  type Metadata,
  NO_LEADER,
  NOBODY,
  only,
  type VoterId,
} from "../../model/index.ts";
import { holds, replicaOf } from "../../properties/trace.ts";
import type { Simulation } from "../../scenario/simulation.ts";
import type { Rules } from "../../settings/rules.ts";

/** What a key must tell apart, beyond what it always does. Each follows from the faults that can happen. */
export interface Detail {
  /** Whether the watched record is on disk. */
  readonly flushes: boolean;
  readonly racks: boolean;
  /** Which replica is preferred. */
  readonly preference: boolean;
  /** Brokers that hold no replica. */
  readonly spares: boolean;
  /** Replicas outside the ISR and the ELR, which only an unclean election looks at. */
  readonly outsiders: boolean;
  /** The whole order of preference, so that no two brokers are interchangeable. */
  readonly order: boolean;
  /** Log ends, epochs and HWs, which matter only where followers truncate wrongly. */
  readonly truncation: boolean;
  /** Which voters are up, and what the controller has yet to notice while too few are. */
  readonly quorum: boolean;
}

interface Abstraction {
  readonly key: string;
  /** By broker index. Brokers with the same description are interchangeable. */
  readonly brokers: readonly string[];
}

/** Before 2.0 a follower can truncate wrongly, so the ends and epochs of all the logs matter. */
export function truncatesWrongly(rules: Rules): boolean {
  return rules.truncation === "high-watermark" || !rules.epochInReply;
}

/** The leader is dead or cut off, and its session is running out. */
export function isLeaderSilent(cluster: Cluster): boolean {
  const { leader } = controllerView(cluster).partition;
  if (leader === NO_LEADER || !hasQuorum(cluster)) return false;
  return !isServing(brokerOf(cluster, leader)) || isCutFromController(cluster, leader);
}

/** Before 0.11 a follower that starts, or hears of a new leader, cuts its log back to its own HW. */
export function cutsToHighWatermark({ rules }: Cluster, { truncation }: Detail): boolean {
  return truncation && rules.truncation === "high-watermark";
}

/**
 * Whether such a cut could take a record, in a way that the next timeouts would rule out: by evicting a member of the
 * ISR whose HW trails, or by deposing a leader that cannot serve a starting follower. Only then does it pay not to wait.
 */
export function isExposed({ execution: { cluster, history } }: Simulation, detail: Detail): boolean {
  const { isr, leader } = controllerView(cluster).partition;
  if (!cutsToHighWatermark(cluster, detail) || leader === NO_LEADER) return false;
  const watched = history.acknowledged.at(-1)?.stored?.offset ?? -1;
  return cluster.brokers.some(({ id, status, log }) => {
    if (id === leader) return false;
    if (status === "down") return isLeaderSilent(cluster) && log.hwCheckpoint < leo(log);
    return status === "running" && has(isr, id) && log.hw < Math.max(leo(log), watched + 1);
  });
}

/** A deposed leader matters only if it can still answer a write by itself. */
export function acknowledgesAlone(cluster: Cluster, { id, leadership }: Broker): boolean {
  if (!leadership || id === controllerView(cluster).partition.leader) return false;
  return cluster.settings.acks !== "all" || leadership.isr === only(id);
}

/** Stalled or isolated itself. The peers of an isolated broker have a cut link too, but that does not count. */
export function isImpaired(cluster: Cluster, id: BrokerId): boolean {
  return linksOf(cluster, id).lagging || isCutFromController(cluster, id);
}

/** It can come to lead only by joining the ISR first. */
export function isOutsider(cluster: Cluster, id: BrokerId, { outsiders }: Detail): boolean {
  const { isr, elr, lastKnownLeader } = controllerView(cluster).partition;
  return !outsiders && !has(isr | elr, id) && id !== lastKnownLeader;
}

function describeRole(
  { leader, isr, elr, lastKnownLeader, assigned, adding, removing }: Metadata["partition"],
  id: BrokerId,
): string {
  const standing = id === leader ? "L" : has(isr, id) ? "I" : has(elr, id) ? "E" : "O";
  const move = has(assigned, id) ? `${has(adding, id) ? "+" : ""}${has(removing, id) ? "-" : ""}` : "x";
  return `${standing}${id === lastKnownLeader ? "K" : ""}${move}`;
}

/** Stopping and isolating a broker both keep it away until the operator says otherwise, and both count as clean. */
function describeCondition(
  cluster: Cluster,
  { id, status, cleanShutdownEpoch }: Broker,
  { outsiders }: Detail,
): string {
  const { isr, elr } = controllerView(cluster).partition;
  const { lagging } = linksOf(cluster, id);
  if (status === "destroyed") return "gone";
  if (status === "down" && cleanShutdownEpoch < 0 && has(elr, id)) return "unclean";
  if (status === "down" || isCutFromController(cluster, id)) return "away";
  // A stalled broker differs from one that is away only in that it can be elected.
  return lagging ? (outsiders || has(isr | elr, id) ? "stalled" : "away") : "up";
}

/** Only the newest acknowledged record is watched: a log that lacks an older one lacks this one too. */
function describeCopy({ log, settings }: Broker, holder: boolean, offset: number, { flushes }: Detail): string {
  if (!holder) return "0";
  if (!flushes) return "1";
  const untilFlush =
    settings.flushMessages === null ? "" : Math.min(settings.flushMessages - leo(log) + log.flushed, settings.brokers);
  return `${offset < log.flushed ? "2" : "1"}${untilFlush}`;
}

function describeEnd({ brokers }: Cluster, { log }: Broker, offset: number): string {
  const lastEpoch = ({ records }: Broker["log"]): number => records.at(-1)?.epoch ?? -1;
  const shorter = brokers.filter((other) => leo(other.log) < leo(log)).length;
  const older = brokers.filter((other) => lastEpoch(other.log) < lastEpoch(log)).length;
  return ` ${shorter} ${older} ${log.hw > offset} ${log.hwCheckpoint > offset}`;
}

/** What a wait would have made plain: who is out of reach of whom, and whether a write is waiting. */
function describeHaste(cluster: Cluster, { id, log, leadership, metadata }: Broker): string {
  const { cut } = linksOf(cluster, id);
  const waiting = Boolean(leadership?.purgatory.length);
  return ` ${cut} ${metadata.partition.leader} ${log.hw < leo(log)} ${waiting}`;
}

export function isCombined({ quorum }: Cluster, id: BrokerId): boolean {
  return quorum.voters.some(({ broker }) => broker === id);
}

/** Without a quorum no wait settles anything, so the faults that the controller would have evened out stay distinct. */
function describeUnnoticed(cluster: Cluster, { id, status, cleanShutdownEpoch, log }: Broker): string {
  const { fenced, partition } = controllerView(cluster);
  const leader = currentLeader(cluster);
  const process = status === "running" ? "" : `${status} ${cleanShutdownEpoch >= 0}`;
  // What the key did not hold before the outage, it must not hold now.
  if (has(fenced, id))
    return status === "starting" && cleanShutdownEpoch < 0 && has(partition.elr, id) ? " unclean" : "";
  const behind = leader !== undefined && has(partition.isr, id) && leo(log) < leo(leader.log);
  return ` ${process} ${isCutFromController(cluster, id)} ${behind} ${has(leader?.leadership.pending?.isr ?? NOBODY, id)}`;
}

/** Voters with the same description are interchangeable. Which is active does not matter, since a wait follows each move. */
export function describeVoter(cluster: Cluster, id: VoterId, brokers: readonly string[], { racks }: Detail): string {
  const { quorum } = cluster;
  const { broker, rack } = quorum.voters[id - 1];
  if (broker !== undefined) return brokers[broker - 1];
  return `${racks ? rack : ""} ${isVoterUp(quorum, id) ? "up" : quorum.down.includes(id) ? "down" : "gone"}`;
}

export function abstract(simulation: Simulation, detail: Detail): Abstraction {
  const { cluster, snapshot, history } = simulation.execution;
  const exposed = isExposed(simulation, detail);
  const { partition } = controllerView(cluster);
  const { racks } = cluster.settings;
  const watched = history.acknowledged.at(-1)?.stored;
  const offset = watched?.offset ?? 0;
  const unnoticed =
    detail.quorum && (!hasQuorum(cluster) || cluster.brokers.some(({ status }) => status === "starting"));
  let heldOutside = false;
  const brokers = cluster.brokers.map((broker) => {
    const { id } = broker;
    const votes = detail.quorum && isCombined(cluster, id);
    if (!detail.spares && !votes && !has(partition.assigned, id)) return "";
    let holder = watched !== undefined && holds(replicaOf(snapshot, id), watched);
    // A copy that nobody will elect or destroy counts only in that it exists.
    if (!detail.racks && !detail.spares && isOutsider(cluster, id, detail)) {
      heldOutside ||= holder;
      holder = false;
    }
    let text = `${describeRole(partition, id)} ${describeCondition(cluster, broker, detail)} ${describeCopy(broker, holder, offset, detail)}`;
    if (linksOf(cluster, id).behind) text += " behind";
    if (acknowledgesAlone(cluster, broker)) text += " acks";
    if (detail.truncation) text += describeEnd(cluster, broker, offset);
    if (cutsToHighWatermark(cluster, detail)) text += ` ${broker.status} ${linksOf(cluster, id).lagging}`;
    if (exposed) text += describeHaste(cluster, broker);
    // A voter may have to return before a silent leader is fenced. Then a heal lets it reach that leader, and a start does not.
    if (votes) text += ` voter ${isAlive(broker)} ${isCutFromController(cluster, id)}`;
    if (unnoticed && !isOutsider(cluster, id, detail)) text += describeUnnoticed(cluster, broker);
    if (detail.racks) text += ` rack ${racks?.indexOf(racks[id - 1])}`;
    if (detail.preference && id === partition.replicas[0]) text += " preferred";
    return detail.order ? `${text} #${partition.replicas.indexOf(id)}` : text;
  });
  // Brokers of different racks are not interchangeable, so it matters which of them would lead next.
  const successor = detail.racks && partition.replicas.find((id) => id !== partition.leader && has(partition.isr, id));
  const key = `${brokers.toSorted()} ${heldOutside} ${successor ? brokers[successor - 1] : ""}`;
  if (!detail.quorum) return { key, brokers };
  const voters = cluster.quorum.voters.map((_, index) => describeVoter(cluster, index + 1, brokers, detail));
  return { key: `${key} ${voters.toSorted()}`, brokers };
}
