import * as z from "zod";
import { DELIVERY_GUARANTEES } from "../../config/policy/policy.ts";
import { assertWritableFolder } from "../../report/file/store.ts";
import { DEFAULT_BOUNDS } from "../../search/operations/exhaustive.ts";
import { MAX_REPLICAS } from "../../settings/table.ts";
import { INPUT_OPTIONS } from "../inputs.ts";
import { budget, FAIL_ON_DEFECT, integer, listOf, optionsOf, SEARCH } from "../options.ts";
import { type NamedSettings, type SettingsInput, settingPairs } from "../settings.ts";
import type { SearchLimits } from "./durability.ts";

const DEFAULT_SEED = "isrcheck";

/** What `check` and `matrix` share: the search, and the gate that it applies. */
export const GATE_OPTIONS = optionsOf({
  ...SEARCH,
  /** The faults that must lose nothing. */
  survive: budget("survive"),
  /** The replicas that may be down while writes go on. */
  writableWith: z.custom<number | "rack">(
    (down) => down === "rack" || integer(0, MAX_REPLICAS).safeParse(down).success,
    `"rack" or an integer from 0 to ${MAX_REPLICAS}`,
  ),
  /** The known defects that fail the gate even though they need a race. */
  failOnDefect: FAIL_ON_DEFECT,
  /** Also try every operator-level schedule, within the default bounds or these. */
  exhaustive: z.union(
    [z.boolean(), optionsOf({ writes: integer(1), faults: integer(0), states: integer(1) })],
    "true, false or an object",
  ),
});

type WithReleases = Omit<NamedSettings, "kafka"> & { readonly kafka: string | readonly string[] };

export const CHECK_OPTIONS = optionsOf({
  ...INPUT_OPTIONS.shape,
  ...GATE_OPTIONS.shape,
  /** These beat every file. With several releases as `kafka`, each is judged, and they are compared. */
  settings: settingPairs<SettingsInput<WithReleases>>("settings"),
  require: listOf(z.enum(DELIVERY_GUARANTEES, "no-duplicates or in-order")),
  /** A verdict that hangs on an assumed value or an incomplete search is inconclusive. */
  strict: z.boolean("true or false"),
  /** Judge the settings and the placement alone, whatever leaders and ISRs the inputs show. */
  ignoreState: z.boolean("true or false"),
});

export type CheckOptions = z.input<typeof CHECK_OPTIONS>;
export type GateOptions = z.output<typeof GATE_OPTIONS>;

export function searchLimits(options: GateOptions, defaultRuns: number): SearchLimits {
  const { seed = DEFAULT_SEED, runs = defaultRuns, exhaustive, out } = options;
  if (out !== undefined) assertWritableFolder(out);
  const given = Object.entries(typeof exhaustive === "object" ? exhaustive : {}).filter(
    ([, value]) => value !== undefined,
  );
  return {
    ...options,
    seed,
    runs,
    exhaustive: exhaustive ? { ...DEFAULT_BOUNDS, ...Object.fromEntries(given) } : undefined,
  };
}
