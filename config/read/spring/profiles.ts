import { InputError } from "../../../settings/input-error.ts";
import type { Setting } from "../yaml/settings.ts";
import { placeOfTree } from "../yaml/tree.ts";
import type { SpringDocument } from "./documents.ts";
import { resolvePlaceholders } from "./placeholders.ts";

const CONDITION = /^spring\.(config\.activate\.on[-_]?profile|profiles)(\.\d+)?$/i;
const TOKEN = /[!&|(),]|[^\s!&|(),]+/g;
const MAX_TOKENS = 200;

function conditionsOf(document: SpringDocument): Setting[] {
  return document.filter(({ key, text }) => CONDITION.test(key) && text.trim() !== "");
}

/** The sets of active profiles that a document's condition names: each alone, or all that an & joins. */
export function profilesNamed(document: SpringDocument): string[][] {
  return conditionsOf(document).flatMap(({ text }) => {
    const tokens: string[] = text.match(TOKEN) ?? [];
    const isName = (token: string): boolean => !/^[!&|(),]$/.test(token);
    const wanted = tokens.filter((token, index) => isName(token) && tokens[index - 1] !== "!");
    if (!tokens.includes("&")) return tokens.filter(isName).map((name) => [name]);
    return wanted.length > 0 ? [wanted] : [];
  });
}

export function applies(document: SpringDocument, active: readonly string[]): boolean {
  const conditions = conditionsOf(document);
  return conditions.length === 0 || conditions.some((condition) => holds(condition, active));
}

/** The names that a key lists, with commas or as items. A later document's list replaces an earlier one's. */
export function listed(settings: readonly Setting[], name: string): string[] {
  const properties = new Map(settings.map((setting) => [setting.key, setting]));
  const all = settings.filter(({ key }) => key.replace(/\.\d{1,3}$/, "") === name);
  const start = all.findLastIndex(({ key }) => key === name || key === `${name}.0`);
  return all
    .slice(Math.max(start, 0))
    .flatMap(({ text }) => resolvePlaceholders(text, properties).text.split(","))
    .map((profile) => profile.trim())
    .filter((profile) => /^[\w.-]{1,100}$/.test(profile));
}

/** The profiles with which the application starts when nothing outside it chooses any. */
export function startingProfiles(settings: readonly Setting[]): string[] {
  const lists = ["active", "default"].map((key) => listed(settings, `spring.profiles.${key}`));
  return lists.find((names) => names.length > 0) ?? ["default"];
}

export function groupsNamed(settings: readonly Setting[]): string[] {
  return [...new Set(settings.flatMap(({ key }) => /^spring\.profiles\.group\.([^.]+)/.exec(key)?.[1] ?? []))];
}

/** All that are active with these, weakest first: included profiles lead, and a group's members follow it. */
export function expand(names: readonly string[], settings: readonly Setting[]): string[] {
  const active = new Set<string>();
  const add = (name: string): void => {
    if (active.has(name) || active.size > MAX_TOKENS) return;
    active.add(name);
    for (const member of listed(settings, `spring.profiles.group.${name}`)) add(member);
  };
  for (const name of [...listed(settings, "spring.profiles.include"), ...names]) add(name);
  return [...active];
}

/** Spring allows no mix of & and | without brackets, so neither needs precedence. */
function holds(condition: Setting, active: readonly string[]): boolean {
  const tokens: string[] = condition.text.match(TOKEN) ?? [];
  const malformed = (): InputError => new InputError("the profile expression is malformed", placeOfTree(condition));
  const operand = (): boolean => {
    const token = tokens.shift();
    if (token === "!") return !operand();
    if (token === undefined || /^[&|),]$/.test(token)) throw malformed();
    if (token !== "(") return active.includes(token);
    const value = expression();
    if (tokens.shift() !== ")") throw malformed();
    return value;
  };
  const expression = (): boolean => {
    let value = operand();
    while (/^[&|,]$/.test(tokens[0] ?? "")) {
      const [operator, next] = [tokens.shift(), operand()];
      value = operator === "&" ? value && next : value || next;
    }
    return value;
  };
  if (tokens.length > MAX_TOKENS) throw malformed();
  const value = expression();
  if (tokens.length > 0) throw malformed();
  return value;
}
