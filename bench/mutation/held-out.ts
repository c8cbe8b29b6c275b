// Slips that were judged unsafe or stuck from the code alone (model-labelled), and committed before their first run.
// They are worth something only while nothing is tuned on them: none is dropped or reworded for its result, and one
// that prompts a change to the search or the properties moves to areas/.

import { inFile, type Mutant } from "./mutant.ts";

export const HELD_OUT: readonly Mutant[] = [
  ...inFile("model/leader/high-watermark.ts", [
    [
      "hw-skips-removing",
      "the HW does not wait for a replica that is being reassigned away",
      "has(awaited, id)",
      "has(awaited & ~leader.metadata.partition.removing, id)",
    ],
    [
      "hw-skips-fenced",
      "the HW does not wait for a member that the leader takes to be fenced",
      "has(awaited, id)",
      "has(awaited & ~leader.metadata.fenced, id)",
    ],
    [
      "hw-follows-last-laggard",
      "the HW follows the last follower that is behind, not the slowest",
      "replica.leo >= candidate",
      "replica.leo >= leo(log)",
    ],
  ]),
  ...inFile("model/leader/isr.ts", [
    [
      "expansion-from-metadata",
      "an expansion starts from the ISR in metadata, not the confirmed one",
      "leadership.isr | only(follower)",
      "leader.metadata.partition.isr | only(follower)",
    ],
    [
      "deposed-leader-awaits-answer",
      "an AlterPartition answer that reaches a deposed leader leaves it waiting",
      "broker.awaitsAlterPartition = false;",
      "if (isLeader(broker)) broker.awaitsAlterPartition = false;",
    ],
    [
      "confirmed-isr-not-stored",
      "the leader keeps its old ISR when a change is confirmed",
      "leadership.isr = partition.isr;",
      "",
    ],
  ]),
  ...inFile("model/leader/leadership.ts", [
    [
      "sitting-leader-keeps-isr",
      "a sitting leader ignores the ISR in new metadata",
      "leadership.isr = partition.isr;",
      "if (!wasLeader) leadership.isr = partition.isr;",
    ],
  ]),
  ...inFile("model/leader/serve-fetch.ts", [
    [
      "followers-read-to-hw",
      "followers are served only up to the HW",
      "offset + limit, endOfSegment(log, baseOffset)",
      "offset + limit, log.hw",
    ],
    ["fetch-splits-batch", "a fetch may end inside a batch", "splitsBatch(log, end)", "false"],
    [
      "hw-sent-as-log-start",
      "an out-of-range answer gives the HW as the log start",
      "leo(log), logStart: log.logStart",
      "leo(log), logStart: log.hw",
    ],
    [
      "join-only-on-progress",
      "a follower is considered for the ISR only when its offset moves",
      "maybeExpandIsr(leader,",
      "if (moved) maybeExpandIsr(leader,",
    ],
    [
      "first-broker-epoch-kept",
      "the leader keeps the first broker epoch that it saw of a follower",
      "replica.brokerEpoch = ",
      "if (replica.brokerEpoch === UNKNOWN) replica.brokerEpoch = ",
    ],
  ]),
  ...inFile("model/leader/serve-produce.ts", [
    [
      "oldest-write-answered",
      "the oldest waiting write is answered, whichever the HW passed",
      "purgatory.take(index)",
      "purgatory.take(0)",
    ],
    [
      "duplicate-gets-last-offset",
      "a duplicate is answered with the log's last offset",
      "offset: check.offset",
      "offset: leo(log) - 1",
    ],
    [
      "record-has-partition-epoch",
      "records are stamped with the partition epoch",
      "epoch: leader.leaderEpoch",
      "epoch: leader.partitionEpoch",
    ],
  ]),
  ...inFile("model/follower/fetcher.ts", [
    [
      "same-leader-keeps-epoch",
      "a follower ignores a new epoch under the same leader",
      "leaderEpoch <= broker.leaderEpoch",
      "leaderEpoch <= broker.leaderEpoch || leader === broker.fetcher?.leader",
    ],
    [
      "current-epoch-as-last-fetched",
      "a fetch gives the current epoch as that of its last record",
      "latestEpoch(log.epochs)",
      "broker.leaderEpoch",
    ],
    [
      "closed-fetch-still-awaited",
      "a follower goes on waiting for a fetch whose connection closed",
      "broker.awaitsFetchFrom = without(",
      "if (response) broker.awaitsFetchFrom = without(",
    ],
    [
      "no-fetch-after-ignored-answer",
      "no new fetch follows an answer that was ignored",
      "sendFetch(broker, false, outbox);",
      "",
    ],
  ]),
  ...inFile("model/log/log.ts", [
    [
      "hw-saved-as-log-start",
      "the log start checkpoint saves the HW",
      "log.logStart > log.segments[0] || firstModel ? log.logStart : 0",
      "log.hw",
    ],
    [
      "recovery-ignores-segments",
      "recovery puts the log start below the first segment",
      "Math.max(log.logStartCheckpoint, log.segments[0])",
      "log.logStartCheckpoint",
    ],
    ["flush-one-late", "flush.messages flushes one record late", ">= flushMessages", "> flushMessages"],
    [
      "restart-keeps-old-state",
      "a log that restarts at a later offset keeps its epochs, transactions and producers",
      "truncateTo(log, 0);",
      "",
    ],
    [
      "append-skips-epoch",
      "a follower does not note the epochs of what it appends",
      "assignEpoch(log.epochs, record.epoch, leo(log));",
      "",
    ],
  ]),
  ...inFile("model/log/producer-state.ts", [
    ["producer-state-from-hw", "only committed batches count as seen", "offset = leo(log) - 1", "offset = log.hw - 1"],
    [
      "deletion-forgets-producer",
      "a producer is forgotten when its records are deleted",
      "offset >= knownFrom",
      "offset >= log.logStart",
    ],
  ]),
  ...inFile("model/log/records.ts", [
    [
      "batch-checked-by-last-sequence",
      "a batch's last sequence is taken for its first",
      "sequence - (batch?.index ?? 0)",
      "sequence",
    ],
  ]),
  ...inFile("model/log/transaction-index.ts", [
    [
      "every-write-opens-transaction",
      "each transactional write opens a range of its own",
      "if (!open) index.push",
      "index.push",
    ],
    [
      "first-aborted-record-shown",
      "the first record of an aborted transaction is not hidden",
      "firstOffset <= offset",
      "firstOffset < offset",
    ],
  ]),
  ...inFile("model/broker/lifecycle.ts", [
    [
      "exit-skips-flush",
      "a clean shutdown does not flush the log",
      "flush(broker.log);\n  takeSnapshot",
      "takeSnapshot",
    ],
    [
      "marker-outlives-disk",
      "the clean shutdown marker survives the loss of the disk",
      "emptyLog();\n  broker.cleanShutdownEpoch = UNKNOWN;",
      "emptyLog();",
    ],
    [
      "crash-keeps-awaiting",
      "a restarted broker still waits for its predecessor's AlterPartition",
      "broker.awaitsAlterPartition = false;",
      "",
    ],
  ]),
  ...inFile("model/broker/apply-metadata.ts", [
    [
      "role-only-on-leader-epoch",
      "a broker acts on metadata only when the leader epoch changes",
      "partitionEpoch !== previous.partition.partitionEpoch",
      "leaderEpoch !== previous.partition.leaderEpoch",
    ],
  ]),
  ...inFile("model/broker/serve-consumers.ts", [
    ["markers-delivered", "consumers are handed transaction markers", "record.send.marker || ", ""],
  ]),
  ...inFile("model/controller/alter-partition.ts", [
    [
      "outsider-blocks-isr-change",
      "a fenced replica outside the proposed ISR gets it refused",
      "has(request.isr, id) && ",
      "",
    ],
  ]),
  ...inFile("model/controller/election.ts", [
    [
      "elr-never-elected",
      "an empty ISR does not fall back on the ELR",
      "target.isr === NOBODY ? target.elr : target.isr",
      "target.isr",
    ],
  ]),
  ...inFile("model/controller/partition-change.ts", [
    ["elr-from-assignment", "every replica outside a small ISR enters the ELR", "(elr | isr) &", "assigned &"],
    [
      "last-leader-not-noted",
      "the last known leader is not recorded",
      "leader === NO_LEADER ? target.leader : NO_LEADER",
      "NO_LEADER",
    ],
    [
      "leader-change-is-no-op",
      "a change of the leader alone is taken for no change",
      "target.leader === old.leader && ",
      "",
    ],
  ]),
  ...inFile("model/controller/reassignment.ts", [
    [
      "removed-replica-stays-in-isr",
      "a finished reassignment leaves the removed replicas in the ISR",
      "target.isr = isr;",
      "",
    ],
    [
      "reassignment-elects-uncleanly",
      "a reassignment holds an unclean election",
      'election: "online"',
      'election: "unclean"',
    ],
  ]),
  ...inFile("model/controller/topic-config.ts", [
    [
      "unclean-cannot-be-unset",
      "any change of the unclean election setting turns it on",
      "uncleanLeaderElection }",
      "uncleanLeaderElection: true }",
    ],
  ]),
  ...inFile("model/clients/sender.ts", [
    [
      "every-refusal-bumps-epoch",
      "every out-of-order refusal starts a new producer epoch",
      "if (gap) bumpEpoch",
      'if (result === "OUT_OF_ORDER_SEQUENCE_NUMBER") bumpEpoch',
    ],
    [
      "appended-counts-as-acknowledged",
      "NOT_ENOUGH_REPLICAS_AFTER_APPEND is taken for success",
      'result === "ok"',
      'result === "ok" || result === "NOT_ENOUGH_REPLICAS_AFTER_APPEND"',
    ],
  ]),
  ...inFile("model/clients/producer.ts", [
    ["marker-with-acks-1", "a transaction marker is written with acks=1", '>`, acks: "all"', '>`, acks: "1"'],
  ]),
];
