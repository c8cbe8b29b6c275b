// Whatever prompts a change of the partition, it goes through the same steps: finish a reassignment if that is now
// possible, work out the ELR, make sure of a leader, and raise the epochs. Kafka: PartitionChangeBuilder.

import type { Rules } from "../../settings/rules.ts";
import { type BrokerId, type BrokerSet, containsAll, NO_LEADER, NOBODY, only, size, without } from "../broker-set.ts";
import type { ElectionKind } from "../effects.ts";
import { copyPartition, effectiveMinIsr, type Metadata, type PartitionRegistration } from "../metadata.ts";
import { chooseLeader, type ElectionType } from "./election.ts";
import { completeReassignment } from "./reassignment.ts";

/** The partition while those steps work on it. */
export type DraftPartition = { -readonly [Field in keyof PartitionRegistration]: PartitionRegistration[Field] };

export interface ChangeRequest {
  readonly proposal: Partial<Pick<PartitionRegistration, "isr" | "replicas" | "assigned" | "adding" | "removing">>;
  readonly election: ElectionType;
  /** A broker that has just registered after an unclean shutdown. */
  readonly unclean?: BrokerSet;
  readonly proposedByLeader?: boolean;
  /** How often its record is written. Each copy raises the epochs. */
  readonly times?: number;
}

interface PartitionChange {
  readonly partition: PartitionRegistration;
  /** Set when a new leader was chosen. */
  readonly election: ElectionKind | undefined;
}

/**
 * While the ISR is below min ISR the high watermark stands still. So a replica that leaves such an ISR misses nothing
 * that commits, and can safely lead later: it is an eligible leader replica (KIP-966). Once the ISR is back at min
 * ISR, records commit again, and the ELR is emptied.
 */
function populateElr(rules: Rules, metadata: Metadata, target: DraftPartition, unclean: BrokerSet): void {
  const { isr, elr, assigned } = metadata.partition;
  // A replica that a reassignment removed can stay in the ELR. If a later one adds it back, its log is long deleted.
  const barred = unclean | (rules.addedReplicaLeavesElr ? target.assigned & ~assigned : NOBODY);
  target.elr = size(target.isr) >= effectiveMinIsr(rules, metadata) ? NOBODY : (elr | isr) & ~target.isr & ~barred;
}

/** A leader from outside the ISR begins a new one by itself. After an unclean election its log is the new truth. */
function installLeader(rules: Rules, target: DraftPartition, leader: BrokerId, how: ElectionKind): void {
  const unclean = how === "unclean" || how === "last-known-leader";
  if (unclean || how === "elr") target.isr = only(leader);
  target.elr = unclean ? NOBODY : without(target.elr, leader);
  if (rules.elr) target.lastKnownLeader = leader === NO_LEADER ? target.leader : NO_LEADER;
  target.leader = leader;
}

/** A new leader epoch makes every follower check its log again, and shuts out a replica that was removed. */
function bumpsLeaderEpoch(
  rules: Rules,
  old: PartitionRegistration,
  target: DraftPartition,
  request: ChangeRequest,
): boolean {
  if (target.leader !== old.leader || !containsAll(target.assigned, old.assigned)) return true;
  if (rules.shrinkBumpsEpoch === "never" || containsAll(target.isr, old.isr)) return false;
  return rules.shrinkBumpsEpoch === "always" || !request.proposedByLeader;
}

function isNoOp(old: PartitionRegistration, target: DraftPartition): boolean {
  const sameOrder = target.replicas === old.replicas || target.replicas.join() === old.replicas.join();
  const sameMove = target.adding === old.adding && target.removing === old.removing;
  return sameOrder && sameMove && target.leader === old.leader && target.isr === old.isr && target.elr === old.elr;
}

/** Returns the same registration when nothing changes. */
export function buildChange(rules: Rules, metadata: Metadata, request: ChangeRequest): PartitionChange {
  const old = metadata.partition;
  const target: DraftPartition = Object.assign(copyPartition(old), request.proposal);
  completeReassignment(rules, metadata.minInsyncReplicas, target);
  if (rules.elr) populateElr(rules, metadata, target, request.unclean ?? NOBODY);
  const [leader, how] = chooseLeader(rules, metadata, target, request.election);
  if (leader !== old.leader) installLeader(rules, target, leader, how);
  // The election may have changed the ISR, and so let a reassignment finish. Only the repair checks that.
  if (rules.reassignmentAfterElection && leader !== old.leader)
    completeReassignment(rules, metadata.minInsyncReplicas, target);
  // Without ELR an empty ISR is never written: the last member stays listed, and is elected when it returns.
  if (target.isr === NOBODY && !rules.elr) target.isr = old.isr;
  if (isNoOp(old, target)) return { partition: old, election: undefined };
  const { times = 1 } = request;
  if (bumpsLeaderEpoch(rules, old, target, request)) target.leaderEpoch += times;
  target.partitionEpoch += times;
  return { partition: target, election: leader === old.leader || leader === NO_LEADER ? undefined : how };
}
