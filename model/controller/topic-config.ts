// An operator changes the topic's settings while it runs. Kafka: ConfigurationControlManager.

import { members, NO_LEADER, NOBODY } from "../broker-set.ts";
import type { Outbox } from "../messages.ts";
import { copyPartition } from "../metadata.ts";
import { appendToMetadataLog, type Controller } from "./controller.ts";

/** The ELR rested on the old value: under a lower one, records commit without its members. So it is emptied. */
export function alterMinIsr(controller: Controller, minInsyncReplicas: number, outbox: Outbox): void {
  const old = controller.metadata.partition;
  const cleared = copyPartition({
    ...old,
    elr: NOBODY,
    lastKnownLeader: NO_LEADER,
    partitionEpoch: old.partitionEpoch + 1,
  });
  const hasElr = old.elr !== NOBODY || old.lastKnownLeader !== NO_LEADER;
  // Kafka forgets to update its index from brokers to the ELRs that they are in.
  if (!controller.rules.firstModel) controller.staleElrEntries = [...controller.staleElrEntries, ...members(old.elr)];
  const metadata = { ...controller.metadata, minInsyncReplicas, partition: hasElr ? cleared : old };
  // Under the repair that makes a reassignment wait for min ISR, a lower value can be what it was waiting for.
  const isMoving = (old.adding | old.removing) !== NOBODY;
  const waits = controller.rules.reassignmentKeepsMinIsr && old.leader !== NO_LEADER && isMoving;
  appendToMetadataLog(controller, metadata, waits ? { proposal: {}, election: "online" } : undefined, outbox);
}

/** Elects nobody until the next scan or broker event. */
export function alterUncleanElection(controller: Controller, uncleanLeaderElection: boolean, outbox: Outbox): void {
  appendToMetadataLog(controller, { ...controller.metadata, uncleanLeaderElection }, undefined, outbox);
}
