import type { Page } from "../html/page.ts";
import { barView } from "./bar.ts";
import { el } from "./dom.ts";
import { overview } from "./overview.ts";
import { type StoryView, storyView } from "./story-view.ts";

const OVERVIEW = "#overview";

const page: Page = JSON.parse(document.getElementById("data")?.textContent ?? "");
const hasOverview = page.table.length > 0 || (page.map ?? page.cards) !== undefined || page.stories.length === 0;
const bar = barView(page.stories, hasOverview ? OVERVIEW : undefined);
const content = el("div", "");
document.body.append(el("div", "app", bar.element, content));
let current: { readonly story: number; readonly view: StoryView } | undefined;
/** Kept while a story is read, so that the reader comes back to the same place. */
let summary: { readonly element: HTMLElement; scrolled: number } | undefined;

function open(story: number | undefined, title: string, element: HTMLElement, scrolled = 0): void {
  if (summary?.element.isConnected) summary.scrolled = scrollY;
  document.title = `${title} · isrcheck`;
  bar.show(story);
  content.replaceChildren(element);
  scrollTo(0, scrolled);
}

function numberInAddress(key: string): number | undefined {
  const text = new URLSearchParams(location.hash.slice(1)).get(key) ?? "";
  return /^\d+$/.test(text) ? Number(text) : undefined;
}

function follow(): void {
  const [asked, step, line] = ["story", "step", "line"].map(numberInAddress);
  const wantsOverview = (asked ?? step) === undefined && (location.hash === OVERVIEW || page.opens === "overview");
  if ((wantsOverview && hasOverview) || page.stories.length === 0) {
    current = undefined;
    summary ??= { element: overview(page), scrolled: 0 };
    open(undefined, page.title, summary.element, summary.scrolled);
    return;
  }
  const story = Math.min(Math.max(asked ?? 1, 1), page.stories.length);
  if (current?.story !== story) {
    const data = page.stories[story - 1];
    const address = page.stories.length > 1 ? `#story=${story}&` : "#";
    const stepLink = (to: number, at?: number): string => `${address}step=${to}${at ? `&line=${at}` : ""}`;
    current = { story, view: storyView(data, stepLink) };
    open(story, data.outcome.headline, current.view.element);
  }
  current.view.show(step, line);
}

addEventListener("hashchange", follow);
// A link to the present address changes no hash, but must still bring its step into view.
addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest("a")?.hash === location.hash) follow();
});
addEventListener("keydown", (event) => current?.view.press(event));
addEventListener("beforeprint", () => current?.view.setMedium("paper"));
addEventListener("afterprint", () => current?.view.setMedium("screen"));
follow();
