import { firstBrokers } from "../model/index.ts";
import type { Settings, Timers } from "../settings/settings.ts";
import { PartitionClient } from "./client.ts";
import { ClusterError } from "./cluster-error.ts";
import {
  type ClusterSnapshot,
  hasExpiringSession,
  isUnderWay,
  type ServingLeader,
  stalledFollowers,
  toObservation,
} from "./cluster-snapshot.ts";
import type { LocalCluster } from "./local-cluster.ts";
import { poll, waitFor } from "./poll.ts";
import { Producer } from "./producer.ts";
import { type ProbedReplica, ReplicaProbe } from "./replica-probe.ts";

/** How long to keep looking while something seems to be under way but nothing changes. */
const STUCK_MS = 4000;

interface LiveOptions {
  readonly topic: string;
  readonly settings: Settings;
  /** In real time, already scaled. */
  readonly timers: Timers;
  readonly scale: number;
  readonly signal: AbortSignal | undefined;
}

/** Looks at a partition on a real cluster, and waits for what an operation has set going. */
export class PartitionWatch {
  protected readonly cluster: LocalCluster;
  protected readonly options: LiveOptions;
  protected readonly client: PartitionClient;
  protected readonly producer: Producer;
  protected readonly probes: readonly ReplicaProbe[];
  protected readonly deleted = new Set<string>();
  /** Set while an unreplicated write holds the followers' fetches back. */
  protected releaseReplication: (() => void) | undefined;
  /** When a follower last became unable to reach the leader, or a new leader began to time it. */
  private stalledSince = 0;
  private stalled = "";

  constructor(cluster: LocalCluster, options: LiveOptions) {
    const { topic, settings, timers } = options;
    this.cluster = cluster;
    this.options = options;
    this.client = new PartitionClient(cluster, topic);
    this.producer = new Producer(this.client, settings.acks, timers["request.timeout.ms"]);
    this.probes = firstBrokers(settings.brokers).map((id) => new ReplicaProbe(cluster, topic, id));
  }

  async look(): Promise<ClusterSnapshot> {
    const { cluster, options, producer, deleted } = this;
    options.signal?.throwIfAborted();
    const quorum = await cluster.quorum.look();
    const partition = cluster.quorum.metadata.partitions.get(options.topic);
    if (!partition) throw new ClusterError("the topic is missing from the metadata log");
    const replicas = await Promise.all(this.probes.map((probe) => probe.look()));
    const leader = await this.lookAtLeader(replicas.find(({ id }) => id === partition.leader));
    if (leader) this.producer.retryMarker(partition.leader);
    const { offset: metadataOffset, unfenced } = cluster.quorum.metadata;
    const { results } = producer;
    const snapshot = { partition, metadataOffset, unfenced, replicas, leader, results, deleted, quorum };
    const stalled = `${partition.leader} ${stalledFollowers(snapshot, cluster.faults)}`;
    if (stalled !== this.stalled) [this.stalled, this.stalledSince] = [stalled, performance.now()];
    return snapshot;
  }

  private async lookAtLeader(replica: ProbedReplica | undefined): Promise<ServingLeader | undefined> {
    if (!replica?.serving) return undefined;
    const { id, logStart } = replica;
    const [uncommitted, committed, lw] = await Promise.all([
      this.client.consume(id, logStart, "read_uncommitted"),
      this.client.consume(id, logStart, "read_committed"),
      this.client.deleteRecords(id, 0),
    ]);
    return uncommitted && committed && { replica, uncommitted, committed, lw };
  }

  until(what: string, condition: (snapshot: ClusterSnapshot) => boolean, timeoutMs?: number): Promise<void> {
    return waitFor(what, async () => condition(await this.look()), this.options.signal, timeoutMs);
  }

  /** Looks until nothing is under way and nothing has changed for two idle fetches, which is how a HW spreads. */
  async settle(): Promise<void> {
    const quietMs = 2 * this.options.timers["replica.fetch.wait.max.ms"] + 100;
    let [last, since] = ["", 0];
    await this.until("the cluster to settle", (snapshot) => {
      const serving = snapshot.replicas.map((replica) => replica.serving);
      const seen = JSON.stringify([toObservation(snapshot), snapshot.metadataOffset, serving]);
      const busy = isUnderWay(snapshot, this.cluster.faults, this.releaseReplication !== undefined);
      if (`${busy} ${seen}` !== last) [last, since] = [`${busy} ${seen}`, performance.now()];
      return performance.now() - since >= (busy ? STUCK_MS : quietMs);
    });
  }

  /** Keeps looking meanwhile, so that markers are retried and meters are read. */
  async passTime(ms: number): Promise<void> {
    await poll(async () => !(await this.look()), ms, this.options.signal);
  }

  async awaitTimeouts(): Promise<void> {
    const { faults } = this.cluster;
    const { timers } = this.options;
    const limit = timers["replica.lag.time.max.ms"];
    const isPending = (snapshot: ClusterSnapshot): boolean => {
      const stalled = stalledFollowers(snapshot, faults);
      // The leader looks every half limit, and keeps a follower that has missed nothing.
      const lagMs = stalled.some((id) => snapshot.partition.isr.includes(id)) ? 1.5 * limit + 300 : 0;
      return (
        hasExpiringSession(snapshot, faults) ||
        this.producer.hasPendingWrites ||
        performance.now() - this.stalledSince < lagMs
      );
    };
    const patienceMs = 3 * Math.max(...Object.values(timers), 20_000);
    // One timeout can start the next: a new leader times its followers afresh.
    for (let pending = true; pending; pending = isPending(await this.look())) {
      await this.until("the timeouts to fire", (snapshot) => !isPending(snapshot), patienceMs);
      await this.settle();
    }
  }
}
