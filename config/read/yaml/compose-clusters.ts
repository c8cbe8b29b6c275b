import { resolve } from "node:path";
import { InputError } from "../../../settings/input-error.ts";
import type { Warning } from "../../configuration.ts";
import { type ClusterIdentity, combine, type Declaration } from "../../declaration.ts";
import { type Sourced, type Values, withOrigin } from "../../values.ts";
import { type Container, type ContainerReading, readContainer, type Server } from "../container/index.ts";
import { containerOf } from "./compose-container.ts";
import type { Project } from "./compose-project.ts";
import { attribute, itemsAt, type Service, textOf, wordOf } from "./compose-services.ts";
import { readCount } from "./settings.ts";
import { at, originOfTree, placeOfTree } from "./tree.ts";

/** A service that concerns Kafka. */
interface KafkaService {
  readonly container: Container;
  readonly reading: ContainerReading;
  readonly profiles: readonly string[];
  readonly copies: Sourced<number>;
  /** The names under which other containers reach it. */
  readonly hosts: readonly string[];
}

type ComposeNode = Server & KafkaService;

const MAX_NODES = 1000;

export async function kafkaServices(project: Project): Promise<KafkaService[]> {
  const found: KafkaService[] = [];
  for (const [name, service] of project.services) {
    const container = await containerOf(name, service, project);
    const reading = await readContainer(container);
    const { layers, topics, producers, unread } = combine([reading]);
    if (!reading.server && layers.length + topics.length + producers.length + unread.length === 0) continue;
    const texts = (key: string): string[] => itemsAt(service, key).flatMap((item) => textOf(item) ?? []);
    const hosts = [name, ...texts("hostname"), ...texts("container_name")];
    found.push({ container, reading, profiles: texts("profiles"), copies: copiesOf(service), hosts });
    if (found.length > MAX_NODES) throw new InputError(`more than ${MAX_NODES} Kafka services`, container);
  }
  return found;
}

function copiesOf(service: Service): Sourced<number> {
  const count = attribute(service, "deploy", "replicas") ?? attribute(service, "scale");
  if (!count) return { value: 1, origin: originOfTree(service[service.length - 1].tree) };
  return readCount("the number of containers", count.tree, wordOf(count));
}

/** What `docker compose up` starts, and then what each other profile that concerns Kafka would add to that. */
export function declareProject(project: Project, all: readonly KafkaService[]): Declaration {
  const services = all.filter(({ copies }) => copies.value > 0);
  const chosen = project.lookup("COMPOSE_PROFILES")?.text.match(/[^\s,]+/g) ?? [];
  const active = isRendered(project) ? ["*"] : chosen;
  const startedBy = (names: readonly string[]): KafkaService[] =>
    services.filter(({ profiles }) => !profiles[0] || [...profiles, "*"].some((one) => names.includes(one)));
  const usual = startedBy(active);
  const others = new Set(services.flatMap((service) => (usual.includes(service) ? [] : service.profiles)));
  const [file] = project.files;
  const parts = [
    declareServices(usual, file, ""),
    ...[...others].map((name) => declareServices(startedBy([...active, name]), file, ` (profile ${name})`)),
  ];
  // These belong to no cluster, so they count once.
  const { producers, unread, covers, warnings } = combine(services.map(({ reading }) => reading));
  return combine([...parts, { producers, unread, covers, warnings }]);
}

/** `docker compose config` prints only the services that start, yet keeps their profiles. */
function isRendered({ files, roots, services }: Project): boolean {
  const hasNetwork = (service: Service): boolean =>
    Boolean(attribute(service, "networks")?.tree.fields ?? attribute(service, "network_mode"));
  return files[0].startsWith("<") && Boolean(at(roots[0].tree, "name")) && [...services.values()].every(hasNetwork);
}

function declareServices(services: readonly KafkaService[], file: string, suffix: string): Declaration {
  const warnings: Warning[] = [];
  const nodes = services.flatMap((service) => nodeOf(service, warnings));
  // Beside configured nodes, a bare image is there for its tools.
  const configured = nodes.filter((node) => node.hasSettings);
  const groups = groupByQuorum(configured.length > 0 ? configured : nodes);
  // Host names mean nothing outside their project, so two projects never share a cluster.
  const clusters = groups.map(([first]) => ({
    id: `compose ${resolve(file)}${suffix} ${first.name}`,
    name: (groups.length > 1 ? `${file} (${first.name})` : file) + suffix,
  }));
  const servers = groups.map((group, index): Declaration => {
    const own = group.flatMap(({ layer, beneath, copies }) => [
      { ...layer, node: layer.node && { ...layer.node, copies: copies.value } },
      ...beneath,
    ]);
    const counts = { level: "static", wholeFile: null, values: deployment(group, file, warnings) } as const;
    return { layers: [...own, counts].map((layer) => ({ ...layer, cluster: clusters[index] })), warnings: [] };
  });
  const clients = services.map((service): Declaration => {
    const cluster = clusterOf(service, groups, clusters);
    const { layers, topics } = combine([service.reading]);
    const move = <T>(item: T): T => ({ ...item, cluster });
    return { layers: layers.map(move), topics: topics.map(move), warnings: [] };
  });
  return combine([...servers, ...clients, { warnings }]);
}

