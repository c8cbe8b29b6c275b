import { type BrokerId, NO_LEADER } from "../model/index.ts";
import type { Jvm } from "./jvm.ts";
import { readLog } from "./log-files.ts";

export interface PartitionState {
  readonly leader: BrokerId;
  readonly replicas: readonly BrokerId[];
  readonly isr: readonly BrokerId[];
  readonly elr: readonly BrokerId[];
}

/** The fields that we use of Kafka's metadata records, as its JSON converters name them. */
interface MetadataRecord {
  readonly type: string;
  readonly name: string;
  readonly topicId: string;
  /** Empty for every topic. */
  readonly topicName: string;
  readonly brokerId: BrokerId;
  readonly fenced?: boolean | number;
  readonly leader?: BrokerId;
  readonly replicas?: BrokerId[] | null;
  readonly isr?: BrokerId[] | null;
  readonly eligibleLeaderReplicas?: BrokerId[] | null;
}

const NO_LEADER_CHANGE = -2;

/** The controller's view, replayed from `__cluster_metadata`. With every broker down, nothing else shows it. */
export class MetadataLog {
  /** The offset of the last record replayed. */
  offset = -1;
  readonly unfenced = new Set<BrokerId>();
  private readonly topicNames = new Map<string, string>();
  readonly partitions = new Map<string, PartitionState>();

  /** Reads one voter's copy. What lies beyond its high watermark is not committed, and a failover may drop it. */
  async catchUp(decoder: Jvm, folder: string, highWatermark: number): Promise<void> {
    if (highWatermark <= this.offset + 1) return;
    const { batches } = await readLog<MetadataRecord>(decoder, folder, { from: this.offset + 1, metadata: true });
    for (const { values, endOffset } of batches) {
      if (endOffset > highWatermark) return;
      for (const record of values) this.replay(record);
      this.offset = endOffset - 1;
    }
  }

  private replay(record: MetadataRecord): void {
    const { type, brokerId, fenced } = record;
    if (type === "TopicRecord") this.topicNames.set(record.topicId, record.name);
    if (type === "PartitionRecord" || type === "PartitionChangeRecord") this.change(record);
    if (type === "ClearElrRecord") {
      for (const [topic, partition] of this.partitions) {
        if ([topic, ""].includes(record.topicName)) this.partitions.set(topic, { ...partition, elr: [] });
      }
    }
    // A change record has 1 for fencing and -1 for unfencing.
    if (fenced === true || fenced === 1) this.unfenced.delete(brokerId);
    if (fenced === false || fenced === -1) this.unfenced.add(brokerId);
  }

  private change({ topicId, leader = NO_LEADER_CHANGE, replicas, isr, eligibleLeaderReplicas }: MetadataRecord): void {
    const topic = this.topicNames.get(topicId) ?? "";
    const old = this.partitions.get(topic) ?? { leader: NO_LEADER, replicas: [], isr: [], elr: [] };
    this.partitions.set(topic, {
      leader: leader === NO_LEADER_CHANGE ? old.leader : leader,
      replicas: replicas ?? old.replicas,
      isr: isr ?? old.isr,
      elr: eligibleLeaderReplicas ?? old.elr,
    });
  }
}
