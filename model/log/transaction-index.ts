// A transaction's records are appended at once, and a marker later commits or aborts them. Each replica keeps track of
// these ranges, so that read_committed consumers stop at the first open one and skip the aborted ones.

import { type LogRecord, NO_TXN, type Send } from "./records.ts";

/** Beyond every offset, yet small enough for V8 to keep as an integer. */
export const OPEN = 2 ** 30 - 1;

interface TxnRange {
  readonly firstOffset: number;
  /** The offset of the marker, or OPEN. */
  readonly lastOffset: number;
  readonly aborted: boolean;
}

/** One producer's transactions, oldest first. */
export type TransactionIndex = TxnRange[];

export function indexAppend(index: TransactionIndex, send: Send, offset: number): void {
  if (send.txn === NO_TXN) return;
  const last = index.at(-1);
  const open = last?.lastOffset === OPEN ? last : undefined;
  if (send.marker === undefined) {
    if (!open) index.push({ firstOffset: offset, lastOffset: OPEN, aborted: false });
  } else if (open) {
    index[index.length - 1] = { firstOffset: open.firstOffset, lastOffset: offset, aborted: send.marker === "abort" };
  }
}

export function hasOpenTransaction(index: TransactionIndex): boolean {
  return index.at(-1)?.lastOffset === OPEN;
}

export function truncateIndex(index: TransactionIndex, leo: number): void {
  while (index.length > 0 && index[index.length - 1].firstOffset >= leo) index.pop();
  const last = index.at(-1);
  if (last && last.lastOffset >= leo) {
    index[index.length - 1] = { firstOffset: last.firstOffset, lastOffset: OPEN, aborted: false };
  }
}

/** As if nothing were known of the records before `from`, except for the transactions that ended there. */
export function reindexFrom(index: TransactionIndex, records: readonly LogRecord[], from: number): void {
  while (index.length > 0 && index[index.length - 1].lastOffset >= from) index.pop();
  for (let offset = from; offset < records.length; offset++) indexAppend(index, records[offset].send, offset);
}

/** The start of the oldest transaction that has no marker below `end`, or OPEN. */
export function firstUnstableOffset(index: TransactionIndex, end: number): number {
  let offset = OPEN;
  for (let at = index.length - 1; at >= 0 && index[at].lastOffset >= end; at--) {
    offset = Math.min(offset, index[at].firstOffset);
  }
  return offset;
}

/** Tells whether the record at an offset was aborted. It must be asked about falling offsets. */
export function abortedGoingBack(index: TransactionIndex): (offset: number) => boolean {
  let at = index.length - 1;
  const hasBegun = (candidate: TxnRange, offset: number): boolean => candidate.firstOffset <= offset;
  return (offset) => {
    while (at >= 0 && !hasBegun(index[at], offset)) at--;
    const range = at < 0 ? undefined : index[at];
    return range?.aborted === true && offset <= range.lastOffset;
  };
}
