import { inFile, type Mutant } from "../mutant.ts";

/** The high watermark, ISR changes, writes and fetches. */
export const LEADER_MUTANTS: readonly Mutant[] = [
  ...inFile("model/leader/high-watermark.ts", [
    [
      "under-min-isr-inclusive",
      "an ISR of exactly min ISR counts as too small",
      "size(isr) < effectiveMinIsr",
      "size(isr) <= effectiveMinIsr",
    ],
    [
      "hw-awaits-proposed-isr",
      "the HW stops waiting for a member as soon as its removal is proposed",
      "isr | pending.isr",
      "pending.isr",
    ],
    [
      "hw-ignores-unknown-leo",
      "the HW skips followers that have not fetched yet",
      "id === leader.id || replica.leo >= candidate",
      "id === leader.id || replica.leo < 0 || replica.leo >= candidate",
    ],
    ["hw-can-fall", "the leader's HW may go back", "candidate <= log.hw", "candidate === log.hw || candidate < 0"],
    [
      "hw-frozen-by-maximal-isr",
      "a proposed member counts towards min ISR for the HW",
      "isUnderMinIsr(leader, leadership.isr)",
      "isUnderMinIsr(leader, maximalIsr(leader))",
    ],
  ]),
  ...inFile("model/leader/isr.ts", [
    [
      "join-below-hw",
      "a follower joins one record short of the HW",
      "if (replica.leo < log.hw) return;",
      "if (replica.leo < log.hw - 1) return;",
    ],
    [
      "join-needs-more-than-hw",
      "a follower must be past the HW to join",
      "if (replica.leo < log.hw) return;",
      "if (replica.leo <= log.hw) return;",
    ],
    [
      "shrink-applied-at-once",
      "the leader shrinks its ISR before the controller agrees",
      "leadership.isr & ~setOf(followers)",
      "(leadership.isr &= ~setOf(followers))",
    ],
    [
      "any-error-clears-pending",
      "every AlterPartition error is taken to mean that nothing was applied",
      'if (response === "INELIGIBLE_REPLICA") leadership',
      "leadership",
    ],
    [
      "ineligible-keeps-pending",
      "a refused expansion stays pending",
      'if (response === "INELIGIBLE_REPLICA") leadership',
      "if (false) leadership",
    ],
    [
      "partition-epoch-not-taken",
      "the partition epoch of a confirmed change is ignored",
      "broker.partitionEpoch = partition.partitionEpoch;",
      "",
    ],
    [
      "no-hw-check-on-confirm",
      "a confirmed ISR does not move the HW",
      "maybeIncrementHighWatermark(broker, outbox);",
      "",
    ],
    [
      "stale-response-accepted",
      "the answer to an abandoned AlterPartition is applied",
      " || broker.leadership.pending !== request",
      "",
    ],
  ]),
  ...inFile("model/leader/leadership.ts", [
    [
      "epoch-starts-at-hw",
      "the epoch is taken to start at the HW",
      "leadership.epochStartOffset = leo(log);",
      "leadership.epochStartOffset = log.hw;",
    ],
    [
      "new-epoch-not-cached",
      "a new leader does not record its epoch until it appends",
      "assignEpoch(log.epochs, leaderEpoch, leo(log));",
      "",
    ],
    [
      "pending-survives-make-leader",
      "new metadata does not clear the pending ISR change",
      "leadership.pending = undefined;",
      "",
    ],
    [
      "no-hw-check-on-make-leader",
      "new metadata does not move the HW",
      "maybeIncrementHighWatermark(leader, outbox);",
      "",
    ],
    [
      "removed-replica-remembered",
      "the leader remembers the LEO of a removed replica",
      "wasLeader && !has(partition.assigned, id)",
      "false",
    ],
    [
      "resign-acks-waiting",
      "a resigning leader acknowledges its waiting writes",
      "answerWrite(broker, 0, result, outbox)",
      'answerWrite(broker, 0, "ok", outbox)',
    ],
  ]),
  ...inFile("model/leader/serve-fetch.ts", [
    [
      "old-epoch-fetch-served",
      "a fetch from an older epoch is served",
      "request.leaderEpoch < broker.leaderEpoch",
      "false",
    ],
    [
      "new-epoch-fetch-served",
      "a fetch from a newer epoch is served",
      "request.leaderEpoch > broker.leaderEpoch",
      "false",
    ],
    [
      "divergence-by-offset-only",
      "a follower in an epoch that the leader never had is not told so",
      "end.epoch < lastFetchedEpoch",
      "false",
    ],
    [
      "divergence-by-epoch-only",
      "a follower past the end of its epoch is not told so",
      "end.endOffset < offset",
      "false",
    ],
    [
      "leo-out-of-range",
      "a fetch at the LEO is out of range",
      "offset < log.logStart || offset > leo(log)",
      "offset < log.logStart || offset >= leo(log)",
    ],
    [
      "fetch-below-log-start",
      "a fetch below the log start is served",
      "offset < log.logStart || offset > leo(log)",
      "offset > leo(log)",
    ],
    ["leo-sent-as-hw", "followers are told the LEO as the HW", "records, hw: log.hw", "records, hw: leo(log)"],
    [
      "sent-counts-as-fetched",
      "records count as replicated once sent",
      "replica.leo = offset;",
      "replica.leo = leo(leader.log);",
    ],
    [
      "follower-leo-never-falls",
      "the leader keeps a follower's highest fetch offset",
      "replica.leo = offset;",
      "replica.leo = Math.max(replica.leo, offset);",
    ],
    [
      "diverging-fetch-counted",
      "a diverging or out-of-range fetch is counted",
      'response.kind !== "records" || !isLeader(broker)',
      'response.kind === "error" || !isLeader(broker)',
    ],
  ]),
  ...inFile("model/leader/serve-produce.ts", [
    [
      "no-hw-check-on-append",
      "an append does not move the HW",
      "send, outbox);\n  maybeIncrementHighWatermark(leader, outbox);",
      "send, outbox);",
    ],
    [
      "min-isr-refuses-acks-1",
      "min ISR applies to acks=1 too",
      'send.acks === "all" && tooFew',
      'send.acks !== "0" && tooFew',
    ],
    [
      "admit-by-maximal-isr",
      "a proposed member counts towards min ISR for a write",
      "isUnderMinIsr(leader, leader.leadership.isr)",
      "isUnderMinIsr(leader, maximalIsr(leader))",
    ],
    [
      "ack-one-early",
      "a write is acknowledged when the HW reaches it, not passes it",
      "findBelow(log.hw)",
      "findBelow(log.hw + 1)",
    ],
    [
      "duplicate-acked-at-once",
      "a duplicate is acknowledged without waiting for replication",
      '} else if (send.acks === "all") {',
      '} else if (send.acks === "all" && outbox.effects.at(-1)?.kind !== "deduplicated") {',
    ],
    [
      "no-check-after-append",
      "min ISR is not checked again before the acknowledgement",
      "const tooFew = leader.rules.minIsrCheck &&",
      "const tooFew = false &&",
    ],
  ]),
  ...inFile("model/metadata.ts", [
    [
      "min-isr-uncapped",
      "min ISR is capped one above the replica count",
      "Math.min(minInsyncReplicas, partition.replicas.length)",
      "Math.min(minInsyncReplicas, partition.replicas.length + 1)",
    ],
  ]),
];
