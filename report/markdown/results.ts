import type { Now } from "../../commands/check/now/result.ts";
import type { CheckResult, GroupResult } from "../../commands/check/result.ts";
import type { ExplainedTopic } from "../../commands/explain.ts";
import type { ImpactResult } from "../../commands/impact/result.ts";
import type { MatrixResult } from "../../commands/matrix.ts";
import type { Result } from "../../commands/result.ts";
import type { Unread } from "../../config/configuration.ts";
import type { ClusterOffsets } from "../../kafka/inspect/offsets.ts";
import { foldStory, markOf, type Story, stepNumbers, tellReport } from "../story/story.ts";
import { stateCells } from "../story/table.ts";
import { renderText } from "../text/results.ts";
import type { TextStyle } from "../text/terminal.ts";
import { byAnswer, describeAnswerTopics } from "../words/answers.ts";
import { describeGroupNotes, describeGroupSettings, showsStory, verdictsOf, verdictTitles } from "../words/check.ts";
import { summariseCheck } from "../words/check-summary.ts";
import { DEFECTS_TITLE, describeDefectsOf } from "../words/defects.ts";
import { explainRows, explainTitle } from "../words/explain.ts";
import { type Finding, findingOf, reproductions, type StorySource } from "../words/finding.ts";
import { describeWarning, warningsOf } from "../words/general.ts";
import { describeImpact, groupsWorthTelling, storyTitle, summariseImpact } from "../words/impact.ts";
import { matrixChanges, matrixNotes, matrixRows } from "../words/matrix.ts";
import type { Note } from "../words/note.ts";
import { describeNow, NOW_TITLE, summariseNow } from "../words/now.ts";
import { offsetNotes, summariseOffsets } from "../words/offsets.ts";
import { describeUnread, fewUnread, summariseUnread } from "../words/unread.ts";
import { describeUpgrade, releaseSuffix, upgradeTitle } from "../words/upgrade.ts";
import { sequenceDiagram } from "./mermaid.ts";
import { codeBlock, escapeMarkdown, markdownTable, paragraphs } from "./syntax.ts";

function storyMarkdown(story: Story, { verbose }: TextStyle): string {
  const lines = foldStory(story, { verbose });
  const header = ["Step", "What happens", ...story.start.brokers.map(({ id }) => `Broker ${id}`), "ISR"];
  const rows = lines.map((line) => {
    const mark = markOf(story, line.first);
    return [stepNumbers(line), mark ? `▶ ${mark.toUpperCase()}: ${line.text}` : line.text, ...stateCells(story, line)];
  });
  const { violation, why } = story;
  return paragraphs([
    story.opening && escapeMarkdown(story.opening),
    markdownTable(header, rows),
    "\\* marks a broker that believes that it leads; hw is its high watermark.",
    lines.length > 0 ? codeBlock(sequenceDiagram(story, lines), "mermaid") : undefined,
    violation && `**${violation.property}**: ${escapeMarkdown(violation.message)}`,
    why && `**Why:** ${escapeMarkdown(why.cause)}`,
  ]);
}

/** The story as a table and a diagram, and the commands that show it again. */
function counterexampleMarkdown(found: StorySource, style: TextStyle): string {
  const commands = reproductions(found, style.program).map(([purpose, command]) => `# ${purpose}\n${command}`);
  return paragraphs([
    found.details ? storyMarkdown(tellReport(found.details), style) : escapeMarkdown(found.message ?? ""),
    commands.length > 0 ? codeBlock(commands.join("\n"), "sh") : undefined,
  ]);
}

function notesMarkdown(notes: readonly Note[]): string {
  const lines = notes.flatMap(([label, text, { list } = {}]) => {
    const [lead, ...items] = (list ?? [text]).map(escapeMarkdown);
    return [`- **${escapeMarkdown(label)}:** ${lead}`.trimEnd(), ...items.map((item) => `  - ${item}`)];
  });
  return lines.join("\n");
}

function answerMarkdown(groups: readonly GroupResult[], title: string, style: TextStyle): string {
  const verdicts = verdictsOf(groups[0]).flatMap((verdict) => [
    `**${verdict.title}: ${verdict.status.toUpperCase()}**, ${escapeMarkdown(verdict.summary)}`,
    showsStory(verdict, style) ? counterexampleMarkdown(verdict, style) : undefined,
  ]);
  return paragraphs([
    `### ${escapeMarkdown(title)}`,
    ...verdicts,
    notesMarkdown(describeGroupNotes(groups, style.verbose)),
  ]);
}

function groupsMarkdown(
  groups: readonly GroupResult[],
  style: TextStyle,
  of: Pick<CheckResult, "releases"> = {},
): string[] {
  const defects = describeDefectsOf(groups, style.verbose);
  return [
    ...byAnswer(groups).map((answer) =>
      answerMarkdown(answer, describeAnswerTopics(answer, style.verbose) + releaseSuffix(of, answer[0]), style),
    ),
    ...(defects.length > 0 ? [`### ${DEFECTS_TITLE}`, notesMarkdown(defects)] : []),
  ];
}

