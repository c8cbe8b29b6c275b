import { dirname, resolve, sep } from "node:path";
import { InputError } from "../../../settings/input-error.ts";
import type { Declaration, ProfileChoice } from "../../declaration.ts";
import { at, placeOfTree, type Tree, textAt } from "../yaml/tree.ts";

/** One Kubernetes object. */
export interface Resource {
  readonly tree: Tree;
  /** The part of apiVersion before the slash; empty for ConfigMap, Secret and Pod. */
  readonly group: string;
  readonly kind: string;
  readonly name: string | undefined;
  readonly namespace: string | undefined;
  /** Set when it stands for a document that does not parse. */
  readonly fault?: InputError;
}

/** All the resources of a run, since they refer to each other across files. */
export interface Manifests {
  ofKind(group: string, kind: string): readonly Resource[];
  named(group: string, kind: string, name: string | undefined): readonly Resource[];
  /** The entries of ConfigMaps and Secrets that a container has accounted for. */
  readonly used: Set<Tree>;
  readonly profileChoices: readonly ProfileChoice[];
}

export type ResourceReader = (resource: Resource, all: Manifests) => Declaration | Promise<Declaration>;

export const NOTHING: Declaration = { warnings: [] };

export function resourcesIn(tree: Tree): Resource[] {
  const kind = textAt(tree, "kind") ?? "";
  const items = tree.items ?? (kind.endsWith("List") ? at(tree, "items")?.items : undefined);
  // A JSON 6902 patch is a list too, but of operations.
  if (items && !isJsonPatch(tree)) return items.flatMap(resourcesIn);
  const group = /^(.*)\//.exec(textAt(tree, "apiVersion") ?? "")?.[1] ?? "";
  return [
    { tree, group, kind, name: textAt(tree, "metadata", "name"), namespace: textAt(tree, "metadata", "namespace") },
  ];
}

export function isJsonPatch({ items }: Tree): boolean {
  return items?.some((item) => at(item, "op") && textAt(item, "path")?.startsWith("/")) ?? false;
}

export function annotation({ tree }: Resource, name: string): Tree | undefined {
  return at(tree, "metadata", "annotations", name);
}

/** As a message names it. A name that Kubernetes would refuse may have swallowed a secret. */
export function title({ kind, name }: Resource): string {
  const shown = (text = ""): string[] => (/^[\w.-]{1,253}$/.test(text) ? [text] : []);
  return [shown(kind)[0] ?? "a document", ...shown(name)].join(" ");
}

export function unread(where: Pick<Tree, "file" | "line">, reason: string, advice: string): Declaration {
  return { unread: [{ ...placeOfTree(where), reason, advice }], warnings: [] };
}

export function unreadPatch(resource: Resource, sign: string): Declaration {
  const advice =
    "check the whole resource, as kustomize build or kubectl get prints it, and leave this file out with --exclude";
  return unread(resource.tree, `${title(resource)} ${sign}, so it is a patch or an excerpt`, advice);
}

/** The first of these paths under `spec` that the resource lacks. Kubernetes would refuse it as a whole resource. */
export function lacking({ tree }: Resource, ...paths: string[]): string | undefined {
  const path = paths.find((one) => !at(tree, "spec", ...one.split(".")));
  return path && `has no spec.${path}`;
}

export function required(resource: Resource, ...path: string[]): Tree {
  const found = at(resource.tree, ...path);
  if (found) return found;
  throw new InputError(`this ${resource.kind} has no ${path.join(".")}`, placeOfTree(resource.tree));
}

/** Whether any value, with the key that it stands under, passes the test. */
export function holds(tree: Tree, test: (value: Tree, key: string) => boolean, key = ""): boolean {
  if (test(tree, key)) return true;
  for (const [name, child] of tree.fields ?? []) if (holds(child, test, name)) return true;
  return tree.items?.some((item) => holds(item, test, key)) ?? false;
}

/** Manifests often leave the namespace to kubectl. */
export function inOneNamespace(a: Pick<Resource, "namespace">, b: Pick<Resource, "namespace">): boolean {
  return !a.namespace || !b.namespace || a.namespace === b.namespace;
}

/** Of several that a reference fits, as in dev/ and prod/, those that lie closest to the file that refers to them. */
export function nearest(from: Resource, candidates: readonly Resource[]): Resource[] {
  const folders = ({ tree }: Resource): string[] => dirname(resolve(tree.file)).split(sep);
  const own = folders(from);
  const closeness = candidates.map((candidate) => {
    if (candidate.tree.file === from.tree.file) return Infinity;
    const other = folders(candidate);
    const shared = own.findIndex((name, index) => name !== other[index]);
    return shared >= 0 ? shared : own.length + Number(other.length === own.length);
  });
  const best = closeness.reduce((a, b) => Math.max(a, b), 0);
  return candidates.filter((_, index) => closeness[index] === best);
}

export function declaresAnything({ layers, topics, producers, unread }: Declaration): boolean {
  return [layers, topics, producers, unread].some((list) => list?.length);
}
