// Keeps the question "what is lost?" cheap in a long run. A record that the leader holds is not lost, and it holds it
// until its log is cut, so only new acknowledgements and those at offsets that were cut need another look.

import { NOBODY, type ReplicaSnapshot, type Snapshot } from "../model/index.ts";
import { brokersIn, type History } from "./history.ts";
import { actingLeader, holds, isSameRecord } from "./trace.ts";

/** Acknowledgements go by their index in the history. */
class LogWatch {
  private last: ReplicaSnapshot | undefined;
  private lastRecord: ReplicaSnapshot["records"][number] | undefined;
  /** How many acknowledgements have been looked for in this log. */
  private taken = 0;
  /** Those of them that it may lack. The others are deleted, or else in `heldAt`, by offset. */
  private readonly doubted = new Set<number>();
  private readonly heldAt: (number[] | undefined)[] = [];

  follow(now: ReplicaSnapshot): void {
    const { last, heldAt } = this;
    const rewritten =
      last && last.leo > 0 && now.leo >= last.leo && !isSameRecord(now.records[last.leo - 1], this.lastRecord);
    this.doubt(rewritten ? 0 : now.leo, heldAt.length);
    this.doubt(last?.logStart ?? 0, now.logStart);
    heldAt.length = Math.min(heldAt.length, now.leo);
    this.last = now;
    this.lastRecord = now.records[now.leo - 1];
  }

  private doubt(from: number, to: number): void {
    for (let offset = from; offset < Math.min(to, this.heldAt.length); offset++) {
      for (const index of this.heldAt[offset] ?? []) this.doubted.add(index);
      this.heldAt[offset] = undefined;
    }
  }

  lacking(now: ReplicaSnapshot, { acknowledged, deletions }: History, dismissed: ReadonlySet<number>): number[] {
    const { doubted, heldAt } = this;
    const settle = (index: number): boolean => {
      if (dismissed.has(index)) return true;
      const { stored } = acknowledged[index];
      if (!stored) return false;
      if (!holds(now, stored)) return brokersIn(deletions, stored) !== NOBODY;
      heldAt[stored.offset] = heldAt[stored.offset]?.concat(index) ?? [index];
      return true;
    };
    this.follow(now);
    for (const index of doubted) if (settle(index)) doubted.delete(index);
    for (; this.taken < acknowledged.length; this.taken++) if (!settle(this.taken)) doubted.add(this.taken);
    return [...doubted].sort((a, b) => a - b);
  }
}

export class LossWatch {
  /** Acknowledgements that are never to be suspected again. */
  readonly dismissed = new Set<number>();
  private readonly logs: LogWatch[];

  constructor({ brokers }: Snapshot) {
    this.logs = brokers.map(() => new LogWatch());
  }

  /** Must be shown every step from now on. */
  follow({ brokers }: Snapshot): void {
    for (const broker of brokers) this.logs[broker.id - 1].follow(broker);
  }

  /** Every acknowledgement that is lost is among these, which are in order. With no leader, any holder rules one out. */
  suspects(now: Snapshot, history: History): number[] {
    const witness = actingLeader(now) ?? now.brokers.reduce((a, b) => (b.leo > a.leo ? b : a));
    return this.logs[witness.id - 1].lacking(witness, history, this.dismissed);
  }
}
