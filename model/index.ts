// The model: a state machine of one partition's replication. Other folders import only this file. README.md has the tour.

// Read-only queries, with which a search aims its next event and a scenario keeps its clock.
export { type Broker, type BrokerStatus, isAlive, isRegistered, isServing } from "./broker/broker.ts";
export { hasLoadedLogs } from "./broker/lifecycle.ts";
export { TAIL_OFFSETS } from "./broker/serve-consumers.ts";
// The plain data that goes in and comes out.
export * from "./broker-set.ts";
export type { Controller } from "./controller/controller.ts";
export type * from "./effects.ts";
export * from "./events.ts";
export { type Facts, factsOf } from "./facts.ts";
export { exceedsMessageLag, isInGrace } from "./leader/isr.ts";
export { isLeader, type Leader } from "./leader/leadership.ts";
export { leo } from "./log/log.ts";
export * from "./log/records.ts";
export * from "./messages.ts";
export type { Metadata } from "./metadata.ts";
export { effectiveMinIsr } from "./metadata.ts";
export { MODEL_NODES, type Nodes } from "./nodes.ts";
export { type ReplicaSnapshot, type Snapshot, snapshot, snapshotAfter } from "./snapshot.ts";
export { denseMap } from "./support.ts";
// The machine: its first state, what can happen, one step, a copy, and the view from outside.
export {
  brokerOf,
  type Cluster,
  cloneCluster,
  controllerView,
  createCluster,
  currentLeader,
  linksOf,
} from "./world/cluster.ts";
// Schedules without races.
export { flow, type Held, quiesce } from "./world/fair-schedule.ts";
export { needsHealing } from "./world/faults.ts";
export { readMetrics } from "./world/metrics.ts";
export { CONTROLLER, isCutFromController, reachesController } from "./world/network.ts";
export { hasQuorum, isVoterUp, nextToCrash, type Quorum, type VoterId } from "./world/quorum.ts";
export {
  deliverableFetch,
  EVENT_OF_STAGE,
  faultPreventsCatchUp,
  isEvictable,
  READY,
  readySteps,
  waitsForFetchTimer,
} from "./world/ready.ts";
export { enabledEvents, isEnabled, step } from "./world/transitions.ts";
