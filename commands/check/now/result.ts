import type { NamedPartitions } from "../../../settings/partition-names.ts";
import type { PartitionState } from "../../impact/outage.ts";
import type { LostQuorum } from "../outages.ts";
import type { Status } from "../verdict.ts";

export interface Now {
  readonly status: Status;
  /** Every partition that is not `ok`, worst first. An unknown min ISR is taken to be Kafka's default. */
  readonly partitions: readonly {
    readonly topic: string;
    readonly partition: number;
    readonly state: PartitionState;
    /** Set when the inputs describe several clusters. */
    readonly cluster?: string;
  }[];
  /** How many partitions the inputs show the state of, and how many more their topics have. */
  readonly listed: number;
  readonly unlisted: number;
  /** Those partitions, and any other that does not pass, by what is wrong and what would mend it. Worst first. */
  readonly findings: readonly NowFinding[];
}

export interface NowFinding {
  readonly status: Status;
  readonly state: PartitionState;
  readonly cluster: string | null;
  readonly count: number;
  readonly topics: readonly NamedPartitions[];
  /** The policy's demand, where these partitions take writes but cannot meet it. */
  readonly tooShortFor?: number | "rack";
  /** Set where voters are down, so that an outage within the policy would lose the quorum and block writes. */
  readonly lostQuorum?: LostQuorum;
  /** The worst that one more stopped replica does. `unclean` is the election of one that may lack acknowledged writes. */
  readonly next?: "blocked" | "offline" | "unclean";
  /** `needed` of these must come back: for a leader if offline, for writes if blocked, and else for a full ISR. */
  readonly awaited: readonly number[];
  readonly needed: number;
  /** For an offline partition: the replicas that an unclean election may choose, and that may lack acknowledged writes. */
  readonly stale?: readonly number[];
  /** Set for a topic of Kafka's own: whether these are all of its partitions. */
  readonly internal?: "all" | "some";
  /** The state, or whether it passes, hangs on something that no input settles. */
  readonly reason?: string;
  readonly waiver?: string;
  /** Where the first of them is listed. */
  readonly place?: { readonly file: string; readonly line: number };
}
