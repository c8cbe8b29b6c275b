import { stat } from "node:fs/promises";
import { basename, dirname, normalize, resolve } from "node:path";
import { filesNear } from "../cloud/nearby.ts";
import type { Value } from "../cloud/value.ts";
import { parseValidJson } from "../json.ts";
import { oncePerReading } from "../once.ts";
import { readText } from "../text.ts";
import { type Block, parseHcl } from "./syntax.ts";

export type Document = Block | Value;

/** Terraform treats the files of a folder as one module. */
export interface Folder {
  readonly documents: readonly Block[];
  /** The variable files that Terraform loads by itself, weakest first. */
  readonly variables: readonly Document[];
  /** Those that apply only with -var-file. */
  readonly unused: readonly string[];
  /** Files of the module that are in a syntax that is not read. */
  readonly foreign: readonly string[];
}

export const VARIABLE_FILE = /\.tfvars(\.json)?$/;
const AUTOMATIC = [/^terraform\.tfvars$/, /^terraform\.tfvars\.json$/, /\.auto\.tfvars(\.json)?$/];

export async function readDocuments(files: readonly string[]): Promise<Document[]> {
  const documents: Document[] = [];
  for (const file of files) {
    if (!(await stat(file).catch(() => undefined))?.isFile()) continue;
    const parse = file.endsWith(".json") ? parseValidJson : parseHcl;
    documents.push(await parse({ file, text: await readText(file) }));
  }
  return documents;
}

/** The module whose .tf files have paths that begin with `prefix`, which is empty or ends in a separator. */
export const readFolder = oncePerReading(async (prefix): Promise<Folder> => {
  const path = normalize(prefix);
  const near = await filesNear(path, (name) => name.endsWith(".tf"));
  const own = near.filter((file) => resolve(dirname(file)) === resolve(path));
  const automatic = AUTOMATIC.flatMap((pattern) => own.filter((file) => pattern.test(basename(file))));
  const documents = await readDocuments(
    own.filter((file) => file.endsWith(".tf")).map((file) => prefix + basename(file)),
  );
  return {
    documents: documents.filter((document) => "blocks" in document),
    variables: await readDocuments(automatic),
    unused: near.filter((file) => VARIABLE_FILE.test(file) && !automatic.includes(file)),
    foreign: own.filter((file) => /\.(tf\.json|tofu(\.json)?)$/.test(file)),
  };
});
