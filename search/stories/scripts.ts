// How each of Kafka's defects and bugs loses an acknowledged write, told for any number of replicas. A script only
// proposes a schedule: fit.ts executes it, and judges what came of it.

import { WAIT } from "../../scenario/operations.ts";
import type { Operation } from "../../scenario/scenario.ts";
import type { DefectId } from "../../settings/known-defects.ts";
import type { Safeguard } from "../../settings/safeguards.ts";
import type { Settings } from "../../settings/settings.ts";
import type { Outage, Stage } from "./stage.ts";

export type Script =
  | { readonly race: (stage: Stage) => void }
  | { readonly operations: (settings: Settings, outage: Outage) => Operation[] };

/** Leadership goes 2, 1, 2. The followers truncate for broker 1, and broker 2 hears of both changes at once. */
function mergedMetadata(stage: Stage): void {
  const followers = stage.replicasFrom(3);
  stage.handOver();
  stage.write(2, "m1", followers);
  stage.play({ type: "elect" });
  stage.hear(1, ...followers);
  stage.fetch(...followers);
  stage.dismiss(1);
  stage.play({ type: "metadata", broker: 2, merged: true });
  stage.at(2, "produce-response");
  stage.dismiss(2);
  stage.hear(3);
}

/** The leader has just been told of one ISR change. It asks to admit broker 2, and then reads of that first change. */
function forgetExpansion(stage: Stage): void {
  stage.at(1, "alter-partition-response");
  stage.fetch(2);
  stage.hear(1);
  stage.play({ type: "grace-end", broker: 1, follower: 2 });
  stage.write(1, "m1", stage.replicasFrom(3));
  stage.at(1, "alter-partition");
  stage.dismiss(1);
  stage.hear(2);
}

function expansionAfterShrink(stage: Stage): void {
  stage.evict(1, 2);
  stage.at(2, "heal");
  forgetExpansion(stage);
}

function expansionAfterExpansion(stage: Stage): void {
  stage.takeOut(2, 3);
  stage.bringBack(2, 3);
  stage.hear(1, 2, ...stage.replicasFrom(3));
  stage.fetch(3);
  stage.at(1, "alter-partition");
  forgetExpansion(stage);
}

/** Broker 1 alone has m1 when it goes. Retention passes that offset before it is back, so it never learns to truncate. */
function retryAfterDeletion(stage: Stage): void {
  stage.produce(1, "m1", "idempotent");
  stage.takeOut(1);
  stage.flow();
  stage.produce(2, "m2");
  stage.flow();
  stage.play({ type: "retention", broker: 2, offset: 1 });
  stage.bringBack(1);
  stage.flow();
  stage.play({ type: "elect" });
  stage.flow();
  stage.play({ type: "retry", broker: 1, record: "m1" });
  stage.flow();
}

/** The request to admit broker 2 arrives after it has restarted without m1. `beforeFetch` shapes what that request says. */
function admitAfterRestart(stage: Stage, beforeFetch?: () => void): void {
  stage.evict(1, 2);
  stage.flow();
  stage.write(1, "m1", stage.replicasFrom(3));
  beforeFetch?.();
  stage.at(2, "heal");
  stage.fetch(2, 2);
  stage.ask(2);
  stage.wipe(2);
  stage.at(2, "fence");
  stage.bringBack(2);
  stage.at(1, "alter-partition");
  stage.dismiss(1);
  stage.hear(2);
}

function unregisteredFetch(stage: Stage): void {
  admitAfterRestart(stage, () => {
    if (!stage.play({ type: "crash", broker: 2 })) stage.wipe(2);
    stage.at(2, "start", "load-metadata");
  });
}

/** The leader restarts without m1, and registers before the controller has noticed that it was gone. */
function registrationKeepsIsr(stage: Stage): void {
  stage.write(1, "m1", stage.replicasFrom(2));
  stage.wipe(1);
  stage.at(1, "start");
  stage.play({ type: "register", broker: 1, early: true });
  stage.at(1, "unfence", "metadata");
}

