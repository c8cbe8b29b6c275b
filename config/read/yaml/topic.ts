import { InputError } from "../../../settings/input-error.ts";
import type { Warning } from "../../configuration.ts";
import type { ClusterIdentity, TopicDeclaration } from "../../declaration.ts";
import { parseValues } from "../../values.ts";
import { BROKER_SPELLING, flushTimerWarning, readTopicSettings, suggestKey, TOPIC_KEYS } from "../keys/kafka-keys.ts";
import { readSetting, type Setting, SettingEntries, settingOf } from "./settings.ts";
import { placeOfTree, type Tree } from "./tree.ts";

interface TopicSource {
  readonly cluster: ClusterIdentity | null;
  readonly name: Tree;
  /** Without it, or with -1, the topic is created with the brokers' default. */
  readonly replicas: Tree | undefined;
  readonly config: readonly Setting[];
  /** Where the format keeps a topic's settings, and what it calls the factor. */
  readonly paths?: { readonly config: string; readonly replicas: string };
}

export function declareTopic(
  { cluster, name, replicas, config, paths }: TopicSource,
  warnings: Warning[],
): TopicDeclaration {
  const entries = new SettingEntries(name.file, config, warnings);
  const { values, tuning } = readTopicSettings(entries);
  const isGiven = replicas && replicas.text?.trim() !== "-1";
  if (isGiven) Object.assign(values, readSetting(settingOf("replication.factor", replicas), parseValues));
  entries.checkKeys((key) => flushTimerWarning(key, entries) ?? unknownKeyWarning(key));
  const topic = readSetting(settingOf("a topic's name", name), parseName);
  const place = placeOfTree(name);
  const slot = {
    ...entries.slot(TOPIC_KEYS),
    ...place,
    within: paths?.config,
    names: paths && { "replication.factor": paths.replicas },
  };
  return { cluster, name: topic, values, tuning, place, slot, takesDefaultFactor: !isGiven };
}

function parseName(key: string, text: string): string {
  // Text that runs over lines may have swallowed other settings.
  if (text === "" || text.length > 249 || text.includes("\n")) {
    throw new InputError(`${key} must be one line of 1 to 249 characters`);
  }
  return text;
}

function unknownKeyWarning(key: string): string | undefined {
  if (TOPIC_KEYS.includes(key)) return undefined;
  if (key === "acks") return "acks has no effect on a topic; it belongs to the producer";
  if (key.endsWith("replication.factor") && /^[a-z.]+$/.test(key)) {
    return `${key} is not a topic setting; a topic's replica count is given beside its name`;
  }
  const own = [...BROKER_SPELLING].find(([, brokerKey]) => brokerKey === key)?.[0];
  const meant = own ?? (/^min[._-]isr$/i.test(key) ? TOPIC_KEYS[0] : suggestKey(key, TOPIC_KEYS));
  return meant && `${key} is not a topic setting and has no effect; ${meant} was probably meant`;
}
