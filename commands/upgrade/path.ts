// The way from one release's settings to a later one's, one difference at a time. Each stop on it can be executed.

import { InputError } from "../../settings/input-error.ts";
import { isSince, RELEASES } from "../../settings/releases.ts";
import { type Rules, rulesFor } from "../../settings/rules.ts";
import { isInForce, SAFEGUARDS, type Safeguard, withRepairs } from "../../settings/safeguards.ts";
import { completeSettings, type Settings } from "../../settings/settings.ts";
import { SETTING_ROWS } from "../../settings/table.ts";

export interface SettingChange {
  readonly key: string;
  readonly before: unknown;
  readonly after: unknown;
}

/** A difference between two releases. `since` is the first release that has the later behaviour. */
export type Cause =
  | ({ readonly kind: "setting" } & SettingChange)
  | { readonly kind: "safeguard"; readonly safeguard: Safeguard; readonly since: string }
  /** The rules that came with a release and that no setting takes apart, so it is one or more of these. */
  | { readonly kind: "rules"; readonly rules: readonly (keyof Rules)[]; readonly since: string };

interface Stop {
  readonly settings: Settings;
  /** How it differs from the stop before. Several, where Kafka could not run with only some of them. */
  readonly causes: readonly Cause[];
}

function canRun(settings: Settings): boolean {
  try {
    completeSettings(settings);
    return true;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

function rulesThatDiffer(a: Settings, b: Settings): (keyof Rules)[] {
  const [first, second] = [rulesFor(a), rulesFor(b)];
  return (Object.keys(first) as (keyof Rules)[]).filter((rule) => first[rule] !== second[rule]);
}

/** It begins with `older` and ends with `newer`. */
export function upgradePath(older: Settings, newer: Settings): Stop[] {
  const path: Stop[] = [{ settings: older, causes: [] }];
  let current = older;
  let pending: Cause[] = [];
  const go = (settings: Settings, cause: Cause): void => {
    current = settings;
    pending.push(cause);
    if (!canRun(settings)) return;
    path.push({ settings, causes: pending });
    pending = [];
  };
  const adopt = (wanted: (field: keyof Settings) => boolean): void => {
    for (const { field, key } of SETTING_ROWS) {
      const [before, after] = [current[field], newer[field]];
      if (wanted(field) && `${before}` !== `${after}`)
        go({ ...current, [field]: after }, { kind: "setting", key, before, after });
    }
  };
  for (const since of RELEASES.filter((one) => isSince(newer.kafka, one) && !isSince(older.kafka, one))) {
    // 3.9 is the last release that has both modes.
    if (since === "4.0") adopt((field) => field === "mode");
    const next = { ...current, kafka: since };
    for (const safeguard of SAFEGUARDS.filter((one) => isInForce(one, next) && !isInForce(one, current)))
      go(withRepairs(current, [safeguard]), { kind: "safeguard", safeguard, since });
    // The cap has no safeguard to give, but a lower min ISR does the same.
    const isCapped = rulesThatDiffer(current, next).includes("minIsrCapped");
    if (isCapped && current.minInsyncReplicas > current.replicationFactor)
      go(
        { ...current, minInsyncReplicas: current.replicationFactor },
        { kind: "rules", rules: ["minIsrCapped"], since },
      );
    const rules = rulesThatDiffer(current, next).filter((rule) => rule !== "minIsrCapped");
    go(next, { kind: "rules", rules, since });
  }
  // A release that is newer than the model has the rules of the newest.
  current = { ...current, kafka: newer.kafka };
  adopt(() => true);
  return path;
}

/** The differences at which `answer` changes along the path. Halving finds each in a few executions. */
export async function findCauses(
  path: readonly Stop[],
  answer: (stop: Settings) => Promise<unknown>,
): Promise<Cause[]> {
  const at = async (index: number): Promise<string> => JSON.stringify(await answer(path[index].settings));
  const between = async (low: number, high: number, before: string, after: string): Promise<readonly Cause[]> => {
    if (before === after) return [];
    if (high === low + 1) return path[high].causes;
    const middle = (low + high) >> 1;
    const there = await at(middle);
    return [...(await between(low, middle, before, there)), ...(await between(middle, high, there, after))];
  };
  return [...(await between(0, path.length - 1, await at(0), await at(path.length - 1)))];
}
