// What a producer is promised when its write is answered.

import { type Effect, has, isServing, NO_TXN, NOBODY, type Snapshot, size } from "../../model/index.ts";
import { isCommitted } from "../committed.ts";
import { type ExemptionId, exempt, LOSS_PERMITTED } from "../exemptions.ts";
import { brokersIn, type History } from "../history.ts";
import { findLoss } from "../loss.ts";
import { idOf, idsOf } from "../naming.ts";
import { requiredCopies } from "../promise.ts";
import type { Evidence, Property } from "../property.ts";
import { actingLeader, replicaOf } from "../trace.ts";

/** A quick proof that no committed record is lost, which spares nearly every step the scan. */
function committedAreSafe(now: Snapshot, { matched, committed }: History): boolean {
  const leader = actingLeader(now);
  if (leader) return matched[leader.id] >= committed.length;
  return matched.some((end, id) => id > 0 && end >= committed.length);
}

/** Why the loss of this write would break no promise, if it would not. */
function findExcuse(history: History, index: number): ExemptionId | undefined {
  const { send, stored } = history.acknowledged[index];
  const { strictMinIsr, lostStorage, suspended, excusedAcks } = history.promised;
  if (isCommitted(history, stored))
    return send.acks === "all" || strictMinIsr || lostStorage === NOBODY ? undefined : "weak-acks";
  if (send.acks !== "all") return "weak-acks";
  // An unclean leader can bring back, and acknowledge, a record at an offset that other replicas were told to delete.
  if (history.promised.excusedAt > 0 && stored && stored.offset < history.deletedBelow) return "deleted";
  return suspended || index < excusedAcks ? "not-yet-recovered" : undefined;
}

export function findPromisedLoss(now: Snapshot, history: History): Evidence | undefined {
  if (!history.ackedUncommitted && committedAreSafe(now, history)) return undefined;
  return findLoss(now, history, 0, (evidence, index) => {
    const excuse = findExcuse(history, index);
    return excuse ? exempt(history, excuse) : evidence;
  });
}

/** Any loss at all, whether Kafka promises against it or not. */
export function findAnyLoss(now: Snapshot, history: History): Evidence | undefined {
  return findLoss(now, history, committedAreSafe(now, history) ? history.committedAcks : 0, (evidence) => evidence);
}

export const ackedWritesSurvive: Property<"acked-writes-survive"> = {
  id: "acked-writes-survive",
  statement: "An acknowledged write is never lost.",
  plainWords: {
    headline: "An acknowledged write is lost",
    meaning: "The producer counts this record as stored and will not resend it, but readers cannot get it.",
  },
  promisedWhen: "For acks=all, and for any other write once it is committed",
  exemptions: [...LOSS_PERMITTED, "weak-acks", "deleted"],
  afterStep: findPromisedLoss,
};

function isLateForTransaction(effect: Effect): boolean {
  return effect.kind === "produce-result" && ["INVALID_TXN_STATE", "INVALID_PRODUCER_EPOCH"].includes(effect.result);
}

export const minIsrEnforced: Property<"min-isr-enforced"> = {
  id: "min-isr-enforced",
  statement: "An acks=all write is refused, and appends nothing, exactly when the ISR is below min ISR.",
  plainWords: {
    headline: "A write got the wrong answer",
    meaning:
      "A write that asks for several copies must be refused when too few brokers are in sync to make them, and only then.",
  },
  promisedWhen: "Always, by the ISR and the min ISR that the leader knows of",
  exemptions: [],
  onClientEffect: {
    sent(effect, { effects, after }, history) {
      const broker = replicaOf(after, effect.broker);
      if (!broker.leads || !isServing(broker)) return undefined;
      const { name, acks, txn } = effect.send;
      // A write that comes too late for its transaction is refused for that first.
      if (txn !== NO_TXN && effects.some(isLateForTransaction) && !has(history.grown, broker.id)) return undefined;
      const required = requiredCopies(history.promised, broker.metadata);
      const mustRefuse = acks === "all" && size(broker.isr) < required;
      const refused = effects.some(
        (other) => other.kind === "produce-result" && other.result === "NOT_ENOUGH_REPLICAS",
      );
      if (refused === mustRefuse && !(refused && has(history.grown, broker.id))) return undefined;
      const did = refused === mustRefuse ? "refused but appended" : refused ? "refused" : "accepted";
      const message = `Broker ${idOf(history, broker.id)} ${did} ${name} (acks=${acks}) with ISR {${idsOf(history, broker.isr)}} and min ISR ${required}.`;
      return { record: name, broker: broker.id, message };
    },
  },
};

export const ackedCopies: Property<"acked-copies"> = {
  id: "acked-copies",
  statement: "At least min ISR replicas have appended an acks=all write by the time it is acknowledged.",
  plainWords: {
    headline: "A write was confirmed with too few copies",
    meaning: "The producer was told that the record is safe before enough brokers had it.",
  },
  promisedWhen: "Always",
  exemptions: ["deleted"],
  onClientEffect: {
    "produce-result"(effect, { after }, history) {
      if (effect.result !== "ok" || effect.send.acks !== "all") return undefined;
      const { send, stored, broker } = effect;
      const holders = stored ? brokersIn(history.appends, stored) : NOBODY;
      const required = requiredCopies(history.promised, replicaOf(after, broker).metadata);
      if (size(holders) >= required) return undefined;
      // A replica whose log starts above this offset counts as having it, even if a loss has since had the offset reused.
      if (stored && stored.offset < history.deletedBelow) return exempt(history, "deleted");
      const message = `${send.name} was acknowledged with acks=all when only {${idsOf(history, holders)}} had it; min ISR is ${required}.`;
      return { record: send.name, broker, message };
    },
  },
};
