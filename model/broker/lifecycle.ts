// How a broker's process starts and ends, and what is left on its disk afterwards. It starts, registers with the
// controller, catches up on metadata and asks to be unfenced. Kafka: BrokerServer and BrokerLifecycleManager.

import { has, NO_LEADER } from "../broker-set.ts";
import { stopLeading } from "../leader/leadership.ts";
import {
  checkpointHighWatermark,
  checkpointLogStart,
  emptyLog,
  endAtLastBatch,
  flush,
  recover,
  truncateTo,
} from "../log/log.ts";
import { takeSnapshot } from "../log/producer-snapshots.ts";
import type { LogRecord } from "../log/records.ts";
import { type Outbox, UNKNOWN } from "../messages.ts";
import type { Metadata } from "../metadata.ts";
import { loadMetadata } from "./apply-metadata.ts";
import { type Broker, holdsReplica, isAlive } from "./broker.ts";

export function start(broker: Broker): void {
  broker.status = "starting";
  broker.epoch = UNKNOWN;
  if (broker.rules.firstModel) recover(broker.log, broker.rules, false);
}

/** A process opens its logs only once it has read the metadata log to its end. Kafka: BrokerMetadataPublisher. */
export function loadFirstMetadata(broker: Broker, metadata: Metadata, outbox: Outbox): void {
  recover(broker.log, broker.rules, broker.cleanShutdownEpoch !== UNKNOWN);
  loadMetadata(broker, metadata, outbox);
}

/** One that has not registered loads them only in order to follow. */
export function hasLoadedLogs(broker: Broker): boolean {
  return broker.status === "starting" ? broker.fetcher !== undefined : isAlive(broker);
}

/**
 * A starting broker reads the metadata log without waiting to be registered, and so can fetch with no broker epoch.
 * Were it still named as leader, nobody could reach it, so that case is left out.
 */
export function canLoadEarly({ id, status, rules, fetcher }: Broker, { partition }: Metadata): boolean {
  const follows = partition.leader !== id && partition.leader !== NO_LEADER && has(partition.assigned, id);
  return status === "starting" && !fetcher && follows && rules.kraft && !rules.fetchAfterRegistration;
}

export function requestRegistration({ id, cleanShutdownEpoch }: Broker, outbox: Outbox): void {
  outbox.messages.push({ kind: "registration", broker: id, cleanShutdownEpoch });
}

/** It fetches from here on at the latest, but serves nobody until it is unfenced. */
export function handleRegistered(broker: Broker, metadata: Metadata, outbox: Outbox): void {
  const load = hasLoadedLogs(broker) ? loadMetadata : loadFirstMetadata;
  broker.epoch = metadata.brokerEpochs[broker.id];
  broker.status = "registered";
  load(broker, metadata, outbox);
}

export function requestUnfencing({ id }: Broker, outbox: Outbox): void {
  outbox.messages.push({ kind: "heartbeat", broker: id, wants: "unfencing" });
}

export function handleUnfenced(broker: Broker): void {
  broker.status = "running";
}

/** SIGTERM. It asks the controller to move its work elsewhere, and goes on serving until it exits. */
export function stop(broker: Broker, outbox: Outbox): void {
  broker.status = "stopping";
  outbox.messages.push({ kind: "heartbeat", broker: broker.id, wants: "controlled-shutdown" });
}

/** The end of a clean shutdown: all is written to disk, with a marker that says so. Kafka: LogManager.shutdown. */
export function exit(broker: Broker, outbox: Outbox): void {
  outbox.messages.push({ kind: "heartbeat", broker: broker.id, wants: "exit" });
  crash(broker, outbox);
  flush(broker.log);
  takeSnapshot(broker.log);
  if (holdsReplica(broker)) checkpointHighWatermark(broker.log);
  checkpointLogStart(broker.log, broker.rules);
  broker.cleanShutdownEpoch = broker.epoch;
}

/** kill -9. Memory is gone, but no record is: unflushed ones are in the page cache, which is the operating system's. */
export function crash(broker: Broker, outbox: Outbox): void {
  if (!isAlive(broker)) return;
  // Opening the logs deleted the marker of the last clean shutdown.
  if (hasLoadedLogs(broker) || broker.rules.firstModel) broker.cleanShutdownEpoch = UNKNOWN;
  stopLeading(broker, "NETWORK_EXCEPTION", outbox);
  broker.status = "down";
  endAtLastBatch(broker.log);
  broker.fetcher = undefined;
  broker.awaitsAlterPartition = false;
  broker.leaderEpoch = broker.partitionEpoch = UNKNOWN;
}

function noteLoss({ id }: Broker, records: readonly LogRecord[], outbox: Outbox): void {
  if (records.length > 0) outbox.effects.push({ kind: "storage-lost", broker: id, records });
}

/** The page cache goes too. `keep` of the unflushed records happen to have reached the disk. */
export function losePower(broker: Broker, keep: number, outbox: Outbox): void {
  crash(broker, outbox);
  const { log } = broker;
  const epochs = log.epochs.slice();
  noteLoss(broker, truncateTo(log, log.flushed + keep), outbox);
  // The file of leader epochs is always flushed.
  log.epochs.splice(0, Infinity, ...epochs);
  flush(log);
}

export function loseDisk(broker: Broker, outbox: Outbox): void {
  crash(broker, outbox);
  noteLoss(broker, broker.log.records.slice(broker.log.logStart), outbox);
  broker.log = emptyLog();
  broker.cleanShutdownEpoch = UNKNOWN;
}
