import type { BrokerId, Isolation } from "../model/index.ts";
import type { Acks } from "../settings/settings.ts";
import type { LocalCluster } from "./local-cluster.ts";
import type { RecordBatch } from "./log-files.ts";

export interface TransactionalWriter {
  readonly producerId: number;
  readonly producerEpoch: number;
  readonly sequence: number;
}

export interface Write {
  /** Several go in one batch. */
  readonly record: string | readonly string[];
  readonly acks: Acks;
  readonly timeoutMs: number;
  readonly writer: TransactionalWriter | undefined;
}

export interface ConsumerView {
  readonly hw: number;
  readonly lso: number;
  readonly records: readonly string[];
}

interface Fetched {
  readonly error: string;
  readonly highWatermark: number;
  readonly lastStableOffset: number;
  readonly abortedTransactions: readonly { readonly firstOffset: number }[] | null;
}

/** As the consumer does: an aborted transaction runs from its first offset to the next marker. */
function dropAborted(batches: readonly RecordBatch[], firstOffsets: readonly number[]): RecordBatch[] {
  const markers = batches.filter(({ control }) => control).map(({ baseOffset }) => baseOffset);
  const isAborted = (offset: number): boolean =>
    firstOffsets.some((first) => first <= offset && !markers.some((marker) => first < marker && marker < offset));
  return batches.filter(({ transactional, baseOffset }) => !transactional || !isAborted(baseOffset));
}

export function recordNames(batches: readonly RecordBatch[], from: number): string[] {
  return batches.filter(({ baseOffset }) => baseOffset >= from).flatMap(({ values }) => values);
}

/** Single attempts at partition 0 of one topic, each to a chosen broker. */
export class PartitionClient {
  private readonly cluster: LocalCluster;
  private readonly topic: string;

  constructor(cluster: LocalCluster, topic: string) {
    this.cluster = cluster;
    this.topic = topic;
  }

  /** Resolves to "ok" or the error's name. */
  async produce(to: BrokerId, { record, acks, timeoutMs, writer }: Write): Promise<string> {
    const records = await this.cluster.driver.call<string>("encode-batch", { values: [record].flat(), writer });
    const topicData = [{ name: this.topic, partitionData: [{ index: 0, records }] }];
    const body = {
      transactionalId: writer ? "isrcheck" : null,
      acks: acks === "all" ? -1 : Number(acks),
      timeoutMs,
      topicData,
    };
    type Response = { responses?: { partitionResponses: { error: string }[] }[] };
    const response = await this.cluster.request<Response>(to, "PRODUCE", 9, body, acks === "0");
    if (!response) return "NETWORK_EXCEPTION";
    const error = response.responses?.[0].partitionResponses[0].error ?? "NONE";
    return error === "NONE" ? "ok" : error;
  }

  /** What a transaction coordinator sends. Resolves to whether the marker was acknowledged. */
  async writeMarker(to: BrokerId, writer: TransactionalWriter, commit: boolean): Promise<boolean> {
    const { producerId, producerEpoch } = writer;
    const topics = [{ name: this.topic, partitionIndexes: [0] }];
    const marker = { producerId, producerEpoch, transactionResult: commit, topics, coordinatorEpoch: 0 };
    type Response = { markers: { topics: { partitions: { error: string }[] }[] }[] };
    const response = await this.cluster.request<Response>(to, "WRITE_TXN_MARKERS", 1, { markers: [marker] });
    return response?.markers[0].topics[0].partitions[0].error === "NONE";
  }

  /** Does not wait for the followers. Resolves to the low watermark, which offset 0 asks for without deleting. */
  async deleteRecords(to: BrokerId, offset: number): Promise<number | undefined> {
    const body = { topics: [{ name: this.topic, partitions: [{ partitionIndex: 0, offset }] }], timeoutMs: 0 };
    type Response = { topics: { partitions: { lowWatermark: number }[] }[] };
    return (await this.cluster.request<Response>(to, "DELETE_RECORDS", 2, body))?.topics[0].partitions[0].lowWatermark;
  }

  /** Resolves to undefined unless the broker serves the partition. */
  async consume(from: BrokerId, fetchOffset: number, isolation: Isolation): Promise<ConsumerView | undefined> {
    const partition = { partition: 0, fetchOffset, logStartOffset: -1, partitionMaxBytes: 2 ** 24 };
    const limits = {
      replicaId: -1,
      maxWaitMs: 0,
      minBytes: 0,
      maxBytes: 2 ** 24,
      isolationLevel: isolation === "read_committed" ? 1 : 0,
    };
    // Before version 11 only the leader answers a consumer.
    const body = { ...limits, topics: [{ topic: this.topic, partitions: [partition] }] };
    type Response = { responses: { partitions: Fetched[] }[]; batches: RecordBatch[] };
    const response = await this.cluster.request<Response>(from, "FETCH", 6, body);
    const fetched = response?.responses[0]?.partitions[0];
    if (!response || fetched?.error !== "NONE") return undefined;
    const aborted = (fetched.abortedTransactions ?? []).map(({ firstOffset }) => firstOffset);
    return {
      hw: fetched.highWatermark,
      lso: fetched.lastStableOffset,
      records: recordNames(dropAborted(response.batches, aborted), fetchOffset),
    };
  }
}
