import type { Card, Fact } from "../html/page.ts";
import { type Child, el, storyLinks } from "./dom.ts";

function badge(tone: Card["tone"]): Child {
  return tone && el("span", `badge ${tone}`, `${tone.toUpperCase()} `);
}

function withCode(text: string, code?: string): Child[] {
  if (!code) return [text];
  return text.split(code).flatMap((part, index) => [index > 0 && el("code", "", code), part]);
}

/** A label that repeats, as in a list of edits, is given once. */
function factList(kind: string, facts: readonly Fact[]): Child {
  const rows = facts.map(({ label, text, code, items, tone, links }, index) =>
    el(
      "div",
      "",
      el("dt", "", label !== facts[index - 1]?.label && label),
      el(
        "dd",
        "",
        badge(tone),
        ...withCode(text, code),
        items && el("ul", "", ...items.map((item) => el("li", "", item))),
        storyLinks(links),
      ),
    ),
  );
  return rows.length > 0 && el("dl", kind, ...rows);
}

export function cardView({ title, tone, settings, verdicts = [], fix = [], notes }: Card): HTMLElement {
  return el(
    "section",
    `group card ${tone ?? ""}`,
    el("header", "", el("h2", "", badge(tone), title), settings && el("code", "quiet", settings)),
    factList("verdicts", verdicts),
    fix.length > 0 && el("section", "fix", el("h3", "", "What to change"), factList("", fix)),
    factList("", notes),
  );
}
