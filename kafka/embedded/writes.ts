import type { Broker, Outbox, ProduceRequest, RecordAtOffset, Send } from "../../model/index.ts";
import type { RecordValues } from "./record-values.ts";
import type { ProduceAnswer } from "./views.ts";

interface Write {
  readonly send: Send;
  readonly request: ProduceRequest | undefined;
  /** Its last record, once a leader has appended it or found it to be a copy. */
  stored?: RecordAtOffset;
}

/** The produce requests of one run, each known to the JVM by its place here. */
export class Writes {
  private readonly values: RecordValues;
  private readonly all: Write[] = [];
  private heard: ProduceAnswer[] = [];

  constructor(values: RecordValues) {
    this.values = values;
  }

  /** Returns the request as the JVM takes it. */
  add(send: Send, request: ProduceRequest | undefined, ongoing: boolean): { readonly id: number } {
    const sends = request?.sends ?? [send];
    const { acks, producerEpoch, sequence, txn: transaction } = sends[0];
    const values = sends.map((one) => this.values.valueOf(one));
    const fields = { values, acks: acks === "all" ? -1 : Number(acks), producerEpoch, sequence, transaction, ongoing };
    return { id: this.all.push({ send, request }) - 1, ...fields };
  }

  place(id: number, stored: RecordAtOffset): void {
    this.all[id].stored = stored;
  }

  /** Right after it was sent. */
  isWaiting(id: number): boolean {
    return !this.heard.some((answer) => answer.id === id);
  }

  idOf(stored: RecordAtOffset): number {
    return this.all.findLastIndex((write) => write.stored === stored);
  }

  hear(answers: readonly ProduceAnswer[]): void {
    this.heard.push(...answers);
  }

  /** Passes on what was heard. A write that succeeded lies where Kafka's answer says. */
  answer({ id: broker, leadership }: Broker, outbox: Outbox): void {
    for (const { id, error, baseOffset } of this.heard) {
      const { send, request, stored: placed } = this.all[id];
      const waiting = leadership?.purgatory.list().indexOf(placed as RecordAtOffset) ?? -1;
      if (waiting >= 0) leadership?.purgatory.take(waiting);
      const result = error === "NONE" ? "ok" : error;
      const offset = result === "ok" ? baseOffset + (request?.sends.length ?? 1) - 1 : placed?.offset;
      const stored = placed && { record: placed.record, offset: offset as number };
      outbox.messages.push({ kind: "produce-result", broker, send, result, stored, request });
    }
    this.heard = [];
  }
}
