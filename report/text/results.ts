import type { ConformResult } from "../../commands/conform.ts";
import type { ExplainedTopic } from "../../commands/explain.ts";
import type { ImpactResult } from "../../commands/impact/result.ts";
import type { Result } from "../../commands/result.ts";
import type { ScenarioResult } from "../../scenario/run.ts";
import { listFew } from "../../settings/lists.ts";
import { tellReport } from "../story/story.ts";
import { conformFinding } from "../words/conform.ts";
import { explainRows, explainTitle } from "../words/explain.ts";
import { type Finding, findingOf } from "../words/finding.ts";
import { CUT_SHORT, describeFailure, describeMetDefect, plural } from "../words/general.ts";
import { describeImpact, groupsWorthTelling, storyTitle, summariseImpact } from "../words/impact.ts";
import { matrixChanges, matrixNotes, matrixRows } from "../words/matrix.ts";
import { block, checkText, defectsText, groupsText, label, unreadText } from "./check.ts";
import { hanging } from "./notes.ts";
import { counterexampleLines, storyLines } from "./story.ts";
import { alignColumns, indent, plain, type TextStyle } from "./terminal.ts";

const PASS_WITH_LOSS = "PASS means only that the run went as the scenario expects.";

function impactText(result: ImpactResult, style: TextStyle): string {
  const groups = groupsWorthTelling(result);
  return [
    block(`${label(result.status, style)}  ${plain(summariseImpact(result))}`, describeImpact(result, style.verbose)),
    ...result.stories.map((story) =>
      indent([style.colors.bold(plain(storyTitle(story))), ...counterexampleLines(story, style)]).join("\n"),
    ),
    ...unreadText(result.unread, "INCONCLUSIVE", style),
    ...groupsText(groups, style),
    ...defectsText(groups, style),
  ].join("\n\n");
}

/** The last two cells of a matrix's row are lists, whose items go under each other. */
function stacked(row: readonly string[]): string[][] {
  const [sets, defects] = [row[row.length - 2].split("; "), row[row.length - 1].split(", ")];
  return Array.from({ length: Math.max(sets.length, defects.length) }, (_, line) => [
    ...row.slice(0, -2).map((cell) => (line === 0 ? cell : "")),
    sets[line] ?? "",
    defects[line] ?? "",
  ]);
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
      return [
        alignColumns(matrixRows(result).flatMap(stacked)).map(plain).join("\n"),
        ...matrixChanges(result).map(([title, notes]) => block(style.colors.bold(plain(title)), notes)),
        matrixNotes(result)
          .map((note) => hanging(note, 0))
          .join("\n"),
      ].join("\n\n");
    case "run":
      return [
        ...result.results.map((one) => scenarioText(one, style)),
        ...(result.unread ?? []).map(
          ({ file, reason }) => `${label("inconclusive", style)}  ${plain(`${file}: ${reason}`)}`,
        ),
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
