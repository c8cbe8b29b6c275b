import * as z from "zod";
import type { Configuration, TopicConfiguration, Unread, Warning } from "../../config/configuration.ts";
import type { Concern, Policy, Requirements } from "../../config/policy/policy.ts";
import { DELIVERY_GUARANTEES } from "../../config/policy/policy.ts";
import type { ClusterOffsets } from "../../kafka/inspect/offsets.ts";
import { assertWritableFolder } from "../../report/file/store.ts";
import { DEFAULT_BOUNDS } from "../../search/operations/exhaustive.ts";
import { totalFaults } from "../../settings/budget.ts";
import { MAX_REPLICAS } from "../../settings/table.ts";
import { INPUT_OPTIONS, loadInputs } from "../inputs.ts";
import { budget, FAIL_ON_DEFECT, integer, listOf, optionsOf, parseOptions, SEARCH } from "../options.ts";
import { type Assumption, listAssumptions } from "./assumptions.ts";
import { CUT_SHORT, unlessAborted, withoutPasses } from "./cut-short.ts";
import { type Delivery, judgeDelivery } from "./delivery.ts";
import type { SearchLimits } from "./durability.ts";
import type { Fix } from "./fix/fix.ts";
import { type Judged, withFixes } from "./fix/plan.ts";
import { assumedKeys, type Group, groupTopics, guessedKeys } from "./groups.ts";
import { Judge, type Subject } from "./judge.ts";
import type { Margin } from "./margin.ts";
import { judgeNow, type Now } from "./now.ts";
import {
  dependsOnRacks,
  describePlacement,
  inUsersIds,
  type Placement,
  whyRefused,
  withKnownRacks,
} from "./placement.ts";
import { findDecidingAssumptions, undecided, verdictForAllUnknowns } from "./unknowns.ts";
import { inconclusive, type Status, severity, strictly, type Verdict, worst } from "./verdict.ts";

const DEFAULT_SEED = "isrcheck";
const DEFAULT_RUNS = 1000;

/** What `check` and `matrix` share: the search, and the gate that it applies. */
export const GATE_OPTIONS = optionsOf({
  ...SEARCH,
  /** The faults that must lose nothing. */
  survive: budget("survive"),
  /** The replicas that may be down while writes go on. */
  writableWith: z.custom<number | "rack">(
    (down) => down === "rack" || integer(0, MAX_REPLICAS).safeParse(down).success,
    `"rack" or an integer from 0 to ${MAX_REPLICAS}`,
  ),
  /** The known defects that fail the gate even though they need a race. */
  failOnDefect: FAIL_ON_DEFECT,
  /** Also try every operator-level schedule, within the default bounds or these. */
  exhaustive: z.union(
    [z.boolean(), optionsOf({ writes: integer(1), faults: integer(0), states: integer(1) })],
    "true, false or an object",
  ),
});

export const CHECK_OPTIONS = optionsOf({
  ...INPUT_OPTIONS.shape,
  ...GATE_OPTIONS.shape,
  require: listOf(z.enum(DELIVERY_GUARANTEES, "no-duplicates or in-order")),
  /** A verdict that hangs on an assumed value or an incomplete search is inconclusive. */
  strict: z.boolean("true or false"),
  /** Judge the settings and the placement alone, whatever leaders and ISRs the inputs show. */
  ignoreState: z.boolean("true or false"),
});

export type CheckOptions = z.input<typeof CHECK_OPTIONS>;
type GateOptions = z.output<typeof GATE_OPTIONS>;

/** The verdicts on topics that share their settings. */
export interface GroupResult {
  readonly cluster: string | null;
  /** Null stands for a new topic with the cluster's defaults. */
  readonly topics: readonly (string | null)[];
  /** Where each of `topics` is declared, when a file does that. */
  readonly places: readonly (NonNullable<TopicConfiguration["place"]> | null)[];
  /** Set when the inputs place partitions of these topics: the verdicts are about those that it names. */
  readonly placement?: Placement;
  readonly status: Status;
  /** As the first topic has them. */
  readonly settings: TopicConfiguration["settings"];
  /** The keys that any of the topics takes from Kafka's defaults. */
  readonly assumed: readonly string[];
  /** Those of them that an input could have given, each with its value and the topics that it is assumed for. */
  readonly assumptions: readonly Assumption[];
  readonly model: TopicConfiguration["model"];
  readonly policy: Requirements;
  readonly durability: Verdict;
  readonly availability: Verdict;
  /** Null when the replication factor is unknown, or only brokers write to the topic. */
  readonly delivery: Delivery | null;
  /** Null when it would rest on a guess. */
  readonly margin: Margin | null;
  /** Null unless the group fails and some change of settings passes. */
  readonly fix: Fix | null;
  /** Set when a signal cut the check short, so that a missing fix says nothing. */
  readonly interrupted?: true;
}

