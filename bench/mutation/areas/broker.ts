import { inFile, type Mutant } from "../mutant.ts";

/** Metadata, restarts, reads and deletion. */
export const BROKER_MUTANTS: readonly Mutant[] = [
  ...inFile("model/broker/apply-metadata.ts", [
    [
      "old-metadata-applied",
      "metadata older than an AlterPartition response is applied",
      "if (partitionEpoch < broker.partitionEpoch) return;",
      "",
    ],
    [
      "removed-leader-stays",
      "a leader that is reassigned away does not resign",
      'stopLeading(broker, "NOT_LEADER_OR_FOLLOWER", outbox);',
      "",
    ],
    ["removed-log-kept", "a removed replica keeps its log", "broker.log = emptyLog();", ""],
    ["removed-replica-fetches", "a removed replica keeps its fetcher", "broker.fetcher = undefined;", ""],
  ]),
  ...inFile("model/broker/deletion.ts", [
    [
      "delete-up-to-hw",
      "DeleteRecords deletes up to the HW, whatever was asked",
      "    deleteBefore(broker, offset, outbox);\n  } else",
      "    deleteBefore(broker, broker.log.hw, outbox);\n  } else",
    ],
    [
      "retention-up-to-hw",
      "retention deletes up to the HW, whatever has expired",
      "  deleteBefore(broker, offset, outbox);\n  // Any",
      "  deleteBefore(broker, broker.log.hw, outbox);\n  // Any",
    ],
    ["low-watermark-is-zero", "the low watermark never rises", "return lowest;", "return 0;"],
    [
      "delete-past-hw",
      "DeleteRecords may pass the HW",
      "offset >= 0 && offset <= broker.log.hw",
      "offset >= 0 && offset <= broker.log.records.length",
    ],
    ["retention-past-hw", "retention may pass the HW", "offset <= log.hw;", "offset <= log.records.length;"],
    [
      "delete-one-too-many",
      "deletion removes one record more than asked",
      "raiseLogStart(log, offset);",
      "raiseLogStart(log, Math.min(offset + 1, log.hw));",
    ],
    [
      "low-watermark-is-highest",
      "the low watermark is the highest log start",
      "lowest = Math.min(lowest,",
      "lowest = Math.max(lowest,",
    ],
  ]),
  ...inFile("model/broker/lifecycle.ts", [
    [
      "stale-offsets-after-power-loss",
      "a broker that once lost records to a power loss, without ELR, gives stale offsets as a new leader",
      "export function losePower(broker: Broker, keep: number, outbox: Outbox): void {",
      "export function losePower(broker: Broker, keep: number, outbox: Outbox): void { if (!broker.rules.elr && broker.log.flushed + keep < broker.log.records.length) Object.assign(broker, { rules: { ...broker.rules, offsetNotAvailable: false } });",
    ],
    [
      "exit-skips-log-start",
      "a clean shutdown does not save the log start",
      "checkpointLogStart(broker.log, broker.rules);",
      "",
    ],
    [
      "crash-keeps-epochs",
      "a restarted broker skips metadata that it had applied before",
      "broker.leaderEpoch = broker.partitionEpoch = UNKNOWN;",
      "",
    ],
    [
      "start-without-recovery",
      "a start skips log recovery",
      "recover(broker.log, broker.rules, broker.cleanShutdownEpoch !== UNKNOWN);",
      "",
    ],
  ]),
  ...inFile("model/broker/serve-consumers.ts", [
    [
      "read-to-leo",
      "consumers read past the HW",
      "lastStableOffset(log, rules) : log.hw",
      "lastStableOffset(log, rules) : log.records.length",
    ],
    [
      "read-committed-to-hw",
      "read_committed reads past the LSO",
      "committedOnly ? lastStableOffset(log, rules) : log.hw",
      "log.hw",
    ],
    ["read-stops-short", "the last committed record is withheld", "offset = end - 1;", "offset = end - 2;"],
    ["read-below-log-start", "consumers read deleted records", "Math.max(log.logStart, from", "Math.max(0, from"],
    ["list-offsets-gives-leo", "ListOffsets answers with the LEO", "offset: log.hw }", "offset: log.records.length }"],
    [
      "offset-unavailable-at-start",
      "ListOffsets is refused until the new epoch commits a write",
      "log.hw < leadership.epochStartOffset",
      "log.hw <= leadership.epochStartOffset",
    ],
  ]),
];
