// The state machine as a table: for each type of event, when it can happen and what it does.

import { type Broker, holdsReplica, isAlive, isRegistered, isServing } from "../broker/broker.ts";
import { canExpireSegments } from "../broker/deletion.ts";
import { canLoadEarly, requestRegistration, requestUnfencing } from "../broker/lifecycle.ts";
import { type BrokerId, has, NO_LEADER, only } from "../broker-set.ts";
import { canSend, createMarker, createSend, findRetriable } from "../clients/producer.ts";
import { type Batch, canSendBatch, expireBatch, nextRetry, resendBatch, sendBatch } from "../clients/sender.ts";
import type { Controller } from "../controller/controller.ts";
import { automaticElection } from "../controller/election.ts";
import { acceptsReassignment } from "../controller/reassignment.ts";
import type { Effect } from "../effects.ts";
import type { BrokerEvent, Event, EventOf } from "../events.ts";
import { isInGrace } from "../leader/isr.ts";
import { isLeader, type Leader } from "../leader/leadership.ts";
import { leo, splitsBatch } from "../log/log.ts";
import type { Send } from "../log/records.ts";
import { assert } from "../support.ts";
import { brokerOf, type Cluster, controllerView, linksOf } from "./cluster.ts";
import {
  crashVoter,
  cutLink,
  destroy,
  destroyRack,
  endProcess,
  heal,
  isIsolated,
  isolate,
  needsHealing,
  stallFetches,
  startProcess,
  startVoter,
} from "./faults.ts";
import {
  CONTROLLER,
  canFetchFrom,
  deliverAlterPartition,
  deliverAlterPartitionResponse,
  deliverFetch,
  deliverFetchResponse,
  deliverMetadata,
  reachesController,
  routeMessages,
  wakeFetch,
} from "./network.ts";
import {
  delayWrite,
  deliverProduce,
  deliverProduceAnswer,
  epochLedBy,
  oldestExchange,
  readableRequest,
  timeOutRequests,
  transmit,
} from "./produce-requests.ts";
import { hasQuorum, isVoterUp, nextToCrash, reviewQuorum } from "./quorum.ts";
import { deliverableFetch, isEvictable, READY, readySteps } from "./ready.ts";

interface Transition<E, Subject> {
  readonly enabled: (cluster: Cluster, subject: Subject, event: E) => boolean;
  readonly apply: (cluster: Cluster, subject: Subject, event: E) => void;
}

type Table<Kind extends Event, Subject> = { readonly [Type in Kind["type"]]: Transition<EventOf<Type>, Subject> };

function asLeader(broker: Broker): Leader {
  assert(isLeader(broker), "only a leader does this");
  return broker;
}

function exists(cluster: Cluster, id: BrokerId): boolean {
  return id >= 1 && id <= cluster.brokers.length;
}

function isReady(type: keyof typeof READY): (cluster: Cluster, broker: Broker) => boolean {
  const bit = READY[type];
  return (cluster, broker) => (readySteps(cluster, broker) & bit) !== 0;
}

const isIntact = (_: Cluster, { status }: Broker): boolean => status !== "destroyed";
const hasLed = ({ clients }: Cluster, { id }: Broker): boolean => has(clients.pastLeaders, id);

