import { InputError } from "../../../settings/input-error.ts";
import type { ClusterVoter, Origin, Warning } from "../../configuration.ts";
import type { BrokerLayer, ClusterIdentity, Declaration, TopicDeclaration } from "../../declaration.ts";
import { distinct } from "../../distinct.ts";
import { type Sourced, type Values, withOrigin } from "../../values.ts";
import { releaseValues, splitImage } from "../container/images.ts";
import { declareBroker } from "../keys/broker.ts";
import { controllerValues, isOff, isTrue, readCount, SettingEntries, settingsIn } from "../yaml/settings.ts";
import { declareTopic } from "../yaml/topic.ts";
import { at, itemsIn, originOfTree, placeOfTree, type Tree, textAt } from "../yaml/tree.ts";
import { EARLY_KEYS, type Generation, generationOf, releasesOf } from "./bitnami-generation.ts";
import { beyondValues, nodeSettings, wholeConfig } from "./bitnami-settings.ts";
import type { Release } from "./release.ts";
import { valuesSlot } from "./slot.ts";

const CHART: Origin = { kind: "platform", name: "Bitnami chart" };
/** Before chart 24, unless `config` replaces them. */
const EARLY_DEFAULTS = withOrigin(
  { defaultReplicationFactor: 1, offsetsReplicationFactor: 1, transactionReplicationFactor: 1, transactionMinIsr: 1 },
  CHART,
);
/** Where each generation takes a broker's setting. */
const SLOTS = {
  variables: {
    within: "extraEnvVars",
    prefix: "KAFKA_CFG_",
    names: Object.fromEntries(Object.entries(EARLY_KEYS).map(([name, key]) => [key, name])),
  },
  properties: { within: "extraConfig" },
  map: { within: "overrideConfiguration" },
};
const BROKER_SETTING =
  /^[ \t]*(min\.insync\.replicas|unclean\.leader\.election\.enable|[a-z.]+\.replication\.factor)\b/m;

/** Nodes that share their settings. Before chart 24 there was one such group, described at the top. */
interface NodeGroup {
  readonly tree: Tree | undefined;
  readonly count: Sourced<number>;
  readonly isBroker: boolean;
  readonly isController: boolean;
}

/** Reads the values of Bitnami's Kafka chart, if the generation of the chart is certain. */
export function readBitnami({ values: chart, major, cluster, advice }: Release): Declaration {
  const warnings: Warning[] = [];
  const generation = generationOf(chart, major, warnings);
  if ("reason" in generation) return { unread: [{ ...generation, advice }], warnings };
  if (major === undefined && generation.name !== "map") {
    const message = `read as values of Bitnami's chart ${generation.label}; a later chart ignores their settings`;
    warnings.push({ message, file: chart.file });
  }
  const mode = modeOf(chart, generation, major);
  const groups = groupsOf(chart, generation, mode).filter(({ count }) => count.value > 0);
  if (!groups.some((group) => group.isBroker)) throw new InputError("these values start no broker", placeOfTree(chart));
  const beyond = groups.flatMap((group) => beyondValues(generation, [chart, group.tree]));
  if (generation.name === "properties" && mode.mode?.value === "kraft" && isTrue(at(chart, "zookeeper", "enabled"))) {
    beyond.push({ file: chart.file, reason: "both KRaft and ZooKeeper are enabled, as in a migration" });
  }
  // Chart 29.2 brought this key.
  const asMap = [chart, ...groups.map(({ tree }) => tree)]
    .map((tree) => at(tree, "extraConfigYaml"))
    .find((tree) => tree?.fields?.size);
  if (asMap && generation.name === "properties" && major !== undefined && major < 30) {
    beyond.push({ ...placeOfTree(asMap), reason: "charts before 29.2 ignore extraConfigYaml" });
  }
  const unread = distinct(beyond).map((one) => ({ ...one, advice }));
  const pools: BrokerLayer[] = [];
  const layers = groups.map((group): BrokerLayer => {
    const { tree, isBroker, isController } = group;
    const read = declareBroker(
      new SettingEntries(chart.file, nodeSettings(generation, [chart, tree], warnings), warnings),
    );
    const voters = isController ? votersIn(group, generation, read.node?.rack?.value ?? null) : undefined;
    if (voters) pools.push({ cluster, level: "pool", pool: "controller", wholeFile: null, values: {}, voters });
    const layer = { ...read, slot: valuesSlot(chart, { siblings: read.slot?.siblings, ...SLOTS[generation.name] }) };
    const defaults = generation.name === "variables" && !wholeConfig([chart, tree]) ? EARLY_DEFAULTS : {};
    const node = { id: undefined, isBroker, isController, rack: undefined };
    // What the values omit may be in the part that was not read.
    if (unread.length > 0) return { ...layer, cluster, node, wholeFile: null, unread: undefined };
    return { ...layer, cluster, node, wholeFile: chart.file, values: { ...defaults, ...layer.values } };
  });
  const tag = at(chart, "image", "tag");
  const release = tag?.text
    ? releaseValues("bitnami", tag.text, tag, warnings)
    : withOrigin(releasesOf(generation, major), CHART);
  layers.push({
    cluster,
    level: "static",
    wholeFile: null,
    values: { ...mode, ...release, ...deployment(chart, groups) },
    slot: valuesSlot(
      chart,
      generation.name === "variables" ? { names: { brokers: "replicaCount", controllers: "replicaCount" } } : {},
    ),
  });
  return { layers: [...layers, ...pools], topics: provisionedTopics(chart, cluster, warnings), unread, warnings };
}

