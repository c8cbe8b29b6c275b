import { InputError } from "../../../settings/input-error.ts";
import type { Declaration, Input } from "../../declaration.ts";
import { parseYaml } from "../yaml/parse.ts";
import { at, isNull, type Tree } from "../yaml/tree.ts";
import { mentionsKafka, setsDecidingValue } from "./mentions.ts";
import { holds, isJsonPatch, type Resource, resourcesIn } from "./resource.ts";

export const STRIMZI = "kafka.strimzi.io";
export const CONFLUENT = "platform.confluent.io";

/** Each is parsed behind all the lines before it, which takes quadratic time. */
const MAX_DOCUMENTS = 100;

export function isKubernetes(documents: readonly Tree[]): boolean {
  const isObject = (tree: Tree): boolean =>
    Boolean(at(tree, "apiVersion") ?? (at(tree, "kind") && at(tree, "metadata")));
  return documents.some((tree) => isObject(tree) || isJsonPatch(tree) || tree.items?.some(isObject));
}

/** Keeps what may concern Kafka. It is declared once the run's other files are known: see `declareResources`. */
export function collectResources(documents: readonly Tree[]): Declaration | undefined {
  const resources = documents
    .filter((tree) => !isNull(tree))
    .flatMap(resourcesIn)
    .filter(mayConcernKafka);
  return resources.length > 0 ? { resources, warnings: [] } : undefined;
}

/** A slip in one document of a manifest leaves the others readable. A template's documents are not yet what they will be. */
export async function collectAroundFault({ file, text }: Input, fault: InputError): Promise<Declaration | undefined> {
  if (/^[^#"'\n]*\{\{/m.test(text) || !/^apiVersion:/m.test(text)) return undefined;
  const documents: Tree[] = [];
  let first = 1;
  for (const part of text.split(/^(?=---(?:\s|$))/m).slice(0, MAX_DOCUMENTS)) {
    const parsed = await parseYaml({ file, text: "\n".repeat(first - 1) + part }).catch((error: unknown) => {
      if (!(error instanceof InputError)) throw error;
    });
    documents.push(...(parsed?.documents ?? []));
    first += part.split("\n").length - 1;
  }
  const resources = collectResources(documents)?.resources;
  const broken = { ...resourcesIn({ file, line: 1 })[0], fault };
  return resources && { resources: [broken, ...resources], warnings: [] };
}

function mayConcernKafka({ tree, group, kind }: Resource): boolean {
  if (kind === "CustomResourceDefinition") return false;
  if (group === CONFLUENT || kind === "ConfigMap" || kind === "Secret") return true;
  // A container may get all that it knows of Kafka from a ConfigMap, or from Spring's JSON.
  const refers = ({ text }: Tree, key: string): boolean =>
    /^(envFrom|configMap|configMapKeyRef)$/.test(key) || text === "SPRING_APPLICATION_JSON";
  return mentionsKafka(tree) || setsDecidingValue(tree, tree) || holds(tree, refers);
}
