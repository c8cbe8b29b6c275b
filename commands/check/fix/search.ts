import type { Concern } from "../../../config/policy/policy.ts";
import { seenFrom } from "../../../config/resolve/modelled-voters.ts";
import type { Settings } from "../../../settings/settings.ts";
import { changeSettings } from "../../change-settings.ts";
import { withoutIdempotence } from "../groups.ts";
import type { Judge, Subject } from "../judge.ts";
import { type Broken, candidatesFor } from "./candidates.ts";
import type { Fix } from "./fix.ts";

/** Each takes a whole sampled search. */
const MOST_RECHECKS = 4;

/** A change of settings that passes, and the subject with it. */
export interface Remedy extends Pick<Fix, "changes" | "costs" | "runs"> {
  readonly subject: Subject;
}

export function withChanges(subject: Subject, changes: Partial<Settings>): Subject {
  // Replicas that are added or moved may land on any voter.
  const quorum = changes.replicationFactor || changes.racks ? seenFrom(subject.quorum) : subject.quorum;
  return { ...subject, quorum, settings: withoutIdempotence(changeSettings(subject.settings, changes)) };
}

/** Null when a cheaper test than sampling already fails. */
export async function recheck(
  judge: Judge,
  subject: Subject,
  concerns: readonly Concern[],
): Promise<{ status: string; runs: number } | null> {
  await judge.heed();
  if (concerns.toSorted().some((concern) => judge.failsWithoutSampling(subject, concern))) return null;
  return concerns.includes("durability") ? judge.durability(subject, false) : { status: "pass", runs: 0 };
}

/** The least demanding change that passes. With `accepts`, only those are tried that it accepts, given the keys that change. */
export async function findFix(
  judge: Judge,
  subject: Broken,
  concerns: readonly Concern[],
  accepts?: (after: Settings, keys: readonly string[]) => boolean,
): Promise<Remedy | null> {
  const { settings } = subject;
  let rechecks = 0;
  for (const changes of candidatesFor(subject)) {
    const changed: Partial<Settings> = Object.assign({}, ...changes.map((change) => change.settings));
    const { replicationFactor, minInsyncReplicas, racks } = { ...settings, ...changed };
    if (minInsyncReplicas > replicationFactor || (changed.racks && racks && racks.length < replicationFactor)) continue;
    if (
      accepts?.(
        { ...settings, ...changed },
        changes.map(({ key }) => key),
      ) === false
    )
      continue;
    const candidate = changes.reduce((one, { apply }) => apply?.(one) ?? one, withChanges(subject, changed));
    const verdict = await recheck(judge, candidate, concerns);
    if (verdict?.status === "pass") {
      const costs = changes.map(({ cost }) => cost(candidate.settings, candidate));
      const pairs = changes.map(({ key, value }) => [key, typeof value === "string" ? value : value(candidate)]);
      return { changes: Object.fromEntries(pairs), costs, runs: verdict.runs, subject: candidate };
    }
    if (verdict && ++rechecks === MOST_RECHECKS) break;
  }
  return null;
}

/** For a topic with more replicas than there are `brokers`: fewer replicas if that passes, and otherwise more brokers. */
export async function findRoom(
  judge: Judge,
  subject: Subject,
  concerns: readonly Concern[],
  brokers: number,
): Promise<Remedy | null> {
  const { replicationFactor, minInsyncReplicas } = subject.settings;
  if (minInsyncReplicas <= brokers) {
    const fewer = withChanges(subject, { replicationFactor: brokers });
    const verdict = await recheck(judge, fewer, concerns);
    const [changes, costs] = [{ "replication.factor": `${brokers}` }, [`${brokers} of ${replicationFactor} copies`]];
    if (verdict?.status === "pass") return { changes, costs, runs: verdict.runs, subject: fewer };
  }
  const verdict = await recheck(judge, subject, concerns);
  const rest =
    verdict?.status === "pass"
      ? { changes: {}, costs: [], runs: verdict.runs, subject }
      : await findFix(judge, subject, concerns);
  if (!rest) return null;
  const count = rest.subject.settings.replicationFactor;
  const costs = [`${count} brokers in place of ${brokers}`, ...rest.costs];
  return { ...rest, changes: { brokers: `${count}`, ...rest.changes }, costs };
}
