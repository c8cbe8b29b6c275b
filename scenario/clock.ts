import type { Effect, Event, Send } from "../model/index.ts";
import {
  type Broker,
  type BrokerId,
  brokerOf,
  type Cluster,
  exceedsMessageLag,
  faultPreventsCatchUp,
  has,
  isEvictable,
  isInGrace,
  isLeader,
  type Leader,
  NOBODY,
  only,
  READY,
  readySteps,
} from "../model/index.ts";
import type { Execution } from "../properties/execution.ts";
import type { Timers } from "../settings/settings.ts";

interface Deadline {
  readonly at: number;
  readonly event: Event;
}

/** The times in a leader's ReplicaState. Kafka's 0 means 1970, which on this clock is minus infinity. */
interface FollowerTimes {
  readonly caughtUp: number;
  readonly fetched: number;
  readonly offset: number;
}

const NEVER: FollowerTimes = { caughtUp: -Infinity, fetched: -Infinity, offset: -1 };

/** The model says what can time out; this keeps only when. */
export class Clock {
  now = 0;
  private readonly timers: Timers;
  /** In the order in which the brokers fell silent. */
  private sessionEnds = new Map<BrokerId, number>();
  /** The same brokers as a set, which is quicker to ask at every step. */
  private silent = NOBODY;
  private requestEnds = new Map<Send, number>();
  /** By leader id, then follower id. */
  private followers: (FollowerTimes[] | undefined)[] = [];

  constructor(timers: Timers) {
    this.timers = timers;
  }

  clone(): Clock {
    const copy = new Clock(this.timers);
    copy.now = this.now;
    copy.sessionEnds = new Map(this.sessionEnds);
    copy.silent = this.silent;
    copy.requestEnds = new Map(this.requestEnds);
    copy.followers = this.followers.map((row) => row?.slice());
    return copy;
  }

  /** Takes in the step that has just been made. */
  observe({ cluster, effects }: Execution): void {
    for (const effect of effects) {
      if (effect.kind === "waiting") this.requestEnds.set(effect.send, this.now + this.timers["request.timeout.ms"]);
      else if (effect.kind === "produce-result") this.requestEnds.delete(effect.send);
      else if (effect.kind === "fetch-counted") this.countFetch(cluster, effect);
      else if (effect.kind === "became-leader") this.resetFollowers(brokerOf(cluster, effect.broker));
      else if (effect.kind === "controller-elected") this.renewSessions();
    }
    for (const broker of cluster.brokers) {
      const silent = (readySteps(cluster, broker) & READY.fence) !== 0;
      if (silent === has(this.silent, broker.id)) continue;
      this.silent ^= only(broker.id);
      if (silent) this.sessionEnds.set(broker.id, this.now + this.timers["broker.session.timeout.ms"]);
      else this.sessionEnds.delete(broker.id);
    }
  }

  nextDeadline(cluster: Cluster): Deadline | undefined {
    let next: Deadline | undefined;
    for (const deadline of this.deadlines(cluster)) if (!next || deadline.at < next.at) next = deadline;
    return next;
  }

  /** What is left of each timer, for telling states apart. */
  describe(cluster: Cluster): string {
    const limit = this.timers["replica.lag.time.max.ms"];
    const deadlines = this.deadlines(cluster).map(({ at, event }) => `${at - this.now}${Object.values(event)}`);
    // A stalled follower that has missed nothing has no deadline yet, but its timer runs.
    const ages = cluster.brokers.flatMap((leader) =>
      cluster.brokers.map(
        ({ id }) =>
          leader.leadership &&
          has(leader.leadership.isr, id) &&
          faultPreventsCatchUp(cluster, leader, id) &&
          Math.min(this.now - this.timesOf(leader.id, id).caughtUp, limit),
      ),
    );
    return `${deadlines} ${ages}`;
  }

  /** Heartbeats are not in the metadata log, so a new controller gives everyone a full session. Kafka: ClusterControlManager.activate. */
  private renewSessions(): void {
    for (const id of this.sessionEnds.keys())
      this.sessionEnds.set(id, this.now + this.timers["broker.session.timeout.ms"]);
  }

  private timesOf(leader: BrokerId, follower: BrokerId): FollowerTimes {
    return this.followers[leader]?.[follower] ?? NEVER;
  }

  private setTimes(leader: BrokerId, follower: BrokerId, times: FollowerTimes): void {
    this.followers[leader] ??= [];
    this.followers[leader][follower] = times;
  }

  private resetFollowers({ id, leadership, metadata }: Broker): void {
    for (const follower of metadata.partition.replicas) {
      const member = leadership !== undefined && has(leadership.isr, follower);
      this.setTimes(id, follower, member ? { caughtUp: this.now, fetched: -Infinity, offset: -1 } : NEVER);
    }
  }

  private countFetch(
    cluster: Cluster,
    { broker, follower, caughtUp }: Extract<Effect, { kind: "fetch-counted" }>,
  ): void {
    const last = this.timesOf(broker, follower);
    const offset = brokerOf(cluster, broker).leadership?.replicas[follower].leo ?? -1;
    // An idle follower asks again only once per `replica.fetch.wait.max.ms`.
    const idleFor = offset === last.offset ? (this.now - last.fetched) % this.timers["replica.fetch.wait.max.ms"] : 0;
    const fetched = this.now - idleFor;
    const reached = caughtUp === "now" ? fetched : caughtUp === "at-previous-fetch" ? last.fetched : -Infinity;
    this.setTimes(broker, follower, { caughtUp: Math.max(last.caughtUp, reached), fetched, offset });
  }

  private deadlines(cluster: Cluster): Deadline[] {
    const all: Deadline[] = [];
    for (const [broker, at] of this.sessionEnds) all.push({ at, event: { type: "fence", broker } });
    for (const broker of cluster.brokers) {
      if (!isLeader(broker)) continue;
      const { oldest } = broker.leadership.purgatory;
      if (oldest)
        all.push({
          at: this.requestEnds.get(oldest.record.send) ?? this.now,
          event: { type: "produce-timeout", broker: broker.id },
        });
      this.addLagDeadlines(all, cluster, broker);
    }
    return all;
  }

  private addLagDeadlines(all: Deadline[], cluster: Cluster, leader: Leader): void {
    const limit = this.timers["replica.lag.time.max.ms"];
    const { replicas } = leader.metadata.partition;
    const expiry = (id: BrokerId): number => Math.max(this.timesOf(leader.id, id).caughtUp + limit, this.now);
    for (const follower of replicas) {
      if (!isInGrace(leader, follower) || !faultPreventsCatchUp(cluster, leader, follower)) continue;
      all.push({ at: expiry(follower), event: { type: "grace-end", broker: leader.id, follower } });
    }
    // The leader looks every half limit, so eviction takes 1 to 1.5 times the limit (ReplicaManager.startup).
    const period = limit / 2;
    const tick = (id: BrokerId): number => {
      const byCount = exceedsMessageLag(leader, id);
      const expired = byCount ? -Infinity : this.timesOf(leader.id, id).caughtUp + limit;
      return Math.max(Math.floor(expired / period) + 1, Math.ceil(this.now / period), 1) * period;
    };
    const late = replicas.filter((id) => isEvictable(cluster, leader, id));
    if (late.length === 0) return;
    const at = Math.min(...late.map(tick));
    all.push({ at, event: { type: "shrink-isr", broker: leader.id, followers: late.filter((id) => tick(id) === at) } });
  }
}
