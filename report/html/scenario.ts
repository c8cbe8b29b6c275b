import type { RunResult } from "../../commands/run.ts";
import { formatCommand } from "../../scenario/format.ts";
import { PROMISES } from "../../scenario/model-target.ts";
import type { ScenarioResult } from "../../scenario/run.ts";
import { isOperation, type Scenario } from "../../scenario/scenario.ts";
import { Simulation } from "../../scenario/simulation.ts";
import { brokerId } from "../../settings/broker-ids.ts";
import { type Story, tellStory } from "../story/story.ts";
import { commandLine, pathArgument } from "../text/terminal.ts";
import { CUT_SHORT, describeMetDefect, describeSettings, plural } from "../words/general.ts";
import type { Page, StoryOutcome, StoryPage, TableCell, TimelineEntry } from "./page.ts";
import { packStory, timelineEntries, violationOutcome } from "./story.ts";

/** As many as a report may hold. A longer run is shown from this far before its end. */
const MAX_STEPS = 100_000;
const RECORDS_FOLLOWED = 5;

/** The first frame in which the record is lost, and the broker that then leads without it. */
function frameOfLoss({ steps }: Story, name: string): StoryPage["problem"] {
  const index = steps.findIndex(({ lost }) => lost.includes(name));
  if (index < 0) return undefined;
  const { brokers, controller } = steps[index].after;
  return { frame: index + 1, broker: brokers.find(({ id, leads }) => leads && id === controller.leader)?.id };
}

function outcomeOf({ violation, steps }: Story, result: ScenarioResult, lost: readonly string[]): StoryOutcome {
  const { failure, compared, knownDefects = [] } = result;
  const defects = knownDefects.map(describeMetDefect);
  if (violation) return violationOutcome(violation);
  if (failure) {
    const wrong = failure.mismatches.map(
      ({ key, expected, actual }) => `Expected ${key}=${expected}, but it is ${actual}.`,
    );
    const message = [...defects, ...wrong, failure.brokenPromise?.message ?? ""].join(" ").trim();
    return { tone: "fail", headline: `The scenario fails at line ${failure.line}`, message };
  }
  const passes = `The scenario passes, with ${plural(compared, "expected value")}.`;
  const more = lost.length > RECORDS_FOLLOWED ? ` and ${lost.length - RECORDS_FOLLOWED} more` : "";
  const loss = lost.length > 0 ? [`Lost: ${lost.slice(0, RECORDS_FOLLOWED).join(", ")}${more}.`] : [];
  const message = [...defects, ...loss, passes].join(" ");
  if (defects.length > 0) return { tone: "waived", headline: "A known defect of Kafka breaks a promise", message };
  if (lost.length > 0)
    return { ...violationOutcome({ property: "acked-writes-survive", message, permitted: true }), tone: "waived" };
  const last = steps.flatMap(({ effects }) => effects.filter((effect) => effect.kind === "produce-result")).at(-1);
  if (!last || last.result === "ok") return { tone: "pass", headline: "Nothing is lost", message };
  const refusal = `${last.send.name} gets ${last.result}. ${message}`;
  return { tone: "waived", headline: "Nothing is lost, but the last write fails", message: refusal };
}

/** The comments that stand on lines of their own, between two lines. Those on adjacent lines are one paragraph. */
function commentsBetween(comments: ReadonlyMap<number, string>, after: number, before: number): TimelineEntry[] {
  const rows = Array.from({ length: Math.max(0, before - after - 1) }, (_, at) => comments.get(after + at + 1) ?? "");
  const paragraphs = rows
    .join("\n")
    .trim()
    .split(/\n{2,}/);
  return paragraphs.filter((text) => text !== "").map((text) => ({ kind: "comment", lines: text.split("\n") }));
}

