import type { StoryLink } from "../html/page.ts";

export type Child = Node | string | false | undefined;

/** The only way that the viewer makes elements. Strings become text nodes, so no name can become markup. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  if (className !== "") element.className = className;
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

export function classes(flags: Record<string, boolean | undefined>): string {
  return Object.keys(flags)
    .filter((name) => flags[name])
    .join(" ");
}

export function link(href: string, className: string, ...children: Child[]): HTMLAnchorElement {
  return Object.assign(el("a", className, ...children), { href });
}

export function storyLinks(links: readonly StoryLink[] = []): Child {
  const anchors = links.map(({ label, story }) => link(`#story=${story}`, "", `${label} →`));
  return anchors.length > 0 && el("span", "links", ...anchors);
}

export function button(className: string, onclick: () => void, ...children: Child[]): HTMLButtonElement {
  return Object.assign(el("button", className, ...children), { type: "button", onclick });
}

/** The page's policy forbids style attributes, but not properties set from here. */
export function withVariables<Target extends HTMLElement>(
  element: Target,
  variables: Record<string, number | string>,
): Target {
  for (const [name, value] of Object.entries(variables)) element.style.setProperty(`--${name}`, `${value}`);
  return element;
}

/** A card of terms, each with its meaning; or nothing, if there are none. */
export function definitions(kind: string, title: string, pairs: readonly (readonly [string, Child])[]): Child {
  const rows = pairs.map(([term, meaning]) => el("div", "", el("dt", "", term), el("dd", "", meaning)));
  return rows.length > 0 && el("section", `${kind} card`, el("h2", "", title), el("dl", "", ...rows));
}
