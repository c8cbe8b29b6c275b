// A report of schema 1 is judged by a coarser promise, which once given up never comes back, so that it shows the
// violation that it was stored with.

import { has } from "../model/index.ts";
import type { History } from "./history.ts";
import { requiredCopies } from "./promise.ts";
import type { TraceStep } from "./trace.ts";

export interface FirstPromise {
  readonly copies: number;
  readonly recordsRemoved: boolean;
  readonly givenUp: boolean;
}

export function updateFirstPromise(history: History, { event, after }: TraceStep, old: FirstPromise): FirstPromise {
  const { faults, promised, settings } = history;
  const copies = Math.min(old.copies, requiredCopies(promised, after.metadata));
  const recordsRemoved =
    old.recordsRemoved ||
    after.brokers.some(({ id, status }) => status !== "destroyed" && has(promised.lostStorage, id));
  const destroyed = after.brokers.filter(({ status }) => status === "destroyed").length;
  const uncleanShutdowns = (faults.crash ?? 0) + (faults["power-loss"] ?? 0) + (faults["disk-loss"] ?? 0);
  const kept = (!recordsRemoved && destroyed < copies) || (settings.elr && uncleanShutdowns + destroyed < copies);
  return {
    copies,
    recordsRemoved,
    givenUp: old.givenUp || !kept || promised.suspended || event.type === "alter-min-isr",
  };
}
