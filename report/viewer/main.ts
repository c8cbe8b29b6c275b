import type { Page } from "../html/page.ts";
import { button, el, link } from "./dom.ts";
import { overview } from "./overview.ts";
import { type StoryView, storyView } from "./story-view.ts";

const OVERVIEW = "#overview";

const page: Page = JSON.parse(document.getElementById("data")?.textContent ?? "");
const hasOverview = page.table.length > 0 || page.map !== undefined;
const root = document.body.appendChild(el("div", "app"));
let current: { readonly story: number; readonly view: StoryView } | undefined;

function switchTheme(): void {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
}

function storyPicker(story: number): HTMLElement {
  if (page.stories.length === 1) return el("span", "source", page.stories[0].title);
  const picker = el("select", "source", ...page.stories.map(({ title }) => el("option", "", title)));
  picker.ariaLabel = "Story";
  picker.selectedIndex = story - 1;
  picker.onchange = () => location.assign(`#story=${picker.selectedIndex + 1}`);
  return picker;
}

function open(story: number | undefined, title: string, content: HTMLElement): void {
  const inStory = story !== undefined;
  const back = inStory && hasOverview && link(OVERVIEW, "", "← All results");
  const items = [el("b", "", "isrcheck"), back, inStory && storyPicker(story), button("theme", switchTheme, "◐ Theme")];
  document.title = `${title} · isrcheck`;
  root.replaceChildren(el("div", "bar", ...items), content);
  scrollTo(0, 0);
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
    open(undefined, page.title, overview(page));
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
addEventListener("keydown", (event) => current?.view.press(event));
follow();
