// Whether one listed partition takes writes, and would through the outage that the policy allows.

import { modelledReplicas, type ObservedSettings } from "../../../config/observed.ts";
import { isDegraded, type ObservedPartition } from "../../../config/placement.ts";
import { racksOf } from "../../../config/shapes.ts";
import type { Settings } from "../../../settings/settings.ts";
import { afterStopping, takesWrites } from "../../impact/outage.ts";
import type { Judged } from "../fix/plan.ts";
import type { ShapedTopic } from "../placement.ts";
import { likelySubjects } from "../unknowns.ts";
import type { NowFinding } from "./result.ts";
import { type QuorumRisk, quorumRisks } from "./voters.ts";

const UNKNOWN_RACK = "no input gives the rack of every replica; add the brokers' files, or --racks ID=RACK,...";

type Assessment = Pick<NowFinding, "status" | "state" | "tooShortFor" | "next" | "reason" | "lostQuorum">;

const replicasOf = ({ replicationFactor }: Settings): number[] =>
  Array.from({ length: replicationFactor }, (_, index) => index + 1);

/** Every way to stop this many replicas, or those of one rack. A replica with no known rack is alone in its own. */
function outages(settings: Settings, down: number | readonly number[]): number[][] {
  const replicas = replicasOf(settings);
  if (typeof down !== "number") return down.map((rack) => replicas.filter((broker) => down[broker - 1] === rack));
  const sets = Array.from({ length: 1 << replicas.length }, (_, bits) => replicas.filter((_, at) => (bits >> at) & 1));
  return sets.filter(({ length }) => length === Math.min(down, replicas.length));
}

function harmOf(settings: Settings, sets: readonly number[][]): NowFinding["next"] {
  const harms = sets
    .map((set) => afterStopping(settings, set))
    .map(({ state, unclean }) => (unclean ? "unclean" : state));
  return (["unclean", "offline", "blocked"] as const).find((harm) => harms.includes(harm));
}

/** Judges the partitions of one group, which share their settings and their policy. */
export function assessor(
  { group, result }: Judged,
  observed: ObservedSettings,
  absent: Set<number> | undefined,
): (topic: ShapedTopic, partition: ObservedPartition) => Assessment {
  const [first] = group.topics;
  const { writableWith } = group.requirements;
  const model = first.model as Settings;
  const readings = likelySubjects({ settings: model, quorum: first.quorum, requirements: group.requirements }, first);
  const riskOf = result.availability.status === "pass" ? quorumRisks(group, absent) : undefined;
  const known = new Map<Settings, Map<string, Assessment>>();
  const assess = (
    partition: ObservedPartition,
    down: number | readonly number[],
    lacksRacks: boolean,
    risk: QuorumRisk | undefined,
  ): Assessment => {
    const outcomes = readings.map(({ subject, reason }) => {
      const settings = observed.of(subject.settings, partition);
      const { state } = afterStopping(settings, []);
      return {
        settings,
        state,
        reason,
        fails: !takesWrites(state) || harmOf(settings, outages(settings, down)) !== undefined,
      };
    });
    const [{ settings, state, fails }] = outcomes;
    const isUp = takesWrites(state);
    const next = isUp ? harmOf(settings, outages(settings, 1)) : undefined;
    const dissent = outcomes.find((other) => other.fails !== fails);
    if (dissent) return { status: "inconclusive", state, next, reason: dissent.reason };
    if (!fails && risk) return { status: risk.lostQuorum ? "fail" : "inconclusive", state, next, ...risk };
    if (!fails && lacksRacks) return { status: "inconclusive", state, next, reason: UNKNOWN_RACK };
    const reason = outcomes.find((other) => takesWrites(other.state) !== isUp)?.reason;
    return {
      status: fails ? "fail" : "pass",
      state,
      next,
      reason,
      tooShortFor: fails && isUp ? writableWith : undefined,
    };
  };
  return (topic, partition) => {
    const { brokers } = topic;
    // What a partition with every replica in sync withstands is the verdict on its settings and placement.
    const isSettled = !isDegraded(partition) && (writableWith === "rack" || result.availability.status === "pass");
    const ids = modelledReplicas(partition);
    const racks = writableWith === "rack" && !isSettled ? (racksOf(ids, brokers) ?? ids.map(String)) : undefined;
    const down = racks?.map((rack) => racks.indexOf(rack)) ?? (isSettled ? 0 : Number(writableWith));
    const lacksRacks = racks !== undefined && ids.some((id) => !brokers?.racks.get(id));
    const settings = observed.of(model, partition);
    const assessments = known.get(settings) ?? new Map<string, Assessment>();
    const risk = riskOf?.(topic, partition);
    const key = `${down} ${lacksRacks} ${JSON.stringify(risk)}`;
    const assessment = assessments.get(key) ?? assess(partition, down, lacksRacks, risk);
    known.set(settings, assessments.set(key, assessment));
    return assessment;
  };
}
