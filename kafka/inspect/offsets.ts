// Checks on a running cluster that no member of an ISR ends below the HW, and measures each replica's lag.
//
// While a partition keeps its leader, its HW and its log ends only rise. So the HW is read first and the log ends after:
// writes in between can only add to the margin. That leaves a change of leader or of ISR, which a second look rules out.

import { partitionName } from "../../settings/partition-names.ts";
import { type Gaps, named } from "./gaps.ts";
import { type Asked, answerFor, type Each, type Failure, isFailure, type Read, type View } from "./reads.ts";
import { DESCRIBE_TOPICS, type Survey } from "./survey.ts";

export interface ReplicaOffset {
  readonly broker: number;
  readonly inSync: boolean;
  /** Null if the broker is down or did not say. */
  readonly leo: number | null;
  /** How many offsets it was behind the leader's log end, at least. */
  readonly lag: number | null;
}

export interface PartitionOffsets {
  readonly topic: string;
  readonly partition: number;
  readonly leader: number | null;
  readonly hw: number | null;
  readonly replicas: readonly ReplicaOffset[];
}

/** A member of the ISR whose log ends below the HW. If it is elected, committed records are lost. */
export interface ShortReplica {
  readonly topic: string;
  readonly partition: number;
  readonly broker: number;
  readonly hw: number;
  readonly leo: number;
}

export interface ClusterOffsets {
  readonly status: "pass" | "fail" | "inconclusive";
  readonly violations: readonly ShortReplica[];
  readonly partitions: readonly PartitionOffsets[];
}

interface Target extends Omit<View, "epoch"> {
  readonly topic: string;
  readonly partition: number;
}

/** How often a partition is looked at again, and how many looks in a row must find the same replica short. */
const LOOKS = 5;
const TO_ACCUSE = 2;

/** Asks brokers about their replicas. One that has failed to answer is not waited for again. */
class Replicas {
  readonly silent = new Map<number, Failure>();
  private readonly read: Read;
  private readonly up: ReadonlySet<number>;

  constructor(read: Read, up: ReadonlySet<number>) {
    this.read = read;
    this.up = up;
  }

  views(targets: readonly Target[]): Promise<(target: Target, broker: number) => View | undefined> {
    return this.ask(targets, leaderOf, (asked) => this.read("views", { asked }));
  }

  async measure(targets: readonly Target[]): Promise<PartitionOffsets[]> {
    const offsets = async (of: "hw" | "log-end", whom: (target: Target) => readonly number[]) => {
      const answer = await this.ask(targets, whom, (asked) => this.read("offsets", { of, asked }));
      return (target: Target, broker: number): number | null => {
        const offset = answer(target, broker);
        return typeof offset === "number" && offset >= 0 ? offset : null;
      };
    };
    const hwOf = await offsets("hw", leaderOf);
    // The leader's end is read before its followers', so that new writes do not count as lag.
    const leaderEndOf = await offsets("log-end", leaderOf);
    const followerEndOf = await offsets("log-end", ({ leader, replicas }) => replicas.filter((id) => id !== leader));
    return targets.map((target) => {
      const { topic, partition, leader, isr } = target;
      const end = leaderEndOf(target, leader);
      const replicas = target.replicas.map((broker) => {
        const leo = broker === leader ? end : followerEndOf(target, broker);
        const lag = leo === null || end === null ? null : Math.max(0, end - leo);
        return { broker, inSync: isr.includes(broker), leo, lag };
      });
      return { topic, partition, leader: leader < 0 ? null : leader, hw: hwOf(target, leader), replicas };
    });
  }

  private async ask<T>(
    targets: readonly Target[],
    whom: (target: Target) => readonly number[],
    send: (asked: Asked) => Promise<Each<Readonly<Record<string, T>>> | Failure>,
  ): Promise<(target: Target, broker: number) => T | undefined> {
    const asked: Record<number, Record<string, number[]>> = {};
    for (const target of targets)
      for (const broker of whom(target).filter((id) => this.up.has(id) && !this.silent.has(id))) {
        // Without a prototype, any name can be a topic's.
        asked[broker] ??= Object.create(null);
        asked[broker][target.topic] ??= [];
        asked[broker][target.topic].push(target.partition);
      }
    const brokers = Object.keys(asked).map(Number);
    const answers = brokers.length > 0 ? await send(asked) : {};
    const answered = new Map<number, Readonly<Record<string, T>>>();
    for (const broker of brokers) {
      const answer = answerFor(answers, broker);
      if (isFailure(answer)) this.silent.set(broker, answer);
      else answered.set(broker, answer);
    }
    return (target, broker) => answered.get(broker)?.[partitionName(target)];
  }
}

