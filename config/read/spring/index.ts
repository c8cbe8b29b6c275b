import { basename, dirname, join } from "node:path";
import { InputError } from "../../../settings/input-error.ts";
import type { Declaration, FormatReader, Input, ReadOptions } from "../../declaration.ts";
import { declareProfile, FRAMEWORK_KEY } from "../clients/application.ts";
import { joinReadings } from "../clients/client-keys.ts";
import { chosenProfiles } from "./chosen.ts";
import { documentsOf, type SpringDocument } from "./documents.ts";
import { ApplicationFiles } from "./imports.ts";
import { quarkusProfiles, springProfiles } from "./layers.ts";

const APPLICATION_FILE = /^application(?:-(.+))?\.(?:ya?ml|properties)$/;
/** Weakest first: in one folder, Spring lets .properties beat YAML, and Quarkus the reverse. */
const EXTENSIONS = ["yaml", "yml", "properties"];

/** Declares each profile of an application. A profile's own file is laid over the application file beside it. */
export async function declareSpring(
  file: string,
  own: readonly SpringDocument[],
  options: ReadOptions,
): Promise<Declaration | undefined> {
  const [isApplication, fileProfile] = APPLICATION_FILE.exec(basename(file)) ?? [];
  const files = new ApplicationFiles();
  const read = async (profile?: string): Promise<SpringDocument[][]> => {
    if (!isApplication) return profile === undefined ? [[...own]] : [];
    if (profile?.includes("/")) return [];
    const names = EXTENSIONS.map((extension) => `application${profile ? `-${profile}` : ""}.${extension}`);
    const isLeftOut = (name: string): boolean => Boolean(profile && options.isExcluded?.(join(dirname(file), name)));
    return Promise.all(
      names.map(async (name) =>
        name === basename(file) ? [...own] : (!isLeftOut(name) && (await files.beside(file, name))) || [],
      ),
    );
  };
  const application = { file, files, read, fileProfile };
  const base = [...(await read()).flat(2), ...own.flat()];
  const isQuarkus = base.some(({ key }) => /^(%|quarkus\.|mp\.messaging\.)/.test(key));
  const isSpring = base.some(({ key }) => /^spring\.(kafka|cloud\.stream)\./i.test(key));
  const framework = isQuarkus && !isSpring ? "quarkus" : "spring";
  const layers = await (framework === "quarkus" ? quarkusProfiles : springProfiles)(application);
  const { profiles, used } = layers;
  // The application may run without this file's profile, which then settles nothing for it.
  const isOptional = fileProfile !== undefined && (await read()).flat().length > 0;
  const choices = (options.profileChoices ?? []).filter(
    (choice) => choice.framework === framework && (!fileProfile || (!isOptional && choice.names.includes(fileProfile))),
  );
  const readings = [...profiles].map(([label, settings]) => declareProfile(file, label, settings));
  const all = [...readings];
  for (const { label, settings, isJudged, warning } of await chosenProfiles(layers, choices, options.named ?? [])) {
    const reading = declareProfile(file, label, settings);
    all.push(reading);
    if (!isJudged) readings.push({ ...reading, warnings: [...reading.warnings, warning] });
  }
  const joined = joinReadings(readings.map((reading) => withCommonChannels(reading, isOptional ? undefined : all)));
  const usesKafka = [...profiles.values()].some((settings) => settings.some(({ key }) => FRAMEWORK_KEY.test(key)));
  const declaration = joinReadings([joined ?? { warnings: [] }, ...(usesKafka ? [files] : [])]);
  // Only the application file covers others, so that no two files can cover each other.
  const isBase = (path: string): boolean => /^application\.\w+$/.test(basename(path));
  const covers = isApplication && !fileProfile ? [...files.imported, ...used].filter((path) => !isBase(path)) : [];
  return declaration && { ...declaration, covers };
}

/** A channel counts as configured, for the code and containers that name it too, only if it is so in every profile. */
function withCommonChannels(reading: Declaration, profiles: readonly Declaration[] | undefined): Declaration {
  const producers = reading.producers?.map(({ configures, ...producer }) => {
    if (!configures || !profiles) return producer;
    const inAll = (channel?: string): boolean =>
      profiles.every(({ producers = [] }) =>
        producers.some(
          ({ configures: other }) =>
            other?.library === configures.library && (other.isShared || (channel && other.channel === channel)),
        ),
      );
    return inAll(configures.channel) ? { ...producer, configures: { ...configures, isShared: inAll() } } : producer;
  });
  return { ...reading, producers };
}

const OWN_PROPERTY =
  /^[ \t\u00a0]*(%[\w,-]+\.)?(spring\.(kafka|cloud\.stream|config\.import)|mp\.messaging\.|(quarkus\.)?kafka-streams\.)/im;
const OWN_YAML = /^[ \t]{0,8}(mp:|mp\.messaging[.:])/m;

function isOwnFormat({ file, text }: Input): boolean {
  const isYaml = /\.ya?ml$/i.test(file);
  if (
    /\.md$/i.test(file) ||
    (isYaml && /^["']?(apiVersion|services)["']?:/m.test(text) && !/^(spring|mp)[.:]/m.test(text))
  )
    return false;
  // A file of Kafka's own keys may have this name too.
  const isNamed = APPLICATION_FILE.test(basename(file)) && !/^bootstrap\.servers\b/m.test(text);
  return isNamed || (isYaml ? OWN_YAML : OWN_PROPERTY).test(text);
}

/** The YAML reader passes on Spring's documents in files of other names. */
export function mayBeApplication(input: Input): boolean {
  return isOwnFormat(input) || /^["']?spring["'.:]/m.test(input.text);
}

/** Reads the configuration of a Spring Boot, Quarkus or Micronaut application, in .properties or YAML. */
export const readApplication: FormatReader = async (input, options) => {
  const { file, text } = input;
  if (!isOwnFormat(input)) return undefined;
  // Build tools leave placeholders that are not YAML, in many files that have nothing to do with Kafka.
  const isOurs = /kafka|acks|mp\.messaging|^mp:|stream:/im.test(text);
  try {
    return await declareSpring(file, await documentsOf(input), options);
  } catch (error) {
    if (isOurs || !(error instanceof InputError) || !/YAML/.test(error.reason)) throw error;
    return undefined;
  }
};
