// What `fuzz` and `merge` share: a campaign's search space, its arguments, and the result of its tally.

import { sameOnModel } from "../../properties/diagnosis.ts";
import { PROMISED_PROPERTIES } from "../../properties/property.ts";
import type { Run } from "../../properties/run.ts";
import { createReport } from "../../report/file/report.ts";
import type { Failure, Tally } from "../../search/campaign/batch.ts";
import { shrinkApart } from "../../search/known-defects.ts";
import type { SearchSpace } from "../../search/space.ts";
import { formatBudget } from "../../settings/budget.ts";
import { settingsFlags } from "../../settings/format.ts";
import { DEFECT_IDS, failOnDefectFlags } from "../../settings/known-defects.ts";
import { keepCounterexample, VERSION } from "../counterexample.ts";
import type { Campaign } from "./options.ts";
import type { FuzzResult } from "./result.ts";

export function campaignArguments({ settings = {}, faults, properties, failOnDefect, embedded }: Campaign): string[] {
  const budget = faults ? ["--faults", formatBudget(faults)] : [];
  return [
    "fuzz",
    ...(embedded ? ["--on", "embedded"] : []),
    ...settingsFlags({ ...settings, kafka: embedded ?? settings.kafka }),
    ...budget,
    ...(properties ? ["--property", `${properties}`] : []),
    ...failOnDefectFlags(failOnDefect),
  ];
}

function describeFailure(
  space: SearchSpace,
  { index, run, defect }: Failure,
  command: string[],
  out: string | undefined,
  onKafka: Run | undefined,
): FuzzResult["violation"] {
  // The report needs a user's property only if that is what broke, and then no command can find it again.
  const own = space.plan.own?.find(({ id }) => id === run.violation?.property);
  const question = { ...space.plan, own: own && [own] };
  // Nor can a command leave out what the user's properties avoid.
  const found =
    own || space.plan.own?.some(({ avoid }) => avoid?.length)
      ? undefined
      : { version: VERSION, command: [...command, "--run", `${index}`] };
  const report = createReport(onKafka ?? shrinkApart({ ...space, plan: question }, { run, defect }), {
    question,
    budget: space.budget,
    found,
  });
  return {
    ...keepCounterexample(report, out),
    run: index,
    knownDefect: defect,
    ...(onKafka && { modelAgrees: sameOnModel(onKafka, question) !== undefined }),
  };
}

export function spaceOf({
  settings = {},
  faults,
  properties = PROMISED_PROPERTIES,
  own,
  failOnDefect,
}: Campaign): SearchSpace {
  return {
    pinned: settings,
    budget: faults,
    plan: { properties, anyLoss: false, own },
    workload: "everything",
    failOnDefects: failOnDefect,
  };
}

/** Shrinks and saves the campaign's failure, if it had one. One on Kafka's classes comes already `shrunk`. */
export function concludeCampaign(
  options: Campaign,
  seed: string,
  tally: Tally,
  searchMs: number,
  shrunk?: Run,
): FuzzResult {
  const { runs, steps, witnesses, failure } = tally;
  const campaign = campaignArguments(options);
  const seeded = [...campaign, "--seed", seed];
  const violation = failure ? describeFailure(spaceOf(options), failure, seeded, options.out, shrunk) : null;
  const repeat = [...seeded, ...(options.run === undefined ? ["--runs", `${runs}`] : ["--run", `${options.run}`])];
  const interrupted = options.signal?.aborted;
  const status = violation ? "fail" : witnesses.acked > 0 && !interrupted ? "pass" : "inconclusive";
  return {
    schema: 1,
    command: "fuzz",
    status,
    ...(interrupted && { interrupted }),
    ...(options.embedded && { embedded: options.embedded }),
    seed,
    runs,
    steps,
    searchMs,
    witnesses,
    exemptions: tally.exemptions,
    knownDefects: DEFECT_IDS.map((id) => ({ id, runs: tally.knownDefects[id] })).filter(({ runs }) => runs > 0),
    campaign,
    repeat,
    violation,
    own: options.own?.map(({ id }) => id),
  };
}
