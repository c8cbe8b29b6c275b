import type { StoryPage } from "../html/page.ts";
import { el, link } from "./dom.ts";
import { themeButton } from "./theme.ts";

interface Bar {
  readonly element: HTMLElement;
  /** `story` counts from 1, and is absent on the overview. */
  show(story?: number): void;
}

/** Made once and never replaced, so that the picker keeps the focus while the story changes under it. */
export function barView(stories: readonly StoryPage[], overviewLink?: string): Bar {
  const picker = el("select", "source", ...stories.map(({ title }) => el("option", "", title)));
  picker.ariaLabel = "Story";
  picker.onchange = () => location.assign(`#story=${picker.selectedIndex + 1}`);
  const source = stories.length === 1 ? el("span", "source", stories[0].title) : picker;
  const back = link(overviewLink ?? "", "back", "← All results");
  function show(story?: number): void {
    source.hidden = story === undefined;
    back.hidden = story === undefined || overviewLink === undefined;
    picker.selectedIndex = (story ?? 1) - 1;
  }
  return { element: el("div", "bar", el("b", "", "isrcheck"), back, source, themeButton()), show };
}
