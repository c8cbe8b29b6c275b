// `--plan`: executes each move from the partition's present state, and finds the placement that `check` is to judge.

import type { TopicConfiguration, Warning } from "../../config/configuration.ts";
import { parseGlob } from "../../config/glob/glob.ts";
import { type Brokers, type Partition, settledReplicas } from "../../config/placement.ts";
import { readReassignment } from "../../config/read/reassignment.ts";
import { readText } from "../../config/read/text.ts";
import { placedOn } from "../../config/shapes.ts";
import { groupBy } from "../../settings/group-by.ts";
import { InputError } from "../../settings/input-error.ts";
import { listBrokers, listFew } from "../../settings/lists.ts";
import { type PartitionName, partitionName } from "../../settings/partition-names.ts";
import { completeSettings } from "../../settings/settings.ts";
import type { Trial } from "./changes.ts";
import type { Answer, Move, Obstacle } from "./result.ts";
import type { ListedCluster, Standing } from "./standing.ts";

interface Plan {
  readonly file: string;
  readonly entries: readonly (PartitionName & { readonly target: Partition })[];
  readonly warnings: readonly Warning[];
}

/** With `pattern`, only the entries of the topics that match it. */
export async function readPlan(file: string, pattern: string | undefined): Promise<Plan> {
  const { topics, warnings = [] } = readReassignment({ file, text: await readText(file) }) ?? {};
  if (!topics)
    throw new InputError(
      'not a reassignment plan: it needs "partitions", each with "replicas", and no comment or fence before its "{"',
      { file },
    );
  const glob = pattern === undefined ? undefined : parseGlob(pattern);
  const entries = topics
    .filter(({ name }) => !glob || glob.matches(name))
    .flatMap(({ name, partitions = [] }) =>
      partitions.map((target) => ({ topic: name, partition: target.id, target })),
    );
  if (entries.length === 0) throw new InputError(`the plan has no topic that matches "${pattern}"`, { file });
  const twice = [...groupBy(entries, partitionName)].find(([, same]) => same.length > 1);
  if (twice) throw new InputError(`${twice[0]} is in the plan twice`, twice[1][1].target.place);
  return { file, entries, warnings };
}

function racksSpanned(ids: readonly number[], { racks }: Brokers): number | null {
  return ids.every((id) => racks.get(id)) ? new Set(ids.map((id) => racks.get(id))).size : null;
}

/** The brokers that the move adds become the model's spare ones. */
function tryMoving(standing: Standing, to: readonly number[], down: ReadonlySet<number>): Trial {
  const ids = [...new Set([...standing.ids, ...to])];
  const absent = ids.flatMap((id, at) => (at >= standing.ids.length && down.has(id) ? at + 1 : []));
  const shape = standing.shape.changed(`${ids.length} brokers, ${absent} down`, (settings) =>
    completeSettings({ ...settings, brokers: ids.length, down: [...(settings.down ?? []), ...absent] }),
  );
  const actions = [{ type: "reassign", replicas: to.map((id) => ids.indexOf(id) + 1) }] as const;
  return { standing: { ...standing, ids, shape }, actions, effect: shape.effectOf(actions) };
}

function obstacle(some: readonly PartitionName[], says: string, effect?: string): Obstacle[] {
  const message = `${listFew(some.map(partitionName))} ${says}`;
  return some.length > 0 ? [{ status: effect ? "fail" : "inconclusive", message, effect }] : [];
}

function strangeBrokers({ entries }: Plan, { racks, areAll }: Brokers): Obstacle[] {
  const some = entries.filter(({ target }) => target.replicas.some((id) => !racks.has(id)));
  const ids = [...new Set(some.flatMap(({ target }) => target.replicas.filter((id) => !racks.has(id))))];
  const says = `would go to ${listBrokers(ids)}`;
  return areAll
    ? obstacle(some, `${says}, which the cluster does not have`, "names an unknown broker")
    : obstacle(some, `${says}, which no input knows; if it is new, add its server.properties or give it in --racks`);
}

/** A move onto a broker that is down never ends. */
function absentTargets(moves: readonly Move[], { absent }: ListedCluster): Obstacle[] {
  const absentIn = ({ from, to }: Move): number[] => to.filter((id) => absent.has(id) && !from.includes(id));
  const some = moves.filter((move) => absentIn(move).length > 0);
  const ids = listFew([...new Set(some.flatMap(absentIn))], "or");
  return obstacle(some, `would go to broker ${ids}, which is in no ISR and may be down; bring it back first`);
}

function strangePartitions(unlisted: Plan["entries"], { topics }: ListedCluster): Obstacle[] {
  const counts = new Map(topics.map(({ topic, partitionCount }) => [topic, partitionCount]));
  const isAbsent = ({ topic, partition }: PartitionName): boolean =>
    partition < 0 || partition >= (counts.get(topic) ?? Infinity);
  const unseen = unlisted.filter((entry) => !isAbsent(entry));
  return [
    ...obstacle(unlisted.filter(isAbsent), "cannot be moved: there is no such partition", "names an unknown partition"),
    ...obstacle(unseen, "cannot be judged: the listing does not show it; describe its topic too"),
  ];
}

/** `placed` are the plan's topics, with only the partitions that it names, where it puts them. */
export function tryPlan(cluster: ListedCluster, plan: Plan): Answer & { readonly placed: TopicConfiguration[] } {
  const { topics, partitions, brokers } = cluster;
  const byName = new Map(partitions.map((standing) => [partitionName(standing), standing]));
  const down = new Set(partitions.flatMap(({ listed }) => listed.state.offline ?? []));
  const [moves, trials]: [Move[], Trial[]] = [[], []];
  for (const { topic, partition, target } of plan.entries) {
    const standing = byName.get(partitionName({ topic, partition }));
    if (!standing) continue;
    const [from, to] = [settledReplicas(standing.listed), target.replicas];
    if (`${from}` === `${to}`) continue;
    const { leader, isr } = standing.listed.state;
    const degraded = leader === null || from.some((id) => !isr.includes(id));
    const [racksBefore, racksAfter] = [racksSpanned(from, brokers), racksSpanned(to, brokers)];
    moves.push({ topic, partition, from, to, racksBefore, racksAfter, degraded });
    trials.push(tryMoving(standing, to, down));
  }
  const stalled = trials.flatMap(({ standing, effect }) => (effect.stalled ? standing : []));
  const [known, unlisted] = [true, false].map((is) =>
    plan.entries.filter((one) => byName.has(partitionName(one)) === is),
  );
  const targets = groupBy(known, ({ topic }): string | null => topic);
  return {
    question: { kind: "plan", file: plan.file },
    trials,
    moves,
    obstacles: [
      ...strangeBrokers(plan, brokers),
      ...strangePartitions(unlisted, cluster),
      ...absentTargets(
        moves.filter((_, at) => !trials[at].effect.stalled),
        cluster,
      ),
      ...obstacle(stalled, "cannot finish moving until a replica that is down or behind is back in the ISR"),
    ],
    placed: topics.flatMap((entry) => {
      const own = targets.get(entry.topic)?.map(({ target }) => target);
      if (!own) return [];
      const model = entry.model && placedOn(entry.model, own[0].replicas, undefined);
      return { ...entry, model, partitions: own, planned: [] };
    }),
  };
}
