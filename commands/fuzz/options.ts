import * as z from "zod";
import { type PropertyId, selectProperties } from "../../properties/property.ts";
import type { Settings } from "../../settings/settings.ts";
import { MODEL_OR_EMBEDDED } from "../embedded.ts";
import { budget, FAIL_ON_DEFECT, listOf, OWN_PROPERTIES, optionsOf, parseAs, SEARCH } from "../options.ts";
import { SETTINGS_OPTIONS } from "../settings.ts";
import { SHARD } from "./shards.ts";

export const FUZZ_OPTIONS = optionsOf({
  ...SETTINGS_OPTIONS.shape,
  ...SEARCH,
  on: MODEL_OR_EMBEDDED,
  /** Generated for each run unless given, as are the settings. */
  faults: budget("faults"),
  /** Which of our properties to check; all by default. */
  properties: listOf(
    z.custom<Exclude<PropertyId, "writable">>((id) => typeof id === "string", "a property's id"),
  ).transform(
    parseAs("properties", (name, ids: readonly string[]): readonly PropertyId[] =>
      selectProperties(`each of ${name}`, ids),
    ),
  ),
  /** The known defects that end the campaign as a violation. The others are counted. */
  failOnDefect: FAIL_ON_DEFECT,
  /** Your own properties. With any, the search stays in this thread. */
  own: OWN_PROPERTIES,
  /** Execute only the runs whose index mod N is I, given as `"I/N"`. It needs `seed` and `runs`. */
  shard: SHARD,
});

export type FuzzOptions = z.input<typeof FUZZ_OPTIONS>;

/** The options, with `settings` and `assume` read into one. */
export type Campaign = Omit<z.output<typeof FUZZ_OPTIONS>, "settings"> & {
  readonly settings?: Partial<Settings>;
  /** The version of Kafka whose classes execute the runs. */
  readonly embedded?: string;
};
