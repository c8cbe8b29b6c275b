import type { Unread, Warning } from "../../config/configuration.ts";
import type { Report } from "../../report/file/report.ts";
import type { PartitionName } from "../../settings/partition-names.ts";
import type { GroupResult } from "../check/result.ts";
import type { Status } from "../check/verdict.ts";
import type { Counterexample } from "../counterexample.ts";
import type { Trial } from "./changes.ts";
import type { PartitionState } from "./outage.ts";

/** Worst first. `unclean` is the election of a replica that may lack acknowledged writes. */
export const HARMS = ["offline", "unclean", "blocked"] as const;
export type Harm = (typeof HARMS)[number];

export interface PartitionChange extends PartitionName {
  readonly before: PartitionState;
  readonly after: PartitionState;
  /** Set when the change fails the command. */
  readonly harm?: Harm;
  /** Those of its replicas that stop. */
  readonly stopped: readonly number[];
  /** Its own story, which only the first few that are harmed have. */
  readonly details?: Report;
}

export interface ImpactStory extends PartitionName, Counterexample {
  /** `quorum` tells what the next fault does, once the voters have no majority. */
  readonly harm: Harm | "quorum";
}

type Question =
  | { readonly kind: "stop"; readonly brokers: readonly number[]; readonly rack?: string }
  | { readonly kind: "plan"; readonly file: string }
  | { readonly kind: "roll" };

/** What fails the command apart from a partition's state, or keeps it from passing. */
export interface Obstacle {
  readonly status: "fail" | "inconclusive";
  readonly message: string;
  /** For a failure: what is done, in a few words, such as "loses the controller quorum". */
  readonly effect?: string;
}

export interface Move extends PartitionName {
  readonly from: readonly number[];
  readonly to: readonly number[];
  /** How many racks the replicas span; null where a broker's rack is unknown. */
  readonly racksBefore: number | null;
  readonly racksAfter: number | null;
  /** Some replica is outside the ISR now. */
  readonly degraded: boolean;
}

export interface BrokerSummary {
  readonly id: number;
  readonly rack: string | null;
  /** How many of the judged partitions it holds, and leads. */
  readonly replicas: number;
  readonly leaders: number;
}

export interface ImpactResult {
  readonly schema: 1;
  readonly command: "impact";
  readonly status: Status;
  readonly question: Question;
  /** How many partitions and topics were judged, and the glob that chose them. */
  readonly scope: { readonly partitions: number; readonly topics: number; readonly pattern?: string };
  /** Those whose state changes, worst first. For a roll, those that an unsafe broker harms, once for each such broker. */
  readonly partitions: readonly PartitionChange[];
  /** Those that take no writes as it is. */
  readonly already: readonly (PartitionName & { readonly state: PartitionState })[];
  /** One for each kind of harm. */
  readonly stories: readonly ImpactStory[];
  readonly obstacles: readonly Obstacle[];
  /** Only for a roll. */
  readonly batches?: readonly (readonly number[])[];
  readonly unsafe?: readonly number[];
  /** Only for a plan: the partitions whose replicas change, and the verdicts of `check` on their new placement. */
  readonly moves?: readonly Move[];
  readonly results?: readonly GroupResult[];
  readonly brokers: readonly BrokerSummary[];
  /** What no input shows, and the answer takes for granted. */
  readonly assumed: readonly string[];
  readonly warnings: readonly Warning[];
  readonly unread: readonly Unread[];
}

/** What each question finds, before it is told. */
export interface Answer
  extends Pick<ImpactResult, "question" | "obstacles" | "batches" | "unsafe" | "moves" | "results"> {
  readonly trials: readonly Trial[];
  /** An outage that costs the quorum its majority. */
  readonly withoutQuorum?: { readonly stopped: ReadonlySet<number>; readonly rack?: string };
}
