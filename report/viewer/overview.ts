import type { Page } from "../html/page.ts";
import { cardView } from "./cards.ts";
import { el } from "./dom.ts";
import { glossary } from "./glossary.ts";
import { clusterMap } from "./map.ts";
import { tableView } from "./table.ts";

export function overview({ title, tone, cards = [], notes, table, map, footnotes = [] }: Page): HTMLElement {
  const remarks = (texts: readonly string[]): HTMLElement[] => texts.map((text) => el("p", "quiet", text));
  const view = el(
    "main",
    "overview",
    el("header", tone ? `outcome ${tone}` : "", el("h1", "", title)),
    table.length > 0 && tableView(table),
    ...cards.map(cardView),
    ...remarks(notes),
    map && clusterMap(map),
    ...remarks(footnotes),
  );
  view.append(glossary(view) || "");
  return view;
}
