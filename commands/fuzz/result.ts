import type { Warning } from "../../config/configuration.ts";
import type { Witness } from "../../properties/witnesses.ts";
import type { Tally } from "../../search/campaign/batch.ts";
import type { DefectId } from "../../settings/known-defects.ts";
import type { Counterexample } from "../counterexample.ts";
import type { Campaign } from "./options.ts";
import type { Shard } from "./shards.ts";

export interface FuzzResult {
  readonly schema: 1;
  readonly command: "fuzz";
  /** Inconclusive when no write was ever acknowledged, so that there was nothing to judge, after an `error`, or if `interrupted`. */
  readonly status: "pass" | "fail" | "inconclusive";
  /** Set when a signal cut it short. Nothing in it passes then. */
  readonly interrupted?: true;
  /** The version of Kafka whose own classes executed the runs. Absent on the model. */
  readonly embedded?: string;
  /** The JVM failed in this run, or before any. `repeat` then executes that run alone. */
  readonly error?: { readonly run: number | null; readonly message: string };
  readonly seed: string;
  readonly runs: number;
  /** Events executed and checked, shrinking aside. */
  readonly steps: number;
  readonly searchMs: number;
  readonly witnesses: Readonly<Record<Witness, number>>;
  /** How many runs needed each exemption. */
  readonly exemptions: Tally["exemptions"];
  /** The known defects that runs met and went on past. */
  readonly knownDefects: readonly { readonly id: DefectId; readonly runs: number }[];
  /** The arguments, apart from the seed and the runs, that define this campaign. */
  readonly campaign: readonly string[];
  /** The arguments that execute exactly the same runs again. */
  readonly repeat: readonly string[];
  readonly violation:
    | (Counterexample & {
        readonly run: number;
        readonly knownDefect: DefectId | null;
        /** On Kafka's classes: whether the model breaks the property at the same event. */
        readonly modelAgrees?: boolean;
      })
    | null;
  /** The ids of the user's own properties. No command can repeat a campaign that has any. */
  readonly own?: readonly string[];
  readonly warnings?: readonly Warning[];
  /**
   * Set when `merge` joined the shards of this other version. Its runs cannot be executed here, so the counts are the
   * shards' own, added up, and the violation has `details` only if its shard kept them.
   */
  readonly countedBy?: string;
  readonly details?: { readonly merged: true };
  /** What `merge` needs of a shard. */
  readonly shard?: Shard & {
    readonly campaignRuns: number;
    readonly version: string;
    readonly options: Pick<Campaign, "settings" | "faults" | "properties" | "failOnDefect" | "embedded">;
    readonly checkpoints: readonly string[];
  };
}
