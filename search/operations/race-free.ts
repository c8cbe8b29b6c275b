// Generates the scenarios of `conform`: those whose outcome on real brokers depends on no race between timers.

import {
  actorOf,
  type BrokerId,
  brokerOf,
  controllerView,
  currentLeader,
  hasQuorum,
  isAlive,
  NO_LEADER,
  needsHealing,
  READY,
  readySteps,
  size,
} from "../../model/index.ts";
import { PROMISES } from "../../scenario/model-target.ts";
import { enabledOperations, type OperationType, WAIT } from "../../scenario/operations.ts";
import { DELAYABLE, type Operation, type Setup } from "../../scenario/scenario.ts";
import { Simulation } from "../../scenario/simulation.ts";
import { withRacksInOrder } from "../../settings/broker-ids.ts";
import { type Budget, fitsBudget } from "../../settings/budget.ts";
import { isSince } from "../../settings/releases.ts";
import { completeSettings, defaultTimers, type Settings } from "../../settings/settings.ts";
import { below, pick, type Random, weighted } from "../random.ts";
import { afterGroup, type OperationGroup } from "./races.ts";

/** Far enough apart that a session (9 s), an eviction (16 to 24 s) and a request (32 s) always end in this order. */
const SPREAD_TIMERS = { "replica.lag.time.max.ms": 16_000, "request.timeout.ms": 32_000 };

const LEAST_OPERATIONS = 12;
/** An election takes seconds on real brokers. */
const LEAST_WITH_FAILOVERS = 9;

/** A small budget may allow no restart, election or failover at all. */
const MOST_ATTEMPTS = 100;

const CRASH_CONTROLLER: Operation = { type: "controller-crash" };
const START_CONTROLLER: Operation = { type: "controller-start" };

interface RaceFreeSchedule extends Setup {
  readonly groups: readonly OperationGroup[];
}

export function isRaceFree({ groups, ...setup }: RaceFreeSchedule): boolean {
  let simulation: Simulation | undefined = Simulation.begin(setup, PROMISES);
  for (const group of groups) simulation &&= afterGroup(simulation, group);
  return simulation !== undefined;
}

/** Each group begins with an enabled operation, drawn at random from those of its type. */
function groupsAt(simulation: Simulation, random: Random, failovers: boolean): [OperationGroup, number][] {
  const { cluster } = simulation.execution;
  const { leader } = controllerView(cluster).partition;
  const leaderless = leader === NO_LEADER;
  const enabled = enabledOperations(simulation);
  const draw = (type: OperationType, isFit = (_: Operation) => true): Operation | undefined =>
    pick(
      random,
      enabled.filter((operation) => operation.type === type && isFit(operation)),
    );
  const broker = !leaderless && random() < 0.3 ? leader : pick(random, cluster.brokers).id;
  const here = (type: OperationType) => draw(type, (operation) => actorOf(operation) === broker);
  const acks = random() < 0.35 ? pick(random, ["1", "1", "0"] as const) : undefined;
  const writes = enabled.filter((one) => one.type === "produce").filter((one) => !one.txn && one.acks === acks);
  const writeWith = (to?: BrokerId, unreplicated?: true) =>
    pick(
      random,
      writes.filter((one) => one.broker === to && one.unreplicated === unreplicated),
    );
  const write = writeWith();
  const kill = here(pick(random, ["crash", "crash", "power-loss", "power-loss", "disk-loss"] as const));
  const staleLeader = pick(
    random,
    cluster.brokers.filter(({ id, leadership }) => leadership && id !== leader),
  );
  const isDestroyed = (id: BrokerId): boolean => brokerOf(cluster, id).status === "destroyed";
  const intact = !cluster.brokers.some(({ id }) => isDestroyed(id));
  const harm = cluster.brokers.filter((one) => isAlive(one) && !needsHealing(cluster, one.id)).length >= 2 ? 1 : 0.4;
  const groups: [(Operation | undefined)[], number][] = [
    [[write], leaderless ? 0.5 : brokerOf(cluster, leader).log.records.length === 0 ? 20 : 6],
    [[draw("produce", (one) => "txn" in one)], leaderless ? 0 : 1],
    [[draw(pick(random, ["commit", "abort"]))], 3],
    [[writeWith(staleLeader?.id ?? broker)], staleLeader ? 5 : 0.3],
    [[writeWith(undefined, true), random() < 0.5 ? here("stop") : kill], harm],
    [[here("stop")], 4 * harm],
    [[kill], 2.5 * harm],
    [[kill, write], 0.5 * harm],
    [[kill, { type: "start", broker }], harm],
    [[here("destroy")], intact ? 0.4 : 0],
    [[here("destroy-rack")], intact ? 4 : 0],
    [[here("isolate")], 1.5 * harm],
    [[here("lag"), write], harm],
    [[draw("cut"), write], harm],
    [[draw("start")], (leaderless ? 8 : 3) * enabled.filter(({ type }) => type === "start").length],
    [[draw("heal", (one) => "broker" in one)], 5],
    [[draw("elect")], 3],
    [[draw("elect-unclean")], 6],
    [[draw("reassign", (one) => "replicas" in one && !one.replicas.some(isDestroyed))], 1],
    [[here("flush")], 0.4],
    [[draw("delete-records")], 0.6],
    [[draw("alter-min-isr")], 0.3],
    [[draw("alter-unclean")], 0.2],
  ];
  if (failovers) {
    const { voters, down, destroyed } = cluster.quorum;
    const spare = voters.length - down.length - destroyed.length - Math.floor(voters.length / 2);
    const crash = hasQuorum(cluster) ? CRASH_CONTROLLER : undefined;
    groups.push(
      [[crash], 4],
      [[kill, crash], 3 * harm],
      [[here("isolate"), crash], 2 * harm],
      [Array(Math.max(spare, 1)).fill(crash), 4],
      [[down.length > 0 ? START_CONTROLLER : undefined], 2],
    );
  }
  return groups.filter((entry): entry is [Operation[], number] => !entry[0].includes(undefined));
}

