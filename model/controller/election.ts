// An election is no vote, and nobody's log is looked at. The controller picks the first replica in the assignment that
// is up and known to hold every committed record. Picking any other is an unclean election, and can lose data.

import type { Rules } from "../../settings/rules.ts";
import { type BrokerId, has, NO_LEADER, NOBODY } from "../broker-set.ts";
import type { ElectionKind } from "../effects.ts";
import type { Outbox } from "../messages.ts";
import type { Metadata, PartitionRegistration } from "../metadata.ts";
import { appendToMetadataLog, type Controller } from "./controller.ts";
import { buildChange } from "./partition-change.ts";

/** `online` keeps or finds a clean leader; `preferred` tries the first replica; `unclean` settles for any that is up. */
export type ElectionType = "online" | "preferred" | "unclean";

/** The election that follows a broker's coming or going. */
export function automaticElection({ rules, metadata }: Controller): ElectionType {
  return (metadata.uncleanLeaderElection && rules.uncleanSettingHonoured) || !rules.cleanElection
    ? "unclean"
    : "online";
}

/** Kafka: PartitionChangeBuilder.electAnyLeader and electPreferredLeader. */
export function chooseLeader(
  rules: Rules,
  metadata: Metadata,
  target: PartitionRegistration,
  election: ElectionType,
): [BrokerId, ElectionKind] {
  const acceptable = target.assigned & ~metadata.fenced & ~metadata.shuttingDown;
  const valid = acceptable & (target.isr === NOBODY ? target.elr : target.isr);
  const preferred = target.replicas[0];
  if (election === "preferred" && has(valid, preferred)) return [preferred, "preferred"];
  if (has(valid, target.leader)) return [target.leader, "clean"];
  const first = target.replicas.find((id) => has(valid, id));
  if (first) return [first, has(target.elr, first) ? "elr" : "clean"];
  // With nobody left to trust, the last leader is the best guess. That is unclean, and happens whatever the setting says.
  const { lastKnownLeader } = target;
  const returned = rules.lastLeaderActive ? has(acceptable, lastKnownLeader) : lastKnownLeader !== NO_LEADER;
  if ((target.isr | target.elr) === NOBODY && returned) return [lastKnownLeader, "last-known-leader"];
  const anyone = election === "unclean" ? target.replicas.find((id) => has(acceptable, id)) : undefined;
  return anyone ? [anyone, "unclean"] : [NO_LEADER, "clean"];
}

/** Whether an election that an operator asks for would choose a new leader, or finish a reassignment by the way. */
export function wouldElect({ rules, metadata }: Controller, election: "preferred" | "unclean"): boolean {
  const { leader, replicas } = metadata.partition;
  if (election === "preferred" ? leader === replicas[0] : leader !== NO_LEADER) return false;
  const change = buildChange(rules, metadata, { proposal: {}, election });
  return rules.kraft && !rules.firstModel ? change.partition !== metadata.partition : change.election !== undefined;
}

export function electLeader(controller: Controller, election: "preferred" | "unclean", outbox: Outbox): void {
  appendToMetadataLog(controller, controller.metadata, { proposal: {}, election }, outbox);
}

/** Now and then the controller looks for partitions that only an unclean election can give a leader. */
export function scanForUncleanElection(controller: Controller, outbox: Outbox): void {
  electLeader(controller, "unclean", outbox);
}
