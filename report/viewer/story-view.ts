import type { StoryPage } from "../html/page.ts";
import { button, type Child, el } from "./dom.ts";
import { revealRecords } from "./logs.ts";
import { stateView } from "./state.ts";
import { timelineView } from "./timeline.ts";

const GLOSSARY = [
  ["Log", "A broker's copy of the records. The number under a cell is its position, or offset."],
  ["Leader", "The one broker that takes writes. The others copy it, and erase what it does not have."],
  ["Epoch", "Goes up with each change of leader. A record has the colour and number of the epoch that wrote it."],
  ["HW", "High watermark. Records to its left count as safe, and readers may get them; striped ones do not yet."],
  ["LEO", "Log end offset: where the broker's next record goes."],
  ["Flushed", "Records to its left, underlined, are on disk. A power loss can take the others."],
  ["ISR", "In-sync replicas: the brokers that are trusted to have every safe record, and so may become leader."],
  ["ELR", "Eligible leader replicas: brokers that left the ISR, but are still trusted to lead."],
  ["Controller", "Decides who leads and who is in sync. Brokers hear of it later; ≠ marks a belief that differs."],
  ["Fenced", "The controller does not count this broker as alive."],
] as const;

const KEYS = "← and → move one step; with Shift they skip routine ones. Home and End go to either end.";

function outcomeView({ outcome: { tone, headline, meaning, message, property }, settings }: StoryPage): HTMLElement {
  return el(
    "header",
    `outcome ${tone}`,
    el("h1", "", headline),
    meaning && el("p", "meaning", meaning),
    el("p", "message", message),
    el("p", "terms quiet", property && el("span", "", `Property ${property}`), el("code", "", settings)),
  );
}

function definitions(kind: string, title: string, pairs: readonly (readonly [string, Child])[]): Child {
  const rows = pairs.map(([term, meaning]) => el("div", "", el("dt", "", term), el("dd", "", meaning)));
  return rows.length > 0 && el("section", `${kind} card`, el("h2", "", title), el("dl", "", ...rows));
}

export interface StoryView {
  readonly element: HTMLElement;
  /** Without a step, shows where things go wrong, or else the end. */
  show(step?: number, line?: number): void;
  press(event: KeyboardEvent): void;
}

/** One story: its outcome, the timeline, and the state after the selected step. */
export function storyView(story: StoryPage, stepLink: (step: number, line?: number) => string): StoryView {
  const { frames, firstStep, problem } = story;
  const last = frames.length - 1;
  const failedLine = story.entries.filter((entry) => entry.kind === "line").find(({ failed }) => failed)?.number;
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
  const jump = problem && button("jump", () => go(problem.frame), "▲ Problem");
  const controls = el("div", "controls", position, back, forward, slider, jump);
  const commands = story.commands.map(([purpose, command]) => [purpose, el("code", "", command)] as const);
  const element = el(
    "main",
    "story",
    outcomeView(story),
    el("div", "stage", el("section", "panel card", controls, narration, state), timeline.element),
    el("p", "quiet keys", KEYS),
    definitions("commands", "Reproduce it", commands),
    definitions("glossary", "How to read this", GLOSSARY),
  );

  function show(step?: number, line?: number): void {
    frame = step === undefined ? (problem?.frame ?? last) : Math.min(Math.max(step - firstStep, 0), last);
    position.textContent = `Step ${firstStep + frame} of ${firstStep + last}`;
    narration.textContent = frames[frame].text;
    slider.value = `${frame}`;
    back.ariaDisabled = `${frame === 0}`;
    forward.ariaDisabled = `${frame === last}`;
    state.replaceChildren(...stateView(story, frame));
    revealRecords(state);
    timeline.select(frame, line ?? (frame === problem?.frame ? failedLine : undefined));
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

  return { element, show, press };
}