/** A values file has no mark of its chart, and other charts have a `controller` or an `extraConfig` too. */
export function isBitnamiValues(chart: Tree): boolean {
  if (!chart.fields || at(chart, "apiVersion")) return false;
  const repository = textAt(chart, "image", "repository");
  if (repository && splitImage(repository).vendor === "bitnami") return true;
  if (repository && !/kafka$/.test(repository)) return false;
  if (Object.keys(EARLY_KEYS).some((key) => at(chart, key))) return true;
  const marks = [
    ["kraft", "enabled"],
    ["controller", "controllerOnly"],
    ["listeners", "interbroker"],
    ["provisioning", "topics"],
  ];
  if (marks.some((path) => at(chart, ...path))) return true;
  if (at(chart, "controller", "replicaCount") && (at(chart, "broker") ?? at(chart, "listeners", "client"))) return true;
  if (at(chart, "replicaCount") && at(chart, "zookeeper") && repository) return true;
  return [chart, at(chart, "controller"), at(chart, "broker")].some(hasBrokerSettings);
}

function hasBrokerSettings(group: Tree | undefined): boolean {
  const isOwnKey = ["extraConfig", "extraConfigYaml", "overrideConfiguration"].some((key) => {
    const tree = at(group, key);
    return BROKER_SETTING.test(tree?.text ?? [...(tree?.fields?.keys() ?? [])].join("\n"));
  });
  const variables = at(group, "extraEnvVars")?.items ?? [];
  return isOwnKey || variables.some((item) => textAt(item, "name")?.startsWith("KAFKA_CFG_"));
}

/** KRaft is a choice from chart 21, the default from 22, and the only mode of chart 32. */
function modeOf(chart: Tree, { name, first }: Generation, major: number | undefined): Values {
  const [kraft, zookeeper] = [at(chart, "kraft", "enabled"), at(chart, "zookeeper", "enabled")];
  const hasSwitch = name !== "map" && (major === undefined || major >= 21);
  if (kraft && hasSwitch) return withOrigin({ mode: isTrue(kraft) ? "kraft" : "zookeeper" }, originOfTree(kraft));
  if (major !== undefined || name !== "variables") {
    return withOrigin({ mode: (major ?? first) >= 22 ? "kraft" : "zookeeper" }, CHART);
  }
  return zookeeper && isTrue(zookeeper) ? withOrigin({ mode: "zookeeper" }, originOfTree(zookeeper)) : {};
}

function groupsOf(chart: Tree, { name }: Generation, { mode }: Values): NodeGroup[] {
  const count = (tree: Tree | undefined, fallback: number): Sourced<number> => {
    const given = at(tree, "replicaCount");
    return given ? readCount("replicaCount", given) : { value: fallback, origin: CHART };
  };
  const isKraft = mode?.value === "kraft";
  if (name === "variables") return [{ tree: undefined, count: count(chart, 1), isBroker: true, isController: isKraft }];
  const [controller, broker] = [at(chart, "controller"), at(chart, "broker")];
  const isBroker = !isTrue(at(controller, "controllerOnly"));
  return [
    ...(isKraft ? [{ tree: controller, count: count(controller, 3), isBroker, isController: true }] : []),
    { tree: broker, count: count(broker, 0), isBroker: true, isController: false },
  ];
}

/** Charts 31 and 32 number the controllers from `minId`. Before chart 24 the ids are not read. */
function votersIn(
  { tree, count, isBroker }: NodeGroup,
  { name }: Generation,
  rack: string | null,
): Sourced<ClusterVoter[]> {
  const first = Number(textAt(tree, "minId") ?? 0);
  const idOf = (index: number): number | undefined => (name !== "variables" && first >= 0 ? first + index : undefined);
  return { ...count, value: Array.from({ length: count.value }, (_, index) => ({ id: idOf(index), rack, isBroker })) };
}

function deployment(chart: Tree, groups: readonly NodeGroup[]): Values {
  const brokers = groups.filter((group) => group.isBroker);
  const controllers = groups.find((group) => group.isController);
  const ephemeral = brokers.map((group) => at(group.tree ?? chart, "persistence", "enabled")).find(isOff);
  const total = brokers.reduce((sum, { count }) => sum + count.value, 0);
  return {
    brokers: { value: total, origin: brokers[brokers.length - 1].count.origin },
    ...(controllers && controllerValues(controllers.count, controllers.isBroker)),
    ...(ephemeral && withOrigin({ ephemeralStorage: true }, originOfTree(ephemeral))),
  };
}

function provisionedTopics(chart: Tree, cluster: ClusterIdentity, warnings: Warning[]): TopicDeclaration[] {
  const job = at(chart, "provisioning");
  const items = itemsIn(at(job, "topics"), "provisioning.topics");
  if (items.length > 0 && !isTrue(at(job, "enabled"))) {
    const message = "provisioning.enabled is not true here, so these topics are created only if another file sets it";
    warnings.push({ message, ...placeOfTree(items[0]) });
  }
  return items.map((item, index) => {
    const name = at(item, "name");
    if (!name) throw new InputError("a topic in provisioning.topics has no name", placeOfTree(item));
    const replicas = at(item, "replicationFactor") ?? at(job, "replicationFactor");
    const paths = { config: `provisioning.topics[${index}].config`, replicas: "provisioning.replicationFactor" };
    const read = declareTopic(
      { cluster, name, replicas, config: settingsIn(at(item, "config"), "config"), paths },
      warnings,
    );
    const topic = { ...read, slot: valuesSlot(chart, { ...read.slot }) };
    if (replicas) return topic;
    // The job always passes a factor, so the brokers' default never applies.
    const message = `${topic.name} takes provisioning.replicationFactor, which defaults to 1`;
    warnings.push({ message, ...placeOfTree(item) });
    const values = { ...topic.values, ...withOrigin({ replicationFactor: 1 }, CHART) };
    return { ...topic, values, takesDefaultFactor: false };
  });
}
