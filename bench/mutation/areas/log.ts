import { inFile, type Mutant } from "../mutant.ts";

/** The log and what is derived from it. */
export const LOG_MUTANTS: readonly Mutant[] = [
  ...inFile("model/log/epoch-cache.ts", [
    [
      "epoch-kept-at-cut",
      "an epoch that starts exactly at the cut is kept",
      ".startOffset >= offset",
      ".startOffset > offset",
    ],
    [
      "epoch-end-one-late",
      "an epoch ends one offset late",
      "endOffset: cache[higher].startOffset",
      "endOffset: cache[higher].startOffset + 1",
    ],
    [
      "epoch-end-echoes-epoch",
      "the answer names the epoch asked for, not the one found",
      "higher === 0 ? epoch : cache[higher - 1].epoch",
      "epoch",
    ],
    [
      "deletion-drops-current-epoch",
      "deletion drops the epoch that spans the log start",
      "cache.splice(0, last + 1, { epoch: cache[last].epoch, startOffset: logStart })",
      "cache.splice(0, last + 1)",
    ],
  ]),
  ...inFile("model/log/log.ts", [
    [
      "follower-hw-unclamped",
      "the HW is not capped by the LEO",
      "Math.min(Math.max(hw, log.logStart), leo(log))",
      "Math.max(hw, log.logStart)",
    ],
    ["truncate-keeps-epochs", "truncation leaves the epoch cache", "truncateEpochsFrom(log.epochs, end);", ""],
    [
      "truncate-keeps-transactions",
      "truncation leaves the transaction index",
      "truncateIndex(log.transactions, end);",
      "",
    ],
    ["truncate-keeps-hw", "truncation leaves the HW", "log.hw = Math.min(log.hw, end);", ""],
    [
      "recover-hw-at-leo",
      "a restarted broker takes its whole log as committed",
      "setHighWatermark(log, log.hwCheckpoint);",
      "setHighWatermark(log, leo(log));",
    ],
    [
      "lso-below-log-start",
      "the LSO is not raised to the log start",
      "Math.min(Math.max(log.logStart, unstable), log.hw)",
      "Math.min(unstable, log.hw)",
    ],
  ]),
  ...inFile("model/log/producer-state.ts", [
    [
      "one-batch-retained",
      "only the last batch is remembered",
      "const BATCHES_RETAINED = 5;",
      "const BATCHES_RETAINED = 1;",
    ],
    [
      "duplicate-across-epochs",
      "a sequence from another producer epoch counts as a duplicate",
      "sameEpoch && offset !== undefined",
      "offset !== undefined",
    ],
    [
      "old-producer-epoch-accepted",
      "an old producer epoch is not refused",
      "send.producerEpoch < last.producerEpoch",
      "false",
    ],
    ["next-sequence-off-by-one", "the next sequence is refused", "last.sequence + 1 : 0", "last.sequence + 2 : 0"],
    [
      "any-sequence-accepted",
      "a sequence too old to be remembered is appended",
      "firstSequence(send) === expected",
      "firstSequence(send) <= expected",
    ],
  ]),
  ...inFile("model/log/transaction-index.ts", [
    ["late-write-accepted", "an ended transaction counts as open", "index.at(-1)?.lastOffset === OPEN;", "true;"],
    [
      "abort-ends-nothing",
      "only a commit marker ends a transaction",
      "} else if (open) {",
      '} else if (open && send.marker === "commit") {',
    ],
    ["abort-not-indexed", "aborts are not recorded", 'aborted: send.marker === "abort"', "aborted: false"],
    [
      "lso-passes-uncommitted-marker",
      "a marker at the HW already ends its transaction",
      "index[at].lastOffset >= end",
      "index[at].lastOffset > end",
    ],
    [
      "truncated-marker-kept",
      "a transaction stays closed when just its marker is truncated",
      "last.lastOffset >= leo",
      "last.lastOffset > leo",
    ],
    [
      "commit-hidden",
      "committed transactions are hidden like aborted ones",
      "range?.aborted === true &&",
      "range !== undefined &&",
    ],
  ]),
];
