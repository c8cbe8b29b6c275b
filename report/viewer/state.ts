import type { FollowedRecord, PackedBroker, StoryPage } from "../html/page.ts";
import type { PartitionView } from "../story/cluster-view.ts";
import { type Child, classes, el } from "./dom.ts";
import { logView, offsetsShown } from "./logs.ts";

function holds(broker: PackedBroker, { name }: FollowedRecord): boolean {
  return broker.holds.some((position) => position.name === name);
}

function chip(text: string, kind = ""): HTMLElement {
  return el("span", `chip ${kind}`, text);
}

function viewParts({ leader, leaderEpoch, isr, elr }: PartitionView): string[] {
  return [`leader ${leader ?? "none"}`, `epoch ${leaderEpoch}`, `ISR {${isr}}`, `ELR {${elr}}`];
}

/** What differs from the controller's view is marked, because most losses begin with a stale belief. */
function beliefView(label: string, view: PartitionView, truth: PartitionView): HTMLElement {
  const actual = viewParts(truth);
  const parts = viewParts(view).map((text, index) =>
    text === actual[index] ? el("span", "", text) : el("span", "stale", `${text} ≠`),
  );
  return el("p", "belief", el("span", "quiet", label), ...parts);
}

function whatProducerKnows({ acknowledged = Infinity, refused }: FollowedRecord, frame: number, lost: boolean): string {
  if (lost || frame >= acknowledged) return "The producer counts it as stored";
  return refused && frame >= refused.frame ? `The producer gets ${refused.error}` : "The producer has no confirmation";
}

function whereItIs(record: FollowedRecord, brokers: readonly PackedBroker[], lost: boolean): string {
  const holders = brokers.filter((broker) => holds(broker, record));
  if (holders.length === 0) return "No broker has it";
  const place = `It is on broker${holders.length > 1 ? "s" : ""} ${holders.map(({ id }) => id).join(", ")}`;
  if (lost) return `${place}, but not on the leader`;
  const leader = holders.find(({ leads }) => leads);
  const unreadable = leader?.holds.some(({ name, offset }) => name === record.name && offset >= leader.hw);
  return unreadable ? `${place}, above the leader's high watermark, where consumers cannot read it` : place;
}

/** Where a followed record is now, beside what its producer was told. */
function fateView(record: FollowedRecord, frame: number, brokers: readonly PackedBroker[], lost: boolean): HTMLElement {
  const { name, written = Infinity, acknowledged = Infinity, refused } = record;
  const sent = lost || frame >= Math.min(written, acknowledged, refused?.frame ?? Infinity);
  const text = sent
    ? `${whatProducerKnows(record, frame, lost)}. ${whereItIs(record, brokers, lost)}.`
    : "It is sent in a later step.";
  const isRefused = refused !== undefined && frame >= refused.frame && frame < Math.min(written, acknowledged);
  const fate = (lost && chip("LOST", "bad")) || (isRefused && chip("REFUSED", "bad"));
  return el("p", classes({ fate: true, lost }), el("b", "record", name), fate, el("span", "", text));
}

function conditionChips({ id, status, leads, fenced, lagging, cutOff }: PackedBroker, truth: PartitionView): Child[] {
  const elected = truth.leader === id;
  const believes = leads && status !== "stopping" && status !== "stopped";
  return [
    (believes || elected) && chip(!elected ? "thinks it leads" : believes ? "★ leader" : "named leader", "leader"),
    truth.isr.includes(id) && chip("in sync"),
    truth.elr.includes(id) && chip("eligible"),
    !truth.replicas.includes(id) && chip("not a replica"),
    status !== "running" && chip(status, "warn"),
    fenced && chip("fenced", "warn"),
    lagging && chip("stalled", "warn"),
    cutOff && chip("link cut", "warn"),
  ];
}

/** The controller's view, then each broker's log and view, after one step. */
export function stateView(story: StoryPage, frame: number): HTMLElement[] {
  const truth = story.partitions[story.frames[frame].controller];
  const brokers = story.frames[frame].brokers.map((index) => story.brokers[index]);
  const { quorum } = story.frames[frame];
  const offsets = offsetsShown(brokers, story.followed);
  const cards = brokers.map((broker) => {
    const { id, status, hw, leo, flushed } = broker;
    const absent = story.followed.filter(
      (followed) => frame >= (followed.written ?? Infinity) && !holds(broker, followed),
    );
    const missing = truth.replicas.includes(id) ? absent : [];
    const culprit = frame === story.problem?.frame && id === story.problem.broker;
    const off = status === "down" || status === "stopped" || status === "destroyed";
    const lacks = culprit ? missing.map(({ name }) => chip(`lacks ${name}`, "bad")) : [];
    const numbers = el("span", "numbers", `HW ${hw} · LEO ${leo} · flushed ${flushed}`);
    return el(
      "section",
      classes({ broker: true, culprit, off }),
      el("header", "", el("h3", "", `Broker ${id}`), ...conditionChips(broker, truth), ...lacks, numbers),
      logView(story, broker, offsets, missing),
      !off && beliefView("believes", story.partitions[broker.believes], truth),
    );
  });
  return [
    ...story.followed.map((record) => fateView(record, frame, brokers, story.frames[frame].lost.includes(record.name))),
    el(
      "section",
      "controller",
      el("h3", "", "Controller"),
      quorum && chip(quorum.text, quorum.lost ? "bad" : ""),
      beliefView(`replicas [${truth.replicas}]`, truth, truth),
    ),
    ...cards,
  ];
}