function unreadMarkdown(unread: readonly Unread[], { verbose }: TextStyle): string[] {
  if (unread.length === 0) return [];
  const { shown, rest } = fewUnread(unread, verbose);
  const rows = shown.map((one) => [describeUnread(one), one.advice]);
  return [`**${summariseUnread(unread)}.**`, markdownTable(["Unread", "What to do"], rows), ...rest];
}

function nowMarkdown(now: Now, { verbose }: TextStyle): string[] {
  const head = `**${NOW_TITLE}: ${now.status.toUpperCase()}**, ${escapeMarkdown(summariseNow(now))}`;
  return [head, notesMarkdown(describeNow(now, verbose))];
}

function offsetsMarkdown(offsets: ClusterOffsets, { verbose }: TextStyle): string[] {
  const head = `**Offsets: ${offsets.status.toUpperCase()}**, ${summariseOffsets(offsets)}.`;
  return [head, notesMarkdown(offsetNotes(offsets, verbose))];
}

function checkMarkdown(result: CheckResult, style: TextStyle): string {
  const { status, now, results, unread = [], offsets, upgrades = [] } = result;
  const titles = verdictTitles(results);
  const rows = byAnswer(results).map((groups) => [
    describeAnswerTopics(groups),
    describeGroupSettings(groups[0]),
    ...titles.map((_, column) => verdictsOf(groups[0]).at(column)?.status.toUpperCase() ?? ""),
  ]);
  return paragraphs([
    `## isrcheck: ${status.toUpperCase()}, ${escapeMarkdown(summariseCheck(result))}`,
    ...(now ? nowMarkdown(now, style) : []),
    ...unreadMarkdown(unread, style),
    ...(offsets ? offsetsMarkdown(offsets, style) : []),
    rows.length > 0 ? markdownTable(["Topics", "Settings", ...titles], rows) : undefined,
    ...upgrades.flatMap((one) => [`### ${upgradeTitle(one)}`, notesMarkdown(describeUpgrade(one, style.verbose))]),
    ...groupsMarkdown(results, style, result),
  ]);
}

function impactMarkdown(result: ImpactResult, style: TextStyle): string {
  return paragraphs([
    `## isrcheck: ${result.status.toUpperCase()}, ${escapeMarkdown(summariseImpact(result))}`,
    notesMarkdown(describeImpact(result, style.verbose)),
    ...unreadMarkdown(result.unread, style),
    ...result.stories.flatMap((story) => [
      `### ${escapeMarkdown(storyTitle(story))}`,
      counterexampleMarkdown(story, style),
    ]),
    ...groupsMarkdown(groupsWorthTelling(result), style),
  ]);
}

function topicMarkdown(topic: ExplainedTopic): string[] {
  const table = markdownTable(["Setting", "Value", "From"], explainRows(topic));
  return [`### ${escapeMarkdown(explainTitle(topic))}`, table];
}

function matrixMarkdown(result: MatrixResult): string {
  const [header, ...rows] = matrixRows(result);
  const changes = matrixChanges(result).flatMap(([title, notes]) => [
    `**${escapeMarkdown(title)}**`,
    notesMarkdown(notes),
  ]);
  return paragraphs([markdownTable(header, rows), ...changes, ...matrixNotes(result).map(escapeMarkdown)]);
}

function findingMarkdown({ label, summary, notes, story, replayed }: Finding, style: TextStyle): string {
  const heading = `## ${escapeMarkdown(`${label}  ${summary}`)}`;
  if (!story) return paragraphs([heading, codeBlock(notes.join("\n"))]);
  const told =
    replayed && story.details ? storyMarkdown(tellReport(story.details), style) : counterexampleMarkdown(story, style);
  return paragraphs([heading, ...notes.map(escapeMarkdown), told]);
}

function resultMarkdown(result: Result, style: TextStyle): string {
  switch (result.command) {
    case "check":
      return checkMarkdown(result, style);
    case "explain":
      return paragraphs([...unreadMarkdown(result.unread ?? [], style), ...result.topics.flatMap(topicMarkdown)]);
    case "impact":
      return impactMarkdown(result, style);
    case "matrix":
      return matrixMarkdown(result);
    case "run":
    case "scenario":
    case "conform":
      return codeBlock(renderText(result, style));
    default:
      return findingMarkdown(findingOf(result, style.program), style);
  }
}

/** A job summary is read without the log, where the warnings otherwise are. */
export function renderMarkdown(result: Result, style: TextStyle): string {
  const warned = warningsOf(result).map((warning) => `- ${escapeMarkdown(describeWarning(warning))}`);
  return paragraphs([resultMarkdown(result, style), ...(warned.length > 0 ? ["### Warnings", warned.join("\n")] : [])]);
}
