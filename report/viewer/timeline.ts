import type { StoryPage, TimelineEntry } from "../html/page.ts";
import { button, classes, el, link, withVariables } from "./dom.ts";
import { laneHeadings, lanesView } from "./lanes.ts";

/** Only this many rows on each side are in the document, however long the story is. */
const REACH = { screen: 100, paper: 1000 };

export const DECIDING = "◆ Deciding step";

interface Timeline {
  readonly element: HTMLElement;
  /** Gives the row of the step, or of the line if one is named. */
  select(frame: number, line?: number): HTMLElement;
  /** Paper cannot be clicked, so there every fold is open. */
  setMedium(medium: keyof typeof REACH): void;
}

type Fold = Extract<TimelineEntry, { kind: "fold" }>;
type Line = Extract<TimelineEntry, { kind: "line" }>;
type Row = TimelineEntry & { readonly inner?: boolean };

/** The line that was asked for, if it ends at this frame; or else the one that caused the frame. */
function lineAt({ entries }: StoryPage, frame: number, asked?: number): Line | undefined {
  const lines = entries.filter((entry) => entry.kind === "line");
  const chosen = lines.find(({ number, last }) => number === asked && last === frame);
  const at = entries.findIndex((entry) => (entry.kind === "step" ? entry.frame === frame : isInside(entry, frame)));
  return chosen ?? entries.slice(0, at).findLast((entry) => entry.kind === "line");
}

function isInside(entry: TimelineEntry, frame: number): boolean {
  return entry.kind === "fold" && entry.first <= frame && frame <= entry.last;
}

/** The sequence diagram with its narration: one row for each step, fold or scenario line. */
export function timelineView(story: StoryPage, href: (frame: number, line?: number) => string): Timeline {
  const ids = story.frames[0].brokers.map((index) => story.brokers[index].id);
  const toStart = button("to-start", () => element.scrollTo(0, 0), "↑ Earlier steps");
  const headings = [el("span", "number", "Step"), laneHeadings(ids), el("span", "text", "What happens", toStart)];
  const list = el("div", "rows");
  const element = el("nav", "timeline card", el("div", "row head", ...headings), list);
  withVariables(element, { lanes: ids.length + 2 }).ariaLabel = "Steps";
  element.onscroll = () => element.classList.toggle("scrolled", element.scrollTop > 0);
  const expanded = new Set<TimelineEntry>();
  /** The fold that is open only because the selected step is inside it. */
  let entered: TimelineEntry | undefined;
  let selected = 0;
  let chosen: Line | undefined;
  let medium: keyof typeof REACH = "screen";
  const isOpen = (fold: Fold): boolean => medium === "paper" || fold === entered || expanded.has(fold);

  function withSteps(entry: TimelineEntry): Row[] {
    if (entry.kind !== "fold" || !isOpen(entry)) return [entry];
    const length = entry.last - entry.first + 1;
    return [entry, ...Array.from({ length }, (_, at): Row => ({ kind: "step", frame: entry.first + at, inner: true }))];
  }

  function more(label: string, index: number): HTMLElement {
    return button("more", () => draw((_, at) => at === index).scrollIntoView({ block: "nearest" }), label);
  }

  /** Draws the start and the rows around one, and scrolls the timeline, never the page, to bring that one into view. */
  function draw(isCentre: (row: Row, index: number) => boolean): HTMLElement {
    const rows = story.entries.flatMap(withSteps);
    const centre = rows.findIndex(isCentre);
    const hadFocus = list.contains(document.activeElement);
    const [from, to] = [Math.max(1, centre - REACH[medium]), Math.min(rows.length, centre + REACH[medium])];
    const [start, views] = [rowView(rows[0]), rows.slice(from, to).map(rowView)];
    list.replaceChildren(start, ...views);
    if (from > 1) start.after(more("Show earlier steps", from));
    if (to < rows.length) list.append(more("Show later steps", to));
    const target = views[centre - from] ?? start;
    if (hadFocus) target.focus({ preventScroll: true });
    const top = target.offsetTop - element.scrollTop;
    if (top < list.offsetTop || top + target.offsetHeight > element.clientHeight)
      element.scrollTop = target.offsetTop - element.clientHeight / 2;
    return target;
  }

  function toggle(fold: Fold): void {
    if (isOpen(fold)) expanded.delete(fold);
    else expanded.add(fold);
    if (fold === entered) entered = undefined;
    draw((row) => row === fold);
  }

  function rowView(row: Row): HTMLElement {
    if (row.kind === "comment") return el("p", "comment", row.lines.join("\n"));
    if (row.kind === "line") {
      const line = link(
        href(row.last, row.number),
        classes({ line: true, failed: row.failed }),
        el("span", "quiet", `line ${row.number}`),
        el("code", "", row.text),
        row.failed && el("b", "", "✕ fails"),
        row.comment && el("span", "comment", `# ${row.comment}`),
      );
      if (row === chosen) line.ariaCurrent = "location";
      return line;
    }
    if (row.kind === "fold") {
      const lanes = lanesView(story, { ...story.frames[row.first - 1], arrows: [] });
      const cells = [el("span", "number", isOpen(row) ? "▾" : "▸"), lanes, el("span", "text", row.text)];
      const fold = button("row fold", () => toggle(row), ...cells);
      return Object.assign(fold, { ariaExpanded: `${isOpen(row)}` });
    }
    const frame = story.frames[row.frame];
    const problem = row.frame === story.problem?.frame;
    const deciding = row.frame === story.deciding?.frame;
    const defect = story.deciding?.defect;
    const marks = [
      row.frame === defect?.frame && el("strong", "deciding-mark", `◇ ${defect.label}`),
      deciding && el("strong", "deciding-mark", DECIDING),
      problem && el("strong", "problem-mark", `▲ ${story.outcome.headline}.`),
    ];
    const view = link(
      href(row.frame),
      classes({ row: true, step: true, inner: row.inner, problem, deciding }),
      el("span", "number", `${story.firstStep + row.frame}`),
      lanesView(story, frame),
      el("span", "text", frame.text, ...marks),
    );
    if (row.frame === selected) view.ariaCurrent = "step";
    return view;
  }

  function select(frame: number, line?: number): HTMLElement {
    selected = frame;
    chosen = lineAt(story, frame, line);
    entered = story.entries.find((entry) => isInside(entry, frame));
    const onLine = chosen !== undefined && chosen.number === line;
    return draw((row) => (onLine ? row === chosen : row.kind === "step" && row.frame === frame));
  }

  function setMedium(to: typeof medium): void {
    medium = to;
    select(selected, chosen?.number);
  }

  return { element, select, setMedium };
}
