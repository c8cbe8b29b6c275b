// From the blocks of a module to its resources, with variables and locals worked out.

import { InputError } from "../../../settings/input-error.ts";
import { at, attributesOf, type Resource, textOf, unknown, type Value } from "../cloud/value.ts";
import { Evaluator } from "./evaluate.ts";
import type { Document } from "./folder.ts";
import type { Block, Expression } from "./syntax.ts";

/** The `chosen` of a module's `blocks`, as resources. */
export function evaluateResources(
  chosen: readonly Block[],
  blocks: readonly Block[],
  variables: readonly Document[],
): Resource[] {
  const evaluator = createEvaluator(blocks, variables);
  const providers = readProviders(blocks, evaluator);
  return chosen.map((block) => toResource(block, evaluator, providers));
}

const NAMED = ["resource", "variable", "module"];

const isOverride = ({ place }: Block): boolean => /(^|[/\\_])override\.tf$/.test(place.file);

/** The files that define a name which another defines too, and not by overriding it. Terraform would refuse them. */
export function clashingFiles(documents: readonly Block[]): Set<string> {
  const first = new Map<string, string>();
  const clashing = new Set<string>();
  for (const document of documents) {
    const { file } = document.place;
    for (const name of isOverride(document) ? [] : document.blocks.flatMap(namesDefined)) {
      const other = first.get(name) ?? file;
      first.set(name, other);
      if (other !== file) clashing.add(file).add(other);
    }
  }
  return clashing;
}

function namesDefined({ type, labels, attributes }: Block): string[] {
  if (type === "locals") return [...attributes.keys()].map((name) => `local.${name}`);
  const alias = type === "provider" ? attributes.get("alias") : undefined;
  const spelt = alias?.kind === "template" ? alias.parts.filter((part) => typeof part === "string") : [];
  return [...NAMED, "provider"].includes(type) ? [[type, ...labels, ...spelt].join(".")] : [];
}

/** An override file changes the arguments and nested blocks that it names, and leaves the rest. */
export function mergeBlocks(documents: readonly Block[]): Block[] {
  const all = documents.flatMap(({ blocks }) => blocks);
  const merged = new Map<unknown, Block>();
  for (const block of [...all.filter((one) => !isOverride(one)), ...all.filter(isOverride)]) {
    const key = NAMED.includes(block.type) ? [block.type, ...block.labels].join(".") : block;
    const base = merged.get(key);
    if (base?.place.file === block.place.file) {
      throw new InputError(`this ${block.type} has the same name as the one on line ${base.place.line}`, block.place);
    }
    if (!base || !isOverride(block)) merged.set(key, block);
    else {
      const attributes = new Map([...base.attributes, ...block.attributes]);
      merged.set(key, { ...base, attributes, blocks: [...block.blocks, ...base.blocks] });
    }
  }
  return [...merged.values()];
}

function createEvaluator(blocks: readonly Block[], variables: readonly Document[]): Evaluator {
  const definitions = new Map<string, Expression>();
  for (const { type, labels, attributes } of blocks) {
    const fallback = attributes.get("default");
    if (type === "variable" && fallback) definitions.set(`var.${labels[0]}`, fallback);
    if (type === "locals") for (const [name, expression] of attributes) definitions.set(`local.${name}`, expression);
  }
  const given = new Map<string, Value>();
  for (const document of variables) {
    const values = "blocks" in document ? new Evaluator(new Map(), new Map()).body(document) : document;
    for (const [name, value] of attributesOf(values)) given.set(`var.${name}`, value);
  }
  return new Evaluator(definitions, given);
}

function readProviders(blocks: readonly Block[], evaluator: Evaluator): Map<string, Value> {
  const providers = new Map<string, Value>();
  for (const block of blocks.filter(({ type }) => type === "provider")) {
    const body = evaluator.body(block);
    const alias = textOf(at(body, "alias"));
    providers.set(alias ? `${block.labels[0]}.${alias}` : block.labels[0], body);
  }
  return providers;
}

function toResource(block: Block, evaluator: Evaluator, providers: ReadonlyMap<string, Value>): Resource {
  const { labels, place, attributes } = block;
  const [type] = labels;
  const address = labels.join(".");
  const chosen = attributes.get("provider");
  const body = evaluator.body(block);
  const name =
    chosen?.kind === "reference"
      ? [chosen.root, ...chosen.steps.map((step) => (step.kind === "literal" ? step.text : ""))].join(".")
      : (textOf(at(body, "provider")) ?? type.split("_")[0]);
  const settings = providers.get(name) ?? (chosen && unknown(place, "a provider that the caller passes in"));
  const provider = settings && { name, body: settings };
  const [word, repeat] = [...attributes].find(([key]) => key === "for_each" || key === "count") ?? [];
  return {
    type,
    address,
    place,
    provider,
    body: repeat ? unknown(repeat.place, `${word}, which only Terraform expands`) : body,
  };
}
