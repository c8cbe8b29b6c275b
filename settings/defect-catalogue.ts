// The ways in which Kafka 3.0 or later, as shipped, breaks one of its promises. The model has them all. A defect's repair
// serves only to tell it from something new, and its shortest story is shrink-reports/defects/ID.json.

import { isSince } from "./releases.ts";
import { isShipped, type Safeguard } from "./safeguards.ts";
import type { Settings } from "./settings.ts";

export interface KnownDefect {
  /** What goes wrong, in one sentence. */
  readonly summary: string;
  /** The releases that have it, in words. They are those that lack `repair` and meet `needs`. */
  readonly releases: string;
  readonly needs?: (settings: Settings) => boolean;
  /** The first release with Kafka's own fix, and the ticket for it. Null where none has one, and no report was found. */
  readonly fixedIn: string | null;
  readonly ticket: string | null;
  /** The strongest thing on which it has been seen. Those seen only on the model are fixed in every release that can be embedded. */
  readonly evidence: "model" | "kafka-classes" | "live-brokers";
  readonly repair: Safeguard;
  /** The properties that it can break. A violation of any other is never put down to it. */
  readonly breaks: readonly string[];
  readonly lowersRisk: string;
}

/** What follows once a replica that lacks a committed record can be elected. */
const LOSS = [
  ...["acked-writes-survive", "leader-complete", "candidates-complete", "hw-within-isr", "logs-agree", "reads-stable"],
  ...["offsets-monotonic", "acked-copies", "no-duplicates", "txn-isolation", "lso-reaches-hw", "converges"],
];

const isKraft = ({ mode }: Settings): boolean => mode === "kraft";
const hasElr = ({ elr }: Settings): boolean => elr;
const since =
  (release: string) =>
  ({ kafka }: Settings): boolean =>
    isSince(kafka, release);
const pipelines = ({ kafka, idempotence, maxInFlight }: Settings): boolean =>
  idempotence && maxInFlight > 1 && isSince(kafka, "2.5");
const UNFIXED = { fixedIn: null, ticket: null } as const;

