// The connections from each broker to its peers and the controller: what is on its way, and what its arrival does.

import { handleUnfenced } from "../broker/lifecycle.ts";
import { type BrokerId, type BrokerSet, has, NOBODY } from "../broker-set.ts";
import { handleProduceResponse, noteAnswer } from "../clients/producer.ts";
import type { EventOf } from "../events.ts";
import type {
  AlterPartitionRequest,
  AlterPartitionResponse,
  FetchRequest,
  FetchResponse,
  Message,
} from "../messages.ts";
import { assert } from "../support.ts";
import { brokerOf, type Cluster, linksOf } from "./cluster.ts";
import { carryAnswer } from "./produce-requests.ts";
import { hasQuorum } from "./quorum.ts";

/** The id of the controller where it is one end of a link. */
export const CONTROLLER: BrokerId = 0;

/** One round trip. A fetch is parked while the leader has nothing to send. */
export type FetchExchange =
  | { readonly stage: "sent" | "parked"; readonly request: FetchRequest; readonly response: undefined }
  | { readonly stage: "answered"; readonly request: FetchRequest; readonly response: FetchResponse };

interface AlterPartitionExchange {
  readonly request: AlterPartitionRequest;
  /** Undefined while the request is on its way. */
  readonly response: AlterPartitionResponse | undefined;
}

/** One broker's outgoing connections. A stray request is one whose connection has closed: it may still arrive, but nobody hears the answer. */
export interface Links {
  /** The peers that it cannot reach; bit 0 is the controller. */
  cut: BrokerSet;
  /** Its fetches stall. */
  lagging: boolean;
  /** It has been lagging or down since before the run, for a reason unknown, so the end of its faults does not help. */
  behind: boolean;
  /** By leader id. */
  readonly fetches: (FetchExchange | undefined)[];
  readonly strayFetches: (FetchRequest | undefined)[];
  alterPartition: AlterPartitionExchange | undefined;
  strayAlterPartition: AlterPartitionRequest | undefined;
}

export function newLinks(brokers: number): Links {
  return {
    cut: NOBODY,
    lagging: false,
    behind: false,
    fetches: new Array(brokers + 1).fill(undefined),
    strayFetches: new Array(brokers + 1).fill(undefined),
    alterPartition: undefined,
    strayAlterPartition: undefined,
  };
}

export function cloneLinks(links: Links): Links {
  return {
    cut: links.cut,
    lagging: links.lagging,
    behind: links.behind,
    fetches: links.fetches.slice(),
    strayFetches: links.strayFetches.slice(),
    alterPartition: links.alterPartition,
    strayAlterPartition: links.strayAlterPartition,
  };
}

export function isCutFromController(cluster: Cluster, id: BrokerId): boolean {
  return has(linksOf(cluster, id).cut, CONTROLLER);
}

export function reachesController(cluster: Cluster, id: BrokerId): boolean {
  return hasQuorum(cluster) && !isCutFromController(cluster, id);
}

export function canFetchFrom(cluster: Cluster, follower: BrokerId, leader: BrokerId): boolean {
  const { lagging, cut } = linksOf(cluster, follower);
  return !lagging && !has(cut, leader);
}

function route(cluster: Cluster, message: Message): void {
  const { controller, outbox } = cluster;
  switch (message.kind) {
    case "fetch":
      linksOf(cluster, message.follower).fetches[message.leader] = {
        stage: "sent",
        request: message,
        response: undefined,
      };
      break;
    case "alter-partition":
      linksOf(cluster, message.leader).alterPartition = { request: message, response: undefined };
      break;
    case "registration":
      cluster.nodes.registerBroker(controller, message, outbox);
      cluster.nodes.handleRegistered(brokerOf(cluster, message.broker), controller.metadata, outbox);
      break;
    case "heartbeat":
      // A stopping broker that reaches no controller gives up asking in the end.
      if (!reachesController(cluster, message.broker)) break;
      cluster.nodes.handleHeartbeat(controller, message, outbox);
      if (message.wants === "unfencing") handleUnfenced(brokerOf(cluster, message.broker));
      break;
    case "produce-result":
      if (message.request) carryAnswer(cluster, message.request, noteAnswer(message, outbox));
      else handleProduceResponse(cluster.clients, message, outbox);
  }
}

