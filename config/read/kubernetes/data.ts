import type { MountedFile } from "../container/index.ts";
import { at, fieldsIn, placeOfTree, type Tree } from "../yaml/tree.ts";
import { holds, inOneNamespace, type Manifests, nearest, type Resource } from "./resource.ts";

type Holder = "ConfigMap" | "Secret";

/** One key of a ConfigMap or a Secret. */
export interface Entry {
  readonly tree: Tree;
  /** Secret or encoded, and so never read. */
  readonly isHidden: boolean;
}

export function entriesOf({ tree, kind }: Resource): Map<string, Entry> {
  const entries = ["data", "binaryData", "stringData"].flatMap((field) => {
    const isHidden = kind === "Secret" || field !== "data";
    return fieldsIn(at(tree, field), field).map(([key, value]) => [key, { tree: value, isHidden }] as const);
  });
  return new Map(entries);
}

/** Undefined unless the inputs show exactly one that the name can mean. */
export function findEntries(
  kind: Holder,
  name: string | undefined,
  from: Resource,
  all: Manifests,
): Map<string, Entry> | undefined {
  const named = all.named("", kind, name).filter((one) => inOneNamespace(one, from));
  const exact = named.filter(({ namespace }) => namespace === from.namespace);
  const [found, rival] = nearest(from, exact.length > 0 ? exact : named);
  return found && !rival && !holds(found.tree, (_, key) => key === "$patch") ? entriesOf(found) : undefined;
}

export function asFile({ tree }: Entry): MountedFile {
  return { ...placeOfTree(tree), line: tree.blockLine ?? tree.line, text: (tree.text ?? "").replace(/\r\n?/g, "\n") };
}