/** Broker 1 tells broker 3 to cut m1 off. That answer arrives when broker 1 next leads, and m2 stands at that offset. */
function staleFetchResponse(stage: Stage): void {
  stage.handOver();
  stage.produce(2, "m1");
  stage.fetch(3);
  stage.play({ type: "elect" });
  stage.hear(...stage.replicasFrom(1));
  stage.ask(3);
  stage.fetch(2);
  stage.takeOut(1);
  stage.flow();
  stage.produce(2, "m2");
  stage.bringBack(1);
  stage.flow();
  stage.play({ type: "elect" });
  stage.hear(3);
  stage.play({ type: "fetch-response", broker: 3, leader: 1 });
  stage.dismiss(2, 1);
  stage.hear(3);
}

/** A new leader has m1, but not yet the news that it committed, and so admits a follower that lacks it. */
function joinAgainstStaleHighWatermark(stage: Stage): void {
  stage.takeOut(3);
  stage.handOver();
  stage.write(2, "m1", [1, ...stage.replicasFrom(4)]);
  stage.play({ type: "elect" });
  stage.bringBack(3);
  stage.hear(1, 3);
  stage.play({ type: "fetch", broker: 3, leader: 1 });
  stage.at(1, "alter-partition");
  stage.dismiss(2, 1);
  stage.hear(3);
}

/** Takes brokers `first` to `last` out of the ISR. Only a stop tells the controller; any other outage needs a wait. */
function takeOut(outage: Outage, first: number, last: number): Operation[] {
  const brokers = Array.from({ length: Math.max(0, last - first + 1) }, (_, index) => first + index);
  return brokers.flatMap((broker): Operation[] => [{ type: outage, broker }, ...(outage === "stop" ? [] : [WAIT])]);
}

/** The last follower to leave is in the ELR. It is removed, misses m1, and is added back while there is no leader. */
function removedReplicaInElr({ replicationFactor: last }: Settings, outage: Outage): Operation[] {
  return [
    ...takeOut(outage, 2, last),
    { type: "reassign", replicas: [1] },
    { type: "produce", record: "m1" },
    ...takeOut(outage, 1, 1),
    { type: "reassign", replicas: [1, last] },
    { type: outage === "isolate" ? "heal" : "start", broker: last },
  ];
}

/** The partition moves to the leader and a replica that is down, which leaves one copy of m1. */
function earlyReassignment({ replicationFactor: last }: Settings, outage: Outage): Operation[] {
  return [
    ...takeOut(outage, last, last),
    { type: "produce", record: "m1" },
    { type: "reassign", replicas: [1, last] },
    { type: "destroy", broker: 1 },
  ];
}

/** Two replicas move while too few are in sync. m1 is written between the arrivals, and the second costs it a copy. */
function reassignmentBelowMinIsr(
  { replicationFactor: last, minInsyncReplicas, brokers }: Settings,
  outage: Outage,
): Operation[] {
  if (brokers < last + 2) return [];
  const replicas = Array.from({ length: last }, (_, index) => index + 3);
  const inSync = replicas.filter((id) => id < minInsyncReplicas || id > last);
  return [
    ...takeOut(outage, minInsyncReplicas, last),
    ...takeOut(outage, last + 2, last + 2),
    { type: "reassign", replicas },
    { type: "produce", record: "m1" },
    { type: outage === "isolate" ? "heal" : "start", broker: last + 2 },
    ...inSync.map((broker): Operation => ({ type: "destroy", broker })),
  ];
}

/** A defect has no script if it loses nothing by itself, or only after a change of the settings under test. */
export const DEFECT_SCRIPTS: Readonly<Partial<Record<DefectId, readonly Script[]>>> = {
  "merged-metadata": [{ race: mergedMetadata }],
  "forgotten-expansion": [{ race: expansionAfterShrink }, { race: expansionAfterExpansion }],
  "removed-replica-in-elr": [{ operations: removedReplicaInElr }],
  "retry-after-deletion": [{ race: retryAfterDeletion }],
  "unregistered-fetch": [{ race: unregisteredFetch }],
  "reassignment-below-min-isr": [{ operations: reassignmentBelowMinIsr }],
  "registration-keeps-isr": [{ race: registrationKeepsIsr }],
  "stale-fetch-response": [{ race: staleFetchResponse }],
  "early-reassignment": [{ operations: earlyReassignment }],
  "restarted-follower-admitted": [{ race: admitAfterRestart }],
};

/** Bugs that Kafka fixed before 3.0, by the safeguard that did so. */
export const BUG_SCRIPTS: Readonly<Partial<Record<Safeguard, readonly Script[]>>> = {
  "join-at-epoch-start": [{ race: joinAgainstStaleHighWatermark }],
};
