// What stopping brokers, or a rack, does to the controller quorum.

import type { ClusterVoter, TopicConfiguration } from "../../config/configuration.ts";
import type { Brokers } from "../../config/placement.ts";
import { createCluster, hasQuorum } from "../../model/index.ts";
import { listFew } from "../../settings/lists.ts";
import { completeSettings } from "../../settings/settings.ts";
import { formatVoter, parseVoter } from "../../settings/voters.ts";
import type { Obstacle } from "./result.ts";

const UNPLACED =
  "the controller quorum may lose its majority, since no input says which brokers or racks its voters are in; add each controller's server.properties, or give --controllers";

/** `--controllers @1,@2,@3` names the brokers that vote. */
function votersIn({ quorum, model }: TopicConfiguration): readonly ClusterVoter[] {
  if (model?.mode !== "kraft") return [];
  if (quorum?.voters.length) return quorum.voters;
  return (model.controllers ?? [])
    .map(parseVoter)
    .map(({ broker, rack = null, down }) => ({ id: broker, rack, isBroker: broker !== undefined, alive: !down }));
}

export class Voters {
  readonly all: readonly ClusterVoter[];
  readonly #brokers: Brokers;
  readonly #absent: readonly number[];
  readonly #doubt: string | undefined;
  readonly #holds: boolean[] = [];

  /** `absent` are the brokers that hold replicas and are in no ISR. */
  constructor(topic: TopicConfiguration | undefined, brokers: Brokers, absent: readonly number[]) {
    const rackOf = ({ id, rack, isBroker }: ClusterVoter): string | null =>
      (isBroker && id !== undefined && brokers.racks.get(id)) || rack;
    this.all = (topic ? votersIn(topic) : []).map((voter) => ({ ...voter, rack: rackOf(voter) }));
    this.#brokers = brokers;
    this.#absent = absent;
    this.#doubt = topic?.quorum?.doubt;
  }

  /** The model's `controllers`, with this many down from the start. Which ones they are makes no difference to it. */
  controllers(down: number): string[] {
    return this.all.map(({ rack }, index) => formatVoter({ rack: rack ?? "unknown", down: index < down }));
  }

  /** The fewest and the most voters that would be down. They differ where a voter's id or rack is unknown. */
  countDown(stopped: ReadonlySet<number>, rack?: string): [least: number, most: number] {
    const isDown = (voter: ClusterVoter): boolean =>
      voter.alive === false || voter.rack === rack || (voter.id !== undefined && stopped.has(voter.id));
    const rest = this.all.filter((voter) => !isDown(voter));
    const certain = this.all.length - rest.length;
    const unplaced = rack === undefined ? 0 : rest.filter((voter) => voter.rack === null).length;
    const nameless = rest.filter(({ id, isBroker }) => isBroker && id === undefined).length;
    const hosts = [...this.#brokers.racks.keys()].filter((id) => !this.all.some((voter) => voter.id === id));
    // A voter in a rack that stops is counted above, and one in another rack is on none of its brokers.
    const hit = hosts.filter((id) => stopped.has(id) && (rack === undefined || this.#brokers.racks.get(id) !== rack));
    const spared = this.#brokers.areAll ? hosts.length - hit.length : Infinity;
    const most = Math.min(nameless, hit.length);
    return [certain + Math.min(most, Math.max(0, nameless - spared)), certain + Math.min(rest.length, most + unplaced)];
  }

  /** Undefined if the quorum keeps its majority, or no input shows one. */
  obstacleTo(stopped: ReadonlySet<number>, rack?: string): Obstacle | undefined {
    if (this.all.length === 0) return undefined;
    const [least, most] = this.countDown(stopped, rack);
    if (this.#survives(most)) {
      if (this.#survives(this.countDown(new Set([...stopped, ...this.#absent]), rack)[1])) return undefined;
      const message = `the controller quorum loses its majority if the voter is down on a broker that is in no ISR (${listFew(this.#absent)}); bring that broker back first`;
      return { status: "inconclusive", message };
    }
    if (this.#survives(least)) return { status: "inconclusive", message: UNPLACED };
    if (this.#doubt) return { status: "inconclusive", message: `the quorum may lose its majority: ${this.#doubt}` };
    const message = `with ${least} of ${this.all.length} voters down, the controller quorum has no majority, so no leader can be elected and no ISR can change`;
    return { status: "fail", message, effect: "loses the controller quorum" };
  }

  #survives(down: number): boolean {
    this.#holds[down] ??= hasQuorum(createCluster(completeSettings({ controllers: this.controllers(down) })));
    return this.#holds[down];
  }
}
