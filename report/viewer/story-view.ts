import type { StoryPage } from "../html/page.ts";
import { button, definitions, el, link } from "./dom.ts";
import { glossary } from "./glossary.ts";
import { stateView } from "./state.ts";
import { DECIDING, timelineView } from "./timeline.ts";

/** What the state shows at one step or another, and the glossary therefore explains in every story. */
const STATE_TERMS = "log leader epoch HW LEO flushed ISR ELR controller fenced";

const KEYS = "← and → move one step; with Shift they skip routine ones. Home and End go to either end.";

type StepLink = (step: number, line?: number) => string;

function outcomeView({ outcome, settings, deciding, firstStep }: StoryPage, stepLink: StepLink): HTMLElement {
  const { tone, headline, meaning, message, property } = outcome;
  const step = firstStep + (deciding?.frame ?? 0);
  return el(
    "header",
    `outcome ${tone}`,
    el("h1", "", headline),
    el("p", "message", message),
    deciding &&
      el("p", "cause", el("b", "", "Why: "), `${deciding.cause} `, link(stepLink(step), "", `◆ See step ${step}`)),
    meaning && el("p", "meaning", meaning),
    el("p", "terms quiet", property && el("span", "", `Property ${property}`), el("code", "", settings)),
  );
}

export interface StoryView {
  readonly element: HTMLElement;
  /** With a step, scrolls to it. Without, leaves the page at its top and selects the step that matters most. */
  show(step?: number, line?: number): void;
  press(event: KeyboardEvent): void;
  setMedium(medium: "screen" | "paper"): void;
}

/** One story: its outcome, the timeline, and the state after the selected step. */
export function storyView(story: StoryPage, stepLink: StepLink): StoryView {
  const { frames, firstStep, problem, deciding } = story;
  const last = frames.length - 1;
  const failedLine = story.entries.filter((entry) => entry.kind === "line").find(({ failed }) => failed)?.number;
  const opening = (deciding ?? problem)?.frame ?? (story.outcome.tone === "pass" ? 0 : last);
  let frame = 0;
  const timeline = timelineView(story, (to, line) => stepLink(firstStep + to, line));
  const position = el("h2", "position");
  const narration = Object.assign(el("p", "narration"), { ariaLive: "polite" });
  const state = el("div", "state");
  const slider = Object.assign(el("input", ""), { type: "range", min: "0", max: `${last}`, ariaLabel: "Step" });
  slider.oninput = () => go(slider.valueAsNumber);
  const back = button("", () => go(frame - 1), "←");
  back.ariaLabel = "Previous step";
  const forward = button("", () => go(frame + 1), "→");
  forward.ariaLabel = "Next step";
  const toggle = button("toggle", () => (toggle.ariaExpanded === "true" ? setOpen(false) : go(frame)));
  const jumps = [
    deciding && button("jump to-deciding", () => go(deciding.frame), DECIDING),
    problem && button("jump to-problem", () => go(problem.frame), "▲ Problem"),
  ];
  const controls = el("div", "controls", position, slider, back, forward, el("div", "jumps", ...jumps, toggle));
  const panel = el("section", "panel card", controls, narration, state);
  const header = outcomeView(story, stepLink);
  const commands = story.commands.map(([purpose, command]) => [purpose, el("code", "", command)] as const);
  const element = el(
    "main",
    "story",
    header,
    el("div", "stage", panel, timeline.element),
    el("p", "quiet keys", KEYS),
    definitions("commands", "Reproduce it", commands),
    glossary(header, [STATE_TERMS, ...frames.map(({ text }) => text)]),
  );

  /** On a narrow screen the panel is a sheet at the bottom, shut at first so that the story's start is in view. */
  function setOpen(open: boolean): void {
    toggle.ariaExpanded = `${open}`;
    toggle.textContent = open ? "▾ Hide logs" : "▴ Show logs";
    element.classList.toggle("sheet-open", open);
  }

  function show(step?: number, line?: number): void {
    const asked = step !== undefined;
    frame = asked ? Math.min(Math.max(step - firstStep, 0), last) : opening;
    setOpen(asked);
    position.textContent = `Step ${firstStep + frame} of ${firstStep + last}`;
    narration.textContent = frames[frame].text;
    slider.value = `${frame}`;
    back.ariaDisabled = `${frame === 0}`;
    forward.ariaDisabled = `${frame === last}`;
    state.replaceChildren(...stateView(story, frame));
    const row = timeline.select(frame, line ?? (frame === problem?.frame ? failedLine : undefined));
    if (asked) row.scrollIntoView({ block: "nearest" });
  }

  /** Replaces the address, so that Back leaves the story instead of retracing every key press. */
  function go(to: number): void {
    show(firstStep + to);
    history.replaceState(null, "", stepLink(firstStep + frame));
  }

  function press(event: KeyboardEvent): void {
    if (event.altKey || event.ctrlKey || event.metaKey || event.target instanceof HTMLSelectElement) return;
    const stops = event.shiftKey ? story.entries.flatMap((entry) => (entry.kind === "step" ? entry.frame : [])) : [];
    const targets: Partial<Record<string, number>> = {
      ArrowLeft: stops.findLast((stop) => stop < frame) ?? frame - 1,
      ArrowRight: stops.find((stop) => stop > frame) ?? frame + 1,
      Home: 0,
      End: last,
    };
    const target = targets[event.key];
    if (target === undefined) return;
    event.preventDefault();
    go(target);
  }

  return { element, show, press, setMedium: timeline.setMedium };
}
