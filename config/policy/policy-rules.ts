import { dirname, relative, sep } from "node:path";
import { atPlace, type Place } from "../../settings/input-error.ts";
import type { EffectiveSetting, TopicConfiguration, Warning } from "../configuration.ts";
import { type Glob, indexGlobs, parseGlob } from "../glob/glob.ts";
import type { Client } from "../libraries.ts";
import { INTERNAL } from "../resolve/internal-topics.ts";
import type { Concern, Policy, Requirements, TopicPolicy } from "./policy.ts";

export interface Selection {
  readonly match: readonly string[];
  readonly cluster?: string;
  readonly place: Place;
}

interface TopicRule extends Selection, Partial<Requirements> {
  readonly producers: readonly string[];
}

interface Waiver extends Selection {
  readonly concern: Concern;
  readonly reason: string;
}

/** What a policy file says. */
export interface PolicyRules {
  readonly defaults: Partial<Requirements>;
  readonly client?: Client;
  readonly exclude?: readonly string[];
  readonly strict?: boolean;
  readonly ignoreState?: boolean;
  readonly topics: readonly TopicRule[];
  readonly waivers: readonly Waiver[];
}

const NEW_TOPIC = "(new)";

/** Brokers write these themselves, whatever the producers do. */
const COORDINATED: readonly (string | null)[] = INTERNAL;

const WEAKEST_FIRST: readonly EffectiveSetting["value"][] = ["0", "1", "all"];

/** Unlike in a shell, "*" crosses slashes. */
function glob(pattern: string, place: Place): Glob {
  return atPlace(place, () => parseGlob(pattern, { bash: true, nonegate: true }));
}

/** Finds the lists that match a name, by their numbers, in order. "!" excludes from what the rest of a list matches. */
function indexLists(lists: readonly Pick<Selection, "match" | "place">[]): (name: string) => number[] {
  const [included, excluded]: [Glob, number][][] = [[], []];
  const open: number[] = [];
  for (const [index, { match, place }] of lists.entries()) {
    if (match.every((pattern) => pattern.startsWith("!"))) open.push(index);
    for (const pattern of match) {
      if (!pattern.startsWith("!")) included.push([glob(pattern, place), index]);
      else if (/^!./.test(pattern)) excluded.push([glob(pattern.slice(1), place), index]);
    }
  }
  const [including, excluding] = [indexGlobs(included), indexGlobs(excluded)];
  return (name) => {
    const out = excluding(name);
    return [...open, ...including(name)].filter((index) => !out.has(index)).sort((a, b) => a - b);
  };
}

/** Finds the selections that take in an entry, in their order. */
function selector<T extends Selection>(selections: readonly T[]): (entry: TopicConfiguration) => T[] {
  const naming = indexLists(
    selections.map(({ match, place }) => ({ match: match.map((one) => one.replace(NEW_TOPIC, "\\(new\\)")), place })),
  );
  const coveringNew = [...selections.keys()].filter((index) => {
    const { match } = selections[index];
    return match.some((pattern) => [NEW_TOPIC, "*", "**"].includes(pattern)) && !match.includes(`!${NEW_TOPIC}`);
  });
  const inCluster = selections.map(({ cluster, place }) =>
    cluster === undefined ? undefined : indexLists([{ match: [cluster], place }]),
  );
  return ({ topic, cluster }) =>
    (topic === null ? coveringNew : naming(topic))
      .filter((index) => !inCluster[index] || (cluster !== null && inCluster[index](cluster).length > 0))
      .map((index) => selections[index]);
}

/** The producers that each pattern of the rules names. One goes by its path from the policy's folder, or as `explain` shows it. */
function producersNamed(
  rules: readonly TopicRule[],
  entries: readonly TopicConfiguration[],
): (pattern: string) => readonly TopicConfiguration[] {
  const patterns = [...new Map(rules.flatMap(({ producers, place }) => producers.map((one) => [one, place] as const)))];
  const naming = indexLists(patterns.map(([pattern, place]) => ({ match: [pattern], place })));
  const named = new Map(patterns.map(([pattern]): [string, TopicConfiguration[]] => [pattern, []]));
  for (const entry of entries) {
    if (entry.client === null || patterns.length === 0) continue;
    const path = relative(dirname(rules[0].place.file), entry.client).replaceAll(sep, "/");
    for (const index of new Set([...naming(entry.client), ...naming(path)])) named.get(patterns[index][0])?.push(entry);
  }
  return (pattern) => named.get(pattern) ?? [];
}

