import type { TopicConfiguration } from "../../../config/configuration.ts";
import type { Concern } from "../../../config/policy/policy.ts";
import { Speller } from "../../../config/read/spelling.ts";
import type { Site, Sites } from "../../../config/resolve/sites.ts";
import { KEYS } from "../../../config/values.ts";
import type { Settings } from "../../../settings/settings.ts";
import type { Group } from "../groups.ts";
import type { Judge, Subject } from "../judge.ts";
import type { GroupResult } from "../result.ts";
import { draftFix, type Inputs } from "./draft.ts";
import type { Edit, Fix } from "./fix.ts";
import { CORRECT_IDS, clusterRacks } from "./reassignment.ts";
import { findFix, findRoom, type Remedy, recheck, withChanges } from "./search.ts";
import { findChoices } from "./stretch.ts";

export interface Judged {
  readonly group: Group;
  readonly result: GroupResult;
}

/** A group on its way to a fix. One that passes has a part too, since it may share a key with one that fails. */
export interface Part extends Judged {
  readonly subject: Subject;
  readonly concerns: readonly Concern[];
  remedy: Remedy | null;
  /** Topics that need a min ISR of their own, because the one that they inherit is to have another value. */
  readonly apart: Set<TopicConfiguration>;
  /** Such topics of groups that have no fix to say it in. */
  readonly kept: TopicConfiguration[];
  needsRelease?: boolean;
}

/** Gives each failing group a fix. Together the fixes ask one value of each key, and break no group that passes. */
export async function withFixes(judge: Judge, judged: readonly Judged[], inputs: Inputs): Promise<GroupResult[]> {
  if (judged.every(({ result }) => result.status !== "fail")) return judged.map(({ result }) => result);
  const parts: Part[] = [];
  for (const { group, result } of judged) {
    const [{ model, quorum, settings, neverCreated, shape }] = group.topics;
    if (!model || shape?.lacksBrokers) continue;
    const placedRacks = clusterRacks(group);
    const subject = {
      settings: model,
      quorum,
      requirements: group.requirements,
      persistentBudget: group.persistentBudget,
      brokerRacks: placedRacks ?? [settings[KEYS.racks]?.value ?? []].flat().map(String),
      isPlaced: placedRacks !== undefined,
    };
    const concerns = (["durability", "availability"] as const).filter((one) => group.waived[one] === undefined);
    const fails = concerns.some((concern) => result[concern].status === "fail");
    let remedy: Remedy | null = null;
    if (fails && neverCreated) remedy = await findRoom(judge, subject, concerns, Number(settings[KEYS.brokers]?.value));
    else if (fails) remedy = await findFix(judge, subject, concerns);
    parts.push({ group, result, subject, concerns, remedy, apart: new Set(), kept: [] });
  }
  if (inputs.sites) await shareMinIsr(judge, parts, inputs.sites);
  const speller = new Speller();
  const fixes = new Map<GroupResult, Fix | null>();
  for (const part of parts) {
    part.needsRelease = needsRelease(judge, part);
    const fix = await draftFix(part, inputs, speller);
    const choices = fix && part.remedy ? await findChoices(judge, part.subject, part.concerns, part.remedy) : [];
    fixes.set(part.result, fix && choices.length > 0 ? { ...fix, choices } : fix);
  }
  const agreed = agree([...fixes.values()].flatMap((fix) => fix?.edits ?? []));
  return judged.map(({ result }) => {
    const fix = fixes.get(result);
    if (result.placement?.missingBrokers && result.status === "fail") return { ...result, fix: CORRECT_IDS };
    return fix ? { ...result, fix: agreed(fix) } : result;
  });
}

/** Whether the fix holds only for some of the releases that the inputs allow. */
function needsRelease(judge: Judge, { group, remedy, concerns }: Part): boolean {
  if (!remedy || remedy.changes[KEYS.kafka]) return false;
  return (group.topics[0].alternatives?.[KEYS.kafka] ?? []).some(({ changes: { kafka, mode, elr } }) => {
    const release = Object.fromEntries(Object.entries({ kafka, mode, elr }).filter(([, value]) => value !== undefined));
    return concerns.some((concern) => judge.failsWithoutSampling(withChanges(remedy.subject, release), concern));
  });
}

const settingsOf = ({ remedy, subject }: Part): Settings => (remedy?.subject ?? subject).settings;

/**
 * Topics that inherit one min ISR may want different values of it. A new topic has no other, so its wish counts; the rest
 * follow if they pass that way, and otherwise get a value of their own.
 */
async function shareMinIsr(judge: Judge, parts: readonly Part[], sites: Sites): Promise<void> {
  const users = new Map<string, Map<Part, TopicConfiguration[]>>();
  for (const part of parts) {
    for (const topic of part.group.topics) {
      const site: Site | undefined = sites.of(topic, "minInsyncReplicas", []).at(-1);
      if (!site || site.level === "topic") continue;
      const key = JSON.stringify([site.level, site.key, site.level === "brokers" && topic.cluster]);
      const sharing = users.get(key) ?? new Map<Part, TopicConfiguration[]>();
      if (!sharing.get(part)?.push(topic)) sharing.set(part, [topic]);
      users.set(key, sharing);
    }
  }
  for (const sharing of users.values()) {
    const all = [...sharing.keys()];
    const mover = all.find((part) => settingsOf(part).minInsyncReplicas !== part.subject.settings.minInsyncReplicas);
    if (!mover) continue;
    const isNew = (part: Part): boolean => sharing.get(part)?.some(({ topic }) => topic === null) === true;
    const lead = all.find((part) => isNew(part) && (part.remedy || part.result.status === "pass")) ?? mover;
    const { minInsyncReplicas } = settingsOf(lead);
    for (const [part, topics] of sharing) {
      if (settingsOf(part).minInsyncReplicas === minInsyncReplicas) continue;
      if (part.remedy) {
        const follows = (after: Settings): boolean =>
          after.replicationFactor === settingsOf(part).replicationFactor &&
          after.minInsyncReplicas === minInsyncReplicas;
        const other = await findFix(judge, part.subject, part.concerns, follows);
        // Following must ask nothing else of the topic than its own fix does.
        const asked = Object.keys(other?.changes ?? {}).filter((key) => key !== KEYS.minInsyncReplicas);
        if (other && asked.every((key) => part.remedy?.changes[key])) part.remedy = other;
        else for (const topic of topics) part.apart.add(topic);
      } else if (part.result.status !== "fail" && part.result.status !== "inconclusive") {
        const verdict = await recheck(judge, withChanges(part.subject, { minInsyncReplicas }), part.concerns);
        if (verdict?.status !== "pass") lead.kept.push(...topics);
      }
    }
  }
}

/** Counts that several fixes raise, of replicas or of brokers, take the highest value in all of them. */
function agree(edits: readonly Edit[]): (fix: Fix) => Fix {
  const placeOf = ({ file, line, key, value, action }: Edit): string =>
    JSON.stringify([file, line, key, action === "flag" && value.replace(/[^=]*$/, "")]);
  const count = ({ value }: Edit): number => Number(value.replace(/.*=/, "")) || value.split(",").length;
  const highest = new Map<string, Edit>();
  for (const edit of edits) {
    const other = highest.get(placeOf(edit));
    if (!other || count(edit) > count(other)) highest.set(placeOf(edit), edit);
  }
  return (fix) => ({ ...fix, edits: [...new Set(fix.edits.map((edit) => highest.get(placeOf(edit)) ?? edit))] });
}
