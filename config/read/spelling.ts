// Formats give Kafka's keys names of their own. A fix finds them on the line that a value came from.

import type { Slot } from "../declaration.ts";
import { readNeighbour } from "./text.ts";

interface Written {
  readonly file: string;
  readonly line: number;
  readonly key?: string;
}

/** How to write a key that a file lacks. */
interface Addition {
  readonly key: string;
  readonly file: string;
  readonly line?: number;
  /** The key on that line, in whose manner the new one is written. */
  readonly beside?: string;
  /** The map, block or option that takes the key, in the resource or command that has that line. */
  readonly within?: string;
}

const NAME = /[A-Za-z_][\w.-]{0,120}/g;
const PAIR = /([A-Za-z_][\w.-]{0,120})["']?\s*[:=]\s*["']?([\w.$-]*)/g;
const YAML_KEY = /^(\s*(?:- +)?)["']?([\w.-]+)["']?\s*:(?:\s|$)/;
const ALL_ACKS: readonly [weaker: RegExp, all: string][] = [
  [/\.(WaitForLocal|NoResponse)\b/, "WaitForAll"],
  [/\.Require(One|None)\b/, "RequireAll"],
  [/\.(LeaderAck|NoAck)\(/, "AllISRAcks"],
  [/\bAcks\.(Leader|None)\b/, "All"],
  [/\bAcknowledge\.N?ONE\b/, "ALL"],
];
const LONGEST_LINE = 2000;

const letters = (key: string): string => key.toLowerCase().replace(/[^a-z\d]/g, "");

/** Reads each file once. Standard input and a tool's output cannot be read again, so there a key keeps Kafka's name. */
export class Speller {
  readonly #files = new Map<string, Promise<string[]>>();

  /** The name under which `written` gives Kafka's `key` its `value`, if the line shows one. */
  async spell(written: Written, key: string, value?: unknown): Promise<string | undefined> {
    const lines = await this.#lines(written.file);
    const at = written.line - 1;
    const name = nameOn(lines, at, key, value);
    // A value may be written away from its key, in a variable.
    const isHere = (last: string): boolean =>
      lines.slice(Math.max(0, at - 1), at + 2).some((line) => line.includes(last));
    if (written.key && (name === undefined || isHere(written.key.split(".").at(-1) ?? ""))) return written.key;
    // Short names, as `replicas` is, mean nothing without their parents.
    const isNested = name !== undefined && /\.ya?ml$/i.test(written.file) && /^[a-z][^.]*$/.test(name);
    return isNested && YAML_KEY.exec(lines[at])?.[2] === name ? [...parentsOf(lines, at), name].join(".") : name;
  }

  /** Undefined if nothing shows where the format takes such a key. */
  async add(slot: Slot, key: string): Promise<Addition | undefined> {
    const { file, line, names, prefix, siblings = [] } = slot;
    const parents = slot.isRelative && line ? parentsOf(await this.#lines(file), line - 1) : [];
    if (names?.[key]) return { key: [...parents, names[key]].join("."), file, line };
    for (const { key: own, origin } of siblings) {
      const beside = await this.spell(origin, own);
      const spelt = beside && inMannerOf(beside, own, key, prefix);
      if (!spelt) continue;
      const text = (await this.#lines(origin.file))[origin.line - 1] ?? "";
      const within = text.includes("--override") ? "--override" : undefined;
      return { key: spelt, file: origin.file, line: origin.line, beside, within };
    }
    const within = slot.within && [...parents, slot.within].join(".");
    if (within === undefined && !file.endsWith(".properties")) return undefined;
    return { key: prefix ? prefix + asVariable(key) : key, file, line, within };
  }

  /** Source code has a constant or a number where a configuration file says acks=all. */
  async allAcks({ file, line }: Written): Promise<string> {
    const text = (await this.#lines(file))[line - 1] ?? "";
    const named = ALL_ACKS.find(([weaker]) => weaker.test(text))?.[1];
    return (
      named ??
      (/\.(go|[cm]?[jt]sx?|py|rb|cs|rs)$/.test(file) && /acks\W{1,4}(?<!["'])[01]\b/i.test(text) ? "-1" : "all")
    );
  }

  #lines(file: string): Promise<string[]> {
    const read = (): Promise<string[]> => readNeighbour(".", file).then((input) => input?.text.split("\n") ?? []);
    const lines = this.#files.get(file) ?? read().catch(() => []);
    this.#files.set(file, lines);
    return lines;
  }
}

const asVariable = (key: string): string => key.toUpperCase().replaceAll(".", "_");

function inMannerOf(spelling: string, own: string, key: string, prefix: string | undefined): string | undefined {
  if (spelling.endsWith(own)) return spelling.slice(0, -own.length) + key;
  return spelling.endsWith(asVariable(own)) ? (prefix ?? spelling.slice(0, -own.length)) + asVariable(key) : undefined;
}

function nameOn(lines: readonly string[], at: number, key: string, value: unknown): string | undefined {
  const text = lines[at]?.length <= LONGEST_LINE ? lines[at].replace(/\s#.*/, "").replaceAll("\\n", " ") : "";
  const named = (content: string): string | undefined =>
    content.match(NAME)?.find((name) => letters(name).endsWith(letters(key)));
  const pairs = [...text.matchAll(PAIR)].filter((pair) => pair[2].toLowerCase() === String(value));
  const name = named(text) ?? (pairs.length === 1 ? pairs[0][1] : undefined);
  // Kubernetes puts a variable's name on a line of its own.
  if (/^\s*(- +)?value:/.test(text)) return named(lines[text.includes("- ") ? at + 1 : at - 1] ?? "");
  if (name !== "default") return name;
  const variable = lines.slice(0, at + 1).findLast((line) => /^variable\s/.test(line));
  return variable ? `var.${/[\w-]+(?="?\s*\{)/.exec(variable)?.[0]}` : name;
}

function parentsOf(lines: readonly string[], at: number): string[] {
  const parents: string[] = [];
  let depth = YAML_KEY.exec(lines[at])?.[1].length ?? 0;
  for (let index = at - 1; index >= 0 && depth > 0; index--) {
    const [, margin, name] = YAML_KEY.exec(lines[index]) ?? [];
    if (name === undefined || margin.length >= depth) continue;
    parents.unshift(name);
    depth = margin.length;
  }
  return parents;
}
