// Where `run` and `conform` get their scenarios: files, folders, the caller's text, or those that come with isrcheck.

import { existsSync, readdirSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import * as z from "zod";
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

/** A folder stands for the files in and below it that have this extension. */
export function filesAt(path: string, extension = ".scenario"): string[] {
  if (!existsSync(path) || !statSync(path).isDirectory()) return [path];
  const names = readdirSync(path, { recursive: true, encoding: "utf8" }).filter((name) =>
    name.toLowerCase().endsWith(extension),
  );
  if (names.length === 0) throw new InputError(`this folder holds no ${extension} file`, { file: path });
  return names.sort().map((name) => join(path, name));
}

export async function readSource(source: ScenarioSource): Promise<[text: string, file: string]> {
  return typeof source === "string" ? [await readText(source), source] : [source.text, source.name ?? "scenario"];
}

export async function* readSources(sources: readonly ScenarioSource[]): AsyncGenerator<[text: string, file: string]> {
  const all = sources.flatMap((source): ScenarioSource[] => (typeof source === "string" ? filesAt(source) : [source]));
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
