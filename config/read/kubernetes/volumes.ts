import { posix } from "node:path";
import type { Container, Found, Mount } from "../container/index.ts";
import { at, itemsIn, placeOfTree, type Tree, textAt } from "../yaml/tree.ts";
import { asFile, findEntries } from "./data.ts";
import type { Scope } from "./environment.ts";
import { preparedFile } from "./prepared-file.ts";

/** A mount, with the part of the pod's volume that it shows. */
interface VolumeMount extends Mount {
  readonly volume: string;
  readonly subPath: string;
}

export interface PodContainer extends Container {
  readonly tree: Tree;
  readonly mounts: readonly VolumeMount[];
}

const HOLDS_DATA = ["configMap", "secret", "projected", "downwardAPI"];

/** `earlier` are the init containers that have run by the time this one starts. */
export function mountsOf(container: Tree, pod: Tree, earlier: readonly PodContainer[], scope: Scope): VolumeMount[] {
  const claims = at(scope.workload.tree, "spec", "volumeClaimTemplates")?.items ?? [];
  return itemsIn(at(container, "volumeMounts"), "volumeMounts").map((mount) => {
    const name = textAt(mount, "name") ?? "";
    const isClaim = claims.some((claim) => textAt(claim, "metadata", "name") === name);
    const volume = isClaim ? undefined : at(pod, "volumes")?.items?.find((one) => textAt(one, "name") === name);
    const types = [...(volume?.fields?.keys() ?? [])].filter((key) => key !== "name");
    // A volume of no type is an emptyDir. One of the type ephemeral is deleted with its pod too.
    const isEphemeral = volume !== undefined && types.every((type) => type === "emptyDir" || type === "ephemeral");
    const holdsData = types.some((type) => HOLDS_DATA.includes(type));
    const subPath = textAt(mount, "subPath") ?? "";
    const read = (below: string): Found | Promise<Found> => {
      const path = posix.join("/", subPath, below);
      if (at(mount, "subPathExpr")) return "unseen";
      if (isEphemeral) return preparedFile(name, path, earlier);
      return volume && holdsData ? projectedFile(volume, path.slice(1), scope) : "unseen";
    };
    const target = posix.resolve("/", textAt(mount, "mountPath") ?? "");
    return { ...placeOfTree(mount), target, volume: name, subPath, isEphemeral, read };
  });
}

/** A file in a volume that ConfigMaps and Secrets fill. */
function projectedFile(volume: Tree, path: string, { workload, all, touched }: Scope): Found {
  if (path === "") return "absent";
  const sources = at(volume, "projected", "sources")?.items ?? [volume];
  for (const source of sources.toReversed()) {
    const secret = at(source, "secret");
    const reference = secret ?? at(source, "configMap");
    const items = at(reference, "items")?.items;
    const key = items
      ? textAt(
          items.find((item) => posix.normalize(textAt(item, "path") ?? "") === path),
          "key",
        )
      : path;
    if (!reference || key === undefined) continue;
    const name = textAt(reference, "secretName") ?? textAt(reference, "name");
    const entries = findEntries(secret ? "Secret" : "ConfigMap", name, workload, all);
    if (!entries) return "unseen";
    const entry = entries.get(key);
    if (!entry) continue;
    touched.add(entry.tree);
    return entry.isHidden ? "unseen" : asFile(entry);
  }
  return "absent";
}
