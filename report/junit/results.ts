import type { Now } from "../../commands/check/now/result.ts";
import type { CheckResult, GroupResult } from "../../commands/check/result.ts";
import type { ExplainedTopic } from "../../commands/explain.ts";
import type { ImpactResult } from "../../commands/impact/result.ts";
import type { Cell } from "../../commands/matrix.ts";
import type { Result } from "../../commands/result.ts";
import type { Unread } from "../../config/configuration.ts";
import type { ClusterOffsets } from "../../kafka/inspect/offsets.ts";
import type { ScenarioResult } from "../../scenario/run.ts";
import { groupBy } from "../../settings/group-by.ts";
import { listPartitions } from "../../settings/partition-names.ts";
import { explainLines, renderText, scenarioText } from "../text/results.ts";
import { counterexampleLines } from "../text/story.ts";
import { plain, type TextStyle } from "../text/terminal.ts";
import { describeGroupNotes, describeGroupSettings, verdictsOf, type WordedVerdict } from "../words/check.ts";
import { summariseCheck } from "../words/check-summary.ts";
import { describeDefectsOf } from "../words/defects.ts";
import { explainTitle } from "../words/explain.ts";
import { findingOf } from "../words/finding.ts";
import { CUT_SHORT, describeSettings, summariseFailure } from "../words/general.ts";
import { describeQuestion, summariseImpact } from "../words/impact.ts";
import { describeBlockage, describeCellChange, describeDefects, describeGate, describeLoss } from "../words/matrix.ts";
import { noteLine } from "../words/note.ts";
import { describeNow, NOW_TITLE, summariseNow } from "../words/now.ts";
import { offsetNotes, summariseOffsets } from "../words/offsets.ts";
import { describeTopics, placeOf, topicName } from "../words/topics.ts";
import { describeUpgrade, releaseSuffix, upgradeTitle } from "../words/upgrade.ts";
import { junitXml, type TestCase } from "./document.ts";

/** What tells apart groups of the same topics: their partitions, or for a producer by itself, its file. */
function whichOf({ placement, places: [place] }: GroupResult): string {
  if (!placement) return place?.file ?? "as configured";
  return `${listPartitions(placement.topics)}${placement.topics.some(({ planned }) => planned) ? " as planned" : ""}`;
}

/** Dashboards follow a test by its name, so that must not change when a line moves, nor be that of another. */
function nameGroups(result: CheckResult): Map<GroupResult, string> {
  const named = groupBy(
    result.results,
    (group) => describeTopics({ ...group, places: [] }) + releaseSuffix(result, group),
  );
  return new Map(
    [...named].flatMap(([name, groups]) =>
      groups.map((group) => [group, groups.length > 1 ? `${name} (${whichOf(group)})` : name] as const),
    ),
  );
}

/** Each story is told once, however many groups have it. */
function storyTeller(style: TextStyle): (verdict: WordedVerdict) => string[] {
  const told = new Map<unknown, string[]>();
  return (verdict) => {
    const lines = told.get(verdict.details) ?? counterexampleLines(verdict, style);
    if (verdict.details) told.set(verdict.details, lines);
    return lines;
  };
}

function verdictCase(
  name: string,
  group: GroupResult,
  verdict: WordedVerdict,
  story: readonly string[],
  style: TextStyle,
): TestCase {
  const { concern, status, summary: message } = verdict;
  const lines = [
    ...[message, `Settings: ${describeGroupSettings(group)}`].map(plain),
    ...(story.length > 0 ? ["", ...story, ""] : []),
    ...describeGroupNotes(group, style.verbose).map(noteLine).map(plain),
    plain(`Topics: ${group.topics.map(topicName).join(", ")}`),
  ];
  return {
    name,
    classname: `isrcheck.${concern}`,
    status,
    message,
    details: lines.join("\n"),
    place: placeOf(group, 0),
  };
}

/** Nothing is judged, so the case passes and carries the settings as output. */
function topicCase(topic: ExplainedTopic): TestCase {
  return { name: explainTitle(topic), status: "pass", message: explainLines(topic).join("\n"), place: topic.place };
}

function nowCase(now: Now, { verbose }: TextStyle): TestCase {
  const message = summariseNow(now);
  const details = [message, ...describeNow(now, verbose).map(noteLine).map(plain)].join("\n");
  return {
    name: NOW_TITLE,
    classname: "isrcheck.now",
    status: now.status,
    message,
    details,
    place: now.findings[0]?.place,
  };
}