/** Runs the scenario on the model once more, as far as `result` got, to learn which events each line causes. */
function scenarioStory(scenario: Scenario, result: ScenarioResult, command: string): StoryPage {
  // A story ends at its first violation, but a scenario goes on past a known defect.
  const plan = result.knownDefects?.length ? { ...PROMISES, properties: [] } : PROMISES;
  const simulation = Simulation.begin(scenario, plan);
  const { events } = simulation.execution;
  const warmUp = events.length;
  const lines = scenario.lines.filter(({ number }) => number <= (result.failure?.line ?? Infinity));
  const ends = lines.map((line) => {
    if (isOperation(line.command)) simulation.execute(line.command);
    return events.length;
  });
  const { violation } = simulation.execution;
  const { lost = [] } = result;
  const follow = violation?.record === undefined ? lost.slice(0, RECORDS_FOLLOWED) : [violation.record];
  const skip = Math.max(0, (violation?.step ?? events.length) - MAX_STEPS);
  const story = tellStory(scenario.settings, plan, events, {
    follow,
    skip,
    promises: plan === PROMISES ? undefined : PROMISES,
  });
  const end = story.steps.length;
  const problem = result.failure
    ? { frame: end, broker: violation?.broker && brokerId(scenario.settings, violation.broker) }
    : frameOfLoss(story, follow[0]);
  const frameAt = (step: number): number => Math.min(end, Math.max(0, step - skip));
  const comments = new Map(scenario.comments?.map(({ number, text }) => [number, text]));
  const afterLast = (scenario.comments?.at(-1)?.number ?? 0) + 1;
  const closing = result.failure ? [] : commentsBetween(comments, lines.at(-1)?.number ?? 0, afterLast);
  const told = lines.flatMap(({ number, command }, index): TimelineEntry[] => {
    if (ends[index] < skip) return [];
    const last = frameAt(ends[index]);
    return [
      ...commentsBetween(comments, lines[index - 1]?.number ?? 0, number),
      {
        kind: "line",
        number,
        last,
        text: formatCommand(command, scenario.settings),
        comment: comments.get(number),
        failed: number === result.failure?.line,
      },
      ...timelineEntries(story, frameAt(ends[index - 1] ?? warmUp) + 1, last, problem?.frame),
    ];
  });
  return {
    title: scenario.file,
    settings: describeSettings(scenario.settings),
    outcome: outcomeOf(story, result, lost),
    commands: [["Scenario", command]],
    problem,
    entries: [
      { kind: "step", frame: 0 },
      ...timelineEntries(story, 1, frameAt(warmUp), problem?.frame),
      ...told,
      ...closing,
    ],
    ...packStory(story),
  };
}

export function runPage({ results, details, interrupted, unread = [] }: RunResult, program: string): Page {
  const { scenarios = [], flags = [] } = details ?? {};
  // An interrupted run keeps its failures alone.
  const scenarioOf = ({ file }: ScenarioResult, index: number): Scenario =>
    (interrupted && scenarios.find((one) => one.file === file)) || scenarios[index];
  const stories = results
    .slice(0, scenarios.length)
    .map((result, index) =>
      scenarioStory(
        scenarioOf(result, index),
        result,
        commandLine(program, ["run", pathArgument(result.file), ...flags]),
      ),
    )
    .sort((a, b) => Number(b.outcome.tone === "fail") - Number(a.outcome.tone === "fail"));
  const rows = stories.map(({ title, settings, outcome }, index): TableCell[] => [
    { text: title, details: [settings] },
    {
      text: outcome.tone === "fail" ? "FAIL" : "PASS",
      tone: outcome.tone,
      details: [`${outcome.headline}. ${outcome.message}`],
      links: [{ label: "See the run", story: index + 1 }],
    },
  ]);
  const table = rows.length > 1 ? [[{ text: "Scenario" }, { text: "Result" }], ...rows] : [];
  const opens = stories[0]?.outcome.tone === "fail" ? "story" : "overview";
  return {
    title: `run: ${plural(stories.length, "scenario")}`,
    notes: [...(interrupted ? [CUT_SHORT] : []), ...unread.map(({ file, reason }) => `${file}: ${reason}`)].map(
      (why) => `Inconclusive: ${why}.`,
    ),
    table,
    opens,
    stories,
  };
}
