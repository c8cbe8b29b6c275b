// The same inputs under each release of a list.

import { distinctWarnings, type Warning } from "../../config/configuration.ts";
import type { Pair } from "../../config/read/flags.ts";
import { KEYS } from "../../config/values.ts";
import { InputError } from "../../settings/input-error.ts";
import { isSince, parseRelease } from "../../settings/releases.ts";
import { parseList } from "../../settings/setting-values.ts";
import type { Inputs } from "../inputs.ts";
import { type SettingsOptions, typedRelease } from "../settings.ts";

/** The releases, oldest first, if the settings give a list of them. */
export function listedReleases(options: Pick<SettingsOptions, "settings">): string[] | undefined {
  const text = typedRelease(options);
  if (!text?.includes(",")) return undefined;
  const releases = parseList("the list of Kafka releases", text).map(parseRelease);
  const twice = releases.find((release, index) => releases.indexOf(release) < index);
  if (twice)
    throw new InputError(`the list of Kafka releases has ${twice} twice; a release stands for all of its patches`);
  return releases.sort((a, b) => (isSince(a, b) ? 1 : -1));
}

function statesZooKeeper({ configuration }: Inputs): boolean {
  return configuration.topics.some(
    ({ settings: { mode } }) => mode?.value === "zookeeper" && !["default", "flag"].includes(mode.origin.kind),
  );
}

/** A warning that holds under only some of the releases names those. */
function mergeWarnings(releases: readonly string[], all: readonly Inputs[]): Warning[] {
  const lists = all.map(({ configuration }) => configuration.warnings);
  const keys = lists.map((list) => new Set(list.map((warning) => JSON.stringify(warning))));
  return distinctWarnings(lists.flat()).map((warning) => {
    const some = releases.filter((_, index) => keys[index].has(JSON.stringify(warning)));
    if (some.length === releases.length) return warning;
    return { ...warning, message: `with Kafka ${some.join(" and ")}: ${warning.message}` };
  });
}

/** `resolve` gives the inputs with these settings on top of the user's. */
export function underEachRelease(
  releases: readonly string[],
  resolve: (settings: readonly Pair[]) => Inputs,
): { each: Inputs[]; warnings: Warning[] } {
  const each: Inputs[] = [];
  const migrated: Warning[] = [];
  for (const release of releases) {
    // Such a cluster can get to 4.0 only by moving to KRaft first.
    const migrates = isSince(release, "4.0") && each.some(statesZooKeeper);
    const message = `Kafka ${release} has no ZooKeeper mode, so it is judged as if the cluster had moved to KRaft with the same settings`;
    if (migrates) migrated.push({ message });
    try {
      each.push(resolve([[KEYS.kafka, release], ...(migrates ? [[KEYS.mode, "kraft"] as const] : [])]));
    } catch (error) {
      if (!(error instanceof InputError) || each.length === 0 || error.reason.includes(`Kafka ${release}`)) throw error;
      throw new InputError(`with Kafka ${release}: ${error.reason}`, error.place);
    }
  }
  return { each, warnings: [...migrated, ...mergeWarnings(releases, each)] };
}
