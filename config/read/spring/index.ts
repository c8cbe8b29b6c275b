import { basename, dirname, join, resolve } from "node:path";
import { InputError } from "../../../settings/input-error.ts";
import type { Declaration, FormatReader, ReadOptions } from "../../declaration.ts";
import { declareProfile, FRAMEWORK_KEY } from "../clients/application.ts";
import { joinReadings, looksDeciding } from "../clients/client-keys.ts";
import type { Setting } from "../yaml/settings.ts";
import { documentsOf, type SpringDocument } from "./documents.ts";
import { ApplicationFiles } from "./imports.ts";
import { applies, expand, groupsNamed, listed, profilesNamed, startingProfiles } from "./profiles.ts";

const APPLICATION_FILE = /^application(?:-(.+))?\.(?:ya?ml|properties)$/;
/** Weakest first: in one folder, Spring lets .properties beat YAML, and Quarkus the reverse. */
const EXTENSIONS = ["yaml", "yml", "properties"];
const MAX_PROFILES = 100;
const QUARKUS_PROFILE = /^%([\w,-]+)\./;

interface Application {
  readonly file: string;
  readonly files: ApplicationFiles;
  /** The documents of application.* or application-PROFILE.*, for each extension. */
  read(profile?: string): Promise<SpringDocument[][]>;
  readonly fileProfile: string | undefined;
}

/** Declares each profile of an application. A profile's own file is laid over the application file beside it. */
export async function declareSpring(
  file: string,
  own: readonly SpringDocument[],
  options: ReadOptions = {},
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
  const { profiles, used } = await (isQuarkus && !isSpring ? quarkusProfiles : springProfiles)(application);
  const readings = [...profiles].map(([label, settings]) => declareProfile(file, label, settings));
  // The application may run without this file's profile, which then settles nothing for it.
  const isOptional = fileProfile !== undefined && (await read()).flat().length > 0;
  const joined = joinReadings(
    readings.map((reading) => withCommonChannels(reading, isOptional ? undefined : readings)),
  );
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

interface Profiles {
  /** Each profile's settings, weakest first. */
  readonly profiles: Map<string, Setting[]>;
  /** The profiles' own files that the application always starts with, or that a group brings in. */
  readonly used: string[];
}

async function springProfiles({ file, files, read, fileProfile }: Application): Promise<Profiles> {
  const base = (await read()).flat();
  const always = (await files.withImports(base, (document) => applies(document, []))).flat();
  const starting = startingProfiles(always);
  const groups = groupsNamed(always).map((name) => [name]);
  const members = [
    ...expand(starting, always),
    ...groups.flatMap((group) => expand(group, always).filter((name) => name !== group[0])),
  ];
  const everything = await files.withImports(base, () => true);
  const others = [...everything.flatMap(profilesNamed), ...groups].filter(
    (names) => names.length > 1 || !members.includes(names[0]),
  );
  const named = fileProfile ? [[fileProfile]] : [starting, ...others];
  const result: Profiles = { profiles: new Map(), used: [] };
  const sets = new Map(named.map((names) => [names.join(" & "), names]));
  for (const [label, names] of limited(sets, file)) {
    const active = expand(names, always);
    const own = (await Promise.all(active.map(read))).flat(2);
    // A profile's file may hold documents for further profiles, which this loop then reaches.
    const further = named.includes(names) ? own.flatMap(profilesNamed) : [];
    for (const more of further.filter((wanted) => wanted.some((name) => !active.includes(name)))) {
      const both = [...new Set([...names, ...more])];
      if (!sets.has(both.join(" & "))) limited(sets.set(both.join(" & "), both), file);
    }
    const documents = await files.withImports([...base, ...own], (document) => applies(document, active));
    result.profiles.set(label, documents.flat());
    result.used.push(...filesOf(own));
  }
  return result;
}

/** A built application runs as prod. The dev and test modes count only if they set something that decides. */
async function quarkusProfiles({ file, read, fileProfile }: Application): Promise<Profiles> {
  const base = (await read()).reverse();
  const all = base.flat(2);
  const named = all.flatMap(({ key }) =>
    profilesOfKey(key).filter((name) => looksDeciding(key) || !["dev", "test"].includes(name)),
  );
  const chosen = listed(all, "quarkus.profile");
  const starting = (!chosen.includes("prod") && chosen.at(-1)) || "prod";
  const result: Profiles = { profiles: new Map(), used: [] };
  const names = fileProfile ? [fileProfile] : [starting, ...named];
  for (const [profile] of limited(new Map(names.map((name) => [name, name])), file)) {
    const own = (await read(profile)).reverse();
    const sources = base.flatMap((documents, index) => [documents.flat(), own[index]?.flat() ?? []]);
    const settings = sources.flatMap((source) => [
      ...source.filter(({ key }) => !key.startsWith("%")),
      ...source
        .filter(({ key }) => profilesOfKey(key).includes(profile))
        // Of %prod,dev.key and %prod.key, the one that names fewer profiles wins.
        .sort((a, b) => profilesOfKey(b.key).length - profilesOfKey(a.key).length)
        .map((setting) => ({ ...setting, key: setting.key.replace(QUARKUS_PROFILE, ""), spelling: setting.key })),
    ]);
    const isIdle =
      fileProfile && ["dev", "test"].includes(profile) && !own.flat(2).some(({ key }) => looksDeciding(key));
    if (!isIdle) result.profiles.set(profile, settings);
    result.used.push(...filesOf(own.flat()));
  }
  return result;
}

function profilesOfKey(key: string): string[] {
  return QUARKUS_PROFILE.exec(key)?.[1].split(",") ?? [];
}

function filesOf(documents: readonly SpringDocument[]): string[] {
  return documents.flatMap(([first]) => (first ? resolve(first.file) : []));
}

function limited<T>(profiles: Map<string, T>, file: string): Map<string, T> {
  if (profiles.size > MAX_PROFILES) throw new InputError(`more than ${MAX_PROFILES} profiles`, { file });
  return profiles;
}

const OWN_PROPERTY =
  /^[ \t\u00a0]*(%[\w,-]+\.)?(spring\.(kafka|cloud\.stream|config\.import)|mp\.messaging\.|(quarkus\.)?kafka-streams\.)/im;
const OWN_YAML = /^[ \t]{0,8}(mp:|mp\.messaging[.:])/m;

/** Reads the configuration of a Spring Boot, Quarkus or Micronaut application, in .properties or YAML. */
export const readApplication: FormatReader = async (input, options) => {
  const { file, text } = input;
  const isYaml = /\.ya?ml$/i.test(file);
  if (
    /\.md$/i.test(file) ||
    (isYaml && /^["']?(apiVersion|services)["']?:/m.test(text) && !/^(spring|mp)[.:]/m.test(text))
  )
    return undefined;
  // A file of Kafka's own keys may have this name too.
  const isNamed = APPLICATION_FILE.test(basename(file)) && !/^bootstrap\.servers\b/m.test(text);
  if (!isNamed && !(isYaml ? OWN_YAML : OWN_PROPERTY).test(text)) return undefined;
  // Build tools leave placeholders that are not YAML, in many files that have nothing to do with Kafka.
  const isOurs = /kafka|acks|mp\.messaging|^mp:|stream:/im.test(text);
  try {
    return await declareSpring(file, await documentsOf(input), options);
  } catch (error) {
    if (isOurs || !(error instanceof InputError) || !/YAML/.test(error.reason)) throw error;
    return undefined;
  }
};
