import {
  brokerOf,
  controllerView,
  currentLeader,
  type Event,
  flow,
  type Held,
  isAlive,
  isRegistered,
  linksOf,
  members,
  NO_LEADER,
  type Nodes,
  READY,
  reachesController,
} from "../model/index.ts";
import type { CheckPlan } from "../properties/checker.ts";
import { Execution } from "../properties/execution.ts";
import { Clock } from "./clock.ts";
import { observeModel } from "./observe.ts";
import type { Observation, Operation, Produce, Setup, Timing } from "./scenario.ts";

/** Far above what any line needs, so that only a livelock in a weakened protocol reaches it. */
const MAX_STEPS_PER_FLOW = 20_000;

/** A marker that keeps timing out would be appended for ever, so each line resends it only this often. */
const MAX_MARKER_RESENDS = 20;

/** Besides one timeout a write. Only an ISR that never stops flapping reaches it. */
const MAX_TIMERS_PER_WAIT = 200;

/** Runs operations on the model, on a virtual clock. Synchronous and cloneable, so that searches can use it. */
export class Simulation {
  readonly execution: Execution;
  readonly clock: Clock;
  /** Set when messages never stopped flowing. */
  livelocked = false;
  /** Set between an unreplicated write and the next operation. */
  replicationHeld = false;
  /** What `delay` holds back; undefined while that is nothing. */
  delayed: Held | undefined;
  private markerResends = 0;
  private results = new Map<string, string>();
  /** Those executed so far, up to the one that broke a property. */
  operations: Operation[] = [];

  private constructor(execution: Execution, clock: Clock) {
    this.execution = execution;
    this.clock = clock;
  }

  /** On the model's nodes unless others are given, which cannot be cloned. */
  static begin({ settings, timers }: Setup, question: CheckPlan, nodes?: Nodes): Simulation {
    const simulation = new Simulation(Execution.start(settings, question, nodes), new Clock(timers));
    simulation.clock.observe(simulation.execution);
    simulation.flow();
    return simulation;
  }

  clone(): Simulation {
    const copy = new Simulation(this.execution.clone(), this.clock.clone());
    copy.results = new Map(this.results);
    copy.operations = [...this.operations];
    copy.livelocked = this.livelocked;
    copy.replicationHeld = this.replicationHeld;
    copy.delayed = this.delayed;
    return copy;
  }

  observe(keys?: readonly string[]): Observation {
    return observeModel(this.execution, this.results, keys);
  }

  get writes(): number {
    return this.results.size;
  }

  /** Whether the operation has anything to do. A write always gets an answer, if only an error. */
  allows(operation: Operation): boolean {
    if (operation.type === "produce") return true;
    if (operation.type === "wait")
      return this.replicationHeld || Boolean(this.clock.nextDeadline(this.execution.cluster));
    if (operation.type === "deliver") return this.isDelayed(operation);
    if (operation.type === "delay")
      return !this.isDelayed(operation) && isRegistered(brokerOf(this.execution.cluster, operation.broker));
    const event = this.eventOf(operation);
    return event !== undefined && this.execution.allows(event);
  }

  /** An operation with nothing to do, such as stopping a stopped broker, does nothing, as with Kafka's tools. */
  execute(operation: Operation): void {
    if (!this.execution.violation) this.operations.push(operation);
    this.markerResends = 0;
    const started = this.brokerStartedBy(operation);
    if (operation.type === "produce") this.produce(operation);
    else if ("traffic" in operation) this.retime(operation);
    else this.attempt(this.eventOf(operation));
    this.replicationHeld = operation.type === "produce" && operation.unreplicated === true;
    if (this.replicationHeld) {
      this.answerProducers();
      return;
    }
    this.flow();
    if (operation.type === "wait") this.wait(operation.ms);
    if (started !== undefined) this.awaitRegistration(started);
  }

  private brokerStartedBy(operation: Operation): number | undefined {
    if (operation.type !== "controller-start") return operation.type === "start" ? operation.broker : undefined;
    const { voters, down } = this.execution.cluster.quorum;
    return voters[(operation.voter ?? down[0]) - 1]?.broker;
  }

  private isDelayed({ broker, traffic }: Timing): boolean {
    return ((this.delayed?.[broker] ?? 0) & READY[traffic]) !== 0;
  }

  private retime(operation: Timing): void {
    if (!this.allows(operation)) return;
    const { type, broker, traffic } = operation;
    const { brokers, rules } = this.execution.cluster;
    const before = this.delayed ?? new Array<number>(brokers.length + 1).fill(0);
    this.hold(before.with(broker, before[broker] ^ READY[traffic]));
    // ZooKeeper's controller sends each change by itself, as the flow that follows does.
    if (type === "deliver" && traffic === "metadata" && rules.kraft)
      this.attempt({ type: "metadata", broker, merged: true });
  }

