// Protections in the protocol. `--without` takes one away from a release that has it, and `--repair` gives it to one
// that does not.

import { isSince } from "./releases.ts";
import type { Settings } from "./settings.ts";

/** Each with the first release that has it. No release has those with null: they are our repairs for known defects. */
export const SAFEGUARD_SINCE = {
  "epoch-truncation": "0.11.0", // KIP-101
  "epoch-in-reply": "2.0", // KIP-279
  "fetch-fencing": "2.1", // KIP-320
  "join-at-epoch-start": "2.1", // KAFKA-7128
  "maximal-isr": "0.8.2", // KIP-497; before 2.7 ISR changes were synchronous, which is as safe
  "isr-eligibility": "3.3", // KIP-841
  "broker-epochs": "3.5", // KIP-903, in KRaft only
  "unclean-restart-detection": "4.0", // KIP-966
  "strict-min-isr": "3.7", // KAFKA-15583
  "offset-not-available": "2.2", // KIP-207
  "clean-election": "0.8.2", // KAFKA-1028
  "min-isr-check": "0.8.2", // KAFKA-1555
  deduplication: "0.11.0", // KIP-98
  "pending-isr-kept": null,
  "added-replica-leaves-elr": null,
  "epochless-log-kept": null,
  "unverified-log-dropped": null,
  "unverified-fetch-ignored": null,
  "reassignment-awaits-target": "3.8", // KAFKA-15665
  "registration-leaves-isr": "4.0", // KAFKA-18106
  "fetch-response-epoch": "4.1", // KAFKA-18991; also in 3.9.1 and 4.0.1, but a release stands for all its patches
  "last-leader-active": "4.1", // KAFKA-19522
  "reassignment-ignores-bystanders": "4.3", // KAFKA-19975
  "reassignment-keeps-min-isr": null,
  "reassignment-replaced": null,
  "reassignment-after-election": null,
  "follower-state-reset": null,
  "fetch-after-registration": null,
  "min-isr-in-response": null,
  "transaction-verification": "3.6", // KIP-890, part 1
  "transaction-epochs": "4.0", // KIP-890, part 2
  "snapshot-keeps-batches": null,
  "first-sequence-zero": null,
  "no-resend-after-expiry": null,
  "restart-keeps-producer-state": null,
  "deleted-epochs-kept": null,
  "only-leader-refuses": null,
  "lso-from-log": null,
  "cut-to-batch-start": null,
  "rebuild-keeps-producers": null,
  "hw-within-log": null,
} as const;

export type Safeguard = keyof typeof SAFEGUARD_SINCE;

export const SAFEGUARDS = Object.keys(SAFEGUARD_SINCE) as Safeguard[];

/** A report of schema 1 replays with these in force, whatever its release. */
const FIRST_MODEL_REPAIRS: readonly Safeguard[] = [
  "pending-isr-kept",
  "added-replica-leaves-elr",
  "epochless-log-kept",
  "unverified-log-dropped",
  "unverified-fetch-ignored",
  "fetch-response-epoch",
  "snapshot-keeps-batches",
  "lso-from-log",
];

/** The ZooKeeper controller has reassignment code of its own, and does not send a leader's ISR change back to it. */
const ZOOKEEPER_HAS: readonly Safeguard[] = [
  "reassignment-awaits-target",
  "reassignment-replaced",
  "reassignment-after-election",
  "pending-isr-kept",
];

/** Whether Kafka itself has the safeguard, in this release and mode. */
export function isShipped(safeguard: Safeguard, { kafka, mode }: Pick<Settings, "kafka" | "mode">): boolean {
  if (mode === "zookeeper" && safeguard === "broker-epochs") return false;
  if (mode === "zookeeper" && ZOOKEEPER_HAS.includes(safeguard)) return true;
  const since = SAFEGUARD_SINCE[safeguard];
  return since !== null && isSince(kafka, since);
}

export function isInForce(safeguard: Safeguard, settings: Settings): boolean {
  const { without, repairs, model } = settings;
  if (without.includes(safeguard)) return false;
  if (repairs.includes(safeguard) || (model === 1 && FIRST_MODEL_REPAIRS.includes(safeguard))) return true;
  // In a report of schema 1, the ZooKeeper controller has KRaft's rules.
  return isShipped(
    safeguard,
    model === 1 && ZOOKEEPER_HAS.includes(safeguard) ? { ...settings, mode: "kraft" } : settings,
  );
}

/** The same settings, with these safeguards in force. */
export function withRepairs(settings: Settings, added: readonly Safeguard[]): Settings {
  return {
    ...settings,
    without: settings.without.filter((safeguard) => !added.includes(safeguard)),
    repairs: SAFEGUARDS.filter((safeguard) => added.includes(safeguard) || settings.repairs.includes(safeguard)),
  };
}
