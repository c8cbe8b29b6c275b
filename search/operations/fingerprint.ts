import { type Broker, type Cluster, linksOf, type Metadata } from "../../model/index.ts";
import type { Simulation } from "../../scenario/simulation.ts";

function describeMetadata({ partition, fenced, shuttingDown }: Metadata): string {
  const { replicas, adding, removing, isr, elr, lastKnownLeader, leader, leaderEpoch } = partition;
  return `${replicas} ${adding} ${removing} ${isr} ${elr} ${lastKnownLeader} ${leader} ${leaderEpoch} ${fenced} ${shuttingDown}`;
}

function describeBroker(cluster: Cluster, broker: Broker): string {
  const { id, status, log, leadership, fetcher } = broker;
  if (status === "destroyed") return status;
  const { cut, lagging, behind, alterPartition, fetches } = linksOf(cluster, id);
  const records = log.records.map((record) => `${record.send.name}@${record.epoch}`);
  const disk = `${cut} ${lagging}${behind ? "!" : ""} ${records} ${log.flushed} ${log.hwCheckpoint} ${log.epochs.map(Object.values)}`;
  if (status === "down" || status === "starting") return `${status} ${disk} ${broker.cleanShutdownEpoch >= 0}`;
  const unread = cluster.controller.log.slice(broker.metadata.offset).map(describeMetadata);
  const followers = leadership?.replicas.map(
    ({ leo, recentlyCaughtUp, brokerEpoch }, peer) =>
      `${leo}${recentlyCaughtUp}${brokerEpoch === broker.metadata.brokerEpochs[peer]}`,
  );
  const leading =
    leadership &&
    `${leadership.isr} ${leadership.pending?.isr} ${leadership.epochStartOffset} ${leadership.purgatory.list().map(({ offset }) => offset)} ${followers}`;
  const fetch = fetcher && fetches[fetcher.leader];
  return `${status} ${disk} ${log.hw} ${unread} ${leading} ${alterPartition?.request.isr} ${fetcher?.state} ${fetch?.stage} ${fetch?.request.leaderEpoch}`;
}

/** Equal for two simulations at rest that every further operation treats alike. Counters that only rise are left out. */
export function fingerprint(simulation: Simulation): string {
  const { cluster, history } = simulation.execution;
  const acknowledged = history.acknowledged.map(({ send, stored }) => `${send.name}@${stored?.offset}`);
  const brokers = cluster.brokers.map((broker) => describeBroker(cluster, broker)).join("|");
  const { active, down, destroyed } = cluster.quorum;
  return `${active} ${down.toSorted()} ${destroyed.toSorted()}|${describeMetadata(history.metadata)}|${brokers}|${acknowledged}|${simulation.replicationHeld}|${simulation.delayed}|${simulation.clock.describe(cluster)}`;
}
