import { existsSync } from "node:fs";
import { type BrokerId, firstBrokers } from "../model/index.ts";
import type { RunControls } from "../scenario/run.ts";
import type { Observation, Operation, Setup } from "../scenario/scenario.ts";
import { NO_STARTING_STATE, type Target } from "../scenario/target.ts";
import { isSince } from "../settings/releases.ts";
import type { Settings, Timers } from "../settings/settings.ts";
import { hasStartingState } from "../settings/starting-state.ts";
import { votersOf } from "../settings/voters.ts";
import { TopicAdmin } from "./admin.ts";
import { ClusterError } from "./cluster-error.ts";
import { toObservation } from "./cluster-snapshot.ts";
import { chooseVersion, OLDEST_RUNNABLE, prepareDistribution } from "./distribution.ts";
import { LivePartition } from "./live-partition.ts";
import { type ClusterSpec, LocalCluster } from "./local-cluster.ts";
import { waitFor } from "./poll.ts";
import { ReplicaProbe } from "./replica-probe.ts";

const DEFAULT_TIME_SCALE = 0.3;

interface KafkaOptions extends RunControls {
  /** An exact version, such as 4.2.1, in place of the newest known patch of each scenario's release. */
  readonly version?: string;
  /** Multiplies Kafka's timers and the scenario's waits alike. Raise it on a slow machine. */
  readonly timeScale?: number;
}

/** Why real brokers cannot run with these settings, if so. */
export function whyNotRunnable(settings: Settings): string | undefined {
  const { kafka, mode } = settings;
  if (hasStartingState(settings)) return `real brokers ${NO_STARTING_STATE}`;
  if (!isSince(kafka, OLDEST_RUNNABLE)) return `real brokers run Kafka ${OLDEST_RUNNABLE} and later, not ${kafka}`;
  if (votersOf(settings).some(({ broker }) => broker !== undefined))
    return "real brokers run dedicated controllers only; give each voter a rack, as in controllers=a,b,c, and no @BROKER";
  return mode === "zookeeper" ? "real brokers run in KRaft mode only" : undefined;
}

/** Real Apache Kafka on this machine. One cluster serves scenario after scenario for as long as the settings allow. */
export class KafkaTarget implements Target {
  /** A broker counts no ISR change when the metadata outruns the controller's answer. */
  readonly lowerBounds = ["isr-shrinks", "isr-expands"];
  private readonly options: KafkaOptions;
  private clusterKey = "";
  private currentCluster: LocalCluster | undefined;
  private currentPartition: LivePartition | undefined;
  private topics = 0;

  constructor(options: KafkaOptions = {}) {
    this.options = options;
  }

  get name(): string {
    return `Kafka ${this.currentCluster?.spec.distribution.version ?? ""}`.trim();
  }

  /** For faults that the scenario language cannot express. */
  get cluster(): LocalCluster {
    if (!this.currentCluster) throw new Error("call begin() first");
    return this.currentCluster;
  }

  async begin({ settings, timers: virtual }: Setup): Promise<void> {
    const problem = whyNotRunnable(settings);
    if (problem) throw new ClusterError(problem);
    const { timeScale: scale = DEFAULT_TIME_SCALE, signal } = this.options;
    const timers = Object.fromEntries(
      Object.entries(virtual).map(([key, ms]) => [key, Math.ceil(ms * scale)]),
    ) as unknown as Timers;
    const version = chooseVersion(settings.kafka, this.options.version);
    const voters = votersOf(settings).length;
    // The request timeout travels with each request, so it needs no new cluster.
    const key = JSON.stringify([version, settings.elr, voters, { ...timers, "request.timeout.ms": 0 }]);
    if (key === this.clusterKey) await this.reset();
    else await this.launch(version, { elr: settings.elr, voters, timers });
    this.clusterKey = key;
    const brokers = firstBrokers(settings.brokers);
    for (const id of brokers) await this.cluster.start(id);
    for (const id of brokers) await this.awaitServing(id);
    const topic = `scenario-${++this.topics}`;
    this.currentPartition = new LivePartition(this.cluster, { topic, settings, timers, scale, signal });
    await this.currentPartition.create();
  }

  execute(operation: Operation): Promise<void> {
    // Once a topic's ELR was cleared this way, deleting it makes the controller fail at a later unclean registration.
    if (operation.type === "alter-min-isr" && this.cluster.spec.elr) this.clusterKey = "";
    return this.partition.execute(operation);
  }

  async observe(): Promise<Observation> {
    return toObservation(await this.partition.look());
  }

  async close(): Promise<void> {
    const cluster = this.currentCluster;
    this.currentCluster = this.currentPartition = undefined;
    this.clusterKey = "";
    await cluster?.close();
  }

  /** Copies the servers' own logs, if a cluster is up. Returns whether there were any. */
  keepLogs(folder: string): boolean {
    this.currentCluster?.copyLogsTo(folder);
    return this.currentCluster !== undefined;
  }

  private get partition(): LivePartition {
    if (!this.currentPartition) throw new Error("call begin() first");
    return this.currentPartition;
  }

  private async launch(version: string, spec: Omit<ClusterSpec, "distribution">): Promise<void> {
    await this.close();
    const distribution = await prepareDistribution(version, this.options);
    this.options.onProgress?.(`starting Kafka ${version}`);
    this.currentCluster = new LocalCluster({ distribution, ...spec });
    await this.cluster.quorum.startAll();
    if (!existsSync(distribution.classArchive)) await this.cluster.archiveClasses((id) => this.awaitServing(id));
  }

  private async reset(): Promise<void> {
    this.currentPartition?.release();
    this.cluster.faults.heal(undefined);
    this.cluster.faults.deliver();
    await this.cluster.quorum.startAll();
    await new TopicAdmin(this.cluster, `scenario-${this.topics}`, this.options.signal).delete();
  }

  private awaitServing(id: BrokerId): Promise<void> {
    const { cluster } = this;
    const probe = new ReplicaProbe(cluster, "none", id);
    const isServing = async (): Promise<boolean> => {
      await cluster.quorum.look();
      return (await probe.look()).serving && cluster.quorum.metadata.unfenced.has(id);
    };
    return waitFor(`broker ${id} to start`, isServing, this.options.signal);
  }
}