const AT_BROKER: Table<BrokerEvent, Broker> = {
  // Replication.
  fetch: {
    enabled: (cluster, { id }, { leader, stray }) =>
      stray
        ? linksOf(cluster, id).strayFetches[leader] !== undefined &&
          canFetchFrom(cluster, id, leader) &&
          isServing(brokerOf(cluster, leader))
        : deliverableFetch(cluster, id, leader)?.stage === "sent",
    apply: (cluster, _, event) => deliverFetch(cluster, event),
  },
  "fetch-wakeup": {
    enabled: (cluster, { id }, { leader }) => deliverableFetch(cluster, id, leader)?.stage === "parked",
    apply: (cluster, _, event) => wakeFetch(cluster, event),
  },
  "fetch-response": {
    enabled: (cluster, { id }, { leader }) => deliverableFetch(cluster, id, leader)?.stage === "answered",
    apply: (cluster, _, event) => deliverFetchResponse(cluster, event),
  },
  "shrink-isr": {
    enabled: (cluster, broker, { followers }) =>
      followers.length > 0 && followers.every((id) => isEvictable(cluster, broker, id)),
    apply: ({ nodes, outbox }, broker, { followers }) => nodes.shrinkIsr(asLeader(broker), followers, outbox),
  },
  "grace-end": {
    enabled: (_, broker, { follower }) => isInGrace(broker, follower),
    apply: ({ nodes }, broker, { follower }) => nodes.runOutLagTimer(asLeader(broker), follower),
  },
  "alter-partition": {
    enabled: (cluster, broker, { stray }) =>
      stray
        ? linksOf(cluster, broker.id).strayAlterPartition !== undefined && reachesController(cluster, broker.id)
        : (readySteps(cluster, broker) & READY["alter-partition"]) !== 0,
    apply: (cluster, _, event) => deliverAlterPartition(cluster, event),
  },
  "alter-partition-response": {
    enabled: isReady("alter-partition-response"),
    apply: (cluster, _, event) => deliverAlterPartitionResponse(cluster, event),
  },
  metadata: {
    enabled: (cluster, broker, { merged }) =>
      (readySteps(cluster, broker) & READY.metadata) !== 0 && (!merged || cluster.rules.kraft),
    apply: (cluster, _, event) => deliverMetadata(cluster, event),
  },

  // Clients.
  produce: {
    enabled: (cluster, broker, { producer, forced, delayed }) =>
      (!delayed || producer === "transactional") &&
      (forced || hasLed(cluster, broker)) &&
      canSend(cluster.clients, producer, cluster.settings, cluster.rules),
    apply: (cluster, broker, event) => {
      const send = createSend(cluster.clients, event, cluster.settings);
      if (event.delayed) delayWrite(cluster, broker.id, send);
      else cluster.nodes.handleProduce(broker, send, cluster.outbox);
    },
  },
  retry: {
    enabled: (cluster, broker, { record }) =>
      hasLed(cluster, broker) && findRetriable(cluster.clients, record) !== undefined,
    apply: ({ nodes, clients, outbox }, broker, { record }) =>
      nodes.handleProduce(broker, findRetriable(clients, record) as Send, outbox),
  },
  send: {
    enabled: (cluster, { id }) => canSendBatch(cluster) && epochLedBy(cluster, id) !== undefined,
    apply: (cluster, { id }, { record, size = 1 }) => transmit(cluster, id, sendBatch(cluster, record, size)),
  },
  resend: {
    enabled: (cluster, { id }) => nextRetry(cluster) !== undefined && epochLedBy(cluster, id) !== undefined,
    apply: (cluster, { id }) => transmit(cluster, id, resendBatch(cluster, nextRetry(cluster) as Batch)),
  },
  "produce-request": {
    enabled: (cluster, { id }, { stray }) => readableRequest(cluster, id, stray) !== undefined,
    apply: (cluster, _, event) => deliverProduce(cluster, event),
  },
  "produce-answer": {
    enabled: (cluster, { id }) => oldestExchange(cluster, id)?.stage === "answered",
    apply: (cluster, { id }) => deliverProduceAnswer(cluster, id),
  },
  "request-timeout": {
    enabled: (cluster, { id }) => oldestExchange(cluster, id) !== undefined,
    apply: (cluster, { id }) => timeOutRequests(cluster, id),
  },
  "end-txn": {
    enabled: (cluster, broker, { outcome }) =>
      hasLed(cluster, broker) && ["open", outcome].includes(cluster.clients.txnState),
    apply: ({ nodes, clients, outbox }, broker, { outcome }) =>
      nodes.handleProduce(broker, createMarker(clients, outcome), outbox),
  },
  "produce-response": {
    enabled: isReady("produce-response"),
    apply: ({ nodes, outbox }, broker) => nodes.answerReplicatedWrite(asLeader(broker), outbox),
  },
  "produce-timeout": {
    enabled: (_, broker) => isLeader(broker) && broker.leadership.purgatory.length > 0,
    apply: ({ nodes, outbox }, broker) => nodes.timeOutWrite(asLeader(broker), outbox),
  },
  consume: {
    enabled: ({ rules }, broker) =>
      isServing(broker) && (isLeader(broker) || (rules.followerReads && broker.fetcher !== undefined)),
    apply: ({ nodes, outbox }, broker, { isolation, offset }) => {
      const seen = nodes.readable(broker, isolation, offset ?? "tail");
      outbox.effects.push({ kind: "read", broker: broker.id, isolation, seen });
    },
  },
  "list-offsets": {
    enabled: (_, broker) => isServing(broker) && isLeader(broker),
    apply: ({ nodes, outbox }, broker) => nodes.listLatestOffset(asLeader(broker), outbox),
  },
  "delete-records": {
    enabled: ({ rules }, broker, { offset }) =>
      isServing(broker) && rules.transactionsAndDeletion && !splitsBatch(broker.log, offset),
    apply: ({ nodes, outbox }, broker, { offset }) => nodes.deleteRecords(broker, offset, outbox),
  },

  // Housekeeping on disk.
  flush: {
    enabled: (_, { status, log }) => status !== "destroyed" && log.flushed < leo(log),
    apply: ({ nodes }, broker) => nodes.flush(broker),
  },
  roll: {
    enabled: (_, broker) => isRegistered(broker) && !broker.log.segments.includes(leo(broker.log)),
    apply: ({ nodes }, broker) => nodes.roll(broker),
  },
  "checkpoint-hw": {
    enabled: (_, broker) => isRegistered(broker) && holdsReplica(broker) && broker.log.hwCheckpoint !== broker.log.hw,
    apply: ({ nodes }, broker) => nodes.checkpointHighWatermark(broker),
  },
  "checkpoint-log-start": {
    enabled: (_, broker) => isRegistered(broker) && broker.log.logStartCheckpoint !== broker.log.logStart,
    apply: ({ nodes }, broker) => nodes.checkpointLogStart(broker),
  },
  retention: {
    enabled: (_, broker, { offset }) =>
      isRegistered(broker) && canExpireSegments(broker, offset) && !splitsBatch(broker.log, offset),
    apply: ({ nodes, outbox }, broker, { offset }) => nodes.expireSegments(broker, offset, outbox),
  },

  // A broker comes and goes.
  start: { enabled: (_, { status }) => status === "down", apply: startProcess },
  "load-metadata": {
    enabled: (cluster, broker) =>
      canLoadEarly(broker, controllerView(cluster)) && reachesController(cluster, broker.id),
    apply: ({ nodes, controller, outbox }, broker) => nodes.loadFirstMetadata(broker, controller.metadata, outbox),
  },
  register: {
    enabled: (cluster, broker, { early }) =>
      early
        ? cluster.rules.kraft &&
          broker.status === "starting" &&
          reachesController(cluster, broker.id) &&
          !has(controllerView(cluster).fenced, broker.id)
        : (readySteps(cluster, broker) & READY.register) !== 0,
    apply: ({ outbox }, broker) => requestRegistration(broker, outbox),
  },
  unfence: { enabled: isReady("unfence"), apply: ({ outbox }, broker) => requestUnfencing(broker, outbox) },
  fence: {
    enabled: isReady("fence"),
    apply: ({ nodes, controller, outbox }, { id }) => nodes.fenceBroker(controller, id, outbox),
  },
  stop: {
    enabled: (_, { status }) => status === "running",
    apply: ({ nodes, outbox }, broker) => nodes.stop(broker, outbox),
  },
  exit: { enabled: isReady("exit"), apply: (cluster, broker) => endProcess(cluster, broker, cluster.nodes.exit) },
  crash: {
    enabled: (_, broker) => isAlive(broker),
    apply: (cluster, broker) => endProcess(cluster, broker, cluster.nodes.crash),
  },
  "power-loss": {
    enabled: isIntact,
    apply: (cluster, broker, { keep = 0 }) =>
      endProcess(cluster, broker, (_, outbox) => cluster.nodes.losePower(broker, keep, outbox)),
  },
  "disk-loss": { enabled: isIntact, apply: (cluster, broker) => endProcess(cluster, broker, cluster.nodes.loseDisk) },
  destroy: { enabled: isIntact, apply: destroy },
  "destroy-rack": {
    enabled: (cluster, broker) => isIntact(cluster, broker) && cluster.settings.racks !== null,
    apply: (cluster, { id }) => destroyRack(cluster, id),
  },

  // The network fails.
  lag: {
    enabled: (cluster, broker) => isIntact(cluster, broker) && !linksOf(cluster, broker.id).lagging,
    apply: (cluster, { id }) => stallFetches(cluster, id),
  },
  cut: {
    enabled: (cluster, { id }, { peer }) =>
      peer !== id && (peer === CONTROLLER || exists(cluster, peer)) && !has(linksOf(cluster, id).cut, peer),
    apply: (cluster, { id }, { peer, drop = false }) => cutLink(cluster, id, peer, drop),
  },
  isolate: {
    enabled: (cluster, broker) => isIntact(cluster, broker) && !isIsolated(cluster, broker.id),
    apply: (cluster, { id }, { drop = false }) => isolate(cluster, id, drop),
  },
};

