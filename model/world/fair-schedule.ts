// The order of events when nothing races: every message is delivered in its turn, until the cluster comes to rest.

import type { Broker } from "../broker/broker.ts";
import type { Event } from "../events.ts";
import { isInGrace } from "../leader/isr.ts";
import { leo } from "../log/log.ts";
import { type Cluster, controllerView, linksOf } from "./cluster.ts";
import {
  deliverableFetch,
  EVENT_OF_STAGE,
  faultPreventsCatchUp,
  isEvictable,
  READY,
  readySteps,
  waitsForFetchTimer,
} from "./ready.ts";
import { isEnabled } from "./transitions.ts";

/** Executes an event, and says whether to go on. */
type Deliver = (event: Event) => boolean;

/** By broker id, the `READY` bits of the messages that are held back. */
export type Held = readonly number[];

/** In order of priority: replies come before metadata, and all of these before any fetch. */
const CONTROL_MESSAGES = [
  "produce-response",
  "alter-partition-response",
  "alter-partition",
  "metadata",
  "exit",
  "register",
] as const;

const CONTROL_BITS = CONTROL_MESSAGES.map((type) => READY[type]);

function nextControlMessage(cluster: Cluster, held?: Held): Event | undefined {
  let best = CONTROL_BITS.length;
  let broker = 0;
  for (const candidate of cluster.brokers) {
    const ready = readySteps(cluster, candidate) & ~(held?.[candidate.id] ?? 0);
    for (let rank = 0; ready !== 0 && rank < best; rank++) {
      if ((ready & CONTROL_BITS[rank]) === 0) continue;
      best = rank;
      broker = candidate.id;
    }
  }
  return broker === 0 ? undefined : { type: CONTROL_MESSAGES[best], broker };
}

function nextFetchMessage(cluster: Cluster, { id, fetcher }: Broker, timersFire: boolean): Event | undefined {
  const fetch = fetcher && deliverableFetch(cluster, id, fetcher.leader);
  if (!fetch || (!timersFire && waitsForFetchTimer(cluster, fetcher.leader, fetch))) return undefined;
  return { type: EVENT_OF_STAGE[fetch.stage], broker: id, leader: fetcher.leader };
}

function drainControlMessages(cluster: Cluster, deliver: Deliver, held?: Held): boolean {
  for (let event = nextControlMessage(cluster, held); event; event = nextControlMessage(cluster, held)) {
    if (!deliver(event)) return false;
  }
  return true;
}

/** One round trip: an answer from a broker is quicker than anything that goes through the controller. */
function fetchOnce(cluster: Cluster, broker: Broker, deliver: Deliver): "resting" | "moved" | "stopped" {
  const event = nextFetchMessage(cluster, broker, false);
  if (!event) return "resting";
  if (!deliver(event)) return "stopped";
  const answer = nextFetchMessage(cluster, broker, false);
  return answer?.type !== "fetch-response" || deliver(answer) ? "moved" : "stopped";
}

/** Followers take turns until all are resting. Unfencing waits for a heartbeat, and so comes after that. */
function drain(cluster: Cluster, deliver: Deliver, held?: Held): boolean {
  for (let busy = true; busy; ) {
    busy = false;
    if (!drainControlMessages(cluster, deliver, held)) return false;
    for (const broker of cluster.brokers) {
      const outcome = fetchOnce(cluster, broker, deliver);
      if (outcome === "stopped") return false;
      busy ||= outcome === "moved";
    }
    const fenced = busy ? undefined : cluster.brokers.find((broker) => readySteps(cluster, broker) & READY.unfence);
    if (fenced && !deliver({ type: "unfence", broker: fenced.id })) return false;
    busy ||= fenced !== undefined;
  }
  return true;
}

/** Gets every resting follower one answer: a retry may be parked, and then has to be woken as well. */
function poll(cluster: Cluster, deliver: Deliver): boolean {
  for (const broker of cluster.brokers) {
    for (const type of ["fetch", "fetch-wakeup"]) {
      const event = nextFetchMessage(cluster, broker, true);
      if (event?.type === type && !deliver(event)) return false;
    }
  }
  return true;
}

/** What a poll can change. */
function progressMarks(cluster: Cluster): unknown[] {
  const marks: unknown[] = [controllerView(cluster).offset];
  for (const { id, log, fetcher } of cluster.brokers) {
    const fetch = fetcher && linksOf(cluster, id).fetches[fetcher.leader];
    marks.push(log.logStart, log.hw, leo(log), log.epochs.length, fetch?.stage, fetch?.request.leaderEpoch);
  }
  return marks;
}

/** Lets messages flow fairly until one more poll by every follower changes nothing. False if `deliver` said stop. */
export function flow(cluster: Cluster, deliver: Deliver, held?: Held): boolean {
  if (!drain(cluster, deliver, held)) return false;
  for (;;) {
    const before = progressMarks(cluster);
    if (!poll(cluster, deliver) || !drain(cluster, deliver, held)) return false;
    if (progressMarks(cluster).every((mark, index) => mark === before[index])) return true;
  }
}

/** The shortest of the timeouts that a broker left down would cause in the end. */
function nextTimeout(cluster: Cluster): Event | undefined {
  for (const broker of cluster.brokers)
    if (readySteps(cluster, broker) & READY.fence) return { type: "fence", broker: broker.id };
  for (const leader of cluster.brokers) {
    if (!leader.leadership) continue;
    for (const { id } of cluster.brokers) {
      if (isInGrace(leader, id) && faultPreventsCatchUp(cluster, leader, id))
        return { type: "grace-end", broker: leader.id, follower: id };
      if (isEvictable(cluster, leader, id)) return { type: "shrink-isr", broker: leader.id, followers: [id] };
    }
  }
  const scan: Event = { type: "election-scan" };
  return isEnabled(cluster, scan) ? scan : undefined;
}

/** Voters that were killed. One that is combined with a broker, or was down from the start, is left down as brokers are. */
function restartVoters(cluster: Cluster, deliver: Deliver): boolean {
  const { voters, down } = cluster.quorum;
  const killed = down.filter((id) => voters[id - 1].broker === undefined && !voters[id - 1].down);
  return killed.every((voter) => deliver({ type: "controller-start", voter }));
}

/**
 * Ends the faults, then runs messages and timeouts fairly until none is left. False if `deliver` said stop. In an
 * outage, the voters that were killed stay down.
 */
export function quiesce(cluster: Cluster, deliver: Deliver, isOutage = false): boolean {
  const heal: Event = cluster.links.some(({ behind, lagging }) => behind && lagging)
    ? { type: "heal", faultsOnly: true }
    : { type: "heal" };
  if (isEnabled(cluster, heal) && !deliver(heal)) return false;
  if (!isOutage && !restartVoters(cluster, deliver)) return false;
  while (flow(cluster, deliver)) {
    const timeout = nextTimeout(cluster);
    if (!timeout) return true;
    if (!deliver(timeout)) return false;
  }
  return false;
}
