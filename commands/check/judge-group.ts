// The verdicts on one group of topics, before any fix is looked for.

import type { Concern } from "../../config/policy/policy.ts";
import { listAssumptions } from "./assumptions.ts";
import { CUT_SHORT, unlessAborted } from "./cut-short.ts";
import type { SearchLimits } from "./durability.ts";
import { assumedKeys, type Group, guessedKeys } from "./groups.ts";
import type { Judge, Subject } from "./judge.ts";
import { dependsOnRacks, describePlacement, inUsersIds, whyRefused, withKnownRacks } from "./placement.ts";
import type { GroupResult } from "./result.ts";
import { findDecidingAssumptions, undecided, verdictForAllUnknowns } from "./unknowns.ts";
import { inconclusive, strictly, type Verdict, worst } from "./verdict.ts";

async function judgeConcern(judge: Judge, subject: Subject, group: Group, concern: Concern): Promise<Verdict> {
  await judge.heed();
  const { topics, requirements } = group;
  const found = await verdictForAllUnknowns(judge, inUsersIds(judge, subject, concern, topics), concern, topics[0]);
  const verdict = withKnownRacks(found, topics, dependsOnRacks(requirements, concern));
  const waiver = group.waived[concern];
  if (verdict.status === "inconclusive") return verdict;
  if (verdict.status === "fail" && waiver !== undefined) return { ...verdict, status: "waived", waiver };
  const judged = {
    ...verdict,
    hangsOn: findDecidingAssumptions(judge, subject, concern, guessedKeys(group), group.topics[0]),
  };
  return group.strict ? strictly(judged) : judged;
}

async function judgeSubject(
  judge: Judge,
  subject: Subject,
  group: Group,
): Promise<Pick<GroupResult, Concern | "margin" | "fix">> {
  const durability = await judgeConcern(judge, subject, group, "durability");
  const availability = await judgeConcern(judge, subject, group, "availability");
  await judge.heed();
  const certain = group.topics[0].unknown.length === 0;
  const margin = certain ? judge.margin(subject, durability.faults) : null;
  const isGuess = margin?.rackDown && group.topics.some(({ shape }) => shape?.lacksRacks);
  return { durability, availability, margin: isGuess ? { ...margin, rackDown: null } : margin, fix: null };
}

/** A topic that cannot be created takes no write, however few replicas the policy lets be down. */
function judgeMissing({ topics, waived }: Group): Partial<Record<Concern, Verdict>> {
  const [{ neverCreated }] = topics;
  const message = neverCreated ?? whyRefused(topics);
  if (!message) return {};
  const waiver = waived.availability;
  const failure: Verdict = { status: "fail", method: "counted", runs: 0, message };
  const empty = inconclusive(
    neverCreated ? "the topic cannot be created, so it holds nothing" : "Kafka refuses this placement",
  );
  if (waiver === undefined) return { durability: empty, availability: failure };
  return { durability: { ...empty, status: "waived", waiver }, availability: { ...failure, status: "waived", waiver } };
}

const UNJUDGED = { durability: CUT_SHORT, availability: CUT_SHORT, margin: null, fix: null };

export async function judgeGroup(judge: Judge, group: Group, { signal }: SearchLimits): Promise<GroupResult> {
  const { topics, requirements } = group;
  const [{ cluster, settings, model, quorum, neverCreated, shape }] = topics;
  // A producer that is judged by itself has no topic, so only a place tells two apart.
  const distinct = [...new Map(topics.map((one) => [one.topic ?? JSON.stringify([one.place]), one])).values()];
  const noFactor = undecided(["replication.factor"]);
  const found =
    model && !neverCreated && !shape?.lacksBrokers
      ? ((await unlessAborted(judgeSubject(judge, { settings: model, quorum, requirements }, group), signal)) ??
        UNJUDGED)
      : { durability: noFactor, availability: noFactor, ...judgeMissing(group), margin: null, fix: null };
  const placement = describePlacement(topics);
  const delivery =
    group.producers.length > 0 && !signal?.aborted ? judge.delivery(group.producers, group.guarantees) : null;
  return {
    cluster,
    topics: distinct.map(({ topic }) => topic),
    places: distinct.map(({ place }) => place ?? null),
    ...(placement && { placement }),
    status: worst([found.durability.status, found.availability.status, delivery?.status ?? "pass"]),
    settings,
    assumed: assumedKeys(group),
    assumptions: listAssumptions(group, [...(found.durability.hangsOn ?? []), ...(found.availability.hangsOn ?? [])]),
    model,
    policy: requirements,
    ...found,
    delivery,
  };
}
