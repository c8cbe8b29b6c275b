// The high watermark (HW) divides a log: records below it are committed, which means that every in-sync replica has
// them. The leader raises it to the shortest log among those that it must wait for.

import type { Broker } from "../broker/broker.ts";
import { type BrokerId, type BrokerSet, has, size } from "../broker-set.ts";
import { leo, resolveHighWatermark, setHighWatermark } from "../log/log.ts";
import type { Outbox } from "../messages.ts";
import { effectiveMinIsr } from "../metadata.ts";
import { isIsrEligible } from "./isr.ts";
import type { Leader } from "./leadership.ts";

export function isUnderMinIsr({ rules, metadata }: Broker, isr: BrokerSet): boolean {
  return size(isr) < effectiveMinIsr(rules, metadata);
}

/**
 * The ISR with any member that the leader has asked to add. The controller may have admitted it already, and could
 * elect it, so it counts from the moment of asking. A member to be removed counts until the answer (KIP-497).
 */
export function maximalIsr({ rules, leadership: { isr, pending } }: Leader): BrokerSet {
  return pending && rules.maximalIsr ? isr | pending.isr : isr;
}

/** Joining the ISR takes reaching the HW. On a busy partition a follower never would, unless the HW waited for it. */
function isAboutToJoin(leader: Leader, id: BrokerId): boolean {
  const { gracePeriod } = leader.rules;
  if (gracePeriod === "none" || !leader.leadership.replicas[id].recentlyCaughtUp) return false;
  return gracePeriod === "all" || isIsrEligible(leader, id);
}

/**
 * Runs after an append, a fetch from a new offset, new metadata and a confirmed ISR change; never just because time
 * has passed. Kafka: Partition.maybeIncrementLeaderHW.
 */
export function maybeIncrementHighWatermark(leader: Leader, outbox: Outbox): void {
  const { rules, log, leadership } = leader;
  // From 3.7 nothing commits below min ISR, whatever its acks, so a committed record has at least that many copies.
  if (rules.strictMinIsr && isUnderMinIsr(leader, leadership.isr)) return;
  // Kafka's leader goes by the min ISR in its own metadata, though the controller may have filled the ELR by a higher one.
  if (rules.minIsrInResponse && size(leadership.isr) < leadership.confirmedMinIsr) return;
  const awaited = maximalIsr(leader);
  let candidate = leo(log);
  for (const id of leader.metadata.partition.replicas) {
    const replica = leadership.replicas[id];
    if (id === leader.id || replica.leo >= candidate) continue;
    if (has(awaited, id) || isAboutToJoin(leader, id)) candidate = replica.leo;
  }
  resolveHighWatermark(log, rules);
  if (candidate <= log.hw) return;
  setHighWatermark(log, candidate);
  resolveHighWatermark(log, rules);
  outbox.effects.push({ kind: "hw-advanced", broker: leader.id });
}