const CLUSTER_WIDE: Table<Exclude<Event, BrokerEvent>, Controller> = {
  heal: {
    enabled: (cluster, _, { broker, faultsOnly }) =>
      (broker === undefined || exists(cluster, broker)) && needsHealing(cluster, broker, faultsOnly),
    apply: (cluster, _, { broker, faultsOnly }) => heal(cluster, broker, faultsOnly),
  },
  "delivery-timeout": { enabled: ({ clients }) => clients.batches.length > 0, apply: expireBatch },
  "controller-crash": {
    enabled: (cluster, _, { voter = nextToCrash(cluster) }) => isVoterUp(cluster.quorum, voter),
    apply: (cluster, _, { voter = nextToCrash(cluster) }) => crashVoter(cluster, voter),
  },
  "controller-start": {
    enabled: ({ quorum }, _, { voter = quorum.down[0] }) => quorum.down.includes(voter),
    apply: (cluster, _, { voter = cluster.quorum.down[0] }) => startVoter(cluster, voter),
  },

  // What the controller does unasked, or for an operator.
  elect: {
    enabled: (cluster, controller) => hasQuorum(cluster) && cluster.nodes.wouldElect(controller, "preferred"),
    apply: ({ nodes, outbox }, controller) => nodes.electLeader(controller, "preferred", outbox),
  },
  "elect-unclean": {
    enabled: (cluster, controller) => hasQuorum(cluster) && cluster.nodes.wouldElect(controller, "unclean"),
    apply: ({ nodes, outbox }, controller) => nodes.electLeader(controller, "unclean", outbox),
  },
  "election-scan": {
    enabled: (cluster, controller) =>
      hasQuorum(cluster) &&
      automaticElection(controller) === "unclean" &&
      cluster.nodes.wouldElect(controller, "unclean"),
    apply: ({ nodes, outbox }, controller) => nodes.scanForUncleanElection(controller, outbox),
  },
  reassign: {
    enabled: (cluster, controller, { replicas }) =>
      hasQuorum(cluster) && replicas.every((id) => exists(cluster, id)) && acceptsReassignment(controller, replicas),
    apply: ({ nodes, outbox }, controller, { replicas }) => nodes.reassign(controller, replicas, outbox),
  },
  "alter-min-isr": {
    enabled: (cluster, { metadata }, { value }) => hasQuorum(cluster) && value !== metadata.minInsyncReplicas,
    apply: ({ nodes, outbox }, controller, { value }) => nodes.alterMinIsr(controller, value, outbox),
  },
  "alter-unclean": {
    enabled: (cluster, { metadata }, { value }) => hasQuorum(cluster) && value !== metadata.uncleanLeaderElection,
    apply: ({ nodes, outbox }, controller, { value }) => nodes.alterUncleanElection(controller, value, outbox),
  },
};

