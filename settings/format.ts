import { completeSettings, type Settings } from "./settings.ts";
import { FLAG_ORDER, MAIN_SETTINGS, SETTING_ROWS, type SettingRow } from "./table.ts";

const ALWAYS_SHOWN: readonly (keyof Settings)[] = [...MAIN_SETTINGS, "kafka"];

export function formatValue(row: Pick<SettingRow, "format">, value: unknown): string {
  return row.format?.(value) ?? `${value}`;
}

/** NAME=VALUE for the main settings, the release, those of `also`, and whichever others are not at their default. */
export function settingWords(settings: Settings, rows: readonly SettingRow[], ...also: (keyof Settings)[]): string[] {
  const always = [...ALWAYS_SHOWN, ...also];
  return rows
    .filter((row) => always.includes(row.field) || `${settings[row.field]}` !== `${row.default(settings)}`)
    .map((row) => `${row.flag?.name ?? row.key}=${formatValue(row, settings[row.field])}`);
}

/** The flags that give exactly these settings. */
export function settingsFlags(settings: Partial<Settings>): string[] {
  return FLAG_ORDER.filter(({ field }) => settings[field] !== undefined).flatMap((row) => {
    const text = formatValue(row, settings[row.field]);
    if (text === "") return [];
    return row.flag ? [`--${row.flag.name}`, text] : ["--set", `${row.key}=${text}`];
  });
}

/** The main settings and the release, and whatever else differs from the defaults that follow from those. */
export function essentialSettings(settings: Settings): Partial<Settings> {
  const main = Object.fromEntries(ALWAYS_SHOWN.map((field) => [field, settings[field]]));
  const implied = completeSettings(main);
  const others = SETTING_ROWS.filter(({ field }) => `${settings[field]}` !== `${implied[field]}`);
  return { ...main, ...Object.fromEntries(others.map(({ field }) => [field, settings[field]])) };
}
