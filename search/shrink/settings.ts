// Shrinking settings alone, towards Kafka's defaults.

import { InputError } from "../../settings/input-error.ts";
import { completeSettings, type Settings } from "../../settings/settings.ts";
import type { Shrinker } from "./shrink.ts";

const DEFAULTS = Object.entries(completeSettings({}));
const COUNTS = ["replicationFactor", "minInsyncReplicas", "brokers"] as const;

function defaultsUnlike(settings: Settings): typeof DEFAULTS {
  return DEFAULTS.filter(([key, value]) => `${value}` !== `${settings[key as keyof Settings]}`);
}

export function settingsShrinker(pinned: Partial<Settings>): Shrinker<Settings> {
  const plainer = (settings: Settings): Settings[] =>
    [...defaultsUnlike(settings), ...COUNTS.map((key) => [key, settings[key] - 1] as const)]
      .filter(([key]) => !(key in pinned))
      .map(([key, value]) => ({ ...settings, [key]: value }));
  return {
    passes: [plainer],
    test(settings) {
      try {
        return completeSettings(settings);
      } catch (error) {
        if (error instanceof InputError) return undefined;
        throw error;
      }
    },
    order: (settings) => [defaultsUnlike(settings).length, ...COUNTS.map((key) => settings[key])],
  };
}
