import type * as z from "zod";
import { OptionError } from "../../settings/input-error.ts";
import { SHARD } from "../fuzz/shards.ts";
import { budget, callback, listOf, optionsOf, parseOptions, SEARCH, TEXT } from "../options.ts";
import { SETTINGS_OPTIONS } from "../settings.ts";

const { workers, ...ONE_THREAD } = SEARCH;

const OPTIONS = optionsOf({
  ...SETTINGS_OPTIONS.shape,
  ...ONE_THREAD,
  onProgress: callback<(message: string) => void>(),
  /** Paths of reports, or of folders of them, whose events are compared in place of generated ones. */
  reports: listOf(TEXT),
  /** Generated for each run unless given, as are the settings. */
  faults: budget("faults"),
  /** Compare only the runs whose index mod N is I, given as `"I/N"`. It needs `seed`. */
  shard: SHARD,
  /** A folder in which to save each schedule that agrees, with what Kafka showed. */
  record: TEXT,
});

export type EmbeddedConformOptions = z.input<typeof OPTIONS>;
export type Options = z.output<typeof OPTIONS>;

export function readOptions(given: EmbeddedConformOptions): Options {
  const live = ["workers", "timeScale"].find((key) => Object(given)[key] !== undefined);
  if (live)
    throw new OptionError(`${live} is for live brokers; Kafka's classes run on one thread and no clock`, [live]);
  const options = parseOptions("conform", OPTIONS, given);
  const first = (...keys: (keyof Options)[]) => keys.find((key) => options[key] !== undefined);
  const idle = options.reports && first("seed", "run", "runs", "faults", "shard");
  if (idle) throw new OptionError(`${idle} is for generated schedules, so it cannot go with reports`, [idle]);
  const part = options.seed === undefined && first("run", "shard");
  if (part) throw new OptionError(`${part} needs the seed that it belongs to`, [part, "seed"]);
  if (options.run !== undefined && options.shard)
    throw new OptionError("give run or shard, not both", ["run", "shard"]);
  return options;
}
