import type { BrokerId } from "../model/index.ts";
import { ClusterError } from "./cluster-error.ts";
import type { LocalCluster } from "./local-cluster.ts";

const TOPIC_RESOURCE = 2;
const SET_CONFIG = 0;
const timeoutMs = 30_000;

/** The tool ran, and had nothing to do. */
const NOTHING_TO_ELECT = ["PREFERRED_LEADER_NOT_AVAILABLE", "ELIGIBLE_LEADERS_NOT_AVAILABLE", "ELECTION_NOT_NEEDED"];

/** How the controller refuses to add back a live replica that is still in the ELR of a leaderless partition. */
const STILL_IN_ELR = "UNKNOWN_SERVER_ERROR";

function errorsIn(response: unknown): string[] {
  if (typeof response !== "object" || response === null) return [];
  return Object.entries(response).flatMap(([key, value]) => (key === "error" ? [value] : errorsIn(value)));
}

type Configs = Readonly<Record<string, string | number | boolean>>;

function configList(configs: Configs): { name: string; value: string }[] {
  return Object.entries(configs).map(([name, value]) => ({ name, value: `${value}` }));
}

/** What Kafka's admin tools ask of the active controller, for partition 0 of one topic. */
export class TopicAdmin {
  private readonly cluster: LocalCluster;
  private readonly name: string;
  private readonly signal: AbortSignal | undefined;

  constructor(cluster: LocalCluster, name: string, signal: AbortSignal | undefined) {
    this.cluster = cluster;
    this.name = name;
    this.signal = signal;
  }

  create(brokerIds: readonly BrokerId[], configs: Configs): Promise<void> {
    const placement = { numPartitions: -1, replicationFactor: -1, assignments: [{ partitionIndex: 0, brokerIds }] };
    const topic = { name: this.name, ...placement, configs: configList(configs) };
    return this.ask("CREATE_TOPICS", 5, { topics: [topic], timeoutMs, validateOnly: false });
  }

  delete(): Promise<void> {
    return this.ask("DELETE_TOPICS", 5, { topicNames: [this.name], timeoutMs });
  }

  alter(changes: Configs): Promise<void> {
    const configs = configList(changes).map((config) => ({ ...config, configOperation: SET_CONFIG }));
    const resources = [{ resourceType: TOPIC_RESOURCE, resourceName: this.name, configs }];
    return this.ask("INCREMENTAL_ALTER_CONFIGS", 1, { resources, validateOnly: false });
  }

  elect(kind: "preferred" | "unclean"): Promise<void> {
    const topicPartitions = [{ topic: this.name, partitions: [0] }];
    const body = { electionType: kind === "unclean" ? 1 : 0, topicPartitions, timeoutMs };
    return this.ask("ELECT_LEADERS", 2, body, NOTHING_TO_ELECT);
  }

  reassign(replicas: readonly BrokerId[]): Promise<void> {
    const topics = [{ name: this.name, partitions: [{ partitionIndex: 0, replicas }] }];
    return this.ask("ALTER_PARTITION_REASSIGNMENTS", 0, { timeoutMs, topics }, [STILL_IN_ELR]);
  }

  private async ask(api: string, version: number, body: object, harmless: readonly string[] = []): Promise<void> {
    const active = await this.cluster.quorum.awaitActive(this.signal);
    // With the quorum lost, Kafka's tools find nobody to ask, and time out.
    if (active === undefined) return;
    const response = await this.cluster.request(active, api, version, body);
    if (response === undefined || errorsIn(response).some((error) => error !== "NONE" && !harmless.includes(error))) {
      throw new ClusterError(`the controller refused ${api}: ${JSON.stringify(response)}`);
    }
  }
}
