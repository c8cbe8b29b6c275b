import { dirname, relative, resolve } from "node:path";
import type { Input, ReadOptions } from "../../declaration.ts";
import { filesNear } from "../cloud/nearby.ts";
import { at, attributesOf, type Value } from "../cloud/value.ts";
import { parseValidJson } from "../json.ts";
import { oncePerReading } from "../once.ts";
import { readNeighbour } from "../text.ts";
import { parseYaml } from "../yaml/parse.ts";
import type { Tree } from "../yaml/tree.ts";

const MAY_SET_PARAMETERS = /\.(json|ya?ml|toml|sh|template|ini|txt|properties|params?)$|Makefile$/i;
/** Parameter files, deployment commands and the parents of nested stacks. */
const SETS_PARAMETERS = /ParameterKey|parameter[-_]overrides|AWS::CloudFormation::Stack|AWS::Serverless::Application/i;
const NAMED_FOR_PARAMETERS = /param[^/\\]*([/\\][^/\\]*)?$/i;

/** Both syntaxes come down to the JSON one. */
export async function parseTemplate(input: Input): Promise<Value | undefined> {
  if (input.text.trimStart().startsWith("{")) return parseValidJson(input);
  const [first] = (await parseYaml(input)).documents;
  return first && fromYaml(first);
}

function fromYaml(tree: Tree): Value {
  const { file, line, tag, text, blockLine, fields, items } = tree;
  const place = { file, line };
  if (tag) {
    const name = tag === "!Ref" ? "Ref" : `Fn::${tag.slice(1)}`;
    return { kind: "map", place, fields: new Map([[name, fromYaml({ ...tree, tag: undefined })]]) };
  }
  if (items) return { kind: "list", place, items: items.map(fromYaml) };
  if (fields) return { kind: "map", place, fields: new Map([...fields].map(([name, one]) => [name, fromYaml(one)])) };
  if (text === undefined) return { kind: "null", place };
  const lines = blockLine === undefined ? undefined : text.split("\n").map((_, index) => blockLine + index);
  return { kind: "text", place, text, lines };
}

/** The files near a folder that may set parameters, each with the words in it. */
const parameterFiles = oncePerReading(async (folder, { isExcluded }) => {
  const found: { file: string; words: Set<string> }[] = [];
  for (const file of await filesNear(folder, () => false)) {
    if (!MAY_SET_PARAMETERS.test(file) || isExcluded?.(file)) continue;
    const text = (await readNeighbour(".", file).catch(() => undefined))?.text ?? "";
    const isBare = /^[ \t{]*"?Parameters"?\s*:/m.test(text) || NAMED_FOR_PARAMETERS.test(relative(folder, file));
    if (SETS_PARAMETERS.test(text) || (isBare && !/\bResources"?\s*:/m.test(text)))
      found.push({ file, words: new Set(text.match(/\w+/g)) });
  }
  return found;
});

/** A parameter's default is not certain if a file near the template may give it a value. Maps such a name to the file. */
export async function overriddenParameters(template: Value, options: ReadOptions): Promise<Map<string, string>> {
  const { file: own } = template.place;
  const names = [...attributesOf(at(template, "Parameters")).keys()];
  const found = new Map<string, string>();
  if (names.length === 0 || own === "<stdin>") return found;
  for (const { file, words } of await parameterFiles(dirname(own), options))
    for (const name of names) if (words.has(name) && resolve(file) !== resolve(own)) found.set(name, file);
  return found;
}
