import { InputError } from "../../../settings/input-error.ts";
import type { Declaration } from "../../declaration.ts";
import { declareCloudStream } from "../spring/cloud-stream.ts";
import { declareSpringKafka } from "../spring/kafka.ts";
import { resolvePlaceholders } from "../spring/placeholders.ts";
import type { Setting } from "../yaml/settings.ts";
import { ClientKeys, isAcksKey } from "./client-keys.ts";
import { declareChannels, declareQuarkusStreams } from "./smallrye.ts";

/** The keys of the frameworks that are read. */
export const FRAMEWORK_KEY = /^(spring\.(kafka|cloud\.stream)|mp\.messaging|(quarkus\.)?kafka([.-]streams)?)\./i;
const MAX_KEYS = 2000;

/** Declares what one profile of a Spring, Quarkus or Micronaut application writes. The settings are weakest first. */
export function declareProfile(
  file: string,
  label: string,
  settings: readonly Setting[],
  isContainer = false,
): Declaration {
  const properties = new Map(settings.map((setting) => [setting.key, setting]));
  const concernsKafka = (key: string): boolean =>
    FRAMEWORK_KEY.test(key) || /kafka|producer|topic/i.test(key) || isAcksKey(key);
  const relevant = settings.filter(
    ({ key }) =>
      concernsKafka(key) || /^(spring\.(application\.name$|cloud\.function\.definition$|rabbit)|micronaut\.)/.test(key),
  );
  if (relevant.length > MAX_KEYS) throw new InputError(`more than ${MAX_KEYS} keys concern Kafka`, { file });
  const keys = new ClientKeys(file, relevant, label, (text, redefined) =>
    resolvePlaceholders(text, properties, redefined),
  );
  // A key that feeds a placeholder is read through it.
  const texts = relevant.filter(({ key }) => FRAMEWORK_KEY.test(key)).map(({ text }) => text);
  const referred = new Set(texts.flatMap((text) => text.match(/(?<=\$\{)[\w.-]+/g) ?? []));
  keys.understand(keys.settings.filter(({ key }) => referred.has(key)));
  declareSpringKafka(keys);
  declareCloudStream(keys);
  declareChannels(keys, isContainer);
  declareQuarkusStreams(keys);
  const usesKafka = keys.has(/^(spring\.)?kafka\./i) || keys.producers.length > 0;
  // Other products have a key of this name too, so the rest of the key or its value must point to Kafka.
  const isWeakAcks = ({ key, text }: Setting): boolean =>
    isAcksKey(key) && (/kafka|producer/i.test(key) || /^[01]$/.test(text));
  return keys.declaration((setting) => usesKafka || FRAMEWORK_KEY.test(setting.key) || isWeakAcks(setting));
}
