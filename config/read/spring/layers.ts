// Which of an application's settings apply under which profiles, and in what order.

import { resolve } from "node:path";
import { InputError } from "../../../settings/input-error.ts";
import { looksDeciding } from "../clients/client-keys.ts";
import type { Setting } from "../yaml/settings.ts";
import type { SpringDocument } from "./documents.ts";
import type { ApplicationFiles } from "./imports.ts";
import { applies, expand, groupsNamed, listed, profilesNamed, startingProfiles } from "./profiles.ts";

const MAX_PROFILES = 100;
const QUARKUS_PROFILE = /^%([\w,-]+)\./;

interface Application {
  readonly file: string;
  readonly files: ApplicationFiles;
  /** The documents of application.* or application-PROFILE.*, for each extension. */
  read(profile?: string): Promise<SpringDocument[][]>;
  readonly fileProfile: string | undefined;
}

interface Layered {
  /** Weakest first. */
  readonly settings: Setting[];
  /** The documents of the profiles' own files, where those count by themselves. */
  readonly own: SpringDocument[];
}

export interface Profiles {
  /** Each profile's settings, weakest first. */
  readonly profiles: Map<string, Setting[]>;
  /** The profiles' own files that the application always starts with, or that a group brings in. */
  readonly used: string[];
  readonly starting: readonly string[];
  under(names: readonly string[]): Promise<Layered>;
}

export async function springProfiles({ file, files, read, fileProfile }: Application): Promise<Profiles> {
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
  const under = async (names: readonly string[]): Promise<Layered> => {
    const active = expand(names, always);
    const own = (await Promise.all(active.map(read))).flat(2);
    const documents = await files.withImports([...base, ...own], (document) => applies(document, active));
    return { settings: documents.flat(), own };
  };
  const result: Profiles = { profiles: new Map(), used: [], starting, under };
  const sets = new Map(named.map((names) => [names.join(" & "), names]));
  for (const [label, names] of limited(sets, file)) {
    const active = expand(names, always);
    const { settings, own } = await under(names);
    // A profile's file may hold documents for further profiles, which this loop then reaches.
    const further = named.includes(names) ? own.flatMap(profilesNamed) : [];
    for (const more of further.filter((wanted) => wanted.some((name) => !active.includes(name)))) {
      const both = [...new Set([...names, ...more])];
      if (!sets.has(both.join(" & "))) limited(sets.set(both.join(" & "), both), file);
    }
    result.profiles.set(label, settings);
    result.used.push(...filesOf(own));
  }
  return result;
}

/** A built application runs as prod. The dev and test modes count only if they set something that decides. */
export async function quarkusProfiles({ file, read, fileProfile }: Application): Promise<Profiles> {
  const base = (await read()).reverse();
  const all = base.flat(2);
  const counts = (profile: string, { key }: Setting): boolean =>
    looksDeciding(key) || !["dev", "test"].includes(profile);
  const under = async (names: readonly string[]): Promise<Layered> => {
    const own = (await Promise.all(names.map(read))).map((documents) => documents.reverse());
    const sources = base.flatMap((documents, index) => [documents, ...own.map((one) => one[index] ?? [])]);
    const settings = sources.flatMap((source) => withQuarkusProfiles(source.flat(), names));
    const counted = own.filter((one, at) => one.flat(2).some((setting) => counts(names[at], setting)));
    return { settings, own: counted.flat(2) };
  };
  const named = all.flatMap((setting) => profilesOfKey(setting.key).filter((name) => counts(name, setting)));
  const chosen = listed(all, "quarkus.profile");
  const starting = [(!chosen.includes("prod") && chosen.at(-1)) || "prod"];
  const result: Profiles = { profiles: new Map(), used: [], starting, under };
  const names = fileProfile ? [fileProfile] : [...starting, ...named];
  for (const [profile] of limited(new Map(names.map((name) => [name, name])), file)) {
    const { settings, own } = await under([profile]);
    const isIdle = fileProfile && ["dev", "test"].includes(profile) && own.length === 0;
    if (!isIdle) result.profiles.set(profile, settings);
    result.used.push(...filesOf(own));
  }
  return result;
}

/** One file's plain keys, then those of each profile in turn. */
function withQuarkusProfiles(source: readonly Setting[], profiles: readonly string[]): Setting[] {
  const ofProfile = (profile: string): Setting[] =>
    source
      .filter(({ key }) => profilesOfKey(key).includes(profile))
      // Of %prod,dev.key and %prod.key, the one that names fewer profiles wins.
      .sort((a, b) => profilesOfKey(b.key).length - profilesOfKey(a.key).length)
      .map((setting) => ({ ...setting, key: setting.key.replace(QUARKUS_PROFILE, ""), spelling: setting.key }));
  return [...source.filter(({ key }) => !key.startsWith("%")), ...profiles.flatMap(ofProfile)];
}

function profilesOfKey(key: string): string[] {
  return QUARKUS_PROFILE.exec(key)?.[1].split(",") ?? [];
}

export function filesOf(documents: readonly SpringDocument[]): string[] {
  return documents.flatMap(([first]) => (first ? resolve(first.file) : []));
}

function limited<T>(profiles: Map<string, T>, file: string): Map<string, T> {
  if (profiles.size > MAX_PROFILES) throw new InputError(`more than ${MAX_PROFILES} profiles`, { file });
  return profiles;
}
