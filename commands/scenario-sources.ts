// Where `run` and `conform` get their scenarios: files, folders, the caller's text, or those that come with isrcheck.

import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, extname, join } from "node:path";
import * as z from "zod";
import { whyUnreadable } from "../config/read/files.ts";
import { readText } from "../config/read/text.ts";
import { ModelTarget } from "../scenario/model-target.ts";
import { parseScenario } from "../scenario/parse.ts";
import { runScenario } from "../scenario/run.ts";
import { InputError } from "../settings/input-error.ts";
import type { Assignment } from "../settings/table.ts";
import { optionsOf, parseOptions, TEXT } from "./options.ts";
import { type SettingsInput, scenarioSettings, settingPairs } from "./settings.ts";

export const SCENARIO_SOURCE = z.union([TEXT, z.object({ name: TEXT.optional(), text: TEXT })], "a path or { text }");

/** The path of a scenario file, or a scenario's text. */
export type ScenarioSource = z.input<typeof SCENARIO_SOURCE>;

/** A part of a folder that cannot be read, and may hold a scenario. */
export interface Unread {
  readonly file: string;
  readonly reason: string;
}

type OnUnread = (unread: Unread) => void;

const refuse: OnUnread = ({ file, reason }) => {
  throw new InputError(reason, { file });
};

/** Links can lead to one folder twice, or round in a circle. */
function* filesBelow(path: string, extension: string, seen: Set<string>, unread: Unread[]): Generator<string> {
  const wanted = path.toLowerCase().endsWith(extension);
  try {
    const real = realpathSync.native(path);
    if (!statSync(real).isDirectory()) {
      if (wanted) yield path;
    } else if (!seen.has(real)) {
      seen.add(real);
      for (const name of readdirSync(path).sort()) yield* filesBelow(join(path, name), extension, seen, unread);
    }
  } catch (error) {
    const { refusal, isBrokenLink } = whyUnreadable(path, error);
    if (wanted || !(isBrokenLink || extname(path)) || isFolder(path)) unread.push({ file: path, reason: refusal });
  }
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** A folder stands for the files in and below it that have this extension. */
export function filesAt(path: string, extension = ".scenario", onUnread = refuse): string[] {
  if (!isFolder(path)) return [path];
  const unread: Unread[] = [];
  const files = [...filesBelow(path, extension, new Set(), unread)];
  unread.forEach(files.length > 0 ? onUnread : refuse);
  if (files.length === 0) throw new InputError(`this folder holds no ${extension} file`, { file: path });
  return files.sort();
}

export async function readSource(source: ScenarioSource): Promise<[text: string, file: string]> {
  return typeof source === "string" ? [await readText(source), source] : [source.text, source.name ?? "scenario"];
}

export async function* readSources(
  sources: readonly ScenarioSource[],
  onUnread?: OnUnread,
): AsyncGenerator<[text: string, file: string]> {
  const all = sources.flatMap((source): ScenarioSource[] =>
    typeof source === "string" ? filesAt(source, ".scenario", onUnread) : [source],
  );
  for (const source of all) yield readSource(source);
}

async function holdsUnder(file: string, settings: Assignment): Promise<boolean> {
  const text = await readText(file);
  try {
    return (await runScenario(parseScenario(text, file, settings), new ModelTarget())).status === "pass";
  } catch (error) {
    // It needs a feature that the release lacks.
    if (error instanceof InputError) return false;
    throw error;
  }
}

export async function bundledScenarios(given: { readonly settings?: SettingsInput }): Promise<string[]> {
  const options = parseOptions("bundledScenarios", optionsOf({ settings: settingPairs("settings") }), given);
  const root = dirname(createRequire(import.meta.url).resolve("isrcheck/package.json"));
  const files = filesAt(join(root, "test", "scenarios"));
  if (!options.settings) return files;
  const { overrides } = scenarioSettings(options);
  const holds = await Promise.all(files.map((file) => holdsUnder(file, overrides)));
  return files.filter((_, index) => holds[index]);
}