export const CATALOGUE = {
  "merged-metadata": {
    summary:
      "A leader that hears in one update that it lost and regained the leadership still trusts what its followers had before, and acknowledges a write that they have since truncated.",
    releases: "Every release, in KRaft mode",
    needs: isKraft,
    ...UNFIXED,
    evidence: "live-brokers",
    repair: "follower-state-reset",
    breaks: LOSS,
    lowersRisk: "In a rolling restart, wait until every broker has caught up on metadata before moving leaders again.",
  },
  "forgotten-expansion": {
    summary:
      "Metadata that repeats the last ISR change makes the leader forget the next one, so it stops waiting for a follower that the controller then admits.",
    releases: "Every release, in KRaft mode",
    ...UNFIXED,
    evidence: "live-brokers",
    repair: "pending-isr-kept",
    breaks: LOSS,
    lowersRisk: "Keep the ISR from flapping, and do not stop a leader just after a follower has rejoined.",
  },
  "removed-replica-in-elr": {
    summary:
      "A replica that a reassignment removed stays in the ELR although it deletes its log, and is elected if a second one adds it back.",
    releases: "4.0 and later, with ELR",
    needs: hasElr,
    ...UNFIXED,
    evidence: "live-brokers",
    repair: "added-replica-leaves-elr",
    breaks: LOSS,
    lowersRisk: "Reassign only partitions that have a leader, and never to fewer replicas than min.insync.replicas.",
  },
  "retry-after-deletion": {
    summary:
      "A former leader whose divergence lies below a deletion keeps the producer state of records that never committed, and later acknowledges their retry without writing it.",
    releases: "0.11 and later",
    needs: since("0.11.0"),
    ...UNFIXED,
    evidence: "kafka-classes",
    repair: "unverified-log-dropped",
    breaks: LOSS,
    lowersRisk:
      "Keep retention longer than delivery.timeout.ms, and do not delete up to the high watermark while a replica is out.",
  },
  "epochless-log-cut": {
    summary:
      "A crash brings deleted records back without their leader epochs, and the follower then cuts its log to a stale high watermark while in the ISR. Only deleted records go.",
    releases: "0.11 and later",
    needs: since("0.11.0"),
    ...UNFIXED,
    evidence: "kafka-classes",
    repair: "epochless-log-kept",
    // If that follower leads next, the deleted offsets are used again.
    breaks: ["hw-within-isr", "offsets-monotonic", "txn-isolation"],
    lowersRisk: "Leave the newest record in place when deleting.",
  },
  "epochless-follower-admitted": {
    summary:
      "After an unclean election, an old fetch without a leader epoch admits a follower to the ISR that has since truncated below the high watermark.",
    releases: "2.8 and later",
    needs: since("2.8"),
    ...UNFIXED,
    evidence: "kafka-classes",
    repair: "unverified-fetch-ignored",
    breaks: LOSS,
    lowersRisk: "Keep unclean election off.",
  },
  "divergence-deleted": {
    summary:
      "After a leader is elected without committed records, a replica that has deleted the records on which it differs rejoins the ISR as it is: it lacks what was since written at those offsets, and keeps their producer state.",
    releases: "0.11 and later",
    needs: since("0.11.0"),
    ...UNFIXED,
    evidence: "kafka-classes",
    repair: "deleted-epochs-kept",
    breaks: LOSS,
    lowersRisk:
      "Keep unclean election off. After one, empty the logs of the replicas that were ahead before they return.",
  },
  "follower-stuck-in-batch": {
    summary:
      "A follower whose divergence a deletion has hidden asks for an offset within one of the leader's batches, cannot append it, and stops fetching until the next leader epoch.",
    releases: "2.3 and later",
    needs: since("2.3"),
    ...UNFIXED,
    evidence: "live-brokers",
    repair: "cut-to-batch-start",
    breaks: ["converges", "reassignment-finishes"],
    lowersRisk:
      "Keep unclean election off. After one, empty the logs of the replicas that were ahead before they return.",
  },
  "hw-below-log-start": {
    summary:
      "A replica that restarts with its log start within a batch moves its high watermark back to the start of that batch, below the log start.",
    releases: "0.11 and later",
    needs: since("0.11.0"),
    ...UNFIXED,
    evidence: "kafka-classes",
    repair: "hw-within-log",
    breaks: ["offsets-ordered"],
    lowersRisk: "Keep unclean election off.",
  },
  "unregistered-fetch": {
    summary:
      "A restarted broker fetches before it has a broker epoch, so a late request to admit it is not checked against a further restart that cost it records.",
    releases: "3.5 and later, in KRaft mode",
    needs: isKraft,
    ...UNFIXED,
    evidence: "kafka-classes",
    repair: "fetch-after-registration",
    breaks: LOSS,
    lowersRisk: "After a crash, wait out broker.session.timeout.ms before starting the broker.",
  },
  "min-isr-raised-late": {
    summary:
      "A leader that has not yet heard of a higher min.insync.replicas commits records that the replicas which the controller has just put in the ELR lack.",
    releases: "4.0 and later, with ELR",
    needs: hasElr,
    ...UNFIXED,
    evidence: "kafka-classes",
    repair: "min-isr-in-response",
    breaks: LOSS,
    lowersRisk: "Change min.insync.replicas only while every replica is in sync.",
  },
  "one-batch-snapshot": {
    summary:
      "A restarted replica remembers only a producer's last batch, so it refuses the retry of an earlier one, and the idempotent producer writes both again in a new epoch.",
    releases: "2.5 and later, with several requests in flight",
    needs: pipelines,
    ...UNFIXED,
    evidence: "live-brokers",
    repair: "snapshot-keeps-batches",
    breaks: ["no-duplicates"],
    lowersRisk: "Set max.in.flight.requests.per.connection=1.",
  },
  "first-batch-overtaken": {
    summary:
      "A leader that does not know a producer takes its second batch after refusing the first, and the idempotent producer then writes both in a new epoch.",
    releases: "2.5 and later, with several requests in flight",
    needs: pipelines,
    ...UNFIXED,
    evidence: "kafka-classes",
    repair: "first-sequence-zero",
    breaks: ["no-duplicates"],
    lowersRisk: "Wait for the answer to a producer's first write to a partition before sending more.",
  },
  "resend-after-expiry": {
    summary:
      "After one batch has expired, the idempotent producer sends the next in a new epoch, although an earlier attempt at it can still be written.",
    releases: "2.5 and later, with several requests in flight",
    needs: pipelines,
    ...UNFIXED,
    evidence: "kafka-classes",
    repair: "no-resend-after-expiry",
    breaks: ["no-duplicates"],
    lowersRisk: "Keep delivery.timeout.ms longer than any outage, and leave retries unlimited.",
  },
  "producer-forgotten": {
    summary:
      "A restart or a truncation makes a replica forget a producer's deleted batches, so as leader it writes the retry of one again.",
    releases: "2.5 and later",
    needs: since("2.5"),
    ...UNFIXED,
    evidence: "live-brokers",
    repair: "rebuild-keeps-producers",
    breaks: ["no-duplicates", "txn-isolation", "lso-reaches-hw"],
    lowersRisk: "Keep retention longer than delivery.timeout.ms, and do not delete up to the high watermark.",
  },
  "resend-after-deletion": {
    summary:
      "A replica that began its log above a deletion knows only a producer's later batches, so as leader it refuses the retry of a deleted one, and the idempotent producer writes it again in a new epoch.",
    releases: "2.5 and later, with several requests in flight",
    needs: pipelines,
    ...UNFIXED,
    evidence: "kafka-classes",
    repair: "restart-keeps-producer-state",
    breaks: ["no-duplicates"],
    lowersRisk: "Keep retention longer than delivery.timeout.ms, and do not delete up to the high watermark.",
  },
  "resend-after-stale-refusal": {
    summary:
      "A deposed leader that has missed a batch refuses the retry of the next as out of order, and the idempotent producer writes it again in a new epoch.",
    releases: "2.5 and later",
    needs: ({ kafka, idempotence }) => idempotence && isSince(kafka, "2.5"),
    ...UNFIXED,
    evidence: "kafka-classes",
    repair: "only-leader-refuses",
    breaks: ["no-duplicates"],
    lowersRisk: "Wait until every broker has caught up on metadata before moving leaders back.",
  },
  "stale-last-stable-offset": {
    summary:
      "A restarted replica takes a transaction for ended although its marker is not replicated, and from 3.1 still does once that marker is truncated, so a read_committed consumer there can be handed aborted records.",
    releases: "0.11 and later",
    needs: since("0.11.0"),
    ...UNFIXED,
    evidence: "live-brokers",
    repair: "lso-from-log",
    breaks: ["txn-isolation", "lso-reaches-hw"],
    lowersRisk: "Keep read_committed consumers on the leader, by leaving replica.selector.class unset.",
  },
  "hanging-transaction": {
    summary:
      "A transactional write that arrives after its marker opens a transaction that nobody ends, and read_committed consumers stop there.",
    releases: "0.11 to 3.5",
    needs: since("0.11.0"),
    fixedIn: "3.6",
    ticket: "KIP-890",
    evidence: "model",
    repair: "transaction-verification",
    breaks: ["lso-reaches-hw", "txn-isolation"],
    lowersRisk: "Upgrade, or find and abort such transactions with kafka-transactions.sh.",
  },
  "write-joins-next-transaction": {
    summary: "A delayed write of an aborted transaction becomes part of the next one, and is committed with it.",
    releases: "0.11 to 3.9",
    needs: since("0.11.0"),
    fixedIn: "4.0",
    ticket: "KIP-890",
    evidence: "model",
    repair: "transaction-epochs",
    breaks: ["txn-isolation"],
    lowersRisk: "Upgrade brokers and clients, and set transaction.version=2.",
  },
  "reassignment-below-min-isr": {
    summary:
      "A reassignment that keeps the number of replicas can finish by taking the ISR below min.insync.replicas; to lose a write takes min ISR 3 and two spare brokers.",
    releases: "4.3 and later",
    needs: since("4.3"),
    ...UNFIXED,
    evidence: "live-brokers",
    repair: "reassignment-keeps-min-isr",
    breaks: [...LOSS, "reassignment-keeps-isr"],
    lowersRisk: "Reassign only partitions whose staying replicas are all in sync.",
  },
  "stacked-reassignment": {
    summary:
      "A reassignment made while another runs can leave a broker both adding and removing, and then never finishes.",
    releases: "Every release, in KRaft mode",
    ...UNFIXED,
    evidence: "live-brokers",
    repair: "reassignment-replaced",
    breaks: [...LOSS, "reassignment-finishes", "reassignment-keeps-isr"],
    lowersRisk: "Cancel a reassignment before starting another for the same partition.",
  },
  "leaderless-reassignment": {
    summary:
      "A reassignment that could finish when its target is elected from outside the ISR waits for a further change, which may never come.",
    releases: "Every release, in KRaft mode",
    ...UNFIXED,
    evidence: "live-brokers",
    repair: "reassignment-after-election",
    breaks: ["reassignment-finishes"],
    lowersRisk: "Reassign only partitions that have a leader, or submit the reassignment again.",
  },
  "stuck-reassignment": {
    summary: "One dead replica that is not even moving keeps a reassignment from finishing.",
    releases: "3.8 to 4.2, and every release in ZooKeeper mode",
    needs: (settings) => isShipped("reassignment-awaits-target", settings),
    fixedIn: "4.3",
    ticket: "KAFKA-19975",
    evidence: "live-brokers",
    repair: "reassignment-ignores-bystanders",
    breaks: ["reassignment-finishes"],
    lowersRisk: "Leave dead brokers out of the target list.",
  },
  "fenced-leader-elected": {
    summary: "The last known leader is elected while it is still fenced.",
    releases: "4.0, with ELR",
    needs: hasElr,
    fixedIn: "4.1",
    ticket: "KAFKA-19522",
    evidence: "model",
    repair: "last-leader-active",
    breaks: [...LOSS, "isr-well-formed"],
    lowersRisk: "Upgrade before turning ELR on.",
  },
  "registration-keeps-isr": {
    summary:
      "A broker that registers again just before it would have been fenced keeps its place in the ISR, and its leadership, whatever it has lost.",
    releases: "Before 4.0, in KRaft mode",
    needs: isKraft,
    fixedIn: "4.0",
    ticket: "KAFKA-18106",
    evidence: "model",
    repair: "registration-leaves-isr",
    breaks: [...LOSS, "isr-well-formed"],
    lowersRisk: "After a crash, start the broker only once it is fenced.",
  },
  "stale-fetch-response": {
    summary:
      "A follower applies the answer to a fetch from an earlier leader epoch, and cuts or extends its log by an old leader's word.",
    releases: "2.1 to 3.9.0, and 4.0.0",
    needs: since("2.1"),
    fixedIn: "3.9.1",
    ticket: "KAFKA-18991",
    evidence: "model",
    repair: "fetch-response-epoch",
    breaks: LOSS,
    lowersRisk: "Upgrade to 3.9.1, 4.0.1 or later, and avoid moving leaders back and forth quickly.",
  },
  "early-reassignment": {
    summary:
      "A reassignment drops replicas before those that stay are in sync, and so leaves a record with too few copies.",
    releases: "Before 3.8, in KRaft mode",
    fixedIn: "3.8",
    ticket: "KAFKA-15665",
    evidence: "model",
    repair: "reassignment-awaits-target",
    breaks: [...LOSS, "reassignment-keeps-isr"],
    lowersRisk: "Reassign only partitions whose replicas are all in sync.",
  },
  "restarted-follower-admitted": {
    summary:
      "A follower's fetch, or the request to admit it, arrives after it has restarted without some of its records.",
    releases: "Before 3.5, and every release in ZooKeeper mode",
    fixedIn: "3.5",
    ticket: "KIP-903",
    evidence: "model",
    repair: "broker-epochs",
    breaks: LOSS,
    lowersRisk: "Move to KRaft, and wait before starting a broker that has lost data.",
  },
  "fenced-broker-admitted": {
    summary:
      "A broker that is fenced or shutting down is admitted to the ISR, where it counts towards min.insync.replicas.",
    releases: "Before 3.3",
    fixedIn: "3.3",
    ticket: "KIP-841",
    evidence: "model",
    repair: "isr-eligibility",
    breaks: [...LOSS, "isr-well-formed"],
    lowersRisk: "Upgrade.",
  },
} as const satisfies Record<string, KnownDefect>;
