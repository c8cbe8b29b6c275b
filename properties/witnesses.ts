import { containsAll, type Effect, type ElectionKind } from "../model/index.ts";
import type { History } from "./history.ts";
import type { TraceStep } from "./trace.ts";

/** Situations that a search must reach for a pass to mean anything. */
export const WITNESSES = [
  "acked",
  "not-enough-replicas",
  "not-enough-replicas-after-append",
  "deposed-leader-write",
  "isr-shrink",
  "isr-expand",
  "ineligible-replica",
  "clean-election",
  "preferred-election",
  "elr-election",
  "last-known-leader-election",
  "unclean-election",
  "truncation",
  "storage-lost",
  "read",
  "deduplicated",
  "txn-ended",
  "offset-not-available",
  "deletion",
  "log-restart",
  "replica-removed",
] as const;

export type Witness = (typeof WITNESSES)[number];

/** Bit N stands for WITNESSES[N]. */
export type WitnessSet = number;

const BITS = new Map(WITNESSES.map((witness, index) => [witness, 1 << index]));

function bit(witness: Witness | undefined): WitnessSet {
  return (witness && BITS.get(witness)) ?? 0;
}

const ELECTIONS: Readonly<Record<ElectionKind, Witness>> = {
  clean: "clean-election",
  preferred: "preferred-election",
  elr: "elr-election",
  "last-known-leader": "last-known-leader-election",
  unclean: "unclean-election",
};

function witnessOfResult({ result, send }: Extract<Effect, { kind: "produce-result" }>): Witness | undefined {
  if (result === "ok") return send.marker ? "txn-ended" : "acked";
  if (result === "NOT_ENOUGH_REPLICAS") return "not-enough-replicas";
  return result === "NOT_ENOUGH_REPLICAS_AFTER_APPEND" ? "not-enough-replicas-after-append" : undefined;
}

function witnessOfEffect(history: History, effect: Effect): WitnessSet {
  switch (effect.kind) {
    case "produce-result":
      return bit(witnessOfResult(effect));
    case "appended":
      return history.metadata.partition.leader === effect.broker ? 0 : bit("deposed-leader-write");
    case "isr-confirmed":
      return bit(effect.change === "shrink" ? "isr-shrink" : "isr-expand");
    case "isr-refused":
      return effect.error === "INELIGIBLE_REPLICA" ? bit("ineligible-replica") : 0;
    case "elected":
      return bit(ELECTIONS[effect.how]);
    case "read":
      return effect.seen.length > 0 ? bit("read") : 0;
    case "truncated":
      return bit("truncation");
    case "deleted":
      return bit("deletion");
    case "log-restarted":
      return bit("log-restart");
    case "storage-lost":
    case "deduplicated":
    case "offset-not-available":
      return bit(effect.kind);
    default:
      return 0;
  }
}

export function witnessedBy({ effects }: TraceStep, history: History): WitnessSet {
  const { metadata, previousMetadata } = history;
  let set = containsAll(metadata.partition.assigned, previousMetadata.partition.assigned) ? 0 : bit("replica-removed");
  for (const effect of effects) set |= witnessOfEffect(history, effect);
  return set;
}
