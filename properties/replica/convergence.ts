// Once faults stop, the cluster recovers by itself. Some brokers may have been left down.

import {
  type BrokerSet,
  containsAll,
  has,
  isServing,
  NO_LEADER,
  NOBODY,
  only,
  type ReplicaSnapshot,
  type Snapshot,
  setOf,
  size,
  without,
} from "../../model/index.ts";
import { isSince } from "../../settings/releases.ts";
import { exempt } from "../exemptions.ts";
import type { History } from "../history.ts";
import { idOf, idsOf } from "../naming.ts";
import { requiredCopies } from "../promise.ts";
import type { Evidence, Probe, Property } from "../property.ts";
import { actingLeader, replicaOf, unfencedReplicas } from "../trace.ts";
import { findDivergence } from "./high-watermark.ts";

/** One that was behind when the run began owes no catching up, though it can be elected. */
function liveReplicas({ brokers, metadata }: Snapshot, { behind }: History): BrokerSet {
  const { assigned, leader } = metadata.partition;
  const following = leader === NO_LEADER ? NOBODY : without(behind, leader);
  return setOf(brokers.filter(isServing).map(({ id }) => id)) & assigned & ~following;
}

/** KRaft ignored unclean.leader.election.enable before 3.9. */
function electable({ metadata, settings: { kafka, mode } }: History): BrokerSet {
  const { isr, elr, lastKnownLeader, assigned } = metadata.partition;
  if (metadata.uncleanLeaderElection && (mode === "zookeeper" || isSince(kafka, "3.9"))) return assigned;
  return isr || elr || only(lastKnownLeader);
}

function findLag(history: History, leader: ReplicaSnapshot, follower: ReplicaSnapshot): Evidence | undefined {
  const { id, records, hw, logStart } = follower;
  const end = leader.records.length;
  const differs = (what: string, own: number, leaders: number): Evidence => ({
    broker: id,
    message: `Broker ${idOf(history, id)} stays at ${what} ${own}, while leader ${idOf(history, leader.id)} is at ${leaders}.`,
  });
  if (records.length !== end) return differs("log end", records.length, end);
  if (hw !== Math.max(leader.hw, logStart)) return differs("high watermark", hw, leader.hw);
  // Fetches have carried the log start since 0.11.
  if (logStart < leader.logStart && isSince(history.settings.kafka, "0.11.0"))
    return differs("log start", logStart, leader.logStart);
  return findDivergence(history, leader, follower, end);
}

/** With every replica in the ISR, no grace period can hold the HW back. */
function findUnfinishedWork(now: Snapshot, history: History, leader: ReplicaSnapshot): Evidence | undefined {
  const { id, hw, records, lowWatermark } = leader;
  const { isr, assigned, adding, removing } = now.metadata.partition;
  if (isr !== assigned) return undefined;
  if ((adding | removing) !== NOBODY && (adding & removing) === NOBODY) {
    return { message: "Every replica is in the ISR, but the reassignment never finishes." };
  }
  const lowest = Math.min(...unfencedReplicas(leader).map((other) => replicaOf(now, other).logStart));
  if (lowWatermark !== lowest) {
    return {
      broker: id,
      message: `Leader ${idOf(history, id)} stays at low watermark ${lowWatermark}, though the lowest log start is ${lowest}.`,
    };
  }
  if (hw === records.length || size(isr) < requiredCopies(history.promised, now.metadata)) return undefined;
  if (history.highestMinIsr > now.metadata.minInsyncReplicas) return exempt(history, "min-isr-lowered");
  const record = records[hw].send.name;
  return {
    record,
    broker: id,
    message: `Every replica has ${record}, but leader ${idOf(history, id)} never commits it.`,
  };
}

function findDisagreement(now: Snapshot, history: History): Evidence | undefined {
  const live = liveReplicas(now, history);
  const leader = actingLeader(now);
  const stale = now.brokers.find(({ id, leads }) => leads && id !== leader?.id);
  if (stale) return { broker: stale.id, message: `Broker ${idOf(history, stale.id)} still believes that it leads.` };
  if (!leader) {
    const candidates = live & electable(history);
    return candidates === NOBODY
      ? undefined
      : { message: `Nobody leads, though {${idsOf(history, candidates)}} could.` };
  }
  const { isr } = now.metadata.partition;
  if (leader.isr !== isr || leader.awaitsIsrChange) {
    return {
      broker: leader.id,
      message: `Leader ${idOf(history, leader.id)} never settles on the controller's ISR {${idsOf(history, isr)}}.`,
    };
  }
  for (const follower of now.brokers) {
    const evidence = has(without(live, leader.id), follower.id) && findLag(history, leader, follower);
    if (evidence) return evidence;
  }
  if (containsAll(isr, live)) return findUnfinishedWork(now, history, leader);
  return { message: `Brokers {${idsOf(history, live & ~isr)}} have caught up, but stay outside the ISR.` };
}

export function owesWrite(now: Snapshot, history: History): boolean {
  return (
    !now.quorumLost &&
    size(liveReplicas(now, history)) >= requiredCopies(history.promised, now.metadata) &&
    actingLeader(now) !== undefined
  );
}

/** Without a quorum, a broker stays the leader in name whatever becomes of it, and producers go on trying it. */
function describeMissingLeader(now: Snapshot, history: History, record: string): Evidence {
  const { leader: broker } = now.metadata.partition;
  if (broker === NO_LEADER) return { record, message: "The partition has no leader, so it takes no writes." };
  const state = isServing(replicaOf(now, broker))
    ? "has not heard so, and takes no writes"
    : "is down, so a new write fails with NETWORK_EXCEPTION";
  return { record, broker, message: `Broker ${idOf(history, broker)} is named as the leader, but ${state}.` };
}

function findBlockedWrite(now: Snapshot, history: History, { record, result }: Probe): Evidence | undefined {
  const leader = actingLeader(now);
  if (!leader) return describeMissingLeader(now, history, record);
  const broker = leader.id;
  if (result === undefined) return { record, broker, message: "A new write is never answered." };
  if (result !== "ok") return { record, broker, message: `A new write is refused with ${result}.` };
  if (leader.hw === leader.records.length) return undefined;
  const cause = now.quorumLost ? "no controller can shrink the ISR" : "the ISR is below min ISR";
  return { record, broker, message: `A new write is accepted, but consumers cannot read it: ${cause}.` };
}

export const converges: Property<"converges"> = {
  id: "converges",
  statement: "Once faults stop, the replicas agree again and the partition takes writes if it can.",
  plainWords: {
    headline: "The cluster does not recover",
    meaning: "Every fault has ended, and yet the brokers do not get back to agreeing and taking writes.",
  },
  promisedWhen:
    "While a majority of the controllers is left; a write is owed while there is a leader and min ISR replicas run",
  exemptions: ["min-isr-lowered", "deleted"],
  // Judged before the write as well as after it, because activity can hide a stall.
  atRest: (now, history, probe) =>
    now.quorumLost ? undefined : ((probe && findBlockedWrite(now, history, probe)) ?? findDisagreement(now, history)),
};

export const writable: Property<"writable"> = {
  id: "writable",
  statement: "Once the cluster has settled, a write is acknowledged and becomes readable.",
  plainWords: {
    headline: "Writes are blocked",
    meaning: "The cluster has settled after the outage, and a new write still cannot be both stored and read.",
  },
  promisedWhen: "Never: it is the question that `check` asks of each outage",
  exemptions: [],
  atRest: (now, history, probe) => probe && findBlockedWrite(now, history, probe),
};
