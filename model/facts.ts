// What is compared, after every event, between the model and Kafka's own classes: each fact as one line of text.

import type { Broker } from "./broker/broker.ts";
import { hasLoadedLogs } from "./broker/lifecycle.ts";
import { type BrokerSet, members } from "./broker-set.ts";
import type { Effect } from "./effects.ts";
import { isLeader } from "./leader/leadership.ts";
import { leo } from "./log/log.ts";
import { type LogRecord, NEVER_FETCHED } from "./log/records.ts";
import type { AlterPartitionRequest, FetchResponse } from "./messages.ts";
import { type Cluster, linksOf } from "./world/cluster.ts";
import type { FetchExchange } from "./world/network.ts";

/** By name, such as `log.2`. A fact that does not apply is "". */
export type Facts = Readonly<Record<string, string>>;

const set = (brokers: BrokerSet): string => `{${members(brokers)}}`;
const named = (records: readonly LogRecord[]): string =>
  `[${records.map(({ send, epoch }) => `${send.name}@${epoch}`)}]`;

function addController(facts: Record<string, string>, { nodes, controller }: Cluster): void {
  const { offset, partition, fenced, shuttingDown, brokerEpochs, minInsyncReplicas, uncleanLeaderElection } =
    controller.metadata;
  const { leader, leaderEpoch, partitionEpoch, isr, elr, lastKnownLeader, replicas, adding, removing } = partition;
  facts.batches = `${offset}`;
  facts.leader = `${leader} epoch=${leaderEpoch} partition-epoch=${partitionEpoch}`;
  facts.isr = `${set(isr)} elr=${set(elr)} last-leader=${lastKnownLeader}`;
  facts.replicas = `${replicas} adding=${set(adding)} removing=${set(removing)}`;
  facts.brokers = `fenced=${set(fenced)} shutting-down=${set(shuttingDown)} epochs=${brokerEpochs.slice(1)}`;
  facts.config = `min-isr=${minInsyncReplicas} unclean=${uncleanLeaderElection}`;
  facts.elections = `preferred=${nodes.wouldElect(controller, "preferred")} unclean=${nodes.wouldElect(controller, "unclean")}`;
}

function describeRole({ nodes }: Cluster, broker: Broker): string {
  const { leaderEpoch, partitionEpoch, fetcher, metadata } = broker;
  const epochs = `epoch=${leaderEpoch} partition-epoch=${partitionEpoch}`;
  if (!isLeader(broker)) return fetcher ? `follows ${fetcher.leader} ${fetcher.state} ${epochs}` : `idle ${epochs}`;
  const { isr, pending, replicas, purgatory } = broker.leadership;
  const followers = metadata.partition.replicas.flatMap((id) => {
    const { leo: end, logStart, brokerEpoch, recentlyCaughtUp } = replicas[id];
    return id === broker.id ? [] : `${id}:${logStart}..${end}#${brokerEpoch}${recentlyCaughtUp ? "" : "!"}`;
  });
  const waiting = purgatory.list().map(({ offset }) => offset);
  return `leads ${epochs} isr=${set(isr)}${pending ? "?" : ""} followers=${followers} lw=${nodes.lowWatermark(broker)} waiting=[${waiting}]`;
}

function describeResponse(response: FetchResponse): string {
  switch (response.kind) {
    case "records":
      return `${named(response.records.filter((record) => record !== NEVER_FETCHED))} start=${response.logStart} hw=${response.hw}`;
    case "epoch-end":
      return `epoch ${response.epoch} ends at ${response.endOffset}`;
    case "out-of-range":
      return `out of range ${response.logStart}..${response.leo}`;
    case "restart":
      return `restart at ${response.offset}`;
    case "error":
      return response.error;
  }
}

function describeFetch({ request, stage, response }: FetchExchange): string {
  const { leader, offset, logStart, leaderEpoch, lastFetchedEpoch, brokerEpoch } = request;
  const asked = `${leader}:${logStart}..${offset}@${lastFetchedEpoch}#${brokerEpoch} epoch=${leaderEpoch}`;
  return `${asked} ${response ? describeResponse(response) : stage}`;
}

function describeProposal({ isr, brokerEpochs, leaderEpoch, partitionEpoch }: AlterPartitionRequest): string {
  return `{${members(isr).map((id) => `${id}#${brokerEpochs[id]}`)}} epoch=${leaderEpoch} partition-epoch=${partitionEpoch}`;
}

function addBroker(facts: Record<string, string>, cluster: Cluster, broker: Broker): void {
  const { id, log } = broker;
  const { fetches, alterPartition } = linksOf(cluster, id);
  const open = hasLoadedLogs(broker);
  facts[`log.${id}`] = `${named(log.records.slice(log.segments[0]))} segments=${log.segments}`;
  facts[`disk.${id}`] = `flushed=${log.flushed} hw=${log.hwCheckpoint} start=${log.logStartCheckpoint}`;
  facts[`offsets.${id}`] = open
    ? `start=${log.logStart} lso=${cluster.nodes.lastStableOffset(broker)} hw=${log.hw} leo=${leo(log)}`
    : "";
  facts[`epochs.${id}`] = open ? `${log.epochs.map(({ epoch, startOffset }) => `${epoch}:${startOffset}`)}` : "";
  facts[`role.${id}`] = open ? describeRole(cluster, broker) : broker.status;
  facts[`fetches.${id}`] = fetches.flatMap((fetch) => (fetch ? describeFetch(fetch) : [])).join("; ");
  facts[`proposal.${id}`] = alterPartition ? describeProposal(alterPartition.request) : "";
}

/** What a client, or a leader that asked for an ISR change, was told. */
function describeAnswer(effect: Effect): string | never[] {
  switch (effect.kind) {
    case "produce-result":
      return `${effect.send.name} ${effect.result}${effect.stored ? ` at ${effect.stored.offset}` : ""}`;
    case "read":
      return `read [${effect.seen.map(({ record, offset }) => `${record.send.name} at ${offset}`)}]`;
    case "offset-listed":
      return `latest ${effect.offset}`;
    case "registered":
      return `clean-shutdown=${effect.cleanShutdown}`;
    case "offset-not-available":
      return "OFFSET_NOT_AVAILABLE";
    case "delete-refused":
    case "isr-refused":
      return effect.error;
    default:
      return [];
  }
}

export function factsOf(cluster: Cluster): Facts {
  const facts: Record<string, string> = {};
  addController(facts, cluster);
  for (const broker of cluster.brokers) addBroker(facts, cluster, broker);
  facts.answers = cluster.outbox.effects.flatMap(describeAnswer).join("; ");
  return facts;
}
