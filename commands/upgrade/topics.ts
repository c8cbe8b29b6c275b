// Which of the user's topics an upgrade changes.

import { KEYS } from "../../config/values.ts";
import { groupBy } from "../../settings/group-by.ts";
import type { Judged } from "../check/fix/plan.ts";
import type { Judge } from "../check/judge.ts";
import type { ShapedTopic } from "../check/placement.ts";
import { type Answers, type Change, changesVerdict, findChanges } from "./changes.ts";
import type { SettingChange } from "./path.ts";

/** Topics that an upgrade changes alike. With no `only`, no settings and no changes, it was not found to change them. */
export interface UpgradedTopics {
  readonly cluster: string | null;
  readonly topics: readonly (string | null)[];
  /** Set when they exist under this release alone, as some of Kafka's own topics do. */
  readonly only?: string;
  /** The effective settings that differ, as defaults do. */
  readonly settings: readonly SettingChange[];
  readonly changes: readonly Change[];
  /** Whether one of `changes` is of a verdict, or they do not pass under the `only` release that has them. */
  readonly changesVerdict: boolean;
  /** Set when a verdict is inconclusive under both releases, so that a change in it would not show. */
  readonly undecided?: true;
}

export interface Upgrade {
  readonly from: string;
  readonly to: string;
  /** Every topic, those whose verdict changes first. */
  readonly groups: readonly UpgradedTopics[];
}

interface JudgedRelease {
  readonly release: string;
  readonly judged: readonly Judged[];
}

interface Entry {
  readonly topic: ShapedTopic;
  readonly judged: Judged;
}

/** A topic whose partitions differ has an entry for each shape. */
function entriesOf({ judged }: JudgedRelease): Map<string, Entry> {
  const key = ({ cluster, client, topic, shape }: ShapedTopic): string =>
    JSON.stringify([cluster, client, topic, shape?.isPlanned, shape?.partitions[0].id]);
  return new Map(judged.flatMap((one) => one.group.topics.map((topic) => [key(topic), { topic, judged: one }])));
}

function answersOf({ group, result }: Judged): Answers {
  const [{ model, quorum }] = group.topics;
  const subject = model ? { settings: model, quorum, requirements: group.requirements } : undefined;
  return { ...result, subject, producers: group.producers };
}

function settingChanges({ settings: from }: ShapedTopic, { settings: to }: ShapedTopic): SettingChange[] {
  const keys = Object.keys(from).filter((key) => key !== KEYS.kafka && key in to);
  const all = keys.map((key) => ({ key, before: from[key].value, after: to[key].value }));
  return all.filter(({ before, after }) => `${before}` !== `${after}`);
}

function isUndecided({ result: from }: Judged, { result: to }: Judged): boolean {
  return (["durability", "availability"] as const).some(
    (concern) => from[concern].status === "inconclusive" && to[concern].status === "inconclusive",
  );
}

/** The lighter comes first. */
function weight({ only, settings, changes, changesVerdict: isVerdict, undecided }: UpgradedTopics): number {
  return [isVerdict, changes.length > 0, only !== undefined, settings.length > 0, undecided, true].indexOf(true);
}

/** A topic whose partitions differ is unchanged only if all of them are. */
function withoutUnchanged(shapes: readonly UpgradedTopics[]): readonly UpgradedTopics[] {
  const told = shapes.filter(
    (one) => one.only !== undefined || one.undecided || one.settings.length + one.changes.length > 0,
  );
  return told.length > 0 ? told : shapes;
}

async function compareTwo(judge: Judge, from: JudgedRelease, to: JudgedRelease): Promise<Upgrade> {
  const [earlier, later] = [entriesOf(from), entriesOf(to)];
  const compared = new Map<Judged, Map<Judged, Change[]>>();
  const changesOf = async (before: Judged, after: Judged): Promise<Change[]> => {
    const known = compared.get(before) ?? new Map<Judged, Change[]>();
    const changes = known.get(after) ?? (await findChanges(judge, answersOf(before), answersOf(after)));
    compared.set(before, known.set(after, changes));
    return changes;
  };
  const each: UpgradedTopics[] = [];
  for (const [key, { topic, judged }] of new Map([...earlier, ...later])) {
    const [before, after] = [earlier.get(key), later.get(key)];
    const common = { cluster: topic.cluster, topics: [topic.topic] };
    if (before && after) {
      const changes = await changesOf(before.judged, after.judged);
      const settings = settingChanges(before.topic, after.topic);
      const undecided = isUndecided(before.judged, after.judged) && { undecided: true as const };
      each.push({ ...common, settings, changes, changesVerdict: changes.some(changesVerdict), ...undecided });
    } else {
      const only = (before ? from : to).release;
      each.push({ ...common, only, settings: [], changes: [], changesVerdict: judged.result.status !== "pass" });
    }
  }
  const byTopic = [...groupBy(each, ({ cluster, topics }) => JSON.stringify([cluster, topics])).values()];
  const alike = [
    ...groupBy(byTopic.flatMap(withoutUnchanged), (one) => JSON.stringify({ ...one, topics: [] })).values(),
  ];
  const groups = alike.map((same) => ({ ...same[0], topics: [...new Set(same.flatMap(({ topics }) => topics))] }));
  return { from: from.release, to: to.release, groups: groups.sort((a, b) => weight(a) - weight(b)) };
}

/** Each release with the next. */
export async function compareReleases(judge: Judge, all: readonly JudgedRelease[]): Promise<Upgrade[]> {
  const upgrades: Upgrade[] = [];
  for (const [index, to] of all.slice(1).entries()) upgrades.push(await compareTwo(judge, all[index], to));
  return upgrades;
}
