import type { TableCell } from "../html/page.ts";
import { type Child, el, storyLinks } from "./dom.ts";

const COLUMN_WIDTH = 220;
/** More than this do not fit even the widest page. */
const MOST_COLUMNS = 6;

function content({ text, tone, details = [], links }: TableCell): Child[] {
  return [tone ? el("span", "badge", text) : text, ...details.map((detail) => el("p", "", detail)), storyLinks(links)];
}

/** Where the columns do not fit side by side, each row is stacked, and each cell names its column. */
export function tableView([head, ...body]: readonly (readonly TableCell[])[]): HTMLElement {
  const answer = (cell: TableCell, index: number): HTMLElement =>
    cell.text === ""
      ? el("td", "")
      : el("td", cell.tone ?? "", el("b", "column", head[index + 1].text), ...content(cell));
  const rows = body.map(([name, ...cells]) => el("tr", "", el("th", "", ...content(name)), ...cells.map(answer)));
  const headings = el("tr", "", ...head.map(({ text }) => el("th", "", text)));
  const view = el("div", "grid card", el("table", "", el("thead", "", headings), el("tbody", "", ...rows)));
  const narrow = matchMedia(`(max-width: ${Math.max(3, head.length) * COLUMN_WIDTH}px)`);
  const arrange = (): boolean => view.classList.toggle("stacked", narrow.matches || head.length > MOST_COLUMNS);
  narrow.onchange = arrange;
  arrange();
  return view;
}
