// Everything that the world can ask of a broker or of the controller. Kafka's own classes can stand in for these
// (kafka/embedded), under the same network, faults, clients and properties.

import { applyMetadata } from "./broker/apply-metadata.ts";
import type { Broker } from "./broker/broker.ts";
import { deleteRecords, expireSegments, lowWatermark } from "./broker/deletion.ts";
import {
  crash,
  exit,
  handleRegistered,
  loadFirstMetadata,
  loseDisk,
  losePower,
  start,
  stop,
} from "./broker/lifecycle.ts";
import { listLatestOffset, readable } from "./broker/serve-consumers.ts";
import { handleAlterPartition } from "./controller/alter-partition.ts";
import { fenceBroker, handleHeartbeat, registerBroker } from "./controller/brokers.ts";
import { type Controller, newController } from "./controller/controller.ts";
import { electLeader, scanForUncleanElection, wouldElect } from "./controller/election.ts";
import { reassign } from "./controller/reassignment.ts";
import { alterMinIsr, alterUncleanElection } from "./controller/topic-config.ts";
import { handleFetchResponse } from "./follower/fetcher.ts";
import { handleAlterPartitionResponse, runOutLagTimer, shrinkIsr } from "./leader/isr.ts";
import { answerFetch, handleFetch, handleStrayFetch } from "./leader/serve-fetch.ts";
import { answerReplicatedWrite, handleProduce, timeOutWrite } from "./leader/serve-produce.ts";
import { checkpointHighWatermark, checkpointLogStart, flush, lastStableOffset, roll } from "./log/log.ts";

export const MODEL_NODES = {
  // A broker's process and its disk.
  start,
  loadFirstMetadata,
  handleRegistered,
  applyMetadata,
  stop,
  exit,
  crash,
  losePower,
  loseDisk,
  flush: ({ log }: Broker): void => flush(log),
  roll: ({ log }: Broker): void => roll(log),
  checkpointHighWatermark: ({ log }: Broker): void => checkpointHighWatermark(log),
  checkpointLogStart: ({ log, rules }: Broker): void => checkpointLogStart(log, rules),
  expireSegments,

  // Replication.
  handleFetch,
  handleStrayFetch,
  answerFetch,
  handleFetchResponse,
  shrinkIsr,
  runOutLagTimer,
  handleAlterPartitionResponse,

  // Serving clients.
  handleProduce,
  answerReplicatedWrite,
  timeOutWrite,
  readable,
  listLatestOffset,
  deleteRecords,
  lastStableOffset: ({ log, rules }: Broker): number => lastStableOffset(log, rules),
  lowWatermark,

  // The controller. A run begins with `newController`.
  newController,
  registerBroker,
  handleHeartbeat,
  fenceBroker,
  handleAlterPartition,
  wouldElect,
  electLeader,
  scanForUncleanElection,
  reassign,
  alterMinIsr,
  alterUncleanElection,
  /** Another voter takes over. The model's controller has no state but the log, which every voter has. */
  failOver: (_: Controller): void => {},
};

export type Nodes = typeof MODEL_NODES;
