// The model: a state machine of one partition's replication. Other folders import only this file. README.md has the tour.

// The machine: its first state, what can happen, one step, a copy, and the view from outside.

export { type Facts, factsOf } from "./facts.ts";
export { MODEL_NODES, type Nodes } from "./nodes.ts";
export { type ReplicaSnapshot, type Snapshot, snapshot, snapshotAfter } from "./snapshot.ts";
export {
  brokerOf,
  type Cluster,
  cloneCluster,
  controllerView,
  createCluster,
  currentLeader,
  linksOf,
} from "./world/cluster.ts";
export { flow, type Held, quiesce } from "./world/fair-schedule.ts";
export { isEnabled, step } from "./world/transitions.ts";

// The plain data that goes in and comes out.

export * from "./broker-set.ts";
export type * from "./effects.ts";
export * from "./events.ts";
export * from "./log/records.ts";
export * from "./messages.ts";
export { effectiveMinIsr, type Metadata } from "./metadata.ts";
export { denseMap } from "./support.ts";

// Read-only queries, with which a search aims its next event and a scenario keeps its clock.

export { type Broker, type BrokerStatus, isAlive, isRegistered, isServing } from "./broker/broker.ts";
export { hasLoadedLogs } from "./broker/lifecycle.ts";
export { TAIL_OFFSETS } from "./broker/serve-consumers.ts";
export type { Controller } from "./controller/controller.ts";
export { exceedsMessageLag, isInGrace } from "./leader/isr.ts";
export { isLeader, type Leader } from "./leader/leadership.ts";
export { Purgatory } from "./leader/purgatory.ts";
export { leo } from "./log/log.ts";
export { needsHealing } from "./world/faults.ts";
export { readMetrics } from "./world/metrics.ts";
export { CONTROLLER, isCutFromController, reachesController } from "./world/network.ts";
export { hasQuorum, isVoterUp, nextToCrash, type VoterId } from "./world/quorum.ts";
export {
  deliverableFetch,
  EVENT_OF_STAGE,
  faultPreventsCatchUp,
  isEvictable,
  READY,
  readySteps,
  waitsForFetchTimer,
} from "./world/ready.ts";
