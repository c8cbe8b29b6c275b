import * as z from "zod";
import type { Warning } from "../config/configuration.ts";
import { DEFAULT_REQUIREMENTS, type Requirements } from "../config/policy/policy.ts";
import { overriddenWarning } from "../config/read/flags.ts";
import { describeTopic } from "../config/resolve/effective.ts";
import { withVoters } from "../config/resolve/modelled-voters.ts";
import { flaggedQuorum } from "../config/resolve/quorum.ts";
import { fieldsOf, KEYS, parseValues, withOrigin } from "../config/values.ts";
import { OperatorSearch } from "../search/operations/complete.ts";
import { InputError } from "../settings/input-error.ts";
import type { Settings } from "../settings/settings.ts";
import { MAIN_SETTINGS } from "../settings/table.ts";
import { unlessAborted, withoutPasses } from "./check/cut-short.ts";
import { checkArguments, lossSpace } from "./check/durability.ts";
import { withoutIdempotence } from "./check/groups.ts";
import { Judge, type Subject } from "./check/judge.ts";
import { keepMinimalLoss } from "./check/keep-loss.ts";
import type { Margin } from "./check/margin.ts";
import { GATE_OPTIONS, searchLimits } from "./check/options.ts";
import { type Status, type Verdict, worst } from "./check/verdict.ts";
import type { Counterexample } from "./counterexample.ts";
import { optionsOf, parseArgument, parseOptions, plainObject } from "./options.ts";
import { type NamedSettings, parseSettings, readSettings, SETTINGS_OPTIONS } from "./settings.ts";
import { type Change, findChanges } from "./upgrade/changes.ts";

const MAX_CELLS = 2000;
const DEFAULT_RUNS = 600;

const OPTIONS = optionsOf({
  ...SETTINGS_OPTIONS.shape,
  ...GATE_OPTIONS.shape,
  /** Also find each passing cell's story, which the HTML page shows. */
  lossesBeyondGate: z.boolean("true or false"),
});

export type MatrixOptions = z.input<typeof OPTIONS>;

/** For each setting, one value or a list of them to try. These beat the `settings` option. */
export type MatrixAxes = {
  readonly [Key in keyof NamedSettings]?: NamedSettings[Key] | readonly NamedSettings[Key][];
};

type Axes = Record<string, readonly unknown[]>;

export interface Cell {
  readonly settings: Settings;
  readonly status: Status;
  readonly durability: Verdict;
  readonly availability: Verdict;
  readonly margin: Margin;
  /** Set when the answers differ from those of the row before, which has the release `from` and the same settings. */
  readonly changed?: { readonly from: string; readonly changes: readonly Change[] };
  readonly details?: { readonly lossBeyondGate?: Counterexample };
}

export interface MatrixResult {
  readonly schema: 1;
  readonly command: "matrix";
  /** A table of answers is no gate: it passes unless a search was cut short. Each cell has its own status. */
  readonly status: "pass" | "inconclusive";
  /** Set when a signal cut it short. Nothing in it passes then. */
  readonly interrupted?: true;
  readonly seed: string;
  readonly policy: Requirements;
  readonly warnings: readonly Warning[];
  readonly cells: readonly Cell[];
}

/** Some settings are lists themselves, so their axis is a list of lists. */
function valuesOf(key: string, value: unknown): unknown[] {
  if (!Array.isArray(value)) return [value];
  return ["racks", "controllers", "without"].includes(key) && value.every((item) => typeof item === "string")
    ? [value]
    : value;
}

function readAxes(lists: MatrixAxes): Axes {
  const axes: Axes = {};
  for (const [key, value] of Object.entries(parseArgument("axes", plainObject<MatrixAxes>(), lists))) {
    const values = valuesOf(key, value);
    if (values.length === 0) throw new InputError(`axes.${key} is an empty list`);
    for (const one of values) {
      const parsed = key === "racks" && one === null ? { racks: null } : parseSettings("axes", { [key]: one });
      for (const [field, setting] of Object.entries(parsed)) axes[field] = [...new Set(axes[field]).add(setting)];
    }
  }
  return axes;
}

function combinations(axes: Axes): Partial<Settings>[] {
  // The release varies fastest, so that what an upgrade changes stands on neighbouring rows.
  const order = new Set([...MAIN_SETTINGS, ...Object.keys(axes).filter((key) => key !== "kafka"), "kafka"]);
  const keys = [...order].filter((key) => axes[key]);
  const count = keys.reduce((product, key) => product * axes[key].length, 1);
  if (count > MAX_CELLS) throw new InputError(`these lists make ${count} combinations, and the limit is ${MAX_CELLS}`);
  return keys.reduce<Partial<Settings>[]>(
    (sets, key) => sets.flatMap((set) => axes[key].map((value) => ({ ...set, [key]: value }))),
    [{}],
  );
}

