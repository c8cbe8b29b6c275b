import { InputError } from "./input-error.ts";

/** Every feature release that can be modelled, oldest first. */
export const RELEASES = [
  ...["0.8.2", "0.9.0", "0.10.0", "0.10.1", "0.10.2", "0.11.0", "1.0", "1.1"],
  ...["2.0", "2.1", "2.2", "2.3", "2.4", "2.5", "2.6", "2.7", "2.8"],
  ...["3.0", "3.1", "3.2", "3.3", "3.4", "3.5", "3.6", "3.7", "3.8", "3.9"],
  ...["4.0", "4.1", "4.2", "4.3", "4.4"],
] as const;

export const NEWEST_RELEASE = "4.4";

/** Stays 4.4 until a new major version of isrcheck, so that verdicts do not move under their users. */
export const DEFAULT_RELEASE = "4.4";

function computeRank(release: string): number {
  const [major = 0, minor = 0, patch = 0] = release.split(".").map(Number);
  return major * 1e6 + minor * 1e3 + patch;
}

const RANKS = new Map<string, number>(RELEASES.map((release) => [release, computeRank(release)]));

function rank(release: string): number {
  return RANKS.get(release) ?? computeRank(release);
}

export function isSince(release: string, first: string): boolean {
  return rank(release) >= rank(first);
}

/** Reduces "3.9.1" or "v4.0.0-rc1" to its feature release: major.minor, or three parts before 1.0. */
export function parseRelease(text: string): string {
  const match = /^v?(\d{1,3})\.(\d{1,3})(?:\.(\d{1,3}|x))?(?:\.\d+)?(?:-[\w.-]+)?$/i.exec(text.trim());
  if (!match && text.includes(","))
    throw new InputError(`"${text}" is a list of releases, which only check and matrix take, as their --kafka`);
  if (!match) throw new InputError(`"${text}" is not a Kafka release; write it like 3.9 or 0.10.2`);
  const [major, minor] = [Number(match[1]), Number(match[2])];
  const family = RELEASES.filter((known) => known.startsWith(`0.${minor}.`));
  const patch = /^\d/.test(match[3] ?? "") ? Number(match[3]) : undefined;
  const early = patch === undefined ? (family.at(-1) ?? `0.${minor}.0`) : `0.${minor}.${patch}`;
  const release = major === 0 ? early : `${major}.${minor}`;
  if (!isSince(release, RELEASES[0]))
    throw new InputError(`Kafka ${release} is older than ${RELEASES[0]}, the oldest modelled`);
  if (!isNewerThanModelled(release) && !(RELEASES as readonly string[]).includes(release)) {
    throw new InputError(`there is no Apache Kafka ${release}`);
  }
  return release;
}

function isNewerThanModelled(release: string): boolean {
  return !isSince(NEWEST_RELEASE, release);
}

/** Says so when a release borrows the newest row of rules. */
export function releaseNote(release: string): string | undefined {
  if (!isNewerThanModelled(release)) return undefined;
  return `Kafka ${release} is newer than the model; the rules of ${NEWEST_RELEASE} are used`;
}
