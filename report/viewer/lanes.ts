import type { Frame, StoryPage } from "../html/page.ts";
import type { Arrow, Lane } from "../story/events.ts";
import { classes, el, withVariables } from "./dom.ts";

/** Past this many brokers, a lane has no room for more than a number. */
const NAMED_LANES = 4;

export function laneHeadings(ids: readonly number[]): HTMLElement {
  const roomy = ids.length <= NAMED_LANES;
  const names = ids.map((id) => `${roomy ? "Broker " : ""}${id}`);
  const headings = ["Client", ...names, roomy ? "Controller" : "Ctrl"].map((name) => el("span", "", name));
  return el("div", "lane-names", ...headings);
}

function arrowView({ from, to, label }: Arrow, story: StoryPage, brokers: number, fault: boolean): HTMLElement {
  const column = (lane: Lane): number => (lane === "client" ? 0 : lane === "controller" ? brokers + 1 : lane);
  const [start, end] = [column(from), column(to)];
  const followed = story.followed.some(({ name }) =>
    `, ${label.replace(/ (ok|failed|again)$/, "")}, `.includes(`, ${name}, `),
  );
  const kind = classes({
    shape: true,
    arrow: start !== end,
    note: start === end,
    leftward: end < start,
    edge: from === "controller" && to === from,
    fault,
    followed,
  });
  const shape = el("div", kind, el("span", "", fault ? `✕ ${label}` : label));
  return withVariables(shape, { from: Math.min(start, end), span: Math.abs(end - start) });
}

/** One slice of the sequence diagram. The row's text says the same, so screen readers skip it. */
export function lanesView(story: StoryPage, { arrows, fault, brokers }: Frame): HTMLElement {
  const down = brokers.map((index) => ["down", "stopped", "destroyed"].includes(story.brokers[index].status));
  const lines = [false, ...down, false].map((off, from) =>
    withVariables(el("i", classes({ lifeline: true, off })), { from }),
  );
  const shapes = arrows.map((arrow, index) =>
    arrowView(arrow, story, brokers.length, fault !== undefined && index === 0),
  );
  return Object.assign(el("div", "lanes", ...lines, ...shapes), { ariaHidden: "true" });
}