function weakestAcks(producers: readonly TopicConfiguration[]): EffectiveSetting | undefined {
  const all = producers.map(({ settings }) => settings.acks);
  return all.sort((a, b) => WEAKEST_FIRST.indexOf(a.value) - WEAKEST_FIRST.indexOf(b.value)).at(0);
}

/**
 * Applies rules to the entries of a configuration. A topic that no rule gives a producer is written
 * by the producers that no rule names, and failing those with `otherAcks`.
 */
export function createPolicy(
  rules: PolicyRules,
  entries: readonly TopicConfiguration[],
  otherAcks: EffectiveSetting = { value: "all", origin: { kind: "default" } },
): Policy {
  const [rulesFor, waiversFor] = [selector(rules.topics), selector(rules.waivers)];
  const named = producersNamed(rules.topics, entries);
  const mapped = new Set([...new Set(rules.topics.flatMap(({ producers }) => producers))].flatMap(named));
  const unmapped = entries.filter((entry) => entry.client !== null && !mapped.has(entry));
  // Many topics share a long list of producers.
  const known = new Map<string, Pick<TopicPolicy, "acks" | "writers">>();
  const writtenBy = (patterns: readonly string[]): Pick<TopicPolicy, "acks" | "writers"> => {
    const key = JSON.stringify(patterns);
    let found = known.get(key);
    if (!found) {
      const writers = patterns.length > 0 ? patterns.flatMap(named) : unmapped;
      found = { acks: weakestAcks(writers) ?? otherAcks, writers };
      known.set(key, found);
    }
    return found;
  };
  return (entry) => {
    const matching = rulesFor(entry);
    const ranked = [...matching, rules.defaults];
    const remapped = mapped.size > 0 && entry.client === null && !COORDINATED.includes(entry.topic);
    const patterns = matching.flatMap(({ producers }) => producers).filter((pattern) => named(pattern).length > 0);
    const waived = waiversFor(entry).map(({ concern, reason }) => [concern, reason]);
    return {
      require: ranked.find((rule) => rule.require !== undefined)?.require,
      survive: ranked.find(({ survive }) => survive !== undefined)?.survive,
      writableWith: ranked.find(({ writableWith }) => writableWith !== undefined)?.writableWith,
      failOnDefect: ranked.find(({ failOnDefect }) => failOnDefect !== undefined)?.failOnDefect,
      ...(remapped && writtenBy(patterns)),
      waived: Object.fromEntries(waived.reverse()),
    };
  };
}

/** A rule that matches nothing is probably misspelt, or has outlived its topic. */
export function idleRuleWarnings({ topics, waivers }: PolicyRules, entries: readonly TopicConfiguration[]): Warning[] {
  const selecting = selector<Selection>([...topics, ...waivers]);
  const used = new Set<Selection>();
  for (const entry of entries) if (entry.client === null) for (const selection of selecting(entry)) used.add(selection);
  const named = producersNamed(topics, entries);
  const idle = (what: string, selection: Selection): Warning[] =>
    used.has(selection)
      ? []
      : [{ message: `the ${what} for ${selection.match.join(", ")} matches no topic`, ...selection.place }];
  const absent = ({ producers, place }: TopicRule): Warning[] =>
    producers
      .filter((pattern) => named(pattern).length === 0)
      .map((pattern) => ({ message: `no producer in the inputs matches ${pattern}`, ...place }));
  return [
    ...topics.flatMap((rule) => [...idle("rule", rule), ...absent(rule)]),
    ...waivers.flatMap((waiver) => idle("waiver", waiver)),
  ];
}
