// Moving a partition takes two changes. The first adds the new replicas beside the old. Once they have joined the ISR
// like any follower, the second drops the old ones.

import type { Rules } from "../../settings/rules.ts";
import { MAX_REPLICAS } from "../../settings/table.ts";
import { type BrokerId, containsAll, has, members, NOBODY, setOf, size } from "../broker-set.ts";
import type { Outbox } from "../messages.ts";
import { appendToMetadataLog, type Controller } from "./controller.ts";
import type { DraftPartition } from "./partition-change.ts";

/** Kafka fails a request that would elect a replica which it is only just adding, since that has no log directory yet. */
export function acceptsReassignment({ metadata }: Controller, wanted: readonly BrokerId[]): boolean {
  const { partition, fenced, shuttingDown } = metadata;
  if (wanted.length === 0 || wanted.length > MAX_REPLICAS || size(setOf(wanted)) < wanted.length) return false;
  if (wanted.join() === partition.replicas.join()) return false;
  const added = setOf(wanted) & ~partition.assigned;
  return partition.isr !== NOBODY || (added & partition.elr & ~fenced & ~shuttingDown) === NOBODY;
}

/** It starts from the current list, moving or not. Kafka: ReplicationControlManager.changePartitionReassignment. */
export function reassign(controller: Controller, wanted: readonly BrokerId[], outbox: Outbox): void {
  const old = controller.metadata.partition;
  const adding = setOf(wanted) & ~old.assigned;
  const removing = old.assigned & ~setOf(wanted);
  const proposal = {
    replicas: [...wanted, ...members(removing)],
    assigned: old.assigned | adding,
    // Kafka keeps each of an unfinished reassignment's lists unless the new one has entries of its own for it.
    adding: controller.rules.reassignmentReplaced ? (adding | old.adding) & ~removing : adding || old.adding,
    removing: controller.rules.reassignmentReplaced ? removing : removing || old.removing,
  };
  appendToMetadataLog(controller, controller.metadata, { proposal, election: "online" }, outbox);
}

/** Kafka's PartitionReassignmentReplicas.maybeCompleteReassignment does not consult min ISR. */
export function completeReassignment(rules: Rules, minInsyncReplicas: number, target: DraftPartition): void {
  const { reassignmentAwaits, reassignmentKeepsMinIsr } = rules;
  const { adding, removing } = target;
  if ((adding | removing) === NOBODY) return;
  const isr = target.isr & ~removing;
  const assigned = target.assigned & ~removing;
  const shrinking = size(adding) < size(removing);
  const awaitsAll = reassignmentAwaits === "target" || (reassignmentAwaits === "target-if-shrinking" && shrinking);
  if (isr === NOBODY || !containsAll(isr, awaitsAll ? assigned : adding)) return;
  // Kafka also waits for all that are being added. That matters only if one of them is being removed as well.
  if (reassignmentAwaits === "target-if-shrinking" && !rules.firstModel && !containsAll(isr, adding)) return;
  if (reassignmentKeepsMinIsr && size(isr) < Math.min(minInsyncReplicas, size(assigned))) return;
  target.replicas = target.replicas.filter((id) => has(assigned, id));
  target.assigned = assigned;
  target.isr = isr;
  target.adding = target.removing = NOBODY;
}
