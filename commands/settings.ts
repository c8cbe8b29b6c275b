// The `settings` and `assume` options, which most commands take.

import * as z from "zod";
import type { Warning } from "../config/configuration.ts";
import { type Pair, readFlags } from "../config/read/flags.ts";
import { KEYS, type Values, withoutOrigins } from "../config/values.ts";
import { racksAsTyped } from "../settings/broker-ids.ts";
import { formatValue } from "../settings/format.ts";
import { releaseNote } from "../settings/releases.ts";
import type { Acks, Settings } from "../settings/settings.ts";
import { type Assignment, parseSetting, SETTING_ROWS, SETTINGS } from "../settings/table.ts";
import { callback, optionsOf, parseArgument, plainObject } from "./options.ts";

export type NamedSettings = Omit<Settings, "acks"> & { readonly acks: Acks | 0 | 1 | -1 };

/** Settings by the names that results use, or by Kafka's own keys, such as `min.insync.replicas`. */
export type SettingsInput<Named = NamedSettings> =
  Partial<Named> | (Partial<Named> & { readonly [key: `${string}.${string}`]: string | number | boolean | undefined });

const SCALAR = z.union([z.string(), z.number(), z.boolean()], "a string, a number or a boolean");
/** As a number, 0.10 would be 0.1. */
const RELEASE = z.string('a string, such as "4.0"');
const RELEASE_LIST = z.array(RELEASE).min(1, "a release, or a list of at least one");

const LISTS = ["without", "repairs", "replicas", "otherBrokers", "isr", "eligible", "down"];

function spell(name: string, key: string, value: unknown): string {
  if (key === "flushMessages" && value === null) return formatValue(SETTINGS[key], value);
  if (Array.isArray(value) && (key === "racks" || key === "controllers")) return value.join(",");
  if (Array.isArray(value) && key === "kafka") return parseArgument(`${name}.${key}`, RELEASE_LIST, value).join(",");
  if (Array.isArray(value) && LISTS.includes(key)) return value.join(",") || "none";
  return `${parseArgument(`${name}.${key}`, key === "kafka" ? RELEASE : SCALAR, value)}`;
}

const PAIRS = z.array(z.tuple([z.string(), z.unknown()])).min(1);

/** Spells settings as a file would, so that both meet the same parsers. As a list of pairs, they can repeat a key, as flags do. */
export function settingPairs<Input extends object = SettingsInput>(name: string): z.ZodType<Pair[], Input> {
  const isSettings = (given: unknown): boolean => PAIRS.or(plainObject()).safeParse(given).success;
  return z
    .custom<Input>(isSettings, "a plain object")
    .transform((given) =>
      (PAIRS.safeParse(given).data ?? Object.entries(given))
        .filter(([key, value]) => value !== undefined && !(key === "racks" && value === null))
        .map(
          ([key, value]): Pair => [
            SETTING_ROWS.find(({ field }) => field === key)?.key ?? key,
            spell(name, key, value),
          ],
        ),
    );
}

export const SETTINGS_OPTIONS = optionsOf({
  /** These beat every file. */
  settings: settingPairs("settings"),
  /** These fill what nothing else gives. */
  assume: settingPairs("assume"),
  /** Hears of each warning as it arises, which may be long before there is a result. */
  onWarning: callback<(warning: Warning) => void>(),
});

export type SettingsOptions = z.output<typeof SETTINGS_OPTIONS>;

/** What was typed for `kafka`, which may be a list, or name a patch. */
export function typedRelease({ settings }: Pick<SettingsOptions, "settings">): string | undefined {
  return settings?.findLast(([key]) => key === KEYS.kafka)?.[1];
}

/** Without a configuration file, the internal topics' keys mean nothing. */
function modelSettings(values: Values): Partial<Settings> {
  const {
    defaultReplicationFactor,
    offsetsReplicationFactor,
    transactionReplicationFactor,
    transactionMinIsr,
    rackedBrokers,
    ...settings
  } = withoutOrigins(values);
  if (settings.racks) Object.assign(settings, { racks: racksAsTyped(settings.racks, values.rackedBrokers?.value) });
  return defaultReplicationFactor === undefined
    ? settings
    : { replicationFactor: defaultReplicationFactor, ...settings };
}

interface GivenSettings<T> {
  readonly overrides: T;
  readonly assumptions: T;
  readonly warnings: readonly Warning[];
}

/** For commands that read no configuration file. */
export function readSettings({
  settings = [],
  assume = [],
  onWarning,
}: SettingsOptions): GivenSettings<Partial<Settings>> {
  const warnings: Warning[] = [];
  const read = readFlags(settings, assume, warnings);
  const [overrides, assumptions] = [read.overrides, read.assumptions].map(modelSettings);
  const kafka = overrides.kafka ?? assumptions.kafka;
  const message = kafka && releaseNote(kafka);
  if (message) warnings.push({ message });
  for (const warning of warnings) onWarning?.(warning);
  return { overrides, assumptions, warnings };
}

/** Settings that are an argument of their own, and not an option. */
export function parseSettings(name: string, given: unknown): Partial<Settings> {
  return readSettings({ settings: parseArgument(name, settingPairs(name), given) }).overrides;
}

/** With the timers that only scenarios have. */
export function scenarioSettings(options: SettingsOptions): GivenSettings<Assignment> {
  const { overrides, assumptions, warnings } = readSettings(options);
  const withTimers = (settings: Assignment, pairs: readonly Pair[] = []): Assignment =>
    Object.assign({}, ...pairs.map((pair) => parseSetting(...pair)), settings);
  return {
    overrides: withTimers(overrides, options.settings),
    assumptions: withTimers(assumptions, options.assume),
    warnings,
  };
}

/** The flags that give these settings again. */
export function pairFlags({ settings = [], assume = [] }: SettingsOptions): string[] {
  return Object.entries({ "--set": settings, "--assume": assume }).flatMap(([flag, pairs]) =>
    pairs.flatMap((pair) => [flag, pair.join("=")]),
  );
}