function nodeOf(service: KafkaService, warnings: Warning[]): ComposeNode[] {
  const { reading, copies, container } = service;
  if (!reading.server) return [];
  if (copies.value === 1 || !/^\d+$/.test(reading.server.layer.node?.id ?? ""))
    return [{ ...service, ...reading.server }];
  const message = `the containers of ${container.name} all have one node id, so only one of them can join the cluster`;
  warnings.push({ message, ...placeOfTree(container) });
  return [{ ...service, ...reading.server, copies: { ...copies, value: 1 } }];
}

/** The only cluster, or else the only one whose servers the service names. */
function clusterOf(
  { container }: KafkaService,
  groups: readonly ComposeNode[][],
  clusters: readonly ClusterIdentity[],
): ClusterIdentity | null {
  const own = groups.findIndex((group) => group.some((node) => node.container === container));
  if (own >= 0 || clusters.length === 1) return clusters[Math.max(0, own)];
  const { entrypoint = [], command = [], variables } = container;
  const text = [...entrypoint, ...command, ...variables.values()].map((word) => word.text).join(" ");
  const hosts = new Set(text.match(/(?<![\w.-])[\w.-]+(?=:\d)/g));
  const named = clusters.filter((_, at) => groups[at].some((node) => node.hosts.some((host) => hosts.has(host))));
  return named.length === 1 ? named[0] : null;
}

/** Nodes belong together when their quorums share a member. */
function groupByQuorum(nodes: readonly ComposeNode[]): ComposeNode[][] {
  let groups: ComposeNode[][] = [];
  const members = new Map(nodes.map((node) => [node, membersOf(node)]));
  for (const node of nodes) {
    const own = new Set(members.get(node));
    const joined = groups.filter((group) => group.some((other) => members.get(other)?.some((one) => own.has(one))));
    groups = [...groups.filter((group) => !joined.includes(group)), [...joined.flat(), node]];
  }
  return groups;
}

export function membersOf({ name, layer }: Server): string[] {
  const [addresses, ...chroot] = (layer.cluster?.id ?? "").split("/");
  // In a container, localhost is that container alone.
  const hosts = addresses.split(",").map((address) => address.replace(/^(localhost|127\.0\.0\.1)\b/, name));
  return hosts.map((host) => [host, ...chroot].join("/"));
}

function deployment(nodes: readonly ComposeNode[], file: string, warnings: Warning[]): Values {
  const brokers = nodes.filter((node) => node.isBroker);
  if (brokers.length === 0) return {};
  const values: Values = { brokers: { value: count(brokers), origin: brokers[0].copies.origin } };
  const racked = brokers.find((node) => node.rack)?.rack;
  const unracked = brokers.find((node) => !node.rack);
  if (racked && unracked) {
    const message = `${unracked.name} has no broker.rack although other brokers have one, so racks are not checked`;
    warnings.push({ message, file });
  } else if (racked) {
    const racks = brokers.flatMap(({ copies, rack }) => Array<string>(copies.value).fill(rack?.value ?? ""));
    values.racks = { value: racks, origin: racked.origin };
  }
  const controllers = nodes.filter((node) => node.isController);
  if (controllers.length === 0) return values;
  // A voter that another file runs still counts in the quorum.
  const listed = nodes.find((node) => node.voters?.text && !node.voters.problem)?.voters;
  const voters = listed ? listed.text.split(",").filter((voter) => voter.trim()).length : count(controllers);
  const votersOnBrokers = Math.min(voters, count(controllers.filter((node) => node.isBroker)));
  const origin = listed ? originOfTree(listed) : controllers[0].copies.origin;
  return { ...values, ...withOrigin({ voters, votersOnBrokers }, origin) };
}

function count(nodes: readonly ComposeNode[]): number {
  return nodes.reduce((sum, { copies }) => sum + copies.value, 0);
}
