import { InputError, type Place } from "../../settings/input-error.ts";
import { completeSettings, type Settings } from "../../settings/settings.ts";
import { SETTING_ROWS } from "../../settings/table.ts";
import type { EffectiveSetting, Quorum, TopicConfiguration, Tuning } from "../configuration.ts";
import { byDefault, KEYS, pick, placeOf, type Sourced, type Values, withoutOrigins } from "../values.ts";
import { describeVoter, UNKNOWN_RACK } from "./modelled-voters.ts";
import { layoutOf } from "./placement.ts";

type Shown = Exclude<keyof Settings, "without">;

const FROM_BROKERS: readonly Shown[] = ["replicationFactor", "minInsyncReplicas", "uncleanLeaderElection"];
const FROM_CLIENT: readonly Shown[] = ["acks", "kafka", "idempotence"];
const ALWAYS: readonly Shown[] = [...FROM_BROKERS, ...FROM_CLIENT, "mode", "elr"];
const WHEN_SET = SETTING_ROWS.flatMap(({ field }) => (field === "without" || ALWAYS.includes(field) ? [] : field));

/** What is known of a topic besides its values. */
export interface Circumstances {
  readonly cluster: string | null;
  /** What no input sets is known to have Kafka's default. */
  readonly brokersShown: boolean;
  readonly inOneRack?: boolean;
  readonly place?: TopicConfiguration["place"];
  readonly tuning: Tuning;
  readonly quorum?: Quorum;
}

/** Fills in Kafka's defaults, and says where each value came from. */
export function describeTopic(topic: string | null, values: Values, known: Circumstances): TopicConfiguration {
  const { cluster, brokersShown, inOneRack = false, place, tuning, quorum } = known;
  // The mode is tried alone first, so that a clash with the release points at the line that set it.
  if (values.mode) complete(withoutOrigins(pick(values, ["kafka", "mode"])), null, placeOf(values.mode));
  const given = Object.assign(withoutOrigins(values), layoutOf(topic, values, inOneRack, quorum));
  // Which of the quorum's voters share a process with a replica depends on the partition; see `withVoters`.
  if (given.controllers && quorum?.voters.length)
    Object.assign(given, { controllers: quorum.voters.map(({ rack }) => rack ?? UNKNOWN_RACK) });
  const model = complete(given, topic, place);
  const settings = show(ALWAYS, values, model);
  if (model.mode === "kraft") showVoters(settings, model, quorum);
  if (!values.replicationFactor) settings[KEYS.replicationFactor] = byDefault(null);
  const unknown = (brokersShown ? (["replicationFactor"] as const) : FROM_BROKERS).filter((field) => !values[field]);
  const entry: TopicConfiguration = {
    cluster,
    client: null,
    topic,
    settings,
    model: values.replicationFactor ? model : null,
    unknown: unknown.map((field) => KEYS[field]),
  };
  if (quorum && (model.mode === "kraft" || quorum.ephemeral)) entry.quorum = quorum;
  if (values.ephemeralStorage?.value) entry.ephemeral = true;
  if (place) entry.place = place;
  return withTuning(entry, tuning);
}

/** The one controller that stays up is an assumption worth showing once there are racks to lose. */
function showVoters(shown: Record<string, EffectiveSetting>, model: Settings, quorum: Quorum | undefined): void {
  if (quorum?.voters.length)
    shown[KEYS.controllers] = { value: quorum.voters.map(describeVoter), origin: quorum.origin };
  else if (model.racks && !model.controllers) shown[KEYS.controllers] = byDefault("single");
}

function withTuning(entry: TopicConfiguration, tuning: Tuning): TopicConfiguration {
  if (Object.keys(tuning).length > 0) entry.tuning = tuning;
  return entry;
}

export function describeProducer(client: string, values: Values, tuning: Tuning): TopicConfiguration {
  const model = complete(withoutOrigins(values), null, { file: client });
  const unset = Object.fromEntries(FROM_BROKERS.map((field) => [KEYS[field], byDefault(null)]));
  const settings = { ...unset, ...show(FROM_CLIENT, values, model) };
  return withTuning({ cluster: null, client, topic: null, settings, model: null, unknown: [] }, tuning);
}

function complete(given: Partial<Settings>, topic: string | null, place?: Place): Settings {
  try {
    return completeSettings(given);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(topic === null ? error.reason : `${topic}: ${error.reason}`, place);
  }
}

/** One object for each of Kafka's few defaults, since a large cluster would hold a million copies. */
const DEFAULTS = new Map<unknown, Sourced<unknown>>();

function sharedDefault(value: unknown): Sourced<unknown> {
  if (value && typeof value === "object") return byDefault(value);
  const shared = DEFAULTS.get(value) ?? Object.freeze({ value, origin: Object.freeze(byDefault(value).origin) });
  DEFAULTS.set(value, shared);
  return shared;
}

function show(always: readonly Shown[], values: Values, model: Settings): Record<string, EffectiveSetting> {
  const fields = [...always, ...WHEN_SET.filter((field) => values[field])];
  const shown: Record<string, EffectiveSetting> = {};
  for (const field of fields) shown[KEYS[field]] = (values[field] ?? sharedDefault(model[field])) as EffectiveSetting;
  return shown;
}
