// `fuzz`, `replay` and `shrink` each have one outcome and at most one story, so every format shows them alike.

import type { Status } from "../../commands/check/verdict.ts";
import type { Counterexample } from "../../commands/counterexample.ts";
import type { FuzzResult } from "../../commands/fuzz/result.ts";
import type { ReplayResult } from "../../commands/replay.ts";
import type { ShrinkResult } from "../../commands/shrink.ts";
import { parseBudget } from "../../settings/budget.ts";
import { settingsFlags } from "../../settings/format.ts";
import { type DefectId, KNOWN_DEFECTS } from "../../settings/known-defects.ts";
import type { ReplayedReport } from "../story/story.ts";
import { commandLine, pathArgument, plain, wrap } from "../text/terminal.ts";
import { countDefects } from "./defects.ts";
import { embeddedReplay, embeddedStory, onClasses } from "./embedded.ts";
import { quoteEvent } from "./event.ts";
import { describeBudget, describeFaults } from "./faults.ts";
import { describeSettings, plural } from "./general.ts";

/** A story to show, and the files that hold it. The command line's JSON has no `details`, which leaves the message. */
export interface StorySource extends Partial<Pick<Counterexample, "message" | "report" | "scenario">> {
  readonly details?: ReplayedReport;
  /** The flags under which the report tells this story, when its own settings do not. */
  readonly replayFlags?: readonly string[];
}

export interface Finding {
  readonly command: string;
  /** What was searched or read. */
  readonly subject: string;
  readonly status: Status;
  readonly label: string;
  readonly summary: string;
  /** Lines that are safe to print. Above a story they give its settings. */
  readonly notes: readonly string[];
  readonly story?: StorySource;
  /** The story is that of the file that the user named, so text and Markdown do not say how to see it again. */
  readonly replayed?: boolean;
}

/** The commands that show a story again, each with its purpose. */
export function reproductions(source: StorySource, program: string): [purpose: string, command: string][] {
  const { details, report, scenario, replayFlags = [] } = source;
  const commands: [string, readonly string[]][] = [];
  if (report !== undefined && !details?.question.own)
    commands.push(["Replay", ["replay", pathArgument(report), ...replayFlags]]);
  if (details?.found) commands.push(["By seed", details.found.command]);
  if (scenario !== undefined) commands.push(["Scenario", ["run", pathArgument(scenario)]]);
  return commands.map(([purpose, args]) => [purpose, commandLine(program, args)]);
}

/**
 * For a story that was read, not found by this run. Any change to the search or the model gives a seed other runs, even
 * within one version, and only searching again would tell.
 */
function withoutSeed<Source extends StorySource>(source: Source): Source {
  return { ...source, details: source.details && { ...source.details, found: undefined } };
}

function describeSize({ events, faults, details }: Counterexample): string {
  const settings = details ? `${plain(describeSettings(details.settings))}; ` : "";
  return `${settings}${plural(events, "event")}, ${describeFaults(faults)}`;
}

/** A result that another version wrote may lack a counter, or have one that is unknown here. */
function countLines({ witnesses, exemptions = {} as FuzzResult["exemptions"] }: FuzzResult): string[] {
  const pairs = (counts: object): string =>
    Object.entries(counts)
      .map((pair) => pair.join("="))
      .join(" ");
  const reached = Object.fromEntries(Object.entries(witnesses).filter(([, runs]) => runs > 0));
  const missed = Object.keys(witnesses).filter((witness) => !(witness in reached));
  const lines = [
    `Runs that reached: ${pairs(reached) || "nothing"}`,
    ...(missed.length > 0 ? [`Never reached: ${missed.join(" ")}`] : []),
    ...(pairs(exemptions) ? [`Runs that needed an exemption: ${pairs(exemptions)}`] : []),
  ];
  return lines.flatMap((line) => wrap(plain(line), 110));
}

function defectsMetLines({ knownDefects = [], embedded }: FuzzResult): string[] {
  if (knownDefects.length === 0) return [];
  const met = knownDefects.map(({ id, runs }) => `${id} (${plural(runs, "run")})`).join(", ");
  const then = embedded ? "each ending its run" : "and searched past";
  return wrap(plain(`Known defects met, ${then}: ${met}. --fail-on-defect ID shows one.`), 110);
}

function describeDefect(id: DefectId | null | undefined): string[] {
  if (!id || !Object.hasOwn(KNOWN_DEFECTS, id)) return [];
  const { summary, releases } = KNOWN_DEFECTS[id];
  return [`Known defect ${id}: ${summary} Releases: ${releases}.`];
}

function throughDefect(id: DefectId | null | undefined): string {
  return id ? `, through Kafka's known defect ${id}` : "";
}

