import { brokerIds } from "./broker-ids.ts";
import { InputError } from "./input-error.ts";
import { isSince } from "./releases.ts";
import type { Safeguard } from "./safeguards.ts";
import { findStartProblem } from "./starting-state.ts";
import { MAX_REPLICAS, SETTING_ROWS, TIMERS } from "./table.ts";
import { findVoterProblem } from "./voters.ts";

export const MAX_BROKERS = 16;

export type Acks = "0" | "1" | "all";
type Mode = "kraft" | "zookeeper";

/** Everything that a verdict can depend on. Each field has its row in table.ts. */
export interface Settings {
  /** A feature release, as `parseRelease` returns it. */
  readonly kafka: string;
  readonly mode: Mode;
  /** Eligible leader replicas (KIP-966). */
  readonly elr: boolean;
  readonly replicationFactor: number;
  /** As configured, before the cap by the replica count that 3.7 brought. */
  readonly minInsyncReplicas: number;
  readonly uncleanLeaderElection: boolean;
  readonly acks: Acks;
  readonly idempotence: boolean;
  readonly retries: number;
  /** `max.in.flight.requests.per.connection`. */
  readonly maxInFlight: number;
  /** `flush.messages`; null is never. */
  readonly flushMessages: number | null;
  /** Only 0.8 evicts by message count. */
  readonly replicaLagMaxMessages: number;
  /** Brokers are 1 to this; the replicas start out as 1 to `replicationFactor`. */
  readonly brokers: number;
  /** The rack of each broker, or null when unknown. */
  readonly racks: readonly string[] | null;
  /** The user's ids of the replicas, in order of preference, and of the brokers after them. Else they count from 1. */
  readonly replicas?: readonly number[];
  readonly otherBrokers?: readonly number[];
  /** The state that the run begins from, in those ids. starting-state.ts has the defaults, and what is impossible. */
  readonly leader?: number | "none";
  readonly isr?: readonly number[];
  /** The members of the ELR. */
  readonly eligible?: readonly number[];
  /** Who led last, while nobody does. Kafka lists it as LastKnownElr. */
  readonly lastLeader?: number;
  /** Any other replica outside the ISR runs, but does not catch up. */
  readonly down?: readonly number[];
  /** The voters of the controller quorum, as voters.ts spells them. Without it there is one controller. */
  readonly controllers?: readonly string[];
  /** Safeguards taken from the release, and given to it. With neither, the model is Kafka as it shipped. */
  readonly without: readonly Safeguard[];
  readonly repairs: readonly Safeguard[];
  /** 1 only in reports of schema 1, whose events replay on a simpler model: see `firstModel` in rules.ts. */
  readonly model: 1 | 2;
}

/** Kafka's timers in milliseconds. Only scenarios have a clock; no verdict of the search depends on these. */
export interface Timers {
  readonly "replica.lag.time.max.ms": number;
  readonly "broker.session.timeout.ms": number;
  readonly "request.timeout.ms": number;
  readonly "replica.fetch.wait.max.ms": number;
}

/** The release's timers, except where `given` has one. */
export function defaultTimers(kafka: string, given: Partial<Timers> = {}): Timers {
  const keys = Object.keys(TIMERS) as (keyof Timers)[];
  return Object.fromEntries(keys.map((key) => [key, given[key] ?? TIMERS[key](kafka)])) as Record<keyof Timers, number>;
}

/** Fills what `given` leaves open with the defaults of its release, and refuses what Kafka could not run. */
export function completeSettings(given: Partial<Settings>): Settings {
  const filled: Record<string, unknown> = {};
  for (const { field } of SETTING_ROWS) filled[field] = given[field];
  // A copy, because V8 reads an object that grew key by key slowly, and the model reads this one at every step.
  const settings = { ...filled } as unknown as Settings;
  for (const row of SETTING_ROWS) {
    if (given[row.field] === undefined) Reflect.set(settings, row.field, row.default(settings));
  }
  const problem = findProblem(settings) ?? findStartProblem(settings);
  if (problem) throw new InputError(problem);
  return settings;
}

function findProblem(settings: Settings): string | undefined {
  const { kafka, mode, replicationFactor, brokers, racks } = settings;
  if (replicationFactor < 1 || replicationFactor > MAX_REPLICAS) {
    return `the replication factor must be from 1 to ${MAX_REPLICAS}, not ${replicationFactor}`;
  }
  if (settings.minInsyncReplicas < 1) return "min.insync.replicas must be at least 1";
  if (brokers > MAX_BROKERS) return `at most ${MAX_BROKERS} brokers can be modelled, not ${brokers}`;
  if (brokers < replicationFactor) {
    return `replication factor ${replicationFactor} needs as many brokers, but there are ${brokers}`;
  }
  if (racks && racks.length !== brokers) return `${racks.length} racks are given for ${brokers} brokers; give one each`;
  if (mode === "zookeeper" && isSince(kafka, "4.0"))
    return `Kafka ${kafka} has no ZooKeeper mode; it was removed in 4.0`;
  if (mode === "kraft" && !isSince(kafka, "2.8")) return `Kafka ${kafka} has no KRaft mode; it arrived in 2.8`;
  if (settings.elr && !isSince(kafka, "4.0"))
    return `Kafka ${kafka} has no eligible leader replicas; they arrived in 4.0`;
  if (settings.idempotence && settings.acks !== "all") return "enable.idempotence=true needs acks=all";
  if (settings.idempotence && settings.retries === 0) return "enable.idempotence=true needs retries above 0";
  if (settings.idempotence && settings.maxInFlight > 5)
    return "enable.idempotence=true needs max.in.flight.requests.per.connection of at most 5";
  if (settings.idempotence && !isSince(kafka, "0.11.0")) return `Kafka ${kafka} has no idempotence; it arrived in 0.11`;
  if (settings.controllers && mode !== "kraft")
    return `controllers places the voters of a KRaft quorum, and Kafka ${kafka} in ZooKeeper mode has none`;
  return settings.controllers && findVoterProblem(settings.controllers, brokerIds(settings));
}
