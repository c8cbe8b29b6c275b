// What faults do to the network: links stall or are cut, and connections close when a process ends.

import { type Broker, isAlive } from "../broker/broker.ts";
import { type BrokerId, NOBODY, only, without } from "../broker-set.ts";
import type { Outbox } from "../messages.ts";
import { assert } from "../support.ts";
import { brokerOf, type Cluster, linksOf } from "./cluster.ts";
import { CONTROLLER, routeMessages } from "./network.ts";
import { dropRequestsTo } from "./produce-requests.ts";
import { setVoters, type VoterId, votersInRack } from "./quorum.ts";

/** The follower gives up on a connection. A request already sent may still arrive; a parked one is never answered. */
function closeFetch(cluster: Cluster, follower: BrokerId, leader: BrokerId, dropResponse: boolean): void {
  const { fetches, strayFetches } = linksOf(cluster, follower);
  const exchange = fetches[leader];
  if (!exchange || (exchange.stage === "answered" && !dropResponse)) return;
  if (exchange.stage === "sent") strayFetches[leader] = exchange.request;
  fetches[leader] = undefined;
  cluster.nodes.handleFetchResponse(brokerOf(cluster, follower), exchange.request, undefined, cluster.outbox);
  routeMessages(cluster);
}

export function stallFetches(cluster: Cluster, id: BrokerId): void {
  linksOf(cluster, id).lagging = true;
  linksOf(cluster, id).behind = false;
  for (const peer of cluster.brokers) closeFetch(cluster, id, peer.id, false);
}

export function cutLink(cluster: Cluster, id: BrokerId, peer: BrokerId, dropResponses: boolean): void {
  const links = linksOf(cluster, id);
  links.cut |= only(peer);
  if (peer === CONTROLLER) {
    // A leader that hears no answer sends the same request again.
    const request = links.alterPartition?.request;
    if (request && dropResponses) links.alterPartition = { request, response: undefined };
    return;
  }
  linksOf(cluster, peer).cut |= only(id);
  closeFetch(cluster, id, peer, dropResponses);
  closeFetch(cluster, peer, id, dropResponses);
}

export function isolate(cluster: Cluster, id: BrokerId, dropResponses: boolean): void {
  for (let peer = CONTROLLER; peer <= cluster.brokers.length; peer++) {
    if (peer !== id) cutLink(cluster, id, peer, dropResponses);
  }
}

export function isIsolated(cluster: Cluster, id: BrokerId): boolean {
  return (linksOf(cluster, id).cut | only(id)) === (2 << cluster.brokers.length) - 1;
}

export function needsHealing(cluster: Cluster, id: BrokerId | undefined, faultsOnly = false): boolean {
  if (id === undefined) return cluster.brokers.some((broker) => needsHealing(cluster, broker.id, faultsOnly));
  const { lagging, behind, cut } = linksOf(cluster, id);
  return (lagging && !(faultsOnly && behind)) || cut !== NOBODY;
}

/** Restores one broker's links, or everyone's. */
export function heal(cluster: Cluster, id: BrokerId | undefined, faultsOnly = false): void {
  for (const broker of cluster.brokers) {
    const links = linksOf(cluster, broker.id);
    if (id === undefined || id === broker.id) {
      links.cut = NOBODY;
      links.behind &&= faultsOnly;
      links.lagging &&= links.behind;
    } else {
      links.cut = without(links.cut, id);
    }
  }
}

/** A replica that was behind when the run began catches up once it is restarted. */
export function startProcess(cluster: Cluster, broker: Broker): void {
  const links = linksOf(cluster, broker.id);
  if (links.behind) links.lagging = links.behind = false;
  cluster.nodes.start(broker);
}

/** Ends a broker's process, if it has one, in the given way. What it had sent can still arrive; what was sent to it cannot. */
export function endProcess(cluster: Cluster, broker: Broker, end: (broker: Broker, outbox: Outbox) => void): void {
  const wasAlive = isAlive(broker);
  end(broker, cluster.outbox);
  routeMessages(cluster);
  if (!wasAlive) return;
  const { id } = broker;
  dropRequestsTo(cluster, id);
  const links = linksOf(cluster, id);
  if (links.alterPartition && links.alterPartition.response === undefined)
    links.strayAlterPartition = links.alterPartition.request;
  links.alterPartition = undefined;
  for (const peer of cluster.brokers) {
    closeFetch(cluster, id, peer.id, true);
    closeFetch(cluster, peer.id, id, false);
    linksOf(cluster, peer.id).strayFetches[id] = undefined;
  }
}

export function destroy(cluster: Cluster, broker: Broker): void {
  endProcess(cluster, broker, cluster.nodes.loseDisk);
  broker.status = "destroyed";
}

export function destroyRack(cluster: Cluster, id: BrokerId): void {
  const { racks } = cluster.settings;
  assert(racks, "the racks are known");
  for (const broker of cluster.brokers) if (racks[broker.id - 1] === racks[id - 1]) destroy(cluster, broker);
  setVoters(cluster, votersInRack(cluster.quorum, racks[id - 1]), "destroyed");
}

export function crashVoter(cluster: Cluster, id: VoterId): void {
  const { broker } = cluster.quorum.voters[id - 1];
  if (broker === undefined) setVoters(cluster, [id], "down");
  else endProcess(cluster, brokerOf(cluster, broker), cluster.nodes.crash);
}

export function startVoter(cluster: Cluster, id: VoterId): void {
  const { broker } = cluster.quorum.voters[id - 1];
  if (broker === undefined) setVoters(cluster, [id], "up");
  else startProcess(cluster, brokerOf(cluster, broker));
}
