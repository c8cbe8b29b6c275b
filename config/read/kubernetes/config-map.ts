import { join } from "node:path";
import { InputError } from "../../../settings/input-error.ts";
import { combine, type Declaration, type Input, type ReadOptions } from "../../declaration.ts";
import { readConnectorProperties } from "../clients/connector.ts";
import { readStreams } from "../clients/streams.ts";
import { readConnect } from "../connect.ts";
import type { MountedFile } from "../container/index.ts";
import { readProperties } from "../properties.ts";
import { readShell } from "../shell/index.ts";
import { readApplication } from "../spring/index.ts";
import { readYaml } from "../yaml/index.ts";
import { asFile, entriesOf } from "./data.ts";
import { setsDecidingValue } from "./mentions.ts";
import { declaresAnything, type Manifests, NOTHING, type Resource, title, unread } from "./resource.ts";
import { isMadeByAnother } from "./workload.ts";

/** Reads the entries that no container has accounted for, each as the file that it would be mounted as. */
export async function readConfigMap(resource: Resource, all: Manifests): Promise<Declaration> {
  if (isMadeByAnother(resource, all)) return NOTHING;
  const options = { profileChoices: all.profileChoices };
  const parts: Declaration[] = [];
  for (const [key, entry] of entriesOf(resource)) {
    if (all.used.has(entry.tree)) continue;
    const found = entry.isHidden ? undefined : await readEmbedded(key, asFile(entry), options);
    const decoded = entry.isHidden ? Buffer.from(entry.tree.text ?? "", "base64").toString() : "";
    const sets = (text = ""): boolean => setsDecidingValue({ ...entry.tree, text }, resource.tree, key);
    if (found && declaresAnything(found)) parts.push(found);
    else if (sets(entry.tree.text) || sets(decoded)) {
      const [reason, advice] = entry.isHidden
        ? ["hides a Kafka setting", "move the setting to the data of a ConfigMap"]
        : [
            "holds a Kafka setting that is not read",
            "add the workload that uses it, or leave this file out with --exclude",
          ];
      parts.push(unread(entry.tree, `${title(resource)} ${reason}`, advice));
    }
  }
  return combine(parts);
}

/** Readers know a format by its file's name too, so the entry is read under its key and then put back in its place. */
async function readEmbedded(
  key: string,
  { file, line, text }: MountedFile,
  options: ReadOptions,
): Promise<Declaration | undefined> {
  if (!/kafka|replica|acks|unclean|zookeeper|process\.roles|bootstrap|log\.dir|outgoing|bindings/i.test(text))
    return undefined;
  const name = join(file, key.replace(/[^\w.-]|^\.+$/g, "_"));
  const moved = <T>(value: T): T => {
    if (Array.isArray(value)) return value.map(moved) as T;
    if (typeof value !== "object" || value === null || value instanceof Map) return value;
    const copy = Object.fromEntries(Object.entries(value).map(([field, child]) => [field, moved(child)]));
    return (copy.file === name ? { ...copy, file, line: line - 1 + (copy.line ?? 1) } : copy) as T;
  };
  try {
    return moved(await readText({ file: name, text }, options));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(error.reason, moved(error.place));
  }
}

async function readText(input: Input, options: ReadOptions): Promise<Declaration | undefined> {
  if (/\.ya?ml$/i.test(input.file)) return (await readApplication(input, options)) ?? readYaml(input, options);
  if (/\.(sh|bash)$/i.test(input.file) || input.text.startsWith("#!")) return readShell(input);
  if (!/\.(properties|conf|config|cfg)$/i.test(input.file)) return readShell(input);
  return (
    (await readApplication(input, options)) ??
    readConnect(input) ??
    readConnectorProperties(input) ??
    readStreams(input) ??
    readProperties(input)
  );
}
