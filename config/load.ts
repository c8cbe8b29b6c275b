import { InputError } from "../settings/input-error.ts";
import {
  type Configuration,
  distinctWarnings,
  fewWarnings,
  type TopicConfiguration,
  type Unread,
  type Warning,
} from "./configuration.ts";
import type { Reading } from "./declaration.ts";
import { distinct } from "./distinct.ts";
import { parseGlob } from "./glob/glob.ts";
import type { Client } from "./libraries.ts";
import { NO_FACTOR } from "./read/configs-describe.ts";
import { type Pair, readFlags } from "./read/flags.ts";
import { declaresAny, type InputOptions, malformed, readInputs } from "./read/inputs.ts";
import { FlagClash, merge } from "./resolve/merge.ts";
import { applyLibraries, oldClientWarnings } from "./resolve/producers.ts";
import { Sites } from "./resolve/sites.ts";
import { skewWarnings } from "./resolve/skew.ts";
import { topicWarnings } from "./resolve/topic-warnings.ts";

interface LoadOptions extends InputOptions {
  /** Files, folders, or "-" for standard input. With none, the flags alone describe one topic. */
  readonly paths: readonly string[];
  /** These beat every file. */
  readonly overrides: readonly Pair[];
  /** These fill what no file sets. */
  readonly assumptions: readonly Pair[];
  /** A glob that selects topics by name. */
  readonly topic?: string;
  /** What a running cluster says of itself. */
  readonly live?: Reading;
  /** The caller judges the partitions' state, so there is no warning about it. */
  readonly judgesState?: boolean;
}

/** Bad input throws InputError. */
export async function loadConfiguration(options: LoadOptions): Promise<Configuration> {
  return (await openConfiguration(options))([]);
}

/** Reads the inputs once. The result merges them with the flags, and `more` on top of those, into each topic's settings. */
export async function openConfiguration(options: LoadOptions): Promise<(more: readonly Pair[]) => Configuration> {
  // A bad flag is refused before standard input is waited for.
  readFlags(options.overrides, options.assumptions, []);
  const warnings: Warning[] = [];
  const readings = [...(await readInputs(options.paths, options, warnings)), ...(options.live ? [options.live] : [])];
  return (more) => resolve({ ...options, overrides: [...options.overrides, ...more] }, readings, warnings);
}

function resolve(options: LoadOptions, readings: readonly Reading[], ofReadings: readonly Warning[]): Configuration {
  const ofFlags: Warning[] = [];
  const flags = readFlags(options.overrides, options.assumptions, ofFlags);
  const warnings = [...ofFlags, ...ofReadings];
  if (!options.judgesState) warnings.push(...readings.flatMap(({ declaration }) => declaration.stateWarnings ?? []));
  const { merged, unread, sites } = mergeReadings(readings, flags, options.client, warnings);
  const topics = options.topic === undefined ? merged : select(merged, options.topic, unread.length > 0, options.live);
  const lacksFactor = topics.some(({ topic, model }) => topic !== null && model === null);
  const standing = warnings.filter(({ message }) => lacksFactor || message !== NO_FACTOR);
  const ofTopics = fewWarnings(
    distinctWarnings([...oldClientWarnings(topics), ...topics.flatMap(topicWarnings)]),
    "topics",
  );
  const brokers = new Map(merged.flatMap((entry) => (entry.brokers ? [[entry.cluster, entry.brokers] as const] : [])));
  return {
    topics,
    unread,
    warnings: [...distinctWarnings(standing), ...skewWarnings(merged), ...ofTopics],
    brokers,
    sites,
  };
}

/** In a folder, a topic or a producer whose settings cannot hold, such as more replicas than brokers, is unread. */
function mergeReadings(
  readings: readonly Reading[],
  flags: ReturnType<typeof readFlags>,
  client: Client | undefined,
  warnings: Warning[],
): { merged: TopicConfiguration[]; unread: Unread[]; sites: Sites } {
  const declarations = readings.map(({ declaration }) => declaration);
  /** The input that an error is about, unless it was named. */
  const inFolder = ({ place }: InputError): number | undefined => {
    const cited = `"file":${JSON.stringify(place?.file)}`;
    const index = declarations.findIndex((one) => declaresAny(one) && JSON.stringify(one).includes(cited));
    return index < 0 || readings[index].named ? undefined : index;
  };
  for (;;) {
    const found: Warning[] = [];
    try {
      const applied = applyLibraries(declarations, flags, client, found);
      const all = applied.declarations
        .flatMap((one) => [one, ...(one.layers ?? [])])
        .flatMap((one) => one.unread ?? []);
      // The files of one Terraform module or Spring application all meet the same obstacle.
      const unread = distinct(all, ({ file, line, reason }) => [file, line, reason]);
      // With nothing understood, Kafka's defaults would describe a topic that nobody has.
      const isBlind = unread.length > 0 && !applied.declarations.some(declaresAny);
      const setAside = (error: InputError): void => {
        if (unread.some(({ file, reason }) => file === error.place?.file && reason === error.reason)) return;
        const index = inFolder(error);
        if (index === undefined) throw error;
        unread.push(...(malformed(readings[index].file, error).unread ?? []));
      };
      const merged = isBlind ? [] : merge(applied.declarations, applied.flags, found, setAside);
      for (const warning of found) warnings.push(warning);
      return { merged, unread, sites: new Sites(applied.declarations, applied.flags) };
    } catch (error) {
      if (!(error instanceof InputError) || error instanceof FlagClash) throw error;
      const index = inFolder(error);
      if (index === undefined) throw error;
      const { unread: own = [] } = declarations[index];
      declarations[index] = {
        unread: [...own, ...(malformed(readings[index].file, error).unread ?? [])],
        warnings: [],
      };
    }
  }
}

/** Producers stay, since they may write to any topic. */
function select(
  entries: readonly TopicConfiguration[],
  pattern: string,
  anyUnread: boolean,
  live?: Reading,
): TopicConfiguration[] {
  if (pattern === "") throw new InputError("the topic pattern is empty");
  const { matches } = parseGlob(pattern);
  const selected = entries.filter(({ client, topic }) => client !== null || (topic !== null && matches(topic)));
  if (selected.some(({ topic }) => topic !== null)) return selected;
  // The topic may be in what was not read.
  if (anyUnread) return [];
  // Its other topics were not read, so they cannot be named.
  if (live) throw new InputError(`no topic matches "${pattern}"`, { file: live.file });
  const names = [...new Set(entries.flatMap(({ topic }) => topic ?? []))];
  const found = names.length > 0 ? `the inputs name ${names.slice(0, 10).join(", ")}` : "the inputs name no topic";
  throw new InputError(`no topic matches "${pattern}"; ${found}${names.length > 10 ? " and more" : ""}`);
}