function leaderOf({ leader }: Target): number[] {
  return [leader];
}

function shortReplicas({ topic, partition, hw, replicas }: PartitionOffsets): ShortReplica[] {
  return replicas.flatMap(({ broker, inSync, leo }) =>
    inSync && hw !== null && leo !== null && leo < hw ? { topic, partition, broker, hw, leo } : [],
  );
}

/** A partition without a leader has no HW. */
function isCleared(offsets: PartitionOffsets): boolean {
  const { leader, hw, replicas } = offsets;
  const isRead = hw !== null && replicas.every(({ inSync, leo }) => !inSync || leo !== null);
  return leader === null || (isRead && shortReplicas(offsets).length === 0);
}

interface Suspect {
  target: Target;
  /** For each replica that is short, in how many looks in a row. */
  strikes: ReadonlyMap<number, number>;
}

/** Takes the ISR from the leader itself, before and after. Returns the offsets of those in which it did not change. */
async function lookAgain(replicas: Replicas, suspects: readonly Suspect[]): Promise<(PartitionOffsets | undefined)[]> {
  const asked = suspects.map(({ target }) => target);
  const viewBefore = await replicas.views(asked);
  const targets = asked.map((target) => ({ ...target, ...viewBefore(target, target.leader) }));
  const measured = await replicas.measure(targets);
  const viewAfter = await replicas.views(targets);
  return targets.map((target, index) => {
    suspects[index].target = target;
    const [before, after] = [viewBefore(target, asked[index].leader), viewAfter(target, target.leader)];
    return before && JSON.stringify(before) === JSON.stringify(after) ? measured[index] : undefined;
  });
}

/** `pause` lets a change that is under way reach the brokers. */
export async function checkOffsets(
  read: Read,
  { brokers, topics }: Pick<Survey, "brokers" | "topics">,
  gaps: Gaps,
  pause: () => Promise<void>,
): Promise<ClusterOffsets> {
  const replicas = new Replicas(read, new Set(brokers.flatMap(({ id, isUp }) => (isUp ? id : []))));
  const targets = topics.flatMap(({ name: topic, partitions }) =>
    partitions.map(({ id, leader, replicas, isr }) => ({ topic, partition: id, leader: leader ?? -1, replicas, isr })),
  );
  const latest = new Map((await replicas.measure(targets)).map((offsets) => [partitionName(offsets), offsets]));
  const violations: ShortReplica[] = [];
  let suspects = targets
    .filter((target) => !isCleared(latest.get(partitionName(target)) as PartitionOffsets))
    .map((target): Suspect => ({ target, strikes: new Map() }));
  for (let look = 0; look < LOOKS && suspects.length > 0; look++) {
    await pause();
    const steady = await lookAgain(replicas, suspects);
    suspects = suspects.filter((suspect, index) => {
      const offsets = steady[index];
      const short = offsets ? shortReplicas(offsets) : [];
      suspect.strikes = new Map(short.map(({ broker }) => [broker, (suspect.strikes.get(broker) ?? 0) + 1]));
      if (!offsets) return true;
      latest.set(partitionName(offsets), offsets);
      const accused = short.filter(({ broker }) => suspect.strikes.get(broker) === TO_ACCUSE);
      violations.push(...accused);
      return accused.length === 0 && !isCleared(offsets);
    });
  }
  gaps.failedEach("the offsets on broker", [...replicas.silent], DESCRIBE_TOPICS);
  const unsettled = suspects.flatMap(({ target }) =>
    target.isr.some((id) => replicas.silent.has(id)) ? [] : partitionName(target),
  );
  if (unsettled.length > 0)
    gaps.note(
      `the offsets of ${named("partition", unsettled)} could not be compared: the leader or the ISR kept changing, or a replica answered with an error`,
      "run this again, and see the brokers' logs if it persists",
    );
  const status = violations.length > 0 ? "fail" : suspects.length > 0 ? "inconclusive" : "pass";
  return { status, violations, partitions: [...latest.values()] };
}
