import type { FollowedRecord, PackedBroker, StoryPage } from "../html/page.ts";
import type { RecordView } from "../story/cluster-view.ts";
import { classes, el, withVariables } from "./dom.ts";

const NEWEST_SHOWN = 6;
const EPOCH_COLOURS = 6;

/** The offsets worth a column: the same for every log, so that copies of a record line up. */
export function offsetsShown(brokers: readonly PackedBroker[], followed: readonly FollowedRecord[]): number[] {
  const offsets = brokers.flatMap(({ leo, hw, flushed, holds }) => [
    ...Array.from({ length: NEWEST_SHOWN + 1 }, (_, back) => leo - back),
    ...holds.map(({ offset }) => offset),
    hw,
    flushed,
  ]);
  const all = new Set([...offsets, ...followed.flatMap(({ offset }) => offset ?? [])]);
  return [...all].filter((offset) => offset >= 0).sort((a, b) => a - b);
}

function recordCell({ name, epoch }: RecordView, followed: boolean, committed: boolean): HTMLElement {
  const kind = classes({ cell: true, followed, uncommitted: !committed });
  const cell = el("div", kind, el("b", "", name), el("small", "", `epoch ${epoch}`));
  cell.title = `${name}, written in leader epoch ${epoch}, ${committed ? "below" : "not yet below"} the high watermark`;
  return withVariables(cell, { epoch: `var(--epoch-${epoch % EPOCH_COLOURS})` });
}

function cellAt(
  story: StoryPage,
  broker: PackedBroker,
  offset: number,
  missing: readonly FollowedRecord[],
): HTMLElement {
  const { records, holds, leo, hw, logStart } = broker;
  const held = holds.find((position) => position.offset === offset);
  const record = held ?? story.records[records[offset - leo + records.length]];
  if (record) return recordCell(record, held !== undefined, offset < hw);
  if (offset < leo) return el("div", "cell old", el("small", "", offset < logStart ? "deleted" : "older"));
  const absent = missing.find((followed) => followed.offset === offset);
  return absent
    ? el("div", "cell missing", el("b", "", absent.name), el("small", "", "missing"))
    : el("div", "cell empty");
}

/** A mark stands on the left edge of the offset that it names. */
export function logView(
  story: StoryPage,
  broker: PackedBroker,
  offsets: readonly number[],
  missing: readonly FollowedRecord[],
): HTMLElement {
  const slots = offsets.flatMap((offset, index) => {
    const [hw, leo, flushed] = [broker.hw, broker.leo, broker.flushed].map((mark) => mark === offset);
    const slot = el(
      "div",
      classes({ slot: true, "at-hw": hw, "on-disk": offset >= broker.logStart && offset < broker.flushed }),
      el("div", "marks", hw && el("span", "mark hw", "HW"), leo && el("span", "mark leo", "LEO")),
      cellAt(story, broker, offset, missing),
      el("div", "marks below", flushed && el("span", "mark flushed", "flushed"), el("span", "offset", `${offset}`)),
    );
    return offset > (offsets[index - 1] ?? -1) + 1 ? [el("div", "gap", "…"), slot] : [slot];
  });
  return el("div", "log", ...slots);
}
