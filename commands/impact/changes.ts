// From the effects on partitions to what a result says of them: the changes, the doubts and the stories.

import { NOBODY } from "../../model/index.ts";
import { ANY_LOSS } from "../../properties/checker.ts";
import { SETTLE } from "../../properties/execution.ts";
import { executeLeniently } from "../../properties/run.ts";
import { createReport, type Report } from "../../report/file/report.ts";
import type { Operation } from "../../scenario/scenario.ts";
import { groupBy } from "../../settings/group-by.ts";
import { listFew } from "../../settings/lists.ts";
import { partitionName } from "../../settings/partition-names.ts";
import { completeSettings } from "../../settings/settings.ts";
import { withBrokerIds } from "../../settings/starting-state.ts";
import { WRITABLE } from "../check/outages.ts";
import { keepCounterexample, tellAsScenario } from "../counterexample.ts";
import { type Action, forProbing, PARTITION_STATES, takesWrites } from "./outage.ts";
import { type Answer, HARMS, type ImpactResult, type ImpactStory, type Obstacle } from "./result.ts";
import type { Effect } from "./shape.ts";
import type { ListedCluster, Standing } from "./standing.ts";

/** What was done to one partition, and what came of it. */
export interface Trial {
  readonly standing: Standing;
  readonly actions: readonly Action[];
  readonly effect: Effect;
}

/** Each is executed again in its own ids, and makes the HTML page larger. */
const STORIES_PER_HARM = 12;

const WRITE: Operation = { type: "produce", record: "m1" };

export function isNotable({ before, after, harm, doubt }: Effect): boolean {
  return before !== after || harm !== undefined || doubt !== undefined;
}

function reportOf({ standing: { shape, ids }, actions, effect }: Trial): Report | undefined {
  const question = effect.harm === "unclean" ? ANY_LOSS : WRITABLE;
  const run = executeLeniently(withBrokerIds(forProbing(shape.settings), ids), question, [...actions, SETTLE]);
  return run.violation && createReport(run, { question });
}

function scenarioOf({ standing, actions, effect }: Trial, { settings, violation }: Report): string {
  const keys = ["leader", "isr", effect.harm === "unclean" ? "lost" : "result.m1"];
  const comment = `${partitionName(standing)}: ${violation.message}`;
  return tellAsScenario(comment, settings, [...actions, { type: "wait" }, WRITE], keys);
}

function rank({ effect: { harm, after } }: Trial): number {
  return harm ? HARMS.indexOf(harm) : HARMS.length + PARTITION_STATES.length - PARTITION_STATES.indexOf(after);
}

export function doubtsOf(trials: readonly Trial[]): Obstacle[] {
  const doubted = trials.filter(({ effect }) => effect.doubt);
  return [...groupBy(doubted, ({ effect }) => effect.doubt)].map(([doubt, some]) => ({
    status: "inconclusive",
    message: `${listFew([...new Set(some.map(({ standing }) => partitionName(standing)))])} may be harmed: ${doubt}`,
  }));
}

export function tellChanges(
  all: readonly Trial[],
  out: string | undefined,
): Pick<ImpactResult, "partitions" | "stories"> {
  const trials = all.toSorted((a, b) => rank(a) - rank(b));
  const reports = new Map<Trial, Report | undefined>();
  const stories = HARMS.flatMap((harm) => {
    const some = trials.filter(({ effect }) => effect.harm === harm).slice(0, STORIES_PER_HARM);
    for (const trial of some) reports.set(trial, reportOf(trial));
    const report = reports.get(some[0]);
    if (!report) return [];
    const { topic, partition } = some[0].standing;
    return { harm, topic, partition, ...keepCounterexample(report, out, scenarioOf(some[0], report)) };
  });
  const partitions = trials.flatMap((trial) => {
    const { standing, actions, effect } = trial;
    const { before, after, harm } = effect;
    if (before === after && !harm) return [];
    const { topic, partition, ids } = standing;
    const stopped = actions.flatMap((action) => (action.type === "stop" ? ids[action.broker - 1] : []));
    return { topic, partition, before, after, harm, stopped, details: reports.get(trial) };
  });
  return { partitions, stories };
}

/** Without the quorum a partition goes on taking writes, but only until its leader fails. */
export function tellLostQuorum(
  { partitions, voters }: ListedCluster,
  { stopped, rack }: NonNullable<Answer["withoutQuorum"]>,
  out: string | undefined,
): ImpactStory[] {
  const example = partitions.find(
    ({ listed: { state }, shape }) => state.isr.length > 1 && takesWrites(shape.stopping(NOBODY).before),
  );
  if (!example) return [];
  const { topic, partition, shape, ids, listed } = example;
  const controllers = voters.controllers(voters.countDown(stopped, rack)[0]);
  const settings = completeSettings({ ...withBrokerIds(forProbing(shape.settings), ids), controllers });
  const crash = { type: "crash", broker: ids.indexOf(Number(listed.state.leader)) + 1 } as const;
  const run = executeLeniently(settings, WRITABLE, [crash, SETTLE]);
  if (!run.violation) return [];
  const comment = `${partitionName(example)}: without the quorum, nobody replaces a leader that fails.`;
  const scenario = tellAsScenario(comment, settings, [crash, { type: "wait" }, WRITE], ["quorum", "result.m1"]);
  return [
    {
      harm: "quorum",
      topic,
      partition,
      ...keepCounterexample(createReport(run, { question: WRITABLE }), out, scenario),
    },
  ];
}
