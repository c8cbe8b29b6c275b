// Where the model meets the properties: the one step-and-check loop, shared by fuzzing, shrinking, replay and scenarios.

import {
  type Cluster,
  cloneCluster,
  createCluster,
  currentLeader,
  type Effect,
  type Event,
  isEnabled,
  type Nodes,
  type ProduceResult,
  quiesce,
  type Snapshot,
  snapshot,
  snapshotAfter,
  step,
} from "../model/index.ts";
import type { Settings } from "../settings/settings.ts";
import { Checker, type CheckPlan, type Finding } from "./checker.ts";
import { cloneHistory, type History } from "./history.ts";
import { createHistory, observe } from "./observe.ts";
import type { Violation } from "./property.ts";
import { judgeByRecording } from "./recording.ts";
import { owesWrite } from "./replica/convergence.ts";
import { type WitnessSet, witnessedBy } from "./witnesses.ts";

/** `settle` ends a run: faults stop, everything flows fairly, and then one more write is tried. */
export type RunEvent = Event | Readonly<{ type: "settle" }>;

export const SETTLE: RunEvent = { type: "settle" };

/** Far above what any healthy cluster needs, so that only a livelock reaches it. */
const SETTLE_STEPS_PER_BROKER = 1000;
const PROBE = "probe";

/** The step count at which a cluster that begins to settle now is taken never to. */
export function settleLimit({ steps, cluster }: Execution): number {
  return steps + SETTLE_STEPS_PER_BROKER * cluster.brokers.length;
}

export class Execution {
  readonly cluster: Cluster;
  readonly history: History;
  /** What has happened, in a form that replays. */
  events: RunEvent[] = [];
  /** What the latest step did, and the state after it. */
  effects: readonly Effect[];
  snapshot: Snapshot;
  /** Events executed and checked, counting those within `settle`. */
  steps = 0;
  witnesses: WitnessSet = 0;
  violation: Violation | undefined = undefined;
  /** Hears of each event once it is executed, those within `settle` included. A clone has none. */
  onStep: ((event: Event) => void) | undefined = undefined;
  private readonly checker: Checker;

  private constructor(plan: CheckPlan, cluster: Cluster, history?: History) {
    this.cluster = cluster;
    this.effects = cluster.outbox.effects;
    this.snapshot = snapshot(cluster);
    this.history = history ?? createHistory(cluster.settings, this.snapshot);
    this.checker = new Checker(plan, this.history);
  }

  /** On the model's nodes unless others are given. */
  static start(settings: Settings, plan: CheckPlan, nodes?: Nodes): Execution {
    return new Execution(plan, createCluster(settings, nodes));
  }

  clone(): Execution {
    const copy = new Execution(this.checker.plan, cloneCluster(this.cluster), cloneHistory(this.history));
    copy.events = this.events.slice();
    copy.steps = this.steps;
    copy.witnesses = this.witnesses;
    copy.violation = this.violation;
    return copy;
  }

  allows(event: RunEvent): boolean {
    return event.type === "settle" || isEnabled(this.cluster, event);
  }

  /** Executes an event that `allows` accepts. Only the first violation is kept. */
  apply(event: RunEvent): void {
    if (event.type === "settle") {
      this.settle();
      return;
    }
    this.events.push(event);
    this.steps++;
    this.effects = step(this.cluster, event);
    this.snapshot = snapshotAfter(this.cluster, event, this.snapshot);
    const traced = { event, effects: this.effects, after: this.snapshot };
    if (this.violation) observe(this.history, traced);
    else this.fail(this.checker.judge(traced));
    const { recording } = this.checker.plan;
    if (recording && !this.violation) this.fail(judgeByRecording(recording, this.steps, this.cluster));
    if (this.effects.length > 0 || this.history.changed) this.witnesses |= witnessedBy(traced, this.history);
    this.onStep?.(event);
  }

  private fail(finding: Finding | undefined): void {
    if (!finding) return;
    const { property, ...rest } = finding;
    this.violation = { property, step: this.events.length, ...rest };
  }

  /** A violation on the way is told with the events that led to it; a stall, with `settle` alone. */
  private settle(): void {
    const before = this.events.length;
    const stall = this.findStall();
    if (this.violation) return;
    this.events.length = before;
    this.events.push(SETTLE);
    this.fail(stall);
  }

  private findStall(): Finding | undefined {
    const { cluster, history, checker } = this;
    const { properties } = checker.plan;
    const asked = properties.includes("writable");
    const property = asked ? "writable" : "converges";
    const message = "Messages keep flowing, and the cluster never comes to rest.";
    const livelock = properties.includes(property) ? { property, permitted: asked, message } : undefined;
    const limit = settleLimit(this);
    let result: ProduceResult | undefined;
    const deliver = (event: Event): boolean => {
      this.apply(event);
      for (const effect of this.effects)
        if (effect.kind === "produce-result" && effect.send.name === PROBE) result = effect.result;
      return !this.violation && this.steps < limit;
    };
    if (!quiesce(cluster, deliver, asked)) return livelock;
    const stall = checker.judgeAtRest(this.snapshot);
    if (stall || !(asked || owesWrite(this.snapshot, history))) return stall;
    const broker = currentLeader(cluster)?.id;
    const acks = asked ? cluster.settings.acks : "all";
    if (broker && !(deliver({ type: "produce", broker, record: PROBE, acks }) && quiesce(cluster, deliver, asked)))
      return livelock;
    return checker.judgeAtRest(this.snapshot, { record: PROBE, result });
  }
}
