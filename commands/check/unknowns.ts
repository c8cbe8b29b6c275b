import type { Alternative, TopicConfiguration } from "../../config/configuration.ts";
import type { Concern } from "../../config/policy/policy.ts";
import { isSince } from "../../settings/releases.ts";
import { rulesFor } from "../../settings/rules.ts";
import type { Settings } from "../../settings/settings.ts";
import { SETTING_ROWS } from "../../settings/table.ts";
import { changeSettings } from "../change-settings.ts";
import { withEphemeralStorage, withoutIdempotence } from "./groups.ts";
import type { Judge, Subject } from "./judge.ts";
import { inconclusive, type Verdict } from "./verdict.ts";

/** The other values that a setting commonly has. */
function commonValues(key: string, { settings, quorum }: Subject): Partial<Settings>[] {
  const { replicationFactor, minInsyncReplicas, uncleanLeaderElection, acks, elr, kafka, racks } = settings;
  switch (key) {
    case "replication.factor":
      return replicationFactor === 3 ? [] : [{ replicationFactor: 3 }];
    case "min.insync.replicas":
      return [1, 2, 3].filter((value) => value !== minInsyncReplicas).map((value) => ({ minInsyncReplicas: value }));
    case "unclean.leader.election.enable":
      return [{ uncleanLeaderElection: !uncleanLeaderElection }];
    case "acks":
      return [{ acks: acks === "all" ? "1" : "all" }];
    case "elr":
      return isSince(kafka, "4.0") ? [{ elr: !elr }] : [];
    case "kafka":
      return [{ kafka: "3.6", mode: quorum || settings.controllers ? "kraft" : "zookeeper" }];
    case "controllers": {
      // Three voters, spread over the brokers' racks as well as can be.
      const names = [...new Set(racks)];
      return racks ? [{ controllers: [0, 1, 2].map((index) => names[index % names.length]) }] : [];
    }
    default:
      return [];
  }
}

/** What the inputs leave open about a topic. */
type Open = Pick<TopicConfiguration, "unknown" | "alternatives" | "doubts">;

function apply(subject: Subject, { changes, quorum = subject.quorum, ephemeral }: Alternative): Subject {
  const { requirements } = subject;
  return {
    settings: withoutIdempotence(changeSettings(subject.settings, changes)),
    quorum,
    requirements: ephemeral ? { ...requirements, survive: withEphemeralStorage(requirements.survive) } : requirements,
  };
}

/** Releases with the same rules behave alike, so one stands for them all. */
function behaviour({ settings, quorum, requirements }: Subject): string {
  return JSON.stringify([rulesFor(settings), { ...settings, kafka: null }, quorum, requirements]);
}

function vary(subject: Subject, key: string, open: Open): Subject[] {
  const alternatives = open.alternatives?.[key] ?? commonValues(key, subject).map((changes) => ({ changes }));
  const distinct = new Map(alternatives.map((one) => apply(subject, one)).map((other) => [behaviour(other), other]));
  distinct.delete(behaviour(subject));
  return [...distinct.values()];
}

function varyAll(subject: Subject, open: Open): Subject[] {
  return open.unknown.reduce((all, key) => all.flatMap((one) => [one, ...vary(one, key, open)]), [subject]);
}

/** The subject, then each other that the inputs allow, with what to say if it changes the answer. */
export function likelySubjects(
  subject: Subject,
  open: Open,
): { subject: Subject; reason?: string; isDoubt?: boolean }[] {
  const blame = ({ settings }: Subject): string[] => {
    const differs = (field: keyof Settings): boolean => settings[field] !== subject.settings[field];
    const keys = SETTING_ROWS.flatMap(({ field, key }) => (open.unknown.includes(key) && differs(field) ? key : []));
    return keys.length > 0 ? keys : open.unknown;
  };
  // Fewest changes first, so that no more is blamed than decides.
  const others = varyAll(subject, open)
    .slice(1)
    .sort((a, b) => blame(a).length - blame(b).length);
  return [
    { subject },
    ...others.map((other) => ({ subject: other, reason: undecided(blame(other)).reason })),
    ...(open.doubts ?? []).flatMap(({ reason, alternative }) =>
      alternative ? { subject: apply(subject, alternative), reason, isDoubt: true } : [],
    ),
  ];
}

/** The assumed keys for which another common value gives the other verdict without any sampling. */
export function findDecidingAssumptions(
  judge: Judge,
  subject: Subject,
  concern: Concern,
  assumed: readonly string[],
  open: Open,
): string[] {
  return judge.deciding.get([subject, concern, assumed, open.alternatives], () => {
    const fails = judge.failsWithoutSampling(subject, concern);
    return assumed.filter((key) =>
      vary(subject, key, open).some((other) => judge.failsWithoutSampling(other, concern) !== fails),
    );
  });
}

export function undecided(keys: readonly string[]): Verdict {
  const settings = keys.filter((key) => key !== "kafka");
  const assume = settings.map((key) => `--assume ${key}=VALUE`).join(" ");
  const reasons = [
    settings.length > 0 &&
      `this depends on ${settings.join(" and ")}, which no input shows; add the brokers' server.properties, or ${assume}`,
    keys.includes("kafka") && "this depends on Kafka's release, which no input states; give it with --kafka",
  ];
  return inconclusive(reasons.filter(Boolean).join("; "));
}

async function passes(judge: Judge, subject: Subject, concern: Concern): Promise<boolean> {
  if (judge.failsWithoutSampling(subject, concern)) return false;
  const { status } = concern === "availability" ? judge.availability(subject) : await judge.durability(subject, false);
  return status === "pass";
}

/** A topic never fails or passes on a guess: the verdict must be the same for every likely value of the unknown keys. */
export async function verdictForAllUnknowns(
  judge: Judge,
  subject: Subject,
  concern: Concern,
  open: Open,
): Promise<Verdict> {
  const { unknown, doubts = [] } = open;
  const variants = varyAll(subject, open);
  const fails = judge.failsWithoutSampling(subject, concern);
  for (const other of variants) {
    await judge.heed();
    if (judge.failsWithoutSampling(other, concern) === fails) continue;
    const decides = (key: string): boolean =>
      variants.some((variant) => findDecidingAssumptions(judge, variant, concern, [key], open).length > 0);
    return undecided(unknown.filter(decides));
  }
  const verdict = concern === "availability" ? judge.availability(subject) : await judge.durability(subject, true);
  // Each release gets the complete search, but a dozen full samples of races would take a dozen times as long.
  const sharers = Math.max(1, unknown.includes("kafka") ? vary(subject, "kafka", open).length : 1);
  for (const variant of fails || concern === "availability" ? [] : variants.slice(1)) {
    if ((await judge.durability(variant, false, sharers)).status !== verdict.status) return undecided(unknown);
  }
  for (const { reason, alternative } of verdict.status === "pass" ? doubts : []) {
    if (!alternative || !(await passes(judge, apply(subject, alternative), concern))) return inconclusive(reason);
  }
  return verdict;
}
