// Every way in which releases differ. The protocol reads these, and never a version number.

import { isSince } from "./releases.ts";
import { isInForce, isShipped, type Safeguard } from "./safeguards.ts";
import type { Settings } from "./settings.ts";

export interface Rules {
  /** How a new follower finds where to cut: its own HW, one question per epoch (KIP-101), or every fetch (KIP-595). */
  readonly truncation: "high-watermark" | "handshake" | "on-fetch";
  /** The leader says which epoch its answer to that question is about. */
  readonly epochInReply: boolean;
  /** A leader refuses a fetch from another leader epoch. */
  readonly fetchFencing: boolean;
  /** A follower drops the answer to a fetch that it sent in another leader epoch. */
  readonly fetchResponseEpoch: boolean;
  /** To join the ISR, a follower needs all that the leader inherited. */
  readonly joinAtEpochStart: boolean;
  /** The HW waits for a follower from the moment that the leader asks to add it. */
  readonly maximalIsr: boolean;
  /** A fenced or stopping broker cannot join the ISR. */
  readonly isrEligibility: boolean;
  /** Nor can one that has restarted since its fetch. */
  readonly brokerEpochs: boolean;
  /** Whose fetches from an earlier process a leader refuses. "anybody" is only for `firstModel`. */
  readonly staleFetchRefused: "nobody" | "unfenced" | "anybody";
  /** The HW stands still below min ISR. */
  readonly strictMinIsr: boolean;
  /** Min ISR counts only up to the number of replicas. */
  readonly minIsrCapped: boolean;
  /** An acks=all write is refused below min ISR. */
  readonly minIsrCheck: boolean;
  /** A new leader withholds the latest offset while its HW may be stale. */
  readonly offsetNotAvailable: boolean;
  readonly deduplication: boolean;
  /** Unclean election can be turned off, and turned on. */
  readonly cleanElection: boolean;
  readonly uncleanSettingHonoured: boolean;
  readonly elr: boolean;
  /** The last known leader is elected only once it is up again. */
  readonly lastLeaderActive: boolean;
  /** A new process gives up its predecessor's place in the ISR. */
  readonly registrationLeavesIsr: boolean;
  /** Brokers follow the metadata log. Under ZooKeeper the controller sends them each change instead. */
  readonly kraft: boolean;
  /** A broker that is shutting down stops fetching once it hears that it is out of the ISR. */
  readonly shutdownStopsFetcher: boolean;
  /** Which removals from the ISR raise the leader epoch. */
  readonly shrinkBumpsEpoch: "never" | "by-controller" | "always";
  /** Which replicas a reassignment waits for, beyond those that it adds. */
  readonly reassignmentAwaits: "adding" | "target" | "target-if-shrinking";
  /** Whether the HW waits for caught-up followers outside the ISR. */
  readonly gracePeriod: "none" | "all" | "eligible";
  /** What keeps a follower in the ISR: any fetch, reaching the LEO, or reaching the LEO of its previous fetch. */
  readonly caughtUpBy: "fetching" | "current-leo" | "previous-leo";
  /** So does having the whole log, however long ago it fetched. */
  readonly equalLeoIsCaughtUp: boolean;
  readonly lagByMessages: boolean;
  /** Transactions, DeleteRecords and the log start offset in fetch responses came together. */
  readonly transactionsAndDeletion: boolean;
  /** Any truncation works out the last stable offset again, not only one that lowers the HW. */
  readonly truncationRefreshesLso: boolean;
  readonly followerReads: boolean;
  /** A batch refused as out of order is sent again in a new producer epoch, instead of failing. */
  readonly resendInNewEpoch: boolean;
  /** A leader asks the coordinator before it lets a write open a transaction. */
  readonly transactionVerification: boolean;
  /** Each transaction has a producer epoch of its own. */
  readonly transactionEpochs: boolean;
  /** Set only for a report of schema 1. Its events replay on a model that is simpler than Kafka wherever this is read. */
  readonly firstModel: boolean;

  // No release has the rest. Each is the repair of a known defect, which docs/known-defects.md explains.
  readonly pendingIsrKept: boolean;
  readonly addedReplicaLeavesElr: boolean;
  readonly epochlessLogKept: boolean;
  readonly unverifiedLogDropped: boolean;
  readonly unverifiedFetchIgnored: boolean;
  readonly reassignmentKeepsMinIsr: boolean;
  readonly reassignmentReplaced: boolean;
  readonly reassignmentAfterElection: boolean;
  readonly followerStateReset: boolean;
  readonly fetchAfterRegistration: boolean;
  readonly minIsrInResponse: boolean;
  readonly snapshotKeepsBatches: boolean;
  readonly firstSequenceZero: boolean;
  readonly noResendAfterExpiry: boolean;
  readonly restartKeepsProducerState: boolean;
  readonly deletedEpochsKept: boolean;
  readonly onlyLeaderRefuses: boolean;
  readonly lsoFromLog: boolean;
  readonly cutToBatchStart: boolean;
  readonly rebuildKeepsProducers: boolean;
  readonly hwWithinLog: boolean;
}

