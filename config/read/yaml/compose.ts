import { dirname, join, resolve } from "node:path";
import { InputError } from "../../../settings/input-error.ts";
import { combine, type Declaration, type FormatReader, type ReadOptions } from "../../declaration.ts";
import type { Server } from "../container/index.ts";
import { oncePerReading } from "../once.ts";
import { render } from "../render/render.ts";
import { pathArgument } from "../render/tools.ts";
import { declareProject, kafkaServices, membersOf } from "./compose-clusters.ts";
import { type ComposeFile, defaultFiles, loadFile, loadProject, type Project } from "./compose-project.ts";
import { attribute, partsAt, type Service, servicesIn } from "./compose-services.ts";
import { parseYaml } from "./parse.ts";
import { at, type Tree } from "./tree.ts";

const TOP_KEY = /^(include|name|version|services|networks|volumes|configs|secrets|x-.*)$/;
/** What a file can change in a service without changing a verdict. */
const NO_BEARING =
  /^(ports|expose|networks|healthcheck|logging|restart|labels|depends_on|user|ulimits|cpus|mem_\w+|platform|x-.*)$/;

/** Reads a Compose file, as a part of the project that it belongs to. */
export async function readCompose(own: ComposeFile, options: ReadOptions): Promise<Declaration | undefined> {
  const { file } = own[0];
  if (!isCompose(own[0])) return undefined;
  // Standard input and rendered output have no neighbours.
  if (file.startsWith("<")) return readProject(await loadProject([own]), file, options);
  const usual = await defaultFiles(dirname(file), file);
  const chain = (await namedTogether(file, options)) ?? (usual.some((one) => same(one, file)) ? usual : undefined);
  if (!chain) {
    const alone = await loadProject([own]);
    const base = await baseOf(alone);
    return base || !isWhole(alone) ? readExtra(own, base, options) : readProject(alone, file, options);
  }
  const files = await Promise.all(chain.map((path) => (same(path, file) ? own : loadFile(path))));
  if (files.includes(undefined)) {
    return ask(chain, { file, reason: "COMPOSE_FILE lists a file that is missing" }, options);
  }
  const project = await loadProject(files.flatMap((one) => (one?.length ? [one] : [])));
  const base = chain === usual && chain.length === 1 ? await baseOf(project) : undefined;
  return base ? readExtra(own, base, options) : readProject(project, file, options);
}

function isCompose(root: Tree): boolean {
  const includes = at(root, "include")?.items && [...(root.fields?.keys() ?? [])].every((key) => TOP_KEY.test(key));
  return Boolean(servicesIn(root) ?? (includes && /compose/i.test(root.file)));
}

function same(a: string, b: string): boolean {
  return resolve(a) === resolve(b);
}

async function readProject(project: Project, file: string, options: ReadOptions): Promise<Declaration | undefined> {
  const services = await kafkaServices(project);
  const partial = [...project.services.values()].find((service) => !isDefined(service) && mentionsKafka(service));
  const doubt = project.doubt ?? (partial && { ...partial[0].tree, reason: "a service has no image in any file" });
  if (!doubt && services.length === 0) return undefined;
  const declaration = doubt ? await ask(project.files, doubt, options) : declareProject(project, services);
  // Every file of a project reads as the whole of it, so the first file's reading stands for all.
  const isNamed = (path: string): boolean => options.named?.some((one) => same(one, path)) ?? false;
  const parts = [...project.files.slice(1), ...project.borrowed.filter((path) => !isNamed(path))];
  const covers = parts.filter((path) => !same(path, file) && !same(path, project.files[0]));
  return combine([declaration, { covers: same(file, project.files[0]) ? covers : [], warnings: [] }]);
}

const readRendered: FormatReader = async (input, options) => {
  const documents = (await parseYaml(input)).documents.filter(({ fields }) => fields);
  return documents.length > 0 ? readCompose(documents, options) : undefined;
};

function ask(
  files: readonly string[],
  { file, line, reason }: { file: string; line?: number; reason: string },
  options: ReadOptions,
): Promise<Declaration> {
  const args = [...files.flatMap((path) => ["-f", pathArgument(path)]), "config"];
  return render({ tool: "compose", args, file, line, reason, name: files.join(" + ") }, options, readRendered);
}

/** A file that only adds to another is no cluster. Which files it is used with is for the user, or Compose, to say. */
async function readExtra(
  own: ComposeFile,
  base: readonly ComposeFile[] | undefined,
  options: ReadOptions,
): Promise<Declaration | undefined> {
  const { file } = own[0];
  const alone = await loadProject([own]);
  const changed = [...(servicesIn(own[0])?.fields ?? [])].flatMap(([name, { fields, tag }]) =>
    tag || [...(fields?.keys() ?? [])].some((key) => !NO_BEARING.test(key)) ? name : [],
  );
  const projects = base ? [await loadProject(base), await loadProject([...base, own])] : [alone];
  const services = (await Promise.all(projects.map(kafkaServices))).flat();
  const touches = services.some(({ container }) => changed.includes(container.name));
  const mayTouch =
    !base && changed.some((name) => /kafka/i.test(name) || mentionsKafka(alone.services.get(name) ?? []));
  if (!touches && !mayTouch) return undefined;
  const reason = "it only adds to another Compose file";
  if (base) return ask(projects[1].files, { file, reason }, options);
  const advice = "name the files together, in the order that docker compose gets them with -f";
  return { unread: [{ file, reason, advice }], warnings: [] };
}

