// Flags become the library's options. The library checks them, so text that is no number goes to it as text.

import { Option } from "commander";
import type { Pair } from "../config/read/flags.ts";
import { InputError, type OptionError } from "../settings/input-error.ts";
import { parseDuration, parseList } from "../settings/setting-values.ts";
import { type Flags, SETTING_FLAGS } from "./flags.ts";

const BOUNDS = { writes: "maxWrites", faults: "maxFaults", states: "maxStates" };

function integer(text: string): number | string {
  return /^[+-]?\d+$/.test(text.trim()) ? Number(text) : text;
}

/** The flags whose option is not their text under their name. */
const CONVERSIONS: Record<string, (text: string) => object> = {
  run: (text) => ({ run: integer(text) }),
  runs: (text) => ({ runs: integer(text) }),
  workers: (text) => ({ workers: integer(text) }),
  time: (text) => ({ timeMs: parseDuration("--time", text) }),
  timeout: (text) => ({ timeoutMs: parseDuration("--timeout", text) }),
  timeScale: (text) => ({ timeScale: Number(text) || text }),
  property: (text) => ({ properties: parseList("--property", text) }),
  stop: (text) => ({ stop: parseList("--stop", text).map(integer) }),
  require: (text) => ({ require: parseList("--require", text) }),
  writableWith: (text) => ({ writableWith: integer(text.trim().toLowerCase()) }),
};

function flagOf(option: string): string {
  const whole = option.replace(/\[\d+\]$/, "");
  const name = whole.replace("properties", "property").replace(/Ms$/, "").replace("exhaustive.", "max-");
  return `${whole === option ? "" : "each of "}--${name.replace(/[A-Z]/g, "-$&").toLowerCase()}`;
}

/** The library's complaint, in the words that the user typed. */
export function withFlagNames({ reason, options }: OptionError): InputError {
  return new InputError(options.reduce((text, option) => text.replace(option, flagOf(option)), reason));
}

function splitPair(flag: string, text: string): Pair {
  const at = text.indexOf("=");
  if (at < 1) throw new InputError(`${flag} takes KEY=VALUE, such as flush.messages=1`);
  return [text.slice(0, at).trim(), text.slice(at + 1)];
}

/** With `withAxes`, the settings flags that take lists become a matrix's axes. */
export function readOptions(flags: Flags, withAxes: boolean): { options: object; axes: object } {
  const { format, html, verbose, set = [], assume, exhaustive, ...others } = flags;
  const texts = new Map(Object.entries(others as Record<string, string>));
  const take = (name: string): string[] => {
    const text = texts.get(name);
    texts.delete(name);
    return text === undefined ? [] : [text];
  };
  // The last pair for a setting counts, so its own flag beats --set.
  const settings = set.map((text) => splitPair("--set", text));
  const axes: Record<string, string[]> = {};
  for (const { name, axis } of SETTING_FLAGS) {
    for (const text of take(new Option(`--${name}`).attributeName())) {
      if (withAxes && axis) axes[name] = parseList(`--${name}`, text);
      else settings.push([name, text]);
    }
  }
  const bounds = Object.entries(BOUNDS).flatMap(([bound, name]) => take(name).map((text) => [bound, integer(text)]));
  if (!exhaustive && bounds.length > 0)
    throw new InputError("--max-writes, --max-faults and --max-states bound --exhaustive, which is not given");
  const options = Object.assign(
    {},
    settings.length > 0 && { settings },
    assume && { assume: assume.map((text) => splitPair("--assume", text)) },
    exhaustive && { exhaustive: Object.fromEntries(bounds) },
    ...[...texts].map(([name, text]) => CONVERSIONS[name]?.(text) ?? { [name]: text }),
  );
  return { options, axes };
}