function unreadCase({ file, line, reason, advice }: Unread): TestCase {
  return {
    name: plain(`${file}: ${reason}`),
    classname: "isrcheck.unread",
    status: "inconclusive",
    message: plain(`${reason}; ${advice}`),
    place: { file, line },
  };
}

function impactCase(result: ImpactResult, style: TextStyle): TestCase {
  const [name, message] = [describeQuestion(result), summariseImpact(result)].map(plain);
  return { name, status: result.status, message, details: renderText(result, style) };
}

function offsetsCase(offsets: ClusterOffsets, { verbose }: TextStyle): TestCase {
  const message = summariseOffsets(offsets);
  const notes = offsetNotes(offsets, verbose).map(noteLine).map(plain);
  const details = [message, ...notes].join("\n");
  return { name: "HW and log ends", classname: "isrcheck.offsets", status: offsets.status, message, details };
}

function cellCase(cell: Cell): TestCase {
  const message = `${describeGate(cell)}. Writes blocked by: ${describeBlockage(cell.margin)}. Fewest faults that lose data: ${describeLoss(cell.margin)}. Known defects: ${describeDefects(cell)}.`;
  const details = [message, ...describeCellChange(cell).map(noteLine)].join("\n");
  return { name: describeSettings(cell.settings), status: cell.status, message, details };
}

/** A scenario has no result when the brokers failed before its turn, or a signal came. */
function scenarioCase(file: string, results: readonly ScenarioResult[], style: TextStyle): TestCase {
  const result = results.find((one) => one.file === file);
  if (!result) return { name: file, status: "inconclusive", message: "the run was cut short", place: { file } };
  const { status, failure } = result;
  const message = failure ? plain(summariseFailure(file, failure)) : "";
  return { name: file, status, message, details: scenarioText(result, style), place: { file, line: failure?.line } };
}

function checkJunit(result: CheckResult, style: TextStyle): string {
  const { status, now, unread, offsets, results, upgrades = [] } = result;
  const [names, tell] = [nameGroups(result), storyTeller(style)];
  const cases = [
    ...(now ? [nowCase(now, style)] : []),
    ...unread.map(unreadCase),
    ...(offsets ? [offsetsCase(offsets, style)] : []),
    ...results.flatMap((group) =>
      verdictsOf(group).map((one) =>
        verdictCase(names.get(group) ?? "", group, one, one.property ? tell(one) : [], style),
      ),
    ),
  ];
  const notes = [
    ...upgrades.flatMap((one) => [upgradeTitle(one), ...describeUpgrade(one, style.verbose).map(noteLine)]),
    ...describeDefectsOf(results, style.verbose).map(noteLine),
  ];
  return junitXml("isrcheck check", cases, [`${status.toUpperCase()}  ${summariseCheck(result)}`, ...notes].map(plain));
}

export function renderJunit(result: Result, style: TextStyle): string {
  const suite = (cases: TestCase[], command: string = result.command): string => junitXml(`isrcheck ${command}`, cases);
  switch (result.command) {
    case "check":
      return checkJunit(result, style);
    case "explain":
      return suite([...result.unread.map(unreadCase), ...result.topics.map(topicCase)]);
    case "impact":
      return suite([impactCase(result, style), ...result.unread.map(unreadCase)]);
    case "matrix":
      return suite([
        ...result.cells.map(cellCase),
        ...(result.interrupted ? [{ name: "matrix", status: "inconclusive", message: CUT_SHORT } as const] : []),
      ]);
    case "run":
      return suite([
        ...(result.details?.scenarios ?? result.results).map(({ file }) => scenarioCase(file, result.results, style)),
        ...(result.unread ?? []).map(
          ({ file, reason }): TestCase => ({ name: file, status: "inconclusive", message: reason, place: { file } }),
        ),
      ]);
    case "scenario":
    case "conform":
      throw new Error(`${result.command} has no JUnit form`);
    default: {
      const { command, status, label, summary } = findingOf(result, style.program);
      const message = `${label}  ${plain(summary)}`;
      return suite([{ name: command, status, message, details: renderText(result, style) }], command);
    }
  }
}