export interface CheckResult {
  readonly schema: 1;
  readonly command: "check";
  readonly status: Status;
  /** Set when a signal cut it short. Nothing in it passes then. */
  readonly interrupted?: true;
  readonly seed: string;
  readonly warnings: readonly Warning[];
  /** What concerns Kafka and was not understood. While there is any, the status is at best inconclusive. */
  readonly unread: readonly Unread[];
  /** Set for a running cluster: whether the HW is at most the log end of each member of an ISR, and every lag. */
  readonly offsets?: ClusterOffsets;
  /** Set when an input shows leaders and ISRs, unless those are to be ignored. */
  readonly now?: Now;
  /** Worst first. */
  readonly results: readonly GroupResult[];
}

export function searchLimits(options: GateOptions, defaultRuns: number): SearchLimits {
  const { seed = DEFAULT_SEED, runs = defaultRuns, exhaustive, out } = options;
  if (out !== undefined) assertWritableFolder(out);
  const given = Object.entries(typeof exhaustive === "object" ? exhaustive : {}).filter(
    ([, value]) => value !== undefined,
  );
  return {
    ...options,
    seed,
    runs,
    exhaustive: exhaustive ? { ...DEFAULT_BOUNDS, ...Object.fromEntries(given) } : undefined,
  };
}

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

async function judgeGroup(judge: Judge, group: Group, { out, signal }: SearchLimits): Promise<GroupResult> {
  const { topics, requirements } = group;
  const [{ cluster, settings, model, quorum, neverCreated, shape }] = topics;
  const distinct = [...new Map(topics.map((one) => [one.client ?? one.topic, one])).values()];
  const noFactor = undecided(["replication.factor"]);
  const found =
    model && !neverCreated && !shape?.lacksBrokers
      ? ((await unlessAborted(judgeSubject(judge, { settings: model, quorum, requirements }, group), signal)) ??
        UNJUDGED)
      : { durability: noFactor, availability: noFactor, ...judgeMissing(group), margin: null, fix: null };
  const placement = describePlacement(topics);
  const delivery =
    group.producers.length > 0 && !signal?.aborted ? judgeDelivery(group.producers, group.guarantees, out) : null;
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

function cutShort(group: GroupResult): GroupResult {
  return {
    ...withoutPasses(group),
    interrupted: true,
    delivery: group.delivery?.status === "pass" ? null : group.delivery,
  };
}

/** Loss comes before blocked writes, and a loss that takes fewer faults before one that takes more. */
function worstFirst(a: GroupResult, b: GroupResult): number {
  const faults = ({ durability }: GroupResult): number => totalFaults(durability.faults ?? {});
  return (
    severity(b.status) - severity(a.status) ||
    severity(b.durability.status) - severity(a.durability.status) ||
    faults(a) - faults(b)
  );
}

/** Gates every topic of a configuration, searching once for each distinct set of settings. The options beat the policy. */
export async function checkConfiguration(
  { topics, unread = [], warnings, sites }: Configuration,
  options: GateOptions & { readonly strict?: boolean; readonly ignoreState?: boolean },
  policy?: Policy,
  sharedJudge?: Judge,
): Promise<CheckResult> {
  const limits = searchLimits(options, DEFAULT_RUNS);
  const judge = sharedJudge ?? new Judge(limits);
  const judged: Judged[] = [];
  for (const group of groupTopics(topics, options, policy)) {
    judged.push({ group, result: await judgeGroup(judge, group, limits) });
  }
  judged.sort((a, b) => worstFirst(a.result, b.result));
  const clients = topics.filter(({ client }) => client !== null);
  const fixed = await unlessAborted(withFixes(judge, judged, { sites, clients, policy }), limits.signal);
  const interrupted = limits.signal?.aborted;
  const found = fixed ?? judged.map(({ result }) => result);
  const results = interrupted ? found.map(cutShort) : found;
  const state = options.ignoreState ? undefined : judgeNow(judged);
  const now = interrupted && state?.status === "pass" ? undefined : state;
  return {
    schema: 1,
    command: "check",
    status: worst([
      ...results.map(({ status }) => status),
      now?.status ?? "pass",
      unread.length > 0 || interrupted ? "inconclusive" : "pass",
    ]),
    ...(interrupted && { interrupted }),
    seed: limits.seed,
    warnings,
    unread,
    ...(now && { now }),
    results,
  };
}

export async function check(paths: string | readonly string[], given: CheckOptions): Promise<CheckResult> {
  const options = parseOptions("check", CHECK_OPTIONS, given);
  const { configuration, policy, strict, ignoreState, offsets } = await loadInputs(paths, options, "check");
  const result = await checkConfiguration(
    configuration,
    { ...options, strict: options.strict ?? strict, ignoreState },
    policy,
  );
  if (result.interrupted && offsets?.status === "pass") return result;
  return offsets ? { ...result, status: worst([result.status, offsets.status]), offsets } : result;
}
