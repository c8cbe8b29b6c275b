// Nothing shows which application an image holds, so each is judged under every profile that a deployment chooses.

import { parse, resolve, sep } from "node:path";
import type { Warning } from "../../configuration.ts";
import type { ProfileChoice } from "../../declaration.ts";
import type { Setting } from "../yaml/settings.ts";
import { filesOf, type Profiles } from "./layers.ts";

interface Chosen {
  readonly label: string;
  readonly settings: readonly Setting[];
  /** Its own file is among the inputs, and is judged by itself. */
  readonly isJudged: boolean;
  readonly warning: Warning;
}

/** The choices that give an application other settings than the profiles that its files name. `inputs` are the given paths. */
export async function chosenProfiles(
  { profiles, used, starting, under }: Profiles,
  choices: readonly ProfileChoice[],
  inputs: readonly string[],
): Promise<Chosen[]> {
  if (choices.length === 0) return [];
  const active = choices.filter(({ isIncluded }) => !isIncluded);
  const joined = choices
    .filter(({ isIncluded }) => isIncluded)
    .flatMap((choice) =>
      [starting, ...active.map(({ names }) => names)].map((names) => ({
        ...choice,
        names: [...choice.names, ...names],
      })),
    );
  const isInput = (path: string): boolean => inputs.some((input) => (path + sep).startsWith(resolve(input) + sep));
  const seen = new Set([...profiles.values()].map((settings) => JSON.stringify(settings)));
  const chosen: Chosen[] = [];
  for (const { names, file, line } of [...active, ...joined]) {
    const { settings, own } = await under(names);
    const key = JSON.stringify(settings);
    if (seen.has(key)) continue;
    seen.add(key);
    const label = names.join(" & ");
    const isJudged = filesOf(own).some(
      (path) => parse(path).name === `application-${label}` && isInput(path) && !used.includes(path),
    );
    const message = `each application is judged under this choice of profile too: ${label}`;
    chosen.push({ label, settings, isJudged, warning: { message, file, line } });
  }
  return chosen;
}
