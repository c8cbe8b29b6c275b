import type { RecordAtOffset } from "../log/records.ts";
import type { ProduceRequest } from "../messages.ts";

/** The last record of a batch. */
export interface WaitingWrite extends RecordAtOffset {
  readonly request?: ProduceRequest;
}

/** The acks=all writes that wait for the high watermark, oldest first. Taking the oldest costs the same however many wait. */
export class Purgatory {
  private writes: WaitingWrite[] = [];
  /** So many at the front of `writes` have been taken. Removing each at once would move all the others. */
  private taken = 0;
  /** None waits for a lower offset than the one before it, as a retry can. */
  private inOrder = true;

  get length(): number {
    return this.writes.length - this.taken;
  }

  get oldest(): WaitingWrite | undefined {
    return this.length > 0 ? this.writes[this.taken] : undefined;
  }

  clone(): Purgatory {
    const copy = new Purgatory();
    copy.writes = this.list();
    copy.inOrder = this.inOrder;
    return copy;
  }

  list(): WaitingWrite[] {
    return this.writes.slice(this.taken);
  }

  add(write: WaitingWrite): void {
    const { writes } = this;
    this.inOrder = this.length === 0 || (this.inOrder && writes[writes.length - 1].offset <= write.offset);
    writes.push(write);
  }

  /** The place of the oldest write that this HW has passed, or -1. */
  findBelow(hw: number): number {
    const candidates = this.inOrder ? Math.min(this.length, 1) : this.length;
    for (let index = 0; index < candidates; index++) if (hw > this.writes[this.taken + index].offset) return index;
    return -1;
  }

  take(index: number): WaitingWrite {
    if (index > 0) return this.writes.splice(this.taken + index, 1)[0];
    const write = this.writes[this.taken++];
    if (this.taken >= this.length) {
      this.writes = this.list();
      this.taken = 0;
    }
    return write;
  }
}
