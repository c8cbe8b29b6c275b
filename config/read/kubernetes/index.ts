import { groupBy } from "../../../settings/group-by.ts";
import { InputError } from "../../../settings/input-error.ts";
import { combine, type Declaration, type ProfileChoice } from "../../declaration.ts";
import { at, placeOfTree, type Tree } from "../yaml/tree.ts";
import { CONFLUENT, STRIMZI } from "./collect.ts";
import { readConfigMap } from "./config-map.ts";
import { CONFLUENT_READERS } from "./confluent.ts";
import { NOT_SHOWN } from "./environment.ts";
import { readForeign } from "./foreign.ts";
import { mentionsKafka } from "./mentions.ts";
import {
  holds,
  type Manifests,
  NOTHING,
  type Resource,
  type ResourceReader,
  title,
  unread,
  unreadPatch,
} from "./resource.ts";
import { STRIMZI_READERS } from "./strimzi.ts";
import { STRIMZI_CLIENT_READERS } from "./strimzi-clients.ts";
import { isWorkload, readWorkload } from "./workload.ts";

type Readers = Readonly<Record<string, ResourceReader>>;

const READERS = new Map<string, Readers>([
  [STRIMZI, { ...STRIMZI_READERS, ...STRIMZI_CLIENT_READERS }],
  [CONFLUENT, CONFLUENT_READERS],
  ["", { ConfigMap: readConfigMap, Secret: readConfigMap }],
]);

interface Collected {
  readonly named: boolean;
  readonly declaration: Declaration;
}

/** Declares the Kubernetes resources that these inputs have collected, each in the light of all the others. */
export async function declareResources<T extends Collected>(
  inputs: readonly T[],
  profileChoices: readonly ProfileChoice[] = [],
): Promise<T[]> {
  const entries = inputs.flatMap((input) =>
    (input.declaration.resources ?? []).map((resource) => ({ input, resource })),
  );
  const found = entries.map(({ resource }) => resource);
  const byKind = groupBy(found, ({ group, kind }) => `${group}/${kind}`);
  const byName = groupBy(found, ({ group, kind, name }) => `${group}/${kind}/${name}`);
  const all: Manifests = {
    ofKind: (group, kind) => byKind.get(`${group}/${kind}`) ?? [],
    named: (group, kind, name) => byName.get(`${group}/${kind}/${name}`) ?? [],
    used: new Set(),
    profileChoices,
  };
  // What no container uses is known only after the workloads.
  const holdsData = ({ kind }: Resource): number => Number(kind === "ConfigMap" || kind === "Secret");
  const parts = new Map<T, Declaration[]>(inputs.map((input) => [input, []]));
  for (const { input, resource } of entries.sort((a, b) => holdsData(a.resource) - holdsData(b.resource))) {
    parts.get(input)?.push(await declareOrSetAside(resource, all, input.named));
  }
  return inputs.map((input) => {
    const { resources, ...own } = input.declaration;
    return resources ? { ...input, declaration: { ...own, ...combine([own, ...(parts.get(input) ?? [])]) } } : input;
  });
}

/** A malformed resource is unread and stops no other, unless the user named its file: then it is bad input. */
async function declareOrSetAside(resource: Resource, all: Manifests, named: boolean): Promise<Declaration> {
  try {
    return await declareResource(resource, all);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const place = { ...placeOfTree(resource.tree), ...error.place };
    const sources = [resource, ...all.ofKind("", "ConfigMap")].filter(({ tree }) => tree.file === place.file);
    const isOpen = sources.some(({ tree }) => hasPlaceholder(tree, place.line));
    if (named && !isOpen && !error.reason.includes(NOT_SHOWN)) throw error;
    const advice =
      named || isOpen
        ? "write the value out, or check a copy with it filled in"
        : "correct it, or leave this file out with --exclude";
    return unread(place, `${title(resource)}: ${error.reason}`, advice);
  }
}

function declareResource(resource: Resource, all: Manifests): Declaration | Promise<Declaration> {
  const { tree, group, kind, fault } = resource;
  if (fault) throw fault;
  const readers = READERS.get(group) ?? {};
  const read = Object.hasOwn(readers, kind) ? readers[kind] : isWorkload(resource) && readWorkload;
  if (!read) {
    if (group !== "") refuseMistypedKind(resource, Object.keys(readers));
    return readForeign(resource);
  }
  if (!holds(tree, (_, key) => /^\$(patch|retainKeys|setElementOrder|deleteFromPrimitiveList)/.test(key))) {
    return read(resource, all);
  }
  return group === CONFLUENT || mentionsKafka(tree) ? unreadPatch(resource, "has a $patch directive") : NOTHING;
}

/** A resource whose kind is mistyped or missing must not drop out unseen. */
function refuseMistypedKind({ tree, kind }: Resource, kinds: readonly string[]): void {
  const plain = (text: string): string => text.normalize("NFKC").replace(/\W|s$/g, "").toLowerCase();
  const meant = kinds.find((one) => plain(one) === plain(kind || "Kafka"));
  if (meant) throw new InputError(`kind must be spelt exactly, as in ${meant}`, placeOfTree(at(tree, "kind") ?? tree));
}

/** A config provider, Flux or envsubst fills in the value on this line. The file itself is in order. */
function hasPlaceholder(tree: Tree, line: number): boolean {
  return holds(tree, (value) => {
    const isOn = (text: string | undefined): boolean => /\$[{(A-Za-z_]|placeholder/.test(text ?? "");
    if (value.blockLine !== undefined) return isOn(value.text?.split("\n")[line - value.blockLine]);
    return value.line === line && isOn(value.text);
  });
}