function selectRules(settings: Settings): Rules {
  const { kafka, mode, elr, model } = settings;
  const since = (release: string): boolean => isSince(kafka, release);
  const on = (safeguard: Safeguard): boolean => isInForce(safeguard, settings);
  const byEpoch = since("2.8") ? "on-fetch" : "handshake";
  const kraftShrink = since("3.6") ? "never" : "always"; // KAFKA-15021
  const staleFetchOf = model === 1 ? "anybody" : "unfenced";
  // Each of Kafka's two fixes for reassignments brought a defect of its own, which a repair must not.
  const repaired = (["reassignment-awaits-target", "reassignment-ignores-bystanders"] as const).some(
    (fix) => on(fix) && !isShipped(fix, settings),
  );
  const awaitedTarget = repaired || on("reassignment-ignores-bystanders") ? "target-if-shrinking" : "target";
  return {
    truncation: on("epoch-truncation") ? byEpoch : "high-watermark",
    epochInReply: on("epoch-in-reply"),
    fetchFencing: on("fetch-fencing"),
    fetchResponseEpoch: on("fetch-fencing") && on("fetch-response-epoch"),
    joinAtEpochStart: on("join-at-epoch-start"),
    maximalIsr: on("maximal-isr"),
    isrEligibility: on("isr-eligibility"),
    brokerEpochs: on("broker-epochs"),
    staleFetchRefused: on("broker-epochs") && since("3.7") ? staleFetchOf : "nobody", // KAFKA-15221
    strictMinIsr: on("strict-min-isr"),
    minIsrCapped: since("3.7"),
    minIsrCheck: on("min-isr-check"),
    offsetNotAvailable: on("offset-not-available"),
    deduplication: on("deduplication"),
    cleanElection: on("clean-election"),
    uncleanSettingHonoured: mode === "zookeeper" || since("3.9"),
    elr: elr && on("unclean-restart-detection"),
    lastLeaderActive: on("last-leader-active"),
    registrationLeavesIsr: on("registration-leaves-isr"),
    kraft: mode === "kraft",
    shutdownStopsFetcher: mode === "kraft" && since("3.3") && model !== 1,
    shrinkBumpsEpoch: mode === "zookeeper" ? "by-controller" : kraftShrink,
    reassignmentAwaits: on("reassignment-awaits-target") ? awaitedTarget : "adding",
    gracePeriod: since("3.6") ? "eligible" : since("0.10.2") ? "all" : "none", // KAFKA-4485
    caughtUpBy: since("0.10.2") ? "previous-leo" : since("0.9.0") ? "current-leo" : "fetching",
    equalLeoIsCaughtUp: since("2.1"), // KAFKA-7152
    lagByMessages: !since("0.9.0"),
    transactionsAndDeletion: since("0.11.0"),
    truncationRefreshesLso: !since("3.1"),
    followerReads: since("2.4"), // KIP-392
    resendInNewEpoch: since("2.5"), // KIP-360
    transactionVerification: on("transaction-verification"),
    transactionEpochs: on("transaction-epochs"),
    firstModel: model === 1,
    snapshotKeepsBatches: on("snapshot-keeps-batches"),
    firstSequenceZero: on("first-sequence-zero"),
    noResendAfterExpiry: on("no-resend-after-expiry"),
    restartKeepsProducerState: on("restart-keeps-producer-state"),
    deletedEpochsKept: on("deleted-epochs-kept"),
    onlyLeaderRefuses: on("only-leader-refuses"),
    cutToBatchStart: on("cut-to-batch-start"),
    hwWithinLog: on("hw-within-log"),
    lsoFromLog: on("lso-from-log"),
    // Before KIP-360 a deletion had other effects on producer state, which are not modelled.
    rebuildKeepsProducers: on("rebuild-keeps-producers") || !since("2.5"),
    pendingIsrKept: on("pending-isr-kept"),
    addedReplicaLeavesElr: on("added-replica-leaves-elr"),
    epochlessLogKept: on("epochless-log-kept"),
    unverifiedLogDropped: on("unverified-log-dropped"),
    unverifiedFetchIgnored: on("unverified-fetch-ignored"),
    reassignmentKeepsMinIsr: repaired || on("reassignment-keeps-min-isr"),
    reassignmentReplaced: on("reassignment-replaced"),
    reassignmentAfterElection: on("reassignment-after-election"),
    followerStateReset: on("follower-state-reset"),
    fetchAfterRegistration: on("fetch-after-registration"),
    minIsrInResponse: on("min-isr-in-response"),
  };
}

const rows = new Map<string, Rules>();

/** The row of rules for a release, with the safeguards that the settings add or remove. */
export function rulesFor(settings: Settings): Rules {
  const { kafka, mode, elr, without, repairs, model } = settings;
  const key = `${kafka} ${mode} ${elr} ${without.join()} ${repairs.join()} ${model}`;
  if (!rows.has(key)) rows.set(key, selectRules(settings));
  return rows.get(key) as Rules;
}