/** The group with what brings it to rest: time or, where a lost quorum keeps a change from being made, a controller. */
function untilRest(before: Simulation, bare: OperationGroup, failovers: boolean): OperationGroup {
  const recoveries = [
    [WAIT, START_CONTROLLER],
    [WAIT, START_CONTROLLER, WAIT],
  ];
  const groups = [[], [WAIT], ...(failovers ? recoveries : [])].map((ending) => [...bare, ...ending]);
  return groups.find((group) => afterGroup(before, group)) ?? groups[1];
}

/** The group with some traffic delayed from before it until after it, if that holds a message back. */
function withDelay(before: Simulation, group: OperationGroup, random: Random): OperationGroup | undefined {
  const { cluster } = before.execution;
  const leader = random() < 0.7 ? currentLeader(cluster) : undefined;
  const timing = { broker: (leader ?? pick(random, cluster.brokers)).id, traffic: pick(random, DELAYABLE) };
  const delayed: OperationGroup = [{ type: "delay", ...timing }, ...group];
  const trial = before.clone();
  for (const operation of delayed) trial.execute(operation);
  const after = trial.execution.cluster;
  if ((readySteps(after, brokerOf(after, timing.broker)) & READY[timing.traffic]) === 0) return undefined;
  const whole: OperationGroup = [...delayed, { type: "deliver", ...timing }];
  return afterGroup(before, whole) && whole;
}

function raceFreeSettings(random: Random, given: Partial<Settings>): Settings {
  const pinned = withRacksInOrder(given);
  const replicationFactor = pinned.replicationFactor ?? Math.min(random() < 0.75 ? 3 : 2, pinned.brokers ?? 3);
  const kafka = pinned.kafka ?? "4.2";
  return completeSettings({
    kafka,
    elr: random() < 0.6 && isSince(kafka, "4.0"),
    replicationFactor,
    minInsyncReplicas: weighted(random, [
      [2, 7],
      [1, 2],
      [3, 1],
    ]),
    uncleanLeaderElection: random() < 0.2,
    flushMessages: random() < 0.1 ? 1 + below(random, 2) : null,
    brokers: pinned.racks?.length ?? Math.max(3, replicationFactor),
    ...pinned,
  });
}

/**
 * A schedule whose outcome on real brokers hangs on no race between timers. It has a restart or an election or, where
 * the budget or else the number of voters calls for it, the crash of a controller.
 */
export function generateRaceFreeSchedule(random: Random, pinned: Partial<Settings>, faults?: Budget): RaceFreeSchedule {
  const failovers = faults ? fitsBudget(faults, [CRASH_CONTROLLER]) : (pinned.controllers?.length ?? 1) > 1;
  const settings = raceFreeSettings(random, failovers ? { controllers: ["a", "b", "c"], ...pinned } : pinned);
  const setup = { settings, timers: { ...defaultTimers(settings.kafka), ...SPREAD_TIMERS } };
  const length = failovers ? LEAST_WITH_FAILOVERS : LEAST_OPERATIONS;
  for (let attempt = 1; ; attempt++) {
    let simulation = Simulation.begin(setup, PROMISES);
    const groups: OperationGroup[] = [];
    for (let tries = 0; groups.flat().length < length && tries < 500; tries++) {
      const timely = untilRest(simulation, weighted(random, groupsAt(simulation, random, failovers)), failovers);
      const group = (random() < 0.8 && withDelay(simulation, timely, random)) || timely;
      const next = afterGroup(simulation, group);
      if (!next || (faults && !fitsBudget(faults, [...groups.flat(), ...group]))) continue;
      groups.push(group);
      simulation = next;
    }
    // What was held up by a lost quorum shows when it is back.
    const recovery = untilRest(simulation, [START_CONTROLLER], false);
    if (!hasQuorum(simulation.execution.cluster) && afterGroup(simulation, recovery)) groups.push(recovery);
    const includes = (wanted: OperationType): boolean => groups.flat().some(({ type }) => type === wanted);
    const elected = size(simulation.execution.cluster.clients.pastLeaders) > 1;
    const eventful = failovers ? includes("controller-crash") : elected || includes("start");
    if (eventful || attempt === MOST_ATTEMPTS) return { ...setup, groups };
  }
}
