// The whole system: the nodes, and the messages on their way between them. Only the code in this folder sees all of it.

import { type Rules, rulesFor } from "../../settings/rules.ts";
import type { Settings } from "../../settings/settings.ts";
import { startingState } from "../../settings/starting-state.ts";
import { loadMetadata } from "../broker/apply-metadata.ts";
import { type Broker, cloneBroker, isAlive, newBroker } from "../broker/broker.ts";
import { type BrokerId, firstBrokers, NO_LEADER } from "../broker-set.ts";
import { type Clients, cloneClients, newClients } from "../clients/producer.ts";
import type { Controller } from "../controller/controller.ts";
import { isLeader, type Leader } from "../leader/leadership.ts";
import type { Outbox } from "../messages.ts";
import type { Metadata } from "../metadata.ts";
import { MODEL_NODES, type Nodes } from "../nodes.ts";
import { assert, denseMap } from "../support.ts";
import { cloneLinks, type Links, newLinks, routeMessages } from "./network.ts";
import type { ProduceExchange } from "./produce-requests.ts";
import { newQuorum, type Quorum, reviewQuorum } from "./quorum.ts";
import { enterStartingState } from "./starting-state.ts";

export interface Cluster {
  readonly settings: Settings;
  readonly rules: Rules;
  /** The code that the brokers and the controller run. */
  readonly nodes: Nodes;
  readonly controller: Controller;
  /** Which voter acts as that controller, if any can. */
  quorum: Quorum;
  /** Broker N is at index N - 1, here and in `links`. */
  readonly brokers: Broker[];
  readonly links: Links[];
  readonly clients: Clients;
  /** The writes on their way, and their answers, oldest first. */
  produces: readonly ProduceExchange[];
  /** Lent to whichever node acts. Between steps it holds no message. */
  readonly outbox: Outbox;
}

/** Unless the settings give a state, the partition is empty, broker 1 leads and all replicas are in sync. */
export function createCluster(settings: Settings, nodes = MODEL_NODES): Cluster {
  const rules = rulesFor(settings);
  const controller = nodes.newController(settings, rules);
  const ids = firstBrokers(settings.brokers);
  const cluster: Cluster = {
    settings,
    rules,
    nodes,
    controller,
    quorum: newQuorum(settings),
    brokers: denseMap(ids, (id) => newBroker(id, settings, rules, controller.metadata)),
    links: denseMap(ids, () => newLinks(settings.brokers)),
    clients: newClients(),
    produces: [],
    outbox: { messages: [], effects: [] },
  };
  const start = startingState(settings);
  if (start) enterStartingState(cluster, start);
  // The brokers of an observed state have their logs open already.
  const load = start ? loadMetadata : nodes.loadFirstMetadata;
  for (const broker of cluster.brokers) if (isAlive(broker)) load(broker, controller.metadata, cluster.outbox);
  routeMessages(cluster);
  if (settings.controllers) reviewQuorum(cluster);
  return cluster;
}

/**
 * Records, messages and metadata are immutable, and stay shared. Every part is copied field by field, in the order in
 * which it was first built: V8 gives each spread a shape of its own, and reads objects of many shapes slowly.
 */
export function cloneCluster(cluster: Cluster): Cluster {
  const { settings, rules, nodes, controller, brokers, links, clients, produces, outbox } = cluster;
  assert(nodes === MODEL_NODES, "only the model can be copied");
  return {
    settings,
    rules,
    nodes,
    controller: {
      rules,
      log: controller.log.slice(),
      metadata: controller.metadata,
      staleElrEntries: controller.staleElrEntries,
    },
    quorum: cluster.quorum,
    brokers: denseMap(brokers, cloneBroker),
    links: denseMap(links, cloneLinks),
    clients: cloneClients(clients),
    produces,
    outbox: { messages: [], effects: outbox.effects },
  };
}

export function brokerOf(cluster: Cluster, id: BrokerId): Broker {
  return cluster.brokers[id - 1];
}

export function linksOf(cluster: Cluster, id: BrokerId): Links {
  return cluster.links[id - 1];
}

/** The truth, which a broker's own `metadata` trails. */
export function controllerView(cluster: Cluster): Metadata {
  return cluster.controller.metadata;
}

/** The broker that the controller names as leader, once it has heard so itself. */
export function currentLeader(cluster: Cluster): Leader | undefined {
  const { leader, leaderEpoch } = controllerView(cluster).partition;
  if (leader === NO_LEADER) return undefined;
  const broker = brokerOf(cluster, leader);
  return isLeader(broker) && broker.leaderEpoch === leaderEpoch ? broker : undefined;
}
