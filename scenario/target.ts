import type { DefectId } from "../settings/known-defects.ts";
import type { Observation, Operation, Setup } from "./scenario.ts";

export const NO_STARTING_STATE =
  "cannot begin from a given leader, ISR or stopped broker; run this on the model, or reach that state with stop and lag";

/**
 * Something that scenarios run on: the model, real Kafka brokers, or a Kafka-compatible broker of your own. It counts
 * its brokers from 1, replicas first, whatever ids the scenario gives them.
 */
export interface Target {
  /** Shown in results, such as "Kafka 4.2.1". */
  readonly name: string;
  /** Begins with a new, empty partition: replicas 1 to `replicationFactor`, all in sync, led by broker 1. */
  begin(setup: Setup): Promise<void>;
  /** It begins from the state that the settings give, if any. Without this, such a scenario is refused. */
  readonly beginsFromState?: boolean;
  /** Returns once nothing more will change unless time passes. */
  execute(operation: Operation): Promise<void>;
  /** With `keys`, only those are compared, so a target may spare itself the others. */
  observe(keys?: readonly string[]): Promise<Observation>;
  /** For a target that can check properties: the first one broken since `begin`, known defects aside. */
  brokenPromise?(): BrokenPromise | undefined;
  /** The known defects of Kafka that have broken a promise since `begin`, in that order. */
  knownDefects?(): readonly MetDefect[];
  /** The acknowledged records that have been lost at any moment since `begin`, for a target that knows without a look. */
  lostRecords?(): readonly string[];
  /** Keys for which the value shown may be below the true one, as with counters that can miss an event. */
  readonly lowerBounds?: readonly string[];
  /** Releases whatever the target holds. */
  close(): Promise<void>;
}

export interface BrokenPromise {
  readonly property: string;
  readonly message: string;
}

export interface MetDefect extends BrokenPromise {
  readonly id: DefectId;
}
