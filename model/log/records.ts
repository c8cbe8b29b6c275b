// What is written. A record keeps the epoch of the leader that first appended it, on every replica that copies it.

import type { Acks } from "../../settings/settings.ts";

export type TxnOutcome = "commit" | "abort";

export const NO_SEQUENCE = -1;
export const NO_TXN = 0;

/** What a client sends. A retry sends the same object again. */
export interface Send {
  readonly name: string;
  readonly acks: Acks;
  readonly producerEpoch: number;
  /** NO_SEQUENCE unless the producer is idempotent. */
  readonly sequence: number;
  /** Transactions count from 1. */
  readonly txn: number;
  readonly marker: TxnOutcome | undefined;
  /** Its place in a batch of the pipelining producer. Any other send is a batch by itself. */
  readonly batch?: { readonly index: number; readonly size: number };
}

export function endsBatch({ batch }: Send): boolean {
  return batch === undefined || batch.index === batch.size - 1;
}

export function firstSequence({ sequence, batch }: Send): number {
  return sequence - (batch?.index ?? 0);
}

export interface LogRecord {
  readonly epoch: number;
  readonly send: Send;
}

export interface RecordAtOffset {
  readonly record: LogRecord;
  readonly offset: number;
}

export function plainSend(name: string, acks: Acks, batch?: Send["batch"]): Send {
  return { name, acks, producerEpoch: 0, sequence: NO_SEQUENCE, txn: NO_TXN, marker: undefined, batch };
}

/** Stands at offsets that a log skipped by restarting at the leader's log start, or by being cut within a batch. */
export const NEVER_FETCHED: LogRecord = { epoch: -1, send: plainSend("", "0") };