function countedByLines({ countedBy }: FuzzResult): string[] {
  if (countedBy === undefined) return [];
  const trust = "Their counts and their violation are taken on trust, and only that version repeats their seed.";
  return [plain(`The shards come from isrcheck ${countedBy}. ${trust}`)];
}

function howToRepeat({ own, repeat, seed }: FuzzResult, program: string): string {
  if (!own) return commandLine(program, repeat);
  const [flag, count] = repeat.slice(-2);
  return `fuzz() with the same options, ${flag.slice(2)}: ${count} and seed: ${JSON.stringify(seed)}`;
}

function whyInconclusive({ error, interrupted, witnesses }: FuzzResult): string {
  if (interrupted) return "the search was cut short";
  if (error) return error.run === null ? "the JVM did not start" : `run ${error.run} could not be judged`;
  return witnesses.acked > 0 ? "the shard was cut short" : "no write was ever acknowledged";
}

function fuzzFinding(result: FuzzResult, program: string): Finding {
  const { status, seed, runs, steps, searchMs, campaign, violation, embedded, error } = result;
  const command = result.details?.merged ? "merge" : "fuzz";
  const head = {
    command,
    subject: `${command}${onClasses(embedded)}, seed ${seed}`,
    status,
    label: status.toUpperCase(),
  };
  const effort = `sampled${onClasses(embedded)}, ${plural(runs, "run")}, ${plural(steps, "step")}, ${(searchMs / 1000).toFixed(1)} s`;
  if (violation) {
    const through = throughDefect(violation.knownDefect);
    const summary = `${violation.property} is broken in run ${violation.run} of seed ${seed}${through} (${effort})`;
    const takenOnTrust = result.countedBy !== undefined || (command === "merge" && embedded);
    const told = takenOnTrust ? withoutSeed(violation) : violation;
    const [remarks, story] = embedded ? embeddedStory(told, program) : [[], told];
    const notes = [
      ...countedByLines(result),
      ...defectsMetLines(result),
      ...describeDefect(violation.knownDefect),
      describeSize(violation),
      ...remarks,
    ];
    return { ...head, subject: head.subject + through, summary, notes, story };
  }
  const faults = campaign.includes("--faults") && parseBudget("--faults", campaign[campaign.indexOf("--faults") + 1]);
  const budget = faults ? describeBudget(faults) : "generated fault budgets";
  const met = status === "pass" ? (result.knownDefects?.length ?? 0) : 0;
  const except = met > 0 ? `, except through ${countDefects(met)}` : "";
  return {
    ...head,
    summary: `${status === "pass" ? "no promise is broken" : whyInconclusive(result)}${error ? "" : ` with ${budget}`}${except} (${effort})`,
    notes: [
      ...(error ? [plain(error.message)] : []),
      ...countedByLines(result),
      ...defectsMetLines(result),
      ...countLines(result),
      `Repeat: ${howToRepeat(result, program)}`,
    ],
  };
}

function replayFinding(result: ReplayResult | ShrinkResult): Finding {
  const { command, outcome, step, settings } = result;
  const { report, file = "", changes = {} } = result.details ?? {};
  const status = ({ reproduced: "fail", clean: "pass", diverged: "inconclusive" } as const)[outcome];
  const defect = result.violation?.knownDefect;
  const head = { command, subject: file + throughDefect(defect), status };
  if (result.command === "shrink" && result.violation) {
    const summary = `from ${result.eventsBefore} to ${plural(result.violation.events, "event")}${throughDefect(defect)}`;
    return {
      ...head,
      label: "SHRUNK",
      summary,
      notes: [...describeDefect(defect), describeSize(result.violation)],
      story: withoutSeed(result.violation),
    };
  }
  const violation = result.command === "replay" ? result.violation : null;
  const summary = {
    reproduced: `at event ${step}${throughDefect(defect)}`,
    clean: `all ${plural(step, "event")} happen, and nothing is broken`,
    diverged: `event ${step} is no longer possible${report && step > 0 ? `: ${quoteEvent(report.events[step - 1], report.settings)}` : ""}`,
  }[outcome];
  const replayFlags = settingsFlags(changes);
  const details = report && { ...report, settings, violation };
  // No command can read standard input again.
  const story = details && withoutSeed({ details, report: file === "-" ? undefined : file, replayFlags });
  const notes = [
    ...describeDefect(defect),
    describeSettings(settings),
    ...(violation && !story ? [violation.message] : []),
  ].map(plain);
  return { ...head, label: outcome.toUpperCase(), summary, notes, story, replayed: true };
}

export function findingOf(result: FuzzResult | ReplayResult | ShrinkResult, program: string): Finding {
  if (result.command === "fuzz") return fuzzFinding(result, program);
  const finding = replayFinding(result);
  return result.command === "replay" && result.embedded ? embeddedReplay(finding, result) : finding;
}