interface AnyRow extends Transition<Event, Broker | Controller> {
  readonly atBroker: boolean;
}

const ROWS = new Map<string, AnyRow>(
  Object.entries({ ...AT_BROKER, ...CLUSTER_WIDE } as Record<string, unknown>).map(([type, row]) => {
    const { enabled, apply } = row as AnyRow;
    return [type, { atBroker: type in AT_BROKER, enabled, apply }];
  }),
);

/** Whether `event` can happen now. Fuzzing, shrinking, replay and scenarios all ask here. */
export function isEnabled(cluster: Cluster, event: Event): boolean {
  const { atBroker, enabled } = ROWS.get(event.type) as AnyRow;
  if (!atBroker) return enabled(cluster, cluster.controller, event);
  const id = (event as BrokerEvent).broker;
  return exists(cluster, id) && enabled(cluster, brokerOf(cluster, id), event);
}

/** Executes one enabled event in place, and says what it did. */
export function step(cluster: Cluster, event: Event): readonly Effect[] {
  const { atBroker, apply } = ROWS.get(event.type) as AnyRow;
  const { controller, clients, outbox } = cluster;
  outbox.effects = [];
  apply(cluster, atBroker ? brokerOf(cluster, (event as BrokerEvent).broker) : controller, event);
  routeMessages(cluster);
  if (cluster.settings.controllers) reviewQuorum(cluster);
  // Clients may hear of a leader as soon as it is elected.
  const { leader } = controller.metadata.partition;
  if (leader !== NO_LEADER) clients.pastLeaders |= only(leader);
  return outbox.effects;
}
