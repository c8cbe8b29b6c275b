import type { TopicConfiguration, Unread, Warning } from "../../config/configuration.ts";
import type { Requirements } from "../../config/policy/policy.ts";
import type { ClusterOffsets } from "../../kafka/inspect/offsets.ts";
import type { Upgrade } from "../upgrade/topics.ts";
import type { Assumption } from "./assumptions.ts";
import type { Delivery } from "./delivery.ts";
import type { Fix } from "./fix/fix.ts";
import type { Margin } from "./margin.ts";
import type { Now } from "./now/result.ts";
import type { Placement } from "./placement.ts";
import type { Status, Verdict } from "./verdict.ts";

/** The verdicts on topics that share their settings. */
export interface GroupResult {
  readonly cluster: string | null;
  /** Null stands for a new topic with the cluster's defaults. */
  readonly topics: readonly (string | null)[];
  /** Where each of `topics` is declared, when a file does that. */
  readonly places: readonly (NonNullable<TopicConfiguration["place"]> | null)[];
  /** Set when the inputs place partitions of these topics: the verdicts are about those that it names. */
  readonly placement?: Placement;
  readonly status: Status;
  /** As the first topic has them. */
  readonly settings: TopicConfiguration["settings"];
  /** The keys that any of the topics takes from Kafka's defaults. */
  readonly assumed: readonly string[];
  /** Those of them that an input could have given, each with its value and the topics that it is assumed for. */
  readonly assumptions: readonly Assumption[];
  readonly model: TopicConfiguration["model"];
  readonly policy: Requirements;
  readonly durability: Verdict;
  readonly availability: Verdict;
  /** Null when the replication factor is unknown, or only brokers write to the topic. */
  readonly delivery: Delivery | null;
  /** Null when it would rest on a guess. */
  readonly margin: Margin | null;
  /** Null unless the group fails and some change of settings passes. */
  readonly fix: Fix | null;
  /** Set when a signal cut the check short, so that a missing fix says nothing. */
  readonly interrupted?: true;
}

export interface CheckResult {
  readonly schema: 1;
  readonly command: "check";
  readonly status: Status;
  /** Set when a signal cut it short. Nothing in it passes then. */
  readonly interrupted?: true;
  readonly seed: string;
  readonly warnings: readonly Warning[];
  /** What concerns Kafka and was not understood. While there is any, the status is at best inconclusive. */
  readonly unread: readonly Unread[];
  /** Set for a running cluster: whether the HW is at most the log end of each member of an ISR, and every lag. */
  readonly offsets?: ClusterOffsets;
  /** Set when an input shows leaders and ISRs, unless those are to be ignored. */
  readonly now?: Now;
  /** Set when several were given, oldest first. Each of `results` is for one, and `now` for the worst. */
  readonly releases?: readonly string[];
  /** What changes from each of `releases` to the next, unless it was cut short. */
  readonly upgrades?: readonly Upgrade[];
  /** Worst first. */
  readonly results: readonly GroupResult[];
}
