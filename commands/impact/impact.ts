import * as z from "zod";
import { assertWritableFolder } from "../../report/file/store.ts";
import { heed } from "../../scenario/heed.ts";
import { groupBy } from "../../settings/group-by.ts";
import { InputError } from "../../settings/input-error.ts";
import { listFew } from "../../settings/lists.ts";
import { listAssumptions } from "../check/assumptions.ts";
import { checkConfiguration } from "../check/check.ts";
import { GATE_OPTIONS } from "../check/options.ts";
import { worst } from "../check/verdict.ts";
import { INPUT_OPTIONS, loadInputs } from "../inputs.ts";
import { integer, listOf, optionsOf, parseOptions, TEXT } from "../options.ts";
import { doubtsOf, tellChanges, tellLostQuorum } from "./changes.ts";
import { takesWrites } from "./outage.ts";
import { readPlan, tryPlan } from "./plan.ts";
import type { Answer, BrokerSummary, ImpactResult } from "./result.ts";
import { planRoll } from "./roll.ts";
import { disputesIn, gapsIn, type ListedCluster, listCluster } from "./standing.ts";
import { stopBrokers, stopRack } from "./stop.ts";

const IMPACT_OPTIONS = optionsOf({
  ...INPUT_OPTIONS.shape,
  /** These judge the placement that a plan leads to. */
  ...GATE_OPTIONS.shape,
  /** An answer that hangs on an assumed value is inconclusive. */
  strict: z.boolean("true or false"),
  /** The ids of the brokers to stop. */
  stop: listOf(integer(0)),
  stopRack: TEXT,
  /** A file for kafka-reassign-partitions.sh. */
  plan: TEXT,
  roll: z.boolean("true or false"),
});

export type ImpactOptions = z.input<typeof IMPACT_OPTIONS>;

/** Of the settings that are left to their defaults, these can change a partition's state. */
const DECIDING = ["min.insync.replicas", "unclean.leader.election.enable", "kafka", "elr"];

/** Nearly every cluster has it, so a listing without it is likely to be of some topics only. */
const OFFSETS = "__consumer_offsets";

function summariseBrokers({ brokers, partitions }: ListedCluster): BrokerSummary[] {
  const all = new Map([...brokers.racks].map(([id, rack]) => [id, { id, rack, replicas: 0, leaders: 0 }]));
  for (const { listed } of partitions) {
    for (const id of listed.replicas) {
      const broker = all.get(id);
      if (broker) broker.replicas++;
      if (broker && id === listed.state.leader) broker.leaders++;
    }
  }
  return [...all.values()];
}

function assumptionsOf({ topics, voters }: ListedCluster, isOfAll: boolean): string[] {
  const listed = listAssumptions({ topics: topics.filter(({ partitions }) => partitions) }, []);
  const values = listed.filter(({ key }) => DECIDING.includes(key) || key.endsWith(".min.isr"));
  const byTopics = groupBy(values, ({ topics: some }) => (some ? ` for ${listFew(some.map(String))}` : ""));
  const pairs = [...byTopics].map(([whose, same]) => same.map(({ key, value }) => `${key}=${value}`).join(" ") + whose);
  const hasOffsets = topics.some(({ topic, partitions }) => topic === OFFSETS && partitions);
  return [
    ...(isOfAll && !hasOffsets ? [`the listing has every topic, though it lacks ${OFFSETS}`] : []),
    ...pairs,
    "a replica outside the ISR stays out",
    ...(voters.all.length > 0 ? [] : ["the controllers stay up"]),
  ];
}

export async function impact(paths: string | readonly string[], given: ImpactOptions): Promise<ImpactResult> {
  const options = parseOptions("impact", IMPACT_OPTIONS, given);
  const { stop, stopRack: rack, plan: file, roll, out, topic: pattern } = options;
  if ([stop?.length, rack, file, roll].filter(Boolean).length !== 1)
    throw new InputError("impact answers one question: give one of --stop, --stop-rack, --plan and --roll");
  if (out !== undefined) assertWritableFolder(out);
  const plan = file === undefined ? undefined : await readPlan(file, pattern);
  for (const warning of plan?.warnings ?? []) options.onWarning?.(warning);
  const { configuration, policy, ...inputs } = await loadInputs(paths, options, "impact");
  const strict = options.strict ?? inputs.strict ?? false;
  const cluster = listCluster(configuration, strict);

  const ask = async (): Promise<Answer> => {
    if (stop?.length) return stopBrokers(cluster, stop);
    if (rack !== undefined) return stopRack(cluster, rack);
    if (!plan) return planRoll(cluster);
    const { placed, ...answer } = tryPlan(cluster, plan);
    if (placed.length === 0) return { ...answer, results: [] };
    const topics = [...placed, ...configuration.topics.filter(({ client }) => client !== null)];
    const { results } = await checkConfiguration({ ...configuration, topics }, { ...options, strict }, policy);
    return { ...answer, results };
  };
  const { question, trials, obstacles: own, withoutQuorum, ...answer } = await ask();
  // Half an answer would read as leave to go ahead.
  await heed(options.signal);

  const obstacles = [...own, ...doubtsOf(trials), ...disputesIn(cluster), ...(plan ? [] : gapsIn(cluster))];
  const { unread } = configuration;
  const status = worst([
    trials.some(({ effect }) => effect.harm) || answer.unsafe?.length ? "fail" : "pass",
    unread.length > 0 ? "inconclusive" : "pass",
    ...[...obstacles, ...(answer.results ?? [])].map(({ status }) => status),
  ]);
  const already = cluster.partitions.flatMap(({ topic, partition, shape }) => {
    const { before: state } = shape.stopping(0);
    return takesWrites(state) ? [] : { topic, partition, state };
  });
  const { partitions, stories } = tellChanges(trials, out);
  const topics = new Set(cluster.partitions.map(({ topic }) => topic)).size;
  return {
    schema: 1,
    command: "impact",
    status,
    question,
    scope: { partitions: cluster.partitions.length, topics, pattern },
    partitions,
    stories: [...stories, ...(withoutQuorum ? tellLostQuorum(cluster, withoutQuorum, out) : [])],
    already,
    obstacles,
    ...answer,
    brokers: summariseBrokers(cluster),
    assumed: assumptionsOf(cluster, !plan && pattern === undefined && options.bootstrapServer === undefined),
    warnings: [...(plan?.warnings ?? []), ...configuration.warnings],
    unread,
  };
}
