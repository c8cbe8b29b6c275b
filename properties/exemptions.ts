// Each case in which a property looks away, with the reason why Kafka makes no promise there. A search counts the runs
// in which each applied, so that one which has grown too wide shows.

import type { History } from "./history.ts";

const EXEMPTIONS = {
  "unclean-election":
    "An unclean election that the topic allows or an operator forces may pick a leader that lacks records.",
  "last-replica-standing": "Without ELR, the last ISR member is elected again whatever it has lost.",
  "elr-exhausted": "With ELR, min ISR unclean shutdowns leave only the last known leader, whatever it has lost.",
  "copies-lost": "As many brokers have lost storage as a committed record is sure to have copies.",
  "not-yet-recovered": "After one of those four, new records are promised only once the ISR has recovered.",
  "weak-acks":
    "A write with acks=0 or acks=1 is answered before it is committed, and before 3.7 may commit with one copy.",
  "loss-undisclosed": "The controller cannot know that a broker lost storage until it registers again.",
  unassigned:
    "A replica that was removed while in the ELR deletes its log, and cannot be elected unless it is added back.",
  deleted: "Records that somebody asked to delete are owed to nobody, and replicas never reconcile them.",
  "transaction-deleted": "A replica whose log restarts within a transaction does not know of it until the next marker.",
  "deposed-leader": "A leader that has not heard of its successor answers from what it knows.",
  "old-copy-taken": "A log that restarted above a deletion has no producer state, and takes any old copy.",
  "marker-above-hw": "A new leader below min ISR cannot raise its high watermark to a marker that it has.",
  "min-isr-lowered": "Lowering min ISR does not make the leader look at its high watermark again.",
} as const;

export type ExemptionId = keyof typeof EXEMPTIONS;

export const EXEMPTION_IDS = Object.keys(EXEMPTIONS) as ExemptionId[];

/** Those that take records out of the promise that committed records stay. */
export const LOSS_PERMITTED: readonly ExemptionId[] = [
  "unclean-election",
  "last-replica-standing",
  "elr-exhausted",
  "copies-lost",
  "not-yet-recovered",
];

/** Notes that an exemption has applied. Returns no evidence, so that a check can end with it. */
export function exempt(history: Pick<History, "exemptions">, id: ExemptionId): undefined {
  history.exemptions |= 1 << EXEMPTION_IDS.indexOf(id);
  return undefined;
}
