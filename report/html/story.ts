import { isBuiltIn, PROPERTIES } from "../../properties/all.ts";
import type { Violation } from "../../properties/property.ts";
import { brokerId } from "../../settings/broker-ids.ts";
import { EARLIER_RECORD } from "../../settings/starting-state.ts";
import type { ClusterView, PartitionView, RecordPosition, RecordView } from "../story/cluster-view.ts";
import { describeQuorum } from "../story/quorum.ts";
import { answerIn } from "../story/steps.ts";
import { foldStory, type ReplayedReport, type Story, tellReport } from "../story/story.ts";
import { quoteEvent } from "../words/event.ts";
import { reproductions, type StorySource } from "../words/finding.ts";
import { describeSettings, plural } from "../words/general.ts";
import type { FollowedRecord, Frame, PackedBroker, StoryOutcome, StoryPage, TimelineEntry } from "./page.ts";

/** Stores equal values once in `values`, and gives the index of each. */
function pool<Value>(values: Value[], keyOf: (value: Value) => unknown = JSON.stringify): (value: Value) => number {
  const indexes = new Map<unknown, number>();
  return (value) => {
    const key = keyOf(value);
    const index = indexes.get(key) ?? values.push(value) - 1;
    indexes.set(key, index);
    return index;
  };
}

type Packed = Pick<StoryPage, "frames" | "brokers" | "partitions" | "records" | "followed" | "firstStep" | "deciding">;

/** Frame 0 is the start, or the state after `firstStep` steps of a long run, and frame N is N steps later. */
export function packStory(story: Story): Packed {
  const { start, steps, skipped: firstStep, why } = story;
  const lists = { brokers: [] as PackedBroker[], partitions: [] as PartitionView[], records: [] as RecordView[] };
  const [addBroker, addPartition] = [pool(lists.brokers), pool(lists.partitions)];
  const addRecord = pool(lists.records, (record) => record);
  const pack = (view: ClusterView): Pick<Frame, "controller" | "quorum" | "brokers"> => ({
    controller: addPartition(view.controller),
    quorum: describeQuorum(view),
    brokers: view.brokers.map((broker) =>
      addBroker({ ...broker, records: broker.records.map(addRecord), believes: addPartition(broker.believes) }),
    ),
  });
  const cutShort = `The run is too long to show whole: this is the state after ${plural(firstStep, "step")}.`;
  const fresh = `Every log is empty, and broker ${start.controller.leader} leads.`;
  const opening = firstStep === 0 ? (story.opening ?? fresh) : cutShort;
  const frames = [
    { text: opening, arrows: [], lost: [], ...pack(start) },
    ...steps.map(({ text, arrows, fault, lost, after }) => ({ text, arrows, fault, lost, ...pack(after) })),
  ];
  const followed = story.followed.map((name) => traceRecord(story, name));
  const defect = why?.defect && { frame: why.defect.step, label: why.defect.label };
  return { followed, deciding: why && { frame: why.step, cause: why.cause, defect }, firstStep, frames, ...lists };
}

/** The timeline's rows for the frames `from` to `to`. */
export function timelineEntries(story: Story, from: number, to: number, problem?: number): TimelineEntry[] {
  return foldStory(story, { from, to, problem }).map((line) =>
    line.first === line.last ? { kind: "step", frame: line.first } : { kind: "fold", ...line },
  );
}

function traceRecord({ start, steps }: Story, name: string): FollowedRecord {
  const positionIn = ({ brokers }: ClusterView): RecordPosition | undefined =>
    brokers.flatMap(({ holds }) => holds).find((position) => position.name === name);
  const views = [start, ...steps.map(({ after }) => after)];
  const written = views.findIndex(positionIn);
  const answers = steps.map((step) =>
    step.unsent?.record === name ? step.unsent.error : answerIn(step, name)?.result,
  );
  const told = answers.indexOf("ok") + 1 || undefined;
  const failed = answers.findLastIndex((answer) => answer !== undefined && answer !== "ok");
  const refused = failed < 0 ? undefined : { frame: failed + 1, error: `${answers[failed]}` };
  const acknowledged = told ?? (written === 0 && name === EARLIER_RECORD ? 0 : undefined);
  const position = written < 0 ? undefined : { written, offset: positionIn(views[written])?.offset };
  return { name, acknowledged, refused, ...position };
}

export function violationOutcome({ property, message, permitted, statement }: Omit<Violation, "step">): StoryOutcome {
  if (!isBuiltIn(property)) return { tone: "fail", headline: `${property} is broken`, meaning: statement, message };
  const { plainWords, statement: terms } = PROPERTIES[property];
  const promise = permitted
    ? "Kafka allows this with these settings and faults."
    : "Kafka promises that this never happens.";
  const meaning = `${plainWords.meaning} ${promise}`;
  return { tone: "fail", headline: plainWords.headline, meaning, message, property: `${property}: ${terms}` };
}

function outcomeOf({ executed, violation }: Story, { settings, events }: ReplayedReport): StoryOutcome {
  if (violation) return violationOutcome(violation);
  const clean = `All ${plural(executed, "event")} happen, and no property fails.`;
  if (executed === events.length) return { tone: "pass", headline: "Nothing is broken", message: clean };
  const message = `Event ${executed + 1} is no longer possible: ${quoteEvent(events[executed], settings)}`;
  return { tone: "inconclusive", headline: "The replay diverges", message };
}

export function reportStory(title: string, source: StorySource, program: string): StoryPage | undefined {
  const report = source.details;
  if (!report) return undefined;
  const story = tellReport(report);
  const culprit = story.violation?.broker;
  const problem = story.violation && {
    frame: story.steps.length,
    broker: culprit && brokerId(report.settings, culprit),
  };
  return {
    title,
    settings: describeSettings(report.settings),
    outcome: outcomeOf(story, report),
    commands: reproductions(source, program),
    problem,
    entries: [{ kind: "step", frame: 0 }, ...timelineEntries(story, 1, story.steps.length)],
    ...packStory(story),
  };
}