  /** A delay ends with its broker's process. */
  private hold(wanted: Held): void {
    const { cluster } = this.execution;
    const held = wanted.map((bits, id) => (bits !== 0 && isRegistered(brokerOf(cluster, id)) ? bits : 0));
    this.delayed = held.some(Boolean) ? held : undefined;
  }

  private eventOf(operation: Exclude<Operation, Produce>): Event | undefined {
    const { cluster } = this.execution;
    const { leader } = controllerView(cluster).partition;
    switch (operation.type) {
      case "wait":
      case "delay":
      case "deliver":
        return undefined;
      case "commit":
      case "abort": {
        // With no leader the coordinator still decides, and its marker reaches nobody until there is one.
        const broker = leader === NO_LEADER ? members(cluster.clients.pastLeaders)[0] : leader;
        return { type: "end-txn", broker, outcome: operation.type };
      }
      case "start": {
        // A listing does not say whether a replica outside the ISR runs, so `start` brings it back either way.
        const runsBehind = linksOf(cluster, operation.broker).behind && isAlive(brokerOf(cluster, operation.broker));
        return runsBehind ? { type: "heal", broker: operation.broker } : operation;
      }
      case "delete-records":
        return leader === NO_LEADER ? undefined : { ...operation, broker: leader };
      default:
        return operation;
    }
  }

  private produce({ record, acks, broker, txn }: Produce): void {
    const { cluster } = this.execution;
    const to = broker ?? controllerView(cluster).partition.leader;
    this.results.set(record, to === NO_LEADER ? "LEADER_NOT_AVAILABLE" : "pending");
    if (to === NO_LEADER) return;
    const options = {
      ...(acks && { acks }),
      ...(txn && { producer: "transactional" as const }),
      ...(broker && { forced: true as const }),
    };
    if (!this.attempt({ type: "produce", broker: to, record, ...options }))
      this.results.set(record, "CONCURRENT_TRANSACTIONS");
  }

  private attempt(event: Event | undefined): boolean {
    if (!event || !this.execution.allows(event)) return false;
    this.apply(event);
    return true;
  }

  private apply(event: Event): void {
    const { execution } = this;
    execution.apply(event);
    this.clock.observe(execution);
    if (this.delayed) this.hold(this.delayed);
    for (const effect of execution.effects) {
      if (effect.kind === "produce-result" && !effect.send.marker) this.results.set(effect.send.name, effect.result);
    }
  }

  private answerProducers(): void {
    for (const { id } of this.execution.cluster.brokers) while (this.attempt({ type: "produce-response", broker: id }));
  }

  private flow(): void {
    const { execution } = this;
    const limit = execution.steps + MAX_STEPS_PER_FLOW + this.results.size;
    const deliver = (event: Event): boolean => {
      this.apply(event);
      return execution.steps < limit;
    };
    this.livelocked ||= !flow(execution.cluster, deliver, this.delayed);
    if (this.resendMarker()) this.livelocked ||= !flow(execution.cluster, deliver, this.delayed);
  }

  /** The coordinator retries a marker for as long as it takes. */
  private resendMarker(): boolean {
    const { cluster } = this.execution;
    const outcome = cluster.clients.txnState;
    const leader = currentLeader(cluster);
    if ((outcome !== "commit" && outcome !== "abort") || !leader?.leadership) return false;
    if (leader.leadership.purgatory.list().some(({ record }) => record.send.marker)) return false;
    if (this.markerResends++ >= MAX_MARKER_RESENDS) return false;
    return this.attempt({ type: "end-txn", broker: leader.id, outcome });
  }

  /** Moves the clock, and lets the idle followers poll, so that their leader knows them to be caught up until then. */
  private advanceTo(time: number): void {
    if (time <= this.clock.now) return;
    this.clock.now = time;
    this.flow();
  }

  private fireNext(until: number): boolean {
    const deadline = this.clock.nextDeadline(this.execution.cluster);
    if (!deadline || deadline.at > until || this.livelocked) return false;
    this.advanceTo(deadline.at);
    this.attempt(deadline.event);
    // Any other timer may have removed what the marker was waiting for.
    if (deadline.event.type !== "produce-timeout")
      this.markerResends = Math.min(this.markerResends, MAX_MARKER_RESENDS - 1);
    this.flow();
    return true;
  }

  private wait(ms: number | undefined): void {
    const until = this.clock.now + (ms ?? Infinity);
    for (let fired = 0; fired < MAX_TIMERS_PER_WAIT + this.results.size && this.fireNext(until); fired++);
    if (ms !== undefined) this.advanceTo(until);
  }

  private awaitRegistration(id: number): void {
    const { cluster } = this.execution;
    while (brokerOf(cluster, id).status === "starting" && reachesController(cluster, id) && this.fireNext(Infinity));
    // Brokers that died together are fenced together, whichever of them is started.
    this.wait(0);
  }
}
