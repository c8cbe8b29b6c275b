// Which of Kafka's known defects apply under some settings, and which of them count as failures.

import { CATALOGUE, type KnownDefect } from "./defect-catalogue.ts";
import { InputError } from "./input-error.ts";
import { isInForce, isShipped, withRepairs } from "./safeguards.ts";
import { parseList } from "./setting-values.ts";
import type { Settings } from "./settings.ts";

export type DefectId = keyof typeof CATALOGUE;

export const KNOWN_DEFECTS: Readonly<Record<DefectId, KnownDefect>> = CATALOGUE;

export const DEFECT_IDS = Object.keys(CATALOGUE) as DefectId[];

/** The defects that Kafka has under these settings, less those that they repair. A safeguard taken away adds none. */
export function defectsOf(settings: Settings): DefectId[] {
  return DEFECT_IDS.filter((id) => {
    const { repair, needs } = KNOWN_DEFECTS[id];
    return !isShipped(repair, settings) && !isInForce(repair, settings) && (needs?.(settings) ?? true);
  });
}

export function withDefectsRepaired(settings: Settings, defects: readonly DefectId[]): Settings {
  return withRepairs(
    settings,
    defects.map((id) => KNOWN_DEFECTS[id].repair),
  );
}

/** Whether meeting this defect is a failure: by `--fail-on-defect`, or because `--without` names its repair. */
export function isFailing(
  id: DefectId,
  { without = [] }: Partial<Settings>,
  failOn: readonly DefectId[] = [],
): boolean {
  return failOn.includes(id) || without.includes(KNOWN_DEFECTS[id].repair);
}

/** Reads `all`, `none`, or ids as a list or with commas. The result is in the catalogue's order. */
export function parseDefects(key: string, given: string | readonly string[]): DefectId[] {
  const names = (typeof given === "string" ? parseList(key, given) : given).map((name) => name.trim().toLowerCase());
  if (names.some((name) => !["all", "none", ...DEFECT_IDS].includes(name)))
    throw new InputError(`${key} takes all, none, or some of ${DEFECT_IDS.join(", ")}`);
  return DEFECT_IDS.filter((id) => names.includes("all") || names.includes(id));
}

export function failOnDefectFlags(ids: readonly DefectId[] = []): string[] {
  return ids.length === 0 ? [] : ["--fail-on-defect", ids.length === DEFECT_IDS.length ? "all" : ids.join(",")];
}
