import { CONTROLLER_SETTINGS } from "../../config/resolve/alternatives.ts";
import type { Bounds } from "../../search/operations/exhaustive.ts";
import type { DefectId } from "../../settings/known-defects.ts";
import type { Counterexample } from "../counterexample.ts";
import type { LostQuorum } from "./outages.ts";

export type Status = "pass" | "fail" | "inconclusive" | "waived";

/** A known defect of Kafka, with an executed loss that shows it under these settings and within this budget. */
export interface ReachableDefect extends Pick<Counterexample, "report" | "scenario" | "faults" | "details"> {
  readonly id: DefectId;
  /** Null where no release has the fix. */
  readonly fixedIn: string | null;
}

/** A verdict always names its bounds: how it searched, and how much. */
export interface Verdict extends Partial<Counterexample> {
  readonly status: Status;
  /**
   * What decided it: random runs, a search of every state or outage, the execution of a known story, or, for a topic
   * that cannot be created, counting the brokers. A pass is at best sampled, because its races are.
   */
  readonly method: "sampled" | "exhaustive" | "story" | "counted";
  /** The search of everything that an operator can do within the budget. */
  readonly operatorLevel?: { readonly complete: boolean; readonly states: number };
  readonly runs: number;
  readonly steps?: number;
  /** The known defect that a failing loss comes through, if any. */
  readonly knownDefect?: DefectId | null;
  /** A pass does not cover losses through these. */
  readonly knownDefects?: readonly ReachableDefect[];
  /** An outage that cost the quorum its majority: the one that blocks writes or, in a pass, one that they outlast. */
  readonly lostQuorum?: LostQuorum;
  /** Why it is inconclusive. */
  readonly reason?: string;
  /** The policy's reason for accepting a failure. */
  readonly waiver?: string;
  /** States visited, for an exhaustive search. */
  readonly states?: number;
  readonly bounds?: Bounds;
  /** Assumed values of which another likely one would change this verdict. */
  readonly hangsOn?: readonly string[];
}

const WORST_FIRST: readonly Status[] = ["fail", "inconclusive", "waived", "pass"];

export function severity(status: Status): number {
  return WORST_FIRST.length - WORST_FIRST.indexOf(status);
}

export function worst(statuses: readonly Status[]): Status {
  return WORST_FIRST.find((status) => statuses.includes(status)) ?? "pass";
}

export function inconclusive(reason: string): Verdict {
  return { status: "inconclusive", method: "sampled", runs: 0, reason };
}

/** Under --strict. A loss is a loss however little was searched, so only a pass needs a complete search. */
export function strictly(verdict: Verdict): Verdict {
  const { status, method, runs, steps, operatorLevel, hangsOn = [] } = verdict;
  const effort = { method, runs, steps, operatorLevel, hangsOn };
  if (hangsOn.length > 0) {
    const keys = hangsOn.filter((key) => key !== CONTROLLER_SETTINGS);
    const assume = keys.map((key) => `--assume ${key}=VALUE`).join(" ");
    const remedies = [
      keys.length < hangsOn.length && "add the controllers' files",
      keys.length > 0 && `add a file that settles it, or ${assume}`,
    ];
    const names = hangsOn.map((key) => (key === CONTROLLER_SETTINGS ? "settings of the controllers" : key));
    const reason = `it would ${status}, but that depends on the assumed ${names.join(" and ")}, which --strict does not accept; ${remedies.filter(Boolean).join(", and ")}`;
    return { ...inconclusive(reason), ...effort };
  }
  if (status !== "pass" || operatorLevel?.complete !== false) return verdict;
  const reason = `the search of what an operator can do stopped after ${operatorLevel.states} states, which --strict does not accept; a smaller budget may let it finish`;
  return { ...inconclusive(reason), ...effort };
}
