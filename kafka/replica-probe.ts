import { join } from "node:path";
import type { BrokerId } from "../model/index.ts";
import { recordNames } from "./client.ts";
import type { Jvm } from "./jvm.ts";
import type { LocalCluster } from "./local-cluster.ts";
import { dropTail, readLog, readRecoveryPoint, syncLog } from "./log-files.ts";

/** BrokerState.RUNNING */
const RUNNING = 3;

function metricNames(topic: string) {
  const ofPartition = (group: string, name: string): string[] => [
    `${group},name=${name},topic=${topic},partition=0`,
    "Value",
  ];
  return {
    state: ["kafka.server:type=KafkaServer,name=BrokerState", "Value"],
    metadataOffset: ["kafka.server:type=broker-metadata-metrics", "last-applied-record-offset"],
    logStart: ofPartition("kafka.log:type=Log", "LogStartOffset"),
    inSyncReplicas: ofPartition("kafka.cluster:type=Partition", "InSyncReplicasCount"),
    underReplicated: ofPartition("kafka.cluster:type=Partition", "UnderReplicated"),
    underMinIsr: ofPartition("kafka.cluster:type=Partition", "UnderMinIsr"),
    maxLag: ["kafka.server:type=ReplicaFetcherManager,name=MaxLag,clientId=Replica", "Value"],
    isrShrinks: ["kafka.server:type=ReplicaManager,name=IsrShrinksPerSec", "Count"],
    isrExpands: ["kafka.server:type=ReplicaManager,name=IsrExpandsPerSec", "Count"],
  };
}

type BrokerMetrics = Partial<Record<keyof ReturnType<typeof metricNames>, number>>;

export interface ProbedReplica {
  readonly id: BrokerId;
  readonly launched: boolean;
  readonly serving: boolean;
  readonly metrics: BrokerMetrics;
  readonly logStart: number;
  readonly leo: number;
  readonly records: readonly string[];
  /** Since the scenario began, over all of the broker's incarnations. */
  readonly isrShrinks: number;
  readonly isrExpands: number;
}

/** Watches one broker's replica through its JMX metrics and its files. */
export class ReplicaProbe {
  private readonly cluster: LocalCluster;
  private readonly topic: string;
  private readonly id: BrokerId;
  /** As last seen, since only a running broker can tell. */
  private logStart = 0;
  /** What we had the operating system write back, which Kafka does not know of. */
  private synced: readonly string[] = [];
  /** The meters cover a whole broker and restart with it, so we keep each process's first and last reading. */
  private readonly meters = new Map<Jvm, [first: BrokerMetrics, last: BrokerMetrics]>();
  private looked = false;

  constructor(cluster: LocalCluster, topic: string, id: BrokerId) {
    this.cluster = cluster;
    this.topic = topic;
    this.id = id;
  }

  private get folder(): string {
    return join(this.cluster.logDir(this.id), `${this.topic}-0`);
  }

  async look(): Promise<ProbedReplica> {
    const jvm = this.cluster.running(this.id);
    const metrics = (await jvm?.call<BrokerMetrics>("metrics", { metrics: metricNames(this.topic) })) ?? {};
    if (jvm) this.meters.set(jvm, [this.meters.get(jvm)?.[0] ?? (this.looked ? {} : metrics), metrics]);
    this.looked = true;
    const { leo, batches } = await readLog(this.cluster.driver, this.folder);
    this.logStart = Math.min(metrics.logStart ?? this.logStart, leo);
    const total = (meter: "isrShrinks" | "isrExpands"): number =>
      [...this.meters.values()].reduce((sum, [first, last]) => sum + (last[meter] ?? 0) - (first[meter] ?? 0), 0);
    const { id, logStart } = this;
    const records = recordNames(batches, logStart);
    return {
      id,
      launched: jvm !== undefined,
      serving: metrics.state === RUNNING,
      metrics,
      logStart,
      leo,
      records,
      isrShrinks: total("isrShrinks"),
      isrExpands: total("isrExpands"),
    };
  }

  async flush(): Promise<void> {
    const log = await readLog(this.cluster.driver, this.folder);
    syncLog(log);
    this.synced = log.batches.map(({ baseOffset, values }) => `${baseOffset} ${values}`);
  }

  /** Call once the broker is dead. */
  async loseUnflushed(): Promise<void> {
    const log = await readLog(this.cluster.driver, this.folder);
    const synced = log.batches.findLast(({ baseOffset, values }) => this.synced.includes(`${baseOffset} ${values}`));
    dropTail(log, Math.max(synced?.endOffset ?? 0, readRecoveryPoint(this.cluster.logDir(this.id), this.topic)));
  }
}
