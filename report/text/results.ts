import type { CheckResult, GroupResult } from "../../commands/check/check.ts";
import type { Now } from "../../commands/check/now.ts";
import type { Status } from "../../commands/check/verdict.ts";
import type { ConformResult } from "../../commands/conform.ts";
import type { ExplainedTopic } from "../../commands/explain.ts";
import type { ImpactResult } from "../../commands/impact/result.ts";
import type { Result } from "../../commands/result.ts";
import type { Unread } from "../../config/configuration.ts";
import type { ClusterOffsets } from "../../kafka/inspect/offsets.ts";
import type { ScenarioResult } from "../../scenario/run.ts";
import { listFew } from "../../settings/format.ts";
import { tellReport } from "../story/story.ts";
import { describeGroupNotes, describeTopics, showsStory, verdictsOf } from "../words/check.ts";
import { conformFinding } from "../words/conform.ts";
import { defectsWorthTelling, describeDefect } from "../words/defects.ts";
import { explainRows, explainTitle } from "../words/explain.ts";
import { type Finding, findingOf } from "../words/finding.ts";
import { CUT_SHORT, describeFailure, describeMetDefect, describeSettings, plural } from "../words/general.ts";
import { describeImpact, groupsWorthTelling, storyTitle, summariseImpact } from "../words/impact.ts";
import { matrixNotes, matrixRows } from "../words/matrix.ts";
import { describeNow, NOW_TITLE, summariseNow } from "../words/now.ts";
import { offsetNotes, summariseOffsets } from "../words/offsets.ts";
import { describeUnread, fewUnread, summariseUnread } from "../words/unread.ts";
import { counterexampleLines, storyLines } from "./story.ts";
import { alignColumns, indent, plain, type TextStyle } from "./terminal.ts";

const NAME_WIDTH = 14;
const PASS_WITH_LOSS = "PASS means only that the run went as the scenario expects.";

function label(status: Status, { colors }: TextStyle, text = status.toUpperCase()): string {
  const paint = { pass: colors.green, fail: colors.red, inconclusive: colors.yellow, waived: colors.yellow }[status];
  return colors.bold(paint(text));
}

function groupText(group: GroupResult, style: TextStyle): string {
  const named = (name: string, text: string): string => `${name}:`.padEnd(NAME_WIDTH) + text;
  const verdicts = verdictsOf(group).flatMap((verdict) => {
    const head = named(verdict.title, `${label(verdict.status, style)}  ${plain(verdict.summary)}`);
    return showsStory(verdict, style) ? [head, "", ...indent(counterexampleLines(verdict, style)), ""] : [head];
  });
  const notes = describeGroupNotes(group).map(([name, text]) => named(name, plain(text)));
  const settings = group.model ? `  ${describeSettings(group.model)}` : "";
  const head = `${label(group.status, style)}  ${plain(describeTopics(group) + settings)}`;
  const defects = defectsWorthTelling(group.durability).flatMap((defect) => {
    const [heading, ...sentences] = describeDefect(defect).map(plain);
    return [named("Known defect", heading), ...sentences.map((sentence) => " ".repeat(NAME_WIDTH) + sentence)];
  });
  return [head, ...indent([...verdicts, ...notes, ...defects])].join("\n");
}

/** Advice that several inputs in a row share follows the last of them. */
function unreadText(unread: readonly Unread[], word: string, style: TextStyle): string[] {
  if (unread.length === 0) return [];
  const { shown, rest } = fewUnread(unread, style.verbose);
  const lines = shown.flatMap((one, index) => [
    "Unread:".padEnd(NAME_WIDTH) + describeUnread(one),
    ...(shown[index + 1]?.advice === one.advice ? [] : ["What to do:".padEnd(NAME_WIDTH) + one.advice]),
  ]);
  const head = `${label("inconclusive", style, word)}  ${summariseUnread(unread)}`;
  return [[head, ...indent([...lines, ...rest].map(plain))].join("\n")];
}

function offsetsText(offsets: ClusterOffsets, style: TextStyle): string {
  const notes = offsetNotes(offsets, style.verbose).map(([name, text]) => `${name}:`.padEnd(NAME_WIDTH) + plain(text));
  return [`${label(offsets.status, style)}  Offsets: ${summariseOffsets(offsets)}`, ...indent(notes)].join("\n");
}

/** Only the status of the whole may be the first word of the output. */
function nowText(now: Now, whole: Status, style: TextStyle): string {
  const [word, title] = [label(now.status, style), `${NOW_TITLE}:`];
  const head = `${now.status === whole ? `${word}  ${title}` : `${title} ${word} `} ${summariseNow(now)}`;
  const lines = describeNow(now, style.verbose).map(([name, text]) => plain(`${name}:`.padEnd(NAME_WIDTH) + text));
  return [head, ...indent(lines)].join("\n");
}

/** The present state, unless it is sound while something else is not; then the rest, worst first. */
function checkText({ status, now, results, unread = [], offsets }: CheckResult, style: TextStyle): string {
  const groups = (failed: boolean): string[] =>
    results.filter(({ status }) => (status === "fail") === failed).map((group) => groupText(group, style));
  const measured = (failed: boolean): string[] =>
    offsets && (offsets.status === "fail") === failed ? [offsetsText(offsets, style)] : [];
  const blocks = [
    ...measured(true),
    ...groups(true),
    ...unreadText(unread, "INCONCLUSIVE", style),
    ...groups(false),
    ...measured(false),
  ];
  if (now?.status === "pass" && status !== "pass") blocks.push(nowText(now, "pass", style));
  else if (now) blocks.unshift(nowText(now, status, style));
  return blocks.join("\n\n");
}

