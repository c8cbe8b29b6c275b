// The producer's connections. A broker reads one request from each at a time, so requests and answers keep their order,
// but a connection can close with any of them on the way.

import type { BrokerId } from "../broker-set.ts";
import { isOngoing } from "../clients/producer.ts";
import { completeBatch } from "../clients/sender.ts";
import type { EventOf } from "../events.ts";
import type { Send } from "../log/records.ts";
import type { ProduceRequest, ProduceResult } from "../messages.ts";
import { assert, denseMap } from "../support.ts";
import { brokerOf, type Cluster, currentLeader } from "./cluster.ts";

/** One round trip. A stray request is one whose connection has closed. */
export interface ProduceExchange {
  readonly broker: BrokerId;
  readonly request: ProduceRequest;
  readonly stage: "sent" | "handled" | "answered" | "stray";
  readonly result?: ProduceResult;
}

function change(
  cluster: Cluster,
  request: ProduceRequest,
  stage: ProduceExchange["stage"],
  result?: ProduceResult,
): void {
  cluster.produces = denseMap(cluster.produces, (one) =>
    one.request === request ? { broker: one.broker, request, stage, result } : one,
  );
}

function remove(cluster: Cluster, exchange: ProduceExchange): void {
  cluster.produces = cluster.produces.filter((other) => other !== exchange);
}

/**
 * The leader epoch in which the producer can take this broker for the leader. Its metadata may be stale, but it never
 * goes back to an earlier epoch. Kafka: Metadata.updateLatestMetadata.
 */
export function epochLedBy({ controller, clients }: Cluster, id: BrokerId): number | undefined {
  return controller.log.find(({ partition }) => partition.leader === id && partition.leaderEpoch >= clients.leaderEpoch)
    ?.partition.leaderEpoch;
}

export function transmit(cluster: Cluster, broker: BrokerId, sends: readonly Send[]): void {
  cluster.clients.leaderEpoch = epochLedBy(cluster, broker) as number;
  cluster.produces = [...cluster.produces, { broker, request: { sends }, stage: "sent" }];
}

/** The producer has given up on this write, which is still on its way. */
export function delayWrite(cluster: Cluster, broker: BrokerId, send: Send): void {
  cluster.produces = [...cluster.produces, { broker, request: { sends: [send] }, stage: "stray" }];
  cluster.outbox.effects.push({ kind: "write-delayed", send });
}

/** The oldest request on the open connection to this broker. */
export function oldestExchange({ produces }: Cluster, id: BrokerId): ProduceExchange | undefined {
  return produces.find(({ broker, stage }) => broker === id && stage !== "stray");
}

/** The request that this broker can read next. */
export function readableRequest({ produces }: Cluster, id: BrokerId, stray = false): ProduceExchange | undefined {
  const next = produces.find(
    ({ broker, stage }) => broker === id && stage !== "answered" && (stage === "stray") === stray,
  );
  return next?.stage === "handled" ? undefined : next;
}

export function deliverProduce(cluster: Cluster, { broker, stray }: EventOf<"produce-request">): void {
  const exchange = readableRequest(cluster, broker, stray);
  assert(exchange, "a write is on its way");
  const { request } = exchange;
  if (stray) remove(cluster, exchange);
  else change(cluster, request, "handled");
  const send = request.sends[request.sends.length - 1];
  const verified = isOngoing(cluster.clients, send, cluster.rules);
  cluster.nodes.handleProduce(brokerOf(cluster, broker), send, cluster.outbox, request, verified);
}

/**
 * Nobody hears the answer to a stray request. Kafka lets a deposed leader refuse a sequence; with the repair, it asks
 * the controller first.
 */
export function carryAnswer(cluster: Cluster, request: ProduceRequest, result: ProduceResult): void {
  const exchange = cluster.produces.find((one) => one.request === request && one.stage === "handled");
  if (!exchange) return;
  const asks = cluster.rules.onlyLeaderRefuses && result === "OUT_OF_ORDER_SEQUENCE_NUMBER";
  const deposed = asks && currentLeader(cluster)?.id !== exchange.broker;
  change(cluster, request, "answered", deposed ? "NOT_LEADER_OR_FOLLOWER" : result);
}

export function deliverProduceAnswer(cluster: Cluster, id: BrokerId): void {
  const exchange = oldestExchange(cluster, id);
  assert(exchange?.result, "an answer to a write is on its way");
  remove(cluster, exchange);
  completeBatch(cluster, exchange.request.sends, exchange.result);
}

/** The producer closes the connection. Answers are lost, while requests that were not read yet may still be. */
export function timeOutRequests(cluster: Cluster, id: BrokerId): void {
  for (let exchange = oldestExchange(cluster, id); exchange; exchange = oldestExchange(cluster, id)) {
    if (exchange.stage === "sent") change(cluster, exchange.request, "stray");
    else remove(cluster, exchange);
    completeBatch(cluster, exchange.request.sends, "REQUEST_TIMED_OUT");
  }
}

/** No request outlives the process that it was sent to. */
export function dropRequestsTo(cluster: Cluster, id: BrokerId): void {
  for (const exchange of cluster.produces) {
    if (exchange.broker !== id || exchange.stage === "answered") continue;
    if (exchange.stage === "stray") remove(cluster, exchange);
    else change(cluster, exchange.request, "answered", "NETWORK_EXCEPTION");
  }
}
