import { isDeepStrictEqual } from "node:util";
import { InputError } from "../../settings/input-error.ts";
import { SETTING_KEYS, SETTINGS } from "../../settings/table.ts";
import type { Tuning, Warning } from "../configuration.ts";
import { type Field, fieldsOf, KEYS, parseValues, TOPIC_DEFAULT_KEYS, type Values } from "../values.ts";
import { flushTimerWarning, NO_VERDICT_KEYS, suggestKey } from "./keys/kafka-keys.ts";

export type Pair = readonly [key: string, value: string];

export interface FlagValues {
  /** These beat every file. */
  readonly overrides: Values;
  /** These fill what no file sets. */
  readonly assumptions: Values;
  readonly tuning?: Tuning;
}

const ACCEPTED_KEYS = [...SETTING_KEYS, ...TOPIC_DEFAULT_KEYS, ...NO_VERDICT_KEYS];
const SUGGESTED_KEYS = ACCEPTED_KEYS.filter((key) => key !== SETTINGS.model.key);
const USUAL_KEYS =
  "the usual ones are replication.factor, min.insync.replicas, unclean.leader.election.enable, acks and flush.messages";

export function readFlags(overrides: readonly Pair[], assumptions: readonly Pair[], warnings: Warning[]): FlagValues {
  const keys = new Set([...overrides, ...assumptions].map(([key]) => key));
  for (const key of keys) {
    const message = flushTimerWarning(key, keys);
    if (message) warnings.push({ message });
  }
  const tuning: Tuning = Object.fromEntries(
    [...keys].filter((key) => NO_VERDICT_KEYS.has(key)).map((key) => [key, { kind: "flag" }]),
  );
  const read = { overrides: readPairs(overrides, warnings), assumptions: readPairs(assumptions, warnings), tuning };
  warnings.push(...unshippedWarnings({ ...read.assumptions, ...read.overrides }));
  return read;
}

/** These settings make the model safer than Kafka, so a pass under them must not be taken for Kafka's. */
function unshippedWarnings({ model, repairs }: Values): Warning[] {
  const causes = [
    ...(model?.value === 1 ? ["model.version=1 is for replaying old reports, and hides known defects"] : []),
    ...(repairs?.value.length ? [`the model is repaired with ${repairs.value.join(", ")}`] : []),
  ];
  return causes.map((cause) => ({ message: `${cause}, so the result is not about Kafka as it shipped` }));
}

/** Dropping a value in silence could narrow a gate. */
export function overriddenWarning(field: Field, dropped: string, kept: string): Warning {
  return { message: `${KEYS[field]} is given as ${dropped} and as ${kept}, and only the latter counts` };
}

/** Of the pairs for one setting, under any of its names, the last counts. */
function readPairs(pairs: readonly Pair[], warnings: Warning[]): Values {
  const byField = new Map<Field, { text: string; parsed: Values }>();
  for (const [key, text] of pairs) {
    if (!ACCEPTED_KEYS.includes(key)) {
      const meant = suggestKey(key, SUGGESTED_KEYS);
      throw new InputError(`unknown setting "${key}"; ${meant ? `did you mean ${meant}?` : USUAL_KEYS}`);
    }
    const parsed = parseValues(key, text, { kind: "flag" }) ?? {};
    const [field] = fieldsOf(parsed);
    if (!field) continue;
    const earlier = byField.get(field);
    if (earlier && !isDeepStrictEqual(earlier.parsed, parsed))
      warnings.push(overriddenWarning(field, earlier.text, text));
    byField.set(field, { text, parsed });
  }
  const values: Values = Object.assign({}, ...[...byField.values()].map(({ parsed }) => parsed));
  const { replicas } = values;
  if (replicas?.value) values.replicationFactor ??= { ...replicas, value: replicas.value.length };
  return values;
}
