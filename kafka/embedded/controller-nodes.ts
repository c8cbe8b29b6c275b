// The controller, on Kafka's classes.

import {
  type AlterPartitionError,
  type Controller,
  type ElectionKind,
  has,
  type Metadata,
  NO_LEADER,
  type Nodes,
  type Outbox,
  setOf,
} from "../../model/index.ts";
import type { Settings } from "../../settings/settings.ts";
import type { HostedCluster } from "./hosted-cluster.ts";
import type { ControllerAnswer, ControllerView } from "./views.ts";

function toMetadata(view: ControllerView, offset: number): Metadata {
  const { replicas, leader, leaderEpoch, partitionEpoch, minInsyncReplicas, uncleanLeaderElection } = view;
  const [assigned, adding, removing, isr, elr] = [replicas, view.adding, view.removing, view.isr, view.elr].map(setOf);
  const [lastKnownLeader = NO_LEADER] = view.lastKnownElr;
  return {
    offset,
    partition: { replicas, assigned, adding, removing, isr, elr, lastKnownLeader, leader, leaderEpoch, partitionEpoch },
    fenced: setOf(view.fenced),
    shuttingDown: setOf(view.shuttingDown),
    brokerEpochs: [0, ...view.brokerEpochs],
    minInsyncReplicas,
    uncleanLeaderElection,
  };
}

/** Kafka's records do not say how a leader was chosen. */
function kindOfElection({ partition: old }: Metadata, leader: number, op: string): ElectionKind {
  if (has(old.isr, leader) || op === "alter-partition") return op === "elect" ? "preferred" : "clean";
  return has(old.elr, leader) ? "elr" : leader === old.lastKnownLeader ? "last-known-leader" : "unclean";
}

function ask<Result>(
  kafka: HostedCluster,
  controller: Controller,
  op: string,
  fields: object,
  outbox?: Outbox,
): Result {
  const { result, batches, wouldElect } = kafka.driver.call<ControllerAnswer<Result>>({ op, ...fields });
  kafka.wouldElect = wouldElect;
  for (const view of batches) {
    const old = controller.metadata;
    controller.metadata = toMetadata(view, controller.log.length);
    controller.log.push(controller.metadata);
    if (view.leader !== NO_LEADER && outbox && view.leader !== old.partition.leader)
      outbox.effects.push({ kind: "elected", broker: view.leader, how: kindOfElection(old, view.leader, op) });
  }
  return result;
}

function setupOf({
  brokers,
  replicationFactor,
  elr,
  minInsyncReplicas,
  uncleanLeaderElection,
  flushMessages,
}: Settings): object {
  const configs = {
    "min.insync.replicas": minInsyncReplicas,
    "unclean.leader.election.enable": uncleanLeaderElection,
    ...(flushMessages !== null && { "flush.messages": flushMessages }),
  };
  return { brokers, replicationFactor, elr, configs };
}

type Calls =
  | "newController"
  | "registerBroker"
  | "handleHeartbeat"
  | "fenceBroker"
  | "handleAlterPartition"
  | "wouldElect"
  | "electLeader"
  | "scanForUncleanElection"
  | "reassign"
  | "alterMinIsr"
  | "alterUncleanElection"
  | "failOver";

export function controllerNodes(current: () => HostedCluster, begin: () => HostedCluster): Pick<Nodes, Calls> {
  return {
    newController(settings, rules) {
      // The first batch gives it its metadata.
      const controller = { rules, log: [] } as unknown as Controller;
      ask(begin(), controller, "begin", { setup: setupOf(settings) });
      return controller;
    },
    registerBroker(controller, { broker }, outbox) {
      const beforeElections = outbox.effects.length;
      const cleanShutdown = ask<boolean>(current(), controller, "register", { from: broker }, outbox);
      outbox.effects.splice(beforeElections, 0, { kind: "registered", broker, cleanShutdown });
    },
    // The controller lets a broker go once the others have heard that it is stopping. The model's goes whether or not
    // they have, as a real one does when it has waited long enough, and is fenced.
    handleHeartbeat(controller, { broker: from, wants }, outbox) {
      const [op, wantShutDown] = wants === "exit" ? ["fence"] : ["heartbeat", wants === "controlled-shutdown"];
      ask(current(), controller, op, { from, wantShutDown }, outbox);
    },
    fenceBroker: (controller, from, outbox) => ask(current(), controller, "fence", { from }, outbox),
    handleAlterPartition(controller, request, outbox) {
      const kafka = current();
      const error = ask<AlterPartitionError | "NONE">(
        kafka,
        controller,
        "alter-partition",
        { message: kafka.messages.get(request) },
        outbox,
      );
      if (error !== "NONE" && error !== "NEW_LEADER_ELECTED")
        outbox.effects.push({ kind: "isr-refused", broker: request.leader, error });
      return error === "NONE" ? controller.metadata : error;
    },
    wouldElect: (_, election) => current().wouldElect[election],
    electLeader: (controller, election, outbox) =>
      ask(current(), controller, "elect", { type: election.toUpperCase() }, outbox),
    scanForUncleanElection: (controller, outbox) => ask(current(), controller, "election-scan", {}, outbox),
    reassign: (controller, replicas, outbox) => ask(current(), controller, "reassign", { replicas }, outbox),
    alterMinIsr: (controller, value, outbox) =>
      ask(current(), controller, "alter-config", { key: "min.insync.replicas", value }, outbox),
    alterUncleanElection: (controller, value, outbox) =>
      ask(current(), controller, "alter-config", { key: "unclean.leader.election.enable", value }, outbox),
    failOver: (controller) => ask(current(), controller, "fail-over", {}),
  };
}