function impactText(result: ImpactResult, style: TextStyle): string {
  const notes = describeImpact(result, style.verbose).map(([name, text]) =>
    plain((name && `${name}:`).padEnd(NAME_WIDTH) + text),
  );
  return [
    [`${label(result.status, style)}  ${plain(summariseImpact(result))}`, ...indent(notes)].join("\n"),
    ...result.stories.map((story) =>
      indent([style.colors.bold(plain(storyTitle(story))), ...counterexampleLines(story, style)]).join("\n"),
    ),
    ...unreadText(result.unread, "INCONCLUSIVE", style),
    ...groupsWorthTelling(result).map((group) => groupText(group, style)),
  ].join("\n\n");
}

export function explainLines(topic: ExplainedTopic): string[] {
  return alignColumns(explainRows(topic).map((row) => row.map(plain)));
}

function topicText(topic: ExplainedTopic, { colors }: TextStyle): string {
  return [colors.bold(plain(explainTitle(topic))), ...indent(explainLines(topic))].join("\n");
}

function findingText({ status, label: word, summary, notes, story, replayed }: Finding, style: TextStyle): string {
  const head = `${word === status.toUpperCase() ? label(status, style) : word}  ${plain(summary)}`;
  if (!story) return [head, ...notes].join("\n");
  const lines =
    replayed && story.details ? storyLines(tellReport(story.details), style) : counterexampleLines(story, style);
  return [head, ...notes, "", ...indent(lines)].join("\n");
}

export function scenarioText(result: ScenarioResult, style: TextStyle): string {
  const { file, target, status, compared, notCompared, descriptions, failure, knownDefects = [], lost } = result;
  const details = [
    ...descriptions.flatMap(({ line, text }) => [`line ${line}:`, ...indent(text)]),
    ...notCompared.map(({ line, key }) => `${file}:${line}: ${key} was not compared; ${target} cannot show it`),
    ...knownDefects.map((defect) => `${file}:${defect.line}: ${describeMetDefect(defect)}`),
    ...(failure ? describeFailure(file, failure) : []),
    ...(lost ? [`Shows a loss of acknowledged data: ${listFew(lost)}.${failure ? "" : ` ${PASS_WITH_LOSS}`}`] : []),
  ];
  const word = label(lost && !failure ? "waived" : status, style, status.toUpperCase());
  return [
    `${word}  ${plain(file)} (${plural(compared, "expected value")}, on ${plain(target)})`,
    ...indent(details.map((line) => line.split("\t").map(plain).join("\t"))),
  ].join("\n");
}

function comparisonLines(result: ConformResult["results"][number], style: TextStyle): string[] {
  const { file, target, status, operations, compared, notCompared, disagreement, scenario, logs } = result;
  const word = { pass: "AGREE", fail: "DISAGREE", inconclusive: "UNREPEATABLE" }[status];
  const details = [
    ...(notCompared.length > 0 ? [`not compared: ${notCompared.join(", ")}`] : []),
    ...(disagreement?.differences ?? []).map(
      ({ key, model, target: seen }) =>
        `line ${disagreement?.line}, "${disagreement?.command}": ${key} is ${model} on the model, but ${seen} on ${target}`,
    ),
    ...(disagreement && scenario ? [`saved as ${scenario}${logs ? `; the servers' logs are in ${logs}` : ""}`] : []),
  ];
  return [
    `${label(status, style, word)}  ${plain(file)} (${plural(operations, "operation")}, ${plural(compared, "value")}, on ${plain(target)})`,
    ...indent(details.map(plain)),
  ];
}

function conformText({ seed, planned, results, skipped, interrupted }: ConformResult, style: TextStyle): string {
  const agreed = results.filter(({ status }) => status === "pass").length;
  return [
    ...results.flatMap((result) => comparisonLines(result, style)),
    ...skipped.map(({ file, reason }) => plain(`SKIPPED  ${file}: ${reason}`)),
    `${interrupted ? `${label("inconclusive", style)}  ${CUT_SHORT}` : `${agreed} of ${plural(planned, "scenario")} agree`}${seed === null ? "" : ` (--seed ${plain(seed)})`}`,
  ].join("\n");
}

export function renderText(result: Result, style: TextStyle): string {
  switch (result.command) {
    case "check":
      return checkText(result, style);
    case "explain":
      return [
        ...unreadText(result.unread ?? [], "UNREAD", style),
        ...result.topics.map((topic) => topicText(topic, style)),
      ].join("\n\n");
    case "impact":
      return impactText(result, style);
    case "matrix":
      return [...alignColumns(matrixRows(result)), "", ...matrixNotes(result)].map(plain).join("\n");
    case "run":
      return [
        ...result.results.map((one) => scenarioText(one, style)),
        ...(result.interrupted ? [`${label("inconclusive", style)}  ${CUT_SHORT}`] : []),
      ].join("\n");
    case "scenario":
      return scenarioText(result, style);
    case "conform":
      return "on" in result ? findingText(conformFinding(result, style.program), style) : conformText(result, style);
    default:
      return findingText(findingOf(result, style.program), style);
  }
}