/** The project beside or above a file that it adds to. */
async function baseOf(extra: Project): Promise<ComposeFile[] | undefined> {
  const [file] = extra.files;
  for (const folder of [dirname(file), join(dirname(file), "..")]) {
    const paths = await defaultFiles(folder);
    if (paths.some((path) => same(path, file))) continue;
    // With -f, Compose leaves the override file out.
    const base = await loadQuietly(paths.filter((path) => !/compose\.override\.ya?ml$/.test(path)));
    if (base && (await addsTo(base, extra))) return base;
  }
  return undefined;
}

/** Worked out once for a command line, which may name hundreds of files. */
const namedChains = oncePerReading((_, { named = [] }) => chainsOf(named));

/** The files of the command line that `file` is merged with. */
async function namedTogether(file: string, options: ReadOptions): Promise<string[] | undefined> {
  const { named = [] } = options;
  if (named.length < 2 || !named.some((path) => same(path, file))) return undefined;
  const chains = await namedChains("", options);
  return chains.find((chain) => chain.length > 1 && chain.some((path) => same(path, file)));
}

/** Each file that only adds to those before it joins them, as with -f. */
async function chainsOf(named: readonly string[]): Promise<string[][]> {
  const chains: ComposeFile[][] = [];
  for (const path of named.filter((one) => /\.ya?ml$/i.test(one))) {
    const [next] = (await loadQuietly([path])) ?? [];
    if (!next) continue;
    const [last, project] = [chains.at(-1), await quietly(loadProject([next]))];
    if (last && project && (await addsTo(last, project))) last.push(next);
    else chains.push([next]);
  }
  return chains.map((chain) => chain.map(([first]) => first.file));
}

/** Another file's faults are reported when its own turn comes. */
async function loadQuietly(paths: readonly string[]): Promise<ComposeFile[] | undefined> {
  const files = await quietly(Promise.all(paths.map(loadFile)));
  const whole = files?.flatMap((one) => (one?.[0] && isCompose(one[0]) ? [one] : [])) ?? [];
  return whole.length > 0 && whole.length === paths.length ? whole : undefined;
}

function quietly<T>(work: Promise<T>): Promise<T | undefined> {
  return work.catch((error: unknown) => {
    if (error instanceof InputError) return undefined;
    throw error;
  });
}

/** It changes or needs services that only the base defines in full, or has new servers for the base's quorum. */
async function addsTo(files: readonly ComposeFile[], extra: Project): Promise<boolean> {
  const base = await quietly(loadProject(files));
  if (!base) return false;
  if (lacking(extra).some((name) => base.services.has(name))) return true;
  const servers = async (project: Project): Promise<Server[]> =>
    ((await quietly(kafkaServices(project))) ?? []).flatMap(({ reading }) => reading.server ?? []);
  const own = await servers(extra);
  if (own.length === 0) return false;
  const joined = (await servers(base)).filter(({ layer }) => layer.cluster);
  // A server that names no quorum cannot start by itself.
  if (own.some(({ name, layer }) => !layer.cluster && joined.some((other) => other.name === name))) return true;
  if ([...extra.services.keys()].some((name) => base.services.has(name))) return false;
  const members = new Set(joined.flatMap(membersOf));
  return own.some((server) => server.layer.cluster && membersOf(server).some((member) => members.has(member)));
}

/** The services that a project changes, removes or waits for, and does not define. */
function lacking({ services, roots }: Project): string[] {
  const written = roots.flatMap(({ tree }) => [...(at(tree, "services")?.fields?.keys() ?? [])]);
  const awaited = [...services.values()]
    .flatMap((service) => partsAt(service, "depends_on"))
    .flatMap(({ tree }) => tree.items?.map(({ text }) => text ?? "") ?? [...(tree.fields?.keys() ?? [])]);
  return [...written, ...awaited].filter((name) => !isDefined(services.get(name) ?? []));
}

function isWhole({ services }: Project): boolean {
  return [...services.values()].every(isDefined);
}

function isDefined(service: Service): boolean {
  return ["image", "build", "provider"].some((key) => attribute(service, key));
}

function mentionsKafka(service: Service): boolean {
  const names = partsAt(service, "environment").flatMap(
    ({ tree }) => tree.items?.map(({ text }) => text ?? "") ?? [...(tree.fields?.keys() ?? [])],
  );
  return names.some((name) => /^(SPRING_)?KAFKA_|^CONNECT_/.test(name));
}
