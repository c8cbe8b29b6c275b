import { basename, dirname, resolve } from "node:path";
import { groupBy } from "../../../settings/group-by.ts";
import { InputError } from "../../../settings/input-error.ts";
import type { Unread } from "../../configuration.ts";
import type { Declaration, Input, ReadOptions } from "../../declaration.ts";
import { withoutOrigins } from "../../values.ts";
import { declarerOf } from "../cloud/declare.ts";
import { KAFKA_WORD } from "../cloud/mentions.ts";
import { oncePerReading } from "../once.ts";
import { type Document, type Folder, readDocuments, readFolder } from "./folder.ts";
import { declareModule, isDeciding } from "./modules.ts";
import { clashingFiles, evaluateResources, mergeBlocks } from "./resources.ts";
import { parseHcl } from "./syntax.ts";
import { PLAN_IT } from "./types.ts";

type DeclareFile = (file: string) => Declaration | undefined;

const NO_FOLDER: Folder = { documents: [], variables: [], unused: [], foreign: [] };

/** What is worked out once for all the files of a folder, and the files that it holds for. */
const sharedReading = oncePerReading(async (prefix, options) => {
  const folder = await readFolder(prefix, options);
  const clashing = clashingFiles(folder.documents);
  const files = new Set(folder.documents.map(({ place }) => place.file).filter((file) => !clashing.has(file)));
  return { folder, files, declare: undefined as Promise<DeclareFile> | undefined };
});

/** Reads the resources of one .tf file, in the light of the rest of its folder. Other input, such as stdin, has none. */
export async function readTfFile(input: Input, options: ReadOptions): Promise<Declaration | undefined> {
  const { file, text } = input;
  const ifItMatters = (error: unknown): undefined => {
    // If the fault matters, a file of the folder that is about Kafka, or calls a local module, reports it.
    if (KAFKA_WORD.test(text) || /\bsource\s*=\s*"\./.test(text) || !(error instanceof InputError)) throw error;
    return undefined;
  };
  const inFolder = file.endsWith(".tf");
  const name = inFolder ? dirname(file) : file;
  const reading = inFolder ? sharedReading(file.slice(0, -basename(file).length), options) : undefined;
  const shared = await reading?.catch(() => undefined);
  if (shared?.files.has(file)) {
    shared.declare ??= prepare(shared.folder, name, options);
    return (await shared.declare)(file);
  }
  // A file's own fault comes before its folder's, and its own definitions beat those that clash with them.
  const folder = await parseHcl(input)
    .then(async (own) => {
      const { documents, ...rest } = (await reading)?.folder ?? NO_FOLDER;
      return { ...rest, documents: [...documents.filter(({ place }) => place.file !== file), own] };
    })
    .catch(ifItMatters);
  return folder && (await prepare(folder, name, options))(file);
}

async function prepare(folder: Folder, name: string, options: ReadOptions): Promise<DeclareFile> {
  const blocks = mergeBlocks(folder.documents);
  const calls = blocks.filter(({ type }) => type === "module");
  const modules = await Promise.all(calls.map(async (call) => ({ call, ...(await declareModule(call, options)) })));
  const deciding = blocks.filter(isDeciding);
  if (deciding.length === 0 && !modules.some(({ unread }) => unread)) return () => undefined;

  const declarerWith = (variables: readonly Document[]): ((file: string) => Declaration) => {
    const resources = evaluateResources(deciding, blocks, variables);
    const declare = declarerOf({ id: resolve(name), name, resources, advice: PLAN_IT });
    const byFile = groupBy(resources, ({ place }) => place.file);
    return (file) => declare(byFile.get(file) ?? []);
  };
  const declare = declarerWith(folder.variables);
  const isKept = (file: string): boolean => !options.isExcluded?.(file);
  const overriding = folder.foreign
    .filter((file) => /override\.|\.tofu/.test(file) && isKept(file))
    .map(
      (file): Unread => ({ file, reason: "it may override the .tf files beside it, and is not read", advice: PLAN_IT }),
    );
  const variants: { file: string; declare: typeof declare }[] = [];
  for (const file of folder.unused.filter(isKept))
    variants.push({ file, declare: declarerWith([...folder.variables, ...(await readDocuments([file]))]) });
  const modulesByFile = groupBy(modules, ({ call }) => call.place.file);
  const variableFiles = [...folder.variables.map(({ place }) => place.file), ...folder.unused];

  return (own) => {
    const declared = declare(own);
    const reason = "it changes a deciding variable, and applies only with -var-file";
    const changing = variants
      .filter((variant) => outcomeOf(variant.declare(own)) !== outcomeOf(declared))
      .map(({ file }) => ({ file, reason, advice: PLAN_IT.replace("plan -out", "plan -var-file=FILE -out") }));
    const parts = [declared, ...(modulesByFile.get(own) ?? [])];
    return {
      ...declared,
      unread: [...parts.flatMap((part) => part.unread ?? []), ...overriding, ...changing],
      covers: [...parts.flatMap((part) => part.covers ?? []), ...variableFiles].filter(
        (file) => resolve(file) !== resolve(own),
      ),
      warnings: parts.flatMap((part) => part.warnings),
    };
  };
}

/** All of a declaration that verdicts depend on, which leaves out the names of topics. */
function outcomeOf({ layers = [], topics = [], unread = [] }: Declaration): string {
  const homes = [...new Set([...layers, ...topics].map(({ cluster }) => cluster?.id))];
  const parts = [...layers, ...topics].map(({ cluster, values }) => [
    homes.indexOf(cluster?.id),
    withoutOrigins(values),
  ]);
  return JSON.stringify([parts, unread.length]);
}
