// A broker's process and disk, on Kafka's classes. BrokerServer cannot be stepped, so the order of a start and a stop is the model's.

import {
  type Broker,
  hasLoadedLogs,
  type Metadata,
  MODEL_NODES,
  type Nodes,
  type Outbox,
  UNKNOWN,
} from "../../model/index.ts";
import { type HostedCluster, thenFetch } from "./hosted-cluster.ts";

function publish(kafka: HostedCluster, broker: Broker, updates: readonly Metadata[], outbox: Outbox): void {
  for (const metadata of updates) {
    broker.metadata = metadata;
    kafka.at(
      broker,
      "metadata",
      { offset: metadata.offset, ...(metadata === updates.at(-1) && thenFetch(broker)) },
      outbox,
    );
  }
}

type ProcessCalls =
  | "start"
  | "loadFirstMetadata"
  | "handleRegistered"
  | "applyMetadata"
  | "stop"
  | "exit"
  | "crash"
  | "losePower"
  | "loseDisk";
type DiskCalls = "flush" | "roll" | "checkpointHighWatermark" | "checkpointLogStart";

export function processNodes(current: () => HostedCluster): Pick<Nodes, ProcessCalls | DiskCalls> {
  const end = (broker: Broker, op: string, fields: object, outbox: Outbox): void => {
    MODEL_NODES.crash(broker, outbox);
    current().at(broker, op, fields, outbox);
  };
  return {
    start(broker) {
      Object.assign(broker, { status: "starting", epoch: UNKNOWN });
      broker.cleanShutdownEpoch = current().at<number>(broker, "start", {});
    },
    loadFirstMetadata: (broker, metadata, outbox) => publish(current(), broker, [metadata], outbox),
    handleRegistered(broker, metadata, outbox) {
      Object.assign(broker, { status: "registered", epoch: metadata.brokerEpochs[broker.id] });
      publish(current(), broker, [metadata], outbox);
    },
    applyMetadata: (broker, updates, outbox) => publish(current(), broker, updates, outbox),
    stop(broker, outbox) {
      current().at(broker, "stop", {}, outbox);
      MODEL_NODES.stop(broker, outbox);
    },
    exit(broker, outbox) {
      outbox.messages.push({ kind: "heartbeat", broker: broker.id, wants: "exit" });
      end(broker, "exit", {}, outbox);
    },
    crash: (broker, outbox) => end(broker, "crash", {}, outbox),
    losePower: (broker, keep, outbox) => end(broker, "power-loss", { keep }, outbox),
    loseDisk: (broker, outbox) => end(broker, "disk-loss", {}, outbox),
    flush: (broker) => current().at(broker, hasLoadedLogs(broker) ? "flush" : "flush-disk", {}),
    roll: (broker) => current().at(broker, "roll", {}),
    checkpointHighWatermark: (broker) => current().at(broker, "checkpoint-hw", {}),
    checkpointLogStart: (broker) => current().at(broker, "checkpoint-log-start", {}),
  };
}