/** Empties the outbox, of whatever the deliveries add to it as well. */
export function routeMessages(cluster: Cluster): void {
  const { messages } = cluster.outbox;
  if (messages.length === 0) return;
  // Routing one message can add others, which this loop also reaches.
  for (const message of messages) route(cluster, message);
  while (messages.length > 0) messages.pop();
}

export function deliverFetch(cluster: Cluster, { broker, leader, limit, stray }: EventOf<"fetch">): void {
  const { fetches, strayFetches } = linksOf(cluster, broker);
  const request = stray ? strayFetches[leader] : fetches[leader]?.request;
  assert(request, "a fetch is on its way");
  if (stray) {
    strayFetches[leader] = undefined;
    cluster.nodes.handleStrayFetch(brokerOf(cluster, leader), request, cluster.outbox);
  } else {
    const response = cluster.nodes.handleFetch(brokerOf(cluster, leader), request, limit, cluster.outbox);
    fetches[leader] = response ? { stage: "answered", request, response } : { stage: "parked", request, response };
  }
}

export function wakeFetch(cluster: Cluster, { broker, leader, limit }: EventOf<"fetch-wakeup">): void {
  const { fetches } = linksOf(cluster, broker);
  const request = fetches[leader]?.request;
  assert(request, "a fetch is parked");
  fetches[leader] = {
    stage: "answered",
    request,
    response: cluster.nodes.answerFetch(brokerOf(cluster, leader), request, limit),
  };
}

export function deliverFetchResponse(cluster: Cluster, { broker, leader }: EventOf<"fetch-response">): void {
  const { fetches } = linksOf(cluster, broker);
  const exchange = fetches[leader];
  assert(exchange?.response, "an answer to a fetch is on its way");
  fetches[leader] = undefined;
  cluster.nodes.handleFetchResponse(brokerOf(cluster, broker), exchange.request, exchange.response, cluster.outbox);
}

export function deliverAlterPartition(cluster: Cluster, { broker, stray }: EventOf<"alter-partition">): void {
  const links = linksOf(cluster, broker);
  const request = stray ? links.strayAlterPartition : links.alterPartition?.request;
  assert(request, "an ISR change is on its way");
  // One broker's requests arrive in order or not at all.
  links.strayAlterPartition = undefined;
  const response = cluster.nodes.handleAlterPartition(cluster.controller, request, cluster.outbox);
  if (!stray) links.alterPartition = { request, response };
}

export function deliverAlterPartitionResponse(cluster: Cluster, { broker }: EventOf<"alter-partition-response">): void {
  const links = linksOf(cluster, broker);
  const exchange = links.alterPartition;
  assert(exchange?.response, "an answer to an ISR change is on its way");
  links.alterPartition = undefined;
  cluster.nodes.handleAlterPartitionResponse(
    brokerOf(cluster, broker),
    exchange.request,
    exchange.response,
    cluster.outbox,
  );
}

/**
 * The next batches of the metadata log: all that the broker lacks, or `limit` of them. Those that reach it together are
 * published as one update, which hides the states in between. Kafka: MetadataLoader.handleCommit.
 */
export function deliverMetadata(cluster: Cluster, { broker: id, limit = Infinity, merged }: EventOf<"metadata">): void {
  const broker = brokerOf(cluster, id);
  const next = broker.metadata.offset + 1;
  const batches = cluster.controller.log.slice(next, next + limit);
  cluster.nodes.applyMetadata(broker, merged ? batches.slice(-1) : batches, cluster.outbox);
}