/** The partition that `check` judges when it is given these settings as flags. */
function placed(given: Partial<Settings>): Settings {
  const origin = { kind: "flag" } as const;
  const { racks, replicas, replicationFactor = replicas?.length ?? 1 } = given;
  const overrides = {
    ...withOrigin({ ...given, replicationFactor }, origin),
    ...(racks && parseValues(KEYS.racks, `${racks}`, origin)),
  };
  const quorum = flaggedQuorum({ overrides, assumptions: {} });
  const { model } = describeTopic(null, overrides, { cluster: null, brokersShown: true, tuning: {}, quorum });
  return withVoters(model as Settings, quorum);
}

/** Combinations that Kafka cannot run, such as ELR on 3.6, are named and left out. */
function runnable(axes: Axes, warnings: Warning[]): Settings[] {
  const problems = new Set<string>();
  const all = combinations(axes).flatMap((given) => {
    try {
      return [withoutIdempotence(placed(given))];
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.add(error.reason);
      return [];
    }
  });
  if (all.length === 0) throw new InputError([...problems].join("; "));
  for (const problem of problems) warnings.push({ message: `left out: ${problem}` });
  return all;
}

async function judgeCell(judge: Judge, subject: Subject): Promise<Cell> {
  const durability = await judge.durability(subject, true);
  const availability = judge.availability(subject);
  const margin = judge.margin(subject, durability.faults);
  return {
    settings: subject.settings,
    status: worst([durability.status, availability.status]),
    durability,
    availability,
    margin,
  };
}

/** Defaults go with the release, so only the settings that were given are compared. */
function differsByRelease({ settings: before }: Cell, { settings: after }: Cell, axes: Axes): boolean {
  const given = Object.keys(axes).filter((field) => field !== "kafka") as (keyof Settings)[];
  return before.kafka !== after.kafka && given.every((field) => `${before[field]}` === `${after[field]}`);
}

async function withChanges(judge: Judge, previous: Cell, cell: Cell, requirements: Requirements): Promise<Cell> {
  const [before, after] = [previous, cell].map((one) => ({
    ...one,
    subject: { settings: one.settings, quorum: undefined, requirements },
  }));
  const changes = await findChanges(judge, before, after);
  return changes.length > 0 ? { ...cell, changed: { from: previous.settings.kafka, changes } } : cell;
}

/** A cell that passes has a story too: the fewest faults that lose data, beyond what the gate asks. */
function lossBeyondGate({ settings, margin }: Cell, policy: Requirements): Counterexample | undefined {
  const survive = margin.loss.at(0);
  const run = survive && new OperatorSearch(settings).findLoss(survive).found;
  if (!run) return undefined;
  return keepMinimalLoss(
    lossSpace(settings, survive),
    run,
    checkArguments(settings, { ...policy, survive }),
    undefined,
  );
}

export async function matrix(lists: MatrixAxes, given: MatrixOptions): Promise<MatrixResult> {
  const options = parseOptions("matrix", OPTIONS, given);
  const { overrides, assumptions } = readSettings(options);
  const fixed = Object.entries({ ...assumptions, ...overrides }).map(([field, value]) => [field, [value]]);
  const listed = readAxes(lists);
  const axes = { ...Object.fromEntries(fixed), ...listed };
  const limits = searchLimits(options, DEFAULT_RUNS);
  const judge = new Judge(limits);
  const policy = {
    survive: options.survive ?? DEFAULT_REQUIREMENTS.survive,
    writableWith: options.writableWith ?? DEFAULT_REQUIREMENTS.writableWith,
    ...(options.failOnDefect && { failOnDefect: options.failOnDefect }),
  };
  const warnings = fieldsOf(listed).flatMap((field) => {
    const value = overrides[field as keyof Settings];
    const isDropped = value !== undefined && !listed[field].some((one) => `${one}` === `${value}`);
    return isDropped ? overriddenWarning(field, `${value}`, `${listed[field]}`) : [];
  });
  const all = runnable(axes, warnings);
  for (const warning of warnings) options.onWarning?.(warning);
  const cells: Cell[] = [];
  for (const settings of all) {
    const subject = { settings, quorum: undefined, requirements: policy };
    const previous = cells.at(-1);
    const judging = judgeCell(judge, subject).then((one) =>
      previous && differsByRelease(previous, one, axes) ? withChanges(judge, previous, one, policy) : one,
    );
    const cell = await unlessAborted(judging, limits.signal);
    if (!cell) break;
    const wanted = options.lossesBeyondGate && !cell.durability.details;
    cells.push(wanted ? { ...cell, details: { lossBeyondGate: lossBeyondGate(cell, policy) } } : cell);
  }
  const status = cells.some((cell) => cell.status === "inconclusive") ? "inconclusive" : "pass";
  const result = { schema: 1, command: "matrix", status, seed: limits.seed, policy, warnings, cells } as const;
  if (!limits.signal?.aborted) return result;
  return {
    ...result,
    status: "inconclusive",
    interrupted: true,
    cells: cells.map(({ changed: _, ...cell }) => withoutPasses(cell)),
  };
}
