import type { LogRecord, Send, TxnOutcome } from "../../model/index.ts";
import type { StoredRecord } from "./views.ts";

const MARKER_VALUES: Readonly<Record<TxnOutcome, number>> = { commit: -1, abort: -2 };

/** A record's value on Kafka is a number, by which its send is found again in any log or response. */
export class RecordValues {
  private readonly sends: Send[] = [];
  private readonly markers = new Map<string, Send>();

  valueOf(send: Send): number {
    if (!send.marker) return this.sends.push(send) - 1;
    // A marker has no value of its own. It carries the producer epoch after its transaction's.
    this.markers.set(`${MARKER_VALUES[send.marker]} ${send.txn + 1}`, send);
    return MARKER_VALUES[send.marker];
  }

  recordOf({ epoch, value, producerEpoch }: StoredRecord): LogRecord {
    return { epoch, send: value >= 0 ? this.sends[value] : (this.markers.get(`${value} ${producerEpoch}`) as Send) };
  }
}
