import { cpSync, existsSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type BrokerId, CONTROLLER } from "../model/index.ts";
import { makeFolder, makeUniqueFolder } from "../settings/folders.ts";
import { temporary } from "../settings/leftovers.ts";
import { isSince } from "../settings/releases.ts";
import type { Timers } from "../settings/settings.ts";
import { ClusterError } from "./cluster-error.ts";
import type { Distribution } from "./distribution.ts";
import { Jvm } from "./jvm.ts";
import { LinkFaults } from "./link-faults.ts";
import { LocalQuorum } from "./local-quorum.ts";
import { type NodeAddress, nodeProperties } from "./node-config.ts";
import { FaultProxy, freePort } from "./proxy.ts";

const CLUSTER_ID = "isrcheck-local-kafka-A";

/** What cannot change without starting afresh. */
export interface ClusterSpec {
  readonly distribution: Distribution;
  readonly elr: boolean;
  /** How many dedicated controllers; one, if not given. */
  readonly voters?: number;
  /** In real time, already scaled. */
  readonly timers: Timers;
  /** Changes the text of a node's server.properties. */
  readonly amend?: (id: BrokerId, properties: string) => string;
}

interface LocalNode extends NodeAddress {
  port: number;
  /** Set from start until we end it. */
  jvm: Jvm | undefined;
}

/** KRaft controllers and brokers, each a JVM on loopback, in a temporary folder. */
export class LocalCluster {
  readonly spec: ClusterSpec;
  readonly proxy = new FaultProxy();
  readonly faults = new LinkFaults(this.proxy);
  readonly quorum: LocalQuorum;
  /** Sends our requests and decodes logs. It runs no node, so that it outlives any of them. */
  readonly driver: Jvm;
  private readonly folder = makeUniqueFolder(join(tmpdir(), "isrcheck-kafka-"));
  private readonly removeFolder = temporary(this.folder);
  private readonly nodes = new Map<BrokerId, LocalNode>();
  private readonly processes = new Set<Jvm>();
  private closed = false;

  constructor(spec: ClusterSpec) {
    this.spec = spec;
    this.quorum = new LocalQuorum(this, spec.voters ?? 1);
    this.driver = new Jvm(spec.distribution, [], [], join(this.folder, "driver.log"));
    this.processes.add(this.driver);
  }

  logDir(id: BrokerId): string {
    return join(this.folder, `node-${id}`);
  }

  running(id: BrokerId): Jvm | undefined {
    const jvm = this.nodes.get(id)?.jvm;
    if (jvm && !jvm.alive)
      throw new ClusterError(`${this.quorum.nodeIds.includes(id) ? "controller" : "broker"} ${id} exited by itself`);
    return jvm;
  }

  /** Clients go straight to the node, past the proxy and its faults. */
  portOf(id: BrokerId): number {
    return this.nodes.get(id)?.port ?? 0;
  }

  /** Sends one request to one node. Resolves to undefined when the node is, or goes, down. */
  request<T>(to: BrokerId, api: string, version: number, body: object, oneWay = false): Promise<T | undefined> {
    return this.driver.call<T>("request", { port: this.portOf(to), api, version, body, oneWay });
  }

  /** Launches the node's process, formatting its folder if that is empty. */
  async start(id: BrokerId, extraFlags?: readonly string[]): Promise<void> {
    const voters: LocalNode[] = [];
    for (const voter of this.quorum.nodeIds) voters.push(await this.node(voter));
    const node = await this.node(id);
    if (node.jvm) return;
    node.port = await freePort();
    if (this.closed) throw new ClusterError("the cluster is closed");
    const { distribution, elr, timers } = this.spec;
    const config = join(this.folder, `node-${id}.properties`);
    const properties = nodeProperties(node, voters, timers);
    writeFileSync(config, this.spec.amend?.(id, properties) ?? properties);
    const format = ["format", "-t", CLUSTER_ID, "-c", config];
    if (isSince(distribution.version, "4.0"))
      format.push("--feature", `eligible.leader.replicas.version=${elr ? 1 : 0}`);
    const args = existsSync(join(node.logDir, "meta.properties")) ? [config] : [config, ...format];
    const flags = extraFlags ?? [`-XX:SharedArchiveFile=${distribution.classArchive}`];
    node.jvm = new Jvm(distribution, flags, args, join(this.folder, `node-${id}.log`));
    this.processes.add(node.jvm);
  }

  /** SIGTERM is a controlled shutdown. */
  async end(id: BrokerId, signal: "SIGKILL" | "SIGTERM"): Promise<void> {
    const node = this.nodes.get(id);
    const jvm = node?.jvm;
    if (!jvm) return;
    node.jvm = undefined;
    await jvm.kill(signal);
    this.processes.delete(jvm);
  }

  wipe(id: BrokerId): void {
    rmSync(this.logDir(id), { recursive: true, force: true });
  }

  /** Has one broker start and stop, and keeps the classes that it loaded for every later start. */
  async archiveClasses(awaitServing: (id: BrokerId) => Promise<void>): Promise<void> {
    const { classArchive } = this.spec.distribution;
    const building = `${classArchive}.${this.folder.slice(-6)}`;
    const remove = temporary(building);
    try {
      await this.start(1, [`-XX:ArchiveClassesAtExit=${building}`]);
      await awaitServing(1);
      await this.end(1, "SIGTERM");
      if (existsSync(building) && !this.closed) renameSync(building, classArchive);
    } finally {
      remove();
    }
  }

  copyLogsTo(folder: string): void {
    makeFolder(folder);
    for (const name of readdirSync(this.folder))
      if (name.endsWith(".log")) cpSync(join(this.folder, name), join(folder, name));
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.all([...this.processes].map((jvm) => jvm.kill()));
    this.proxy.close();
    this.removeFolder();
  }

  private async node(id: BrokerId): Promise<LocalNode> {
    const known = this.nodes.get(id);
    if (known) return known;
    // To a cut or a delay, every voter is "the controller".
    const advertisedPort = await this.proxy.front(this.quorum.nodeIds.includes(id) ? CONTROLLER : id, () =>
      this.portOf(id),
    );
    const node = { id, logDir: this.logDir(id), advertisedPort, port: 0, jvm: undefined };
    this.nodes.set(id, node);
    return node;
  }
}
