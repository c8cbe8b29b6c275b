import { InputError } from "../../../settings/input-error.ts";
import type { Declaration, FormatReader, Input, ReadOptions } from "../../declaration.ts";
import { readLoneValues } from "../helm/lone-values.ts";
import { collectAroundFault, collectResources, isKubernetes } from "../kubernetes/collect.ts";
import { flattenYaml } from "../spring/documents.ts";
import { declareSpring } from "../spring/index.ts";
import { readCompose } from "./compose.ts";
import { AliasBomb, parseYaml } from "./parse.ts";
import { readTopicctl } from "./topicctl.ts";
import type { Tree } from "./tree.ts";

const YAML_START = /^(---|%YAML|\{\{|["']?[\w.-]+["']? *:(\s|$))/;
const MENTIONS_KAFKA = /kafka|replication.?factor|insync|unclean\.leader|controllerOnly|interbroker/i;
/** A file that does not parse is refused only with one of these marks; any other is somebody else's. */
const OUR_FORMATS =
  /kafka\.strimzi\.io\/|^[ \t]*["']?(services|spring|meta|cp-kafka|provisioning|extraConfig|overrideConfiguration|configurationOverrides|defaultReplicationFactor)["']?[:.]|bitnami\w*\/kafka/m;

/** Reads Compose files, Kubernetes resources, Helm values, Spring Boot configuration and topicctl topics. */
export const readYaml: FormatReader = async (input, options) => {
  if (!looksLikeYaml(input)) return undefined;
  const parsed = await parseYaml(input).catch((error: unknown) => {
    if (error instanceof AliasBomb || !(error instanceof InputError)) throw error;
    return error;
  });
  if (parsed instanceof InputError) {
    if (!MENTIONS_KAFKA.test(input.text)) return undefined;
    const survivors = await collectAroundFault(input, parsed);
    if (survivors || !OUR_FORMATS.test(input.text)) return survivors;
    throw parsed;
  }
  const declaration = await dispatch(input.file, parsed.documents, options);
  return declaration && { ...declaration, warnings: [...parsed.warnings, ...declaration.warnings] };
};

function looksLikeYaml({ file, text }: Input): boolean {
  if (/\.ya?ml$|^<(kustomize|helm|docker) /i.test(file)) return true;
  if (/\.(properties|md)$/i.test(file)) return false;
  const first = /^[ \t]*([^\s#].*)/m.exec(text)?.[1] ?? "";
  // JSON is YAML too, and kubectl prints either.
  if (/^\{(?!\{)/.test(first)) return /"apiVersion": *"/.test(text) && /"kind": *"/.test(text);
  return YAML_START.test(first) && (OUR_FORMATS.test(text) || /^apiVersion:/m.test(text));
}

async function dispatch(file: string, all: readonly Tree[], options: ReadOptions): Promise<Declaration | undefined> {
  if (isKubernetes(all)) return collectResources(all);
  const documents = all.filter((document) => document.fields);
  const [first] = documents;
  if (!first) return undefined;
  const isSpring = documents.some(({ fields }) => [...(fields?.keys() ?? [])].some((key) => /^spring\b/i.test(key)));
  if (isSpring) return declareSpring(file, documents.map(flattenYaml), options);
  return readTopicctl(documents) ?? (await readCompose(documents, options)) ?? readLoneValues(first);
}
