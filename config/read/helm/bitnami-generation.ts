import type { Unread, Warning } from "../../configuration.ts";
import { at, placeOfTree, type Tree, textAt } from "../yaml/tree.ts";

/** The chart was rewritten twice, and each generation silently ignores the others' keys. */
const GENERATIONS = [
  { name: "variables", label: "before 24", first: 14, last: 23 },
  { name: "properties", label: "24 to 31", first: 24, last: 31 },
  { name: "map", label: "32", first: 32, last: 32 },
] as const;

export type Generation = (typeof GENERATIONS)[number];
type Name = Generation["name"];

/** The first and the last feature release of Kafka that the charts of each major version ship, from chart 14 on. */
const RELEASES = "2.8 3.0-3.1 3.1 3.2 3.2 3.3 3.3-3.4 3.4 3.4 3.5 3.5 3.5 3.6 3.7 3.7 3.7 3.8 3.9 4.0".split(" ");

/** Before chart 24, common settings had values of their own. */
export const EARLY_KEYS: Readonly<Record<string, string>> = {
  defaultReplicationFactor: "default.replication.factor",
  offsetsTopicReplicationFactor: "offsets.topic.replication.factor",
  transactionStateLogReplicationFactor: "transaction.state.log.replication.factor",
  transactionStateLogMinIsr: "transaction.state.log.min.isr",
  logFlushIntervalMessages: "log.flush.interval.messages",
};

const inGroups = (key: string): string[] => [key, `controller.${key}`, `broker.${key}`];
const KEYS: readonly [paths: readonly string[], generations: readonly Name[]][] = [
  [[...Object.keys(EARLY_KEYS), "replicaCount", "persistence.enabled"], ["variables"]],
  [
    ["kraft.enabled", "zookeeper.enabled"],
    ["variables", "properties"],
  ],
  [
    ["controller", "broker", "listeners.interbroker", "listeners.client"],
    ["properties", "map"],
  ],
  [[...inGroups("extraConfig"), ...inGroups("extraConfigYaml")], ["properties"]],
  [inGroups("overrideConfiguration"), ["map"]],
];

interface Clue {
  readonly what: string;
  readonly tree: Tree;
  readonly generations: readonly Name[];
}

function keyClues(values: Tree): Clue[] {
  return KEYS.flatMap(([paths, generations]) =>
    paths.flatMap((what) => {
      const tree = at(values, ...what.split("."));
      return tree ? [{ what, tree, generations }] : [];
    }),
  );
}

/** Only chart 32 ships Kafka 4, and it ships nothing else. */
function imageClues(values: Tree): Clue[] {
  const tree = at(values, "image", "tag");
  const major = /^\d(?=\.)/.exec(textAt(tree) ?? "")?.[0];
  if (!tree || !major) return [];
  return [{ what: "image.tag", tree, generations: Number(major) >= 4 ? ["map"] : ["variables", "properties"] }];
}

/** The generation that the chart's major version or else the keys settle, or why none is certain. */
export function generationOf(
  values: Tree,
  major: number | undefined,
  warnings: Warning[],
): Generation | Omit<Unread, "advice"> {
  const { file } = values;
  if (major !== undefined) {
    const pinned = GENERATIONS.find(({ first, last }) => first <= major && major <= last);
    if (!pinned) return { file, reason: `version ${major} of Bitnami's chart is not known` };
    for (const { what, tree } of keyClues(values).filter(({ generations }) => !generations.includes(pinned.name))) {
      warnings.push({ message: `version ${major} of Bitnami's chart ignores ${what}`, ...placeOfTree(tree) });
    }
    return pinned;
  }
  const clues = [...keyClues(values), ...imageClues(values)];
  const possible = GENERATIONS.filter(({ name }) => clues.every(({ generations }) => generations.includes(name)));
  if (possible.length === 1) return possible[0];
  if (possible.length > 1)
    return { file, reason: "these values do not show which version of Bitnami's chart they are for" };
  const clash = (one: Clue): Clue[] =>
    clues.filter((other) => !other.generations.some((name) => one.generations.includes(name)));
  const culprit = clues.find((clue) => clash(clue).length > 0);
  const named = (culprit ? [culprit, clash(culprit)[0]] : clues).map(({ what }) => what).join(" and ");
  const reason = `${named} belong to different versions of Bitnami's chart, and each ignores the other's keys`;
  return { ...placeOfTree(culprit?.tree ?? values), reason };
}

/** The releases that the chart's own image can be. Charts before 14 have the keys of 14, so those give no lower bound. */
export function releasesOf(
  { name, first, last }: Generation,
  major: number | undefined,
): { kafkaAtLeast?: string; kafkaAtMost?: string } {
  const shipped = (version: number): string[] => RELEASES[version - GENERATIONS[0].first].split("-");
  const isOpen = major === undefined && name === "variables";
  return { kafkaAtLeast: isOpen ? undefined : shipped(major ?? first)[0], kafkaAtMost: shipped(major ?? last).at(-1) };
}
