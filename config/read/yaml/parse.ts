import type * as Yaml from "yaml";
import { InputError } from "../../../settings/input-error.ts";
import type { Warning } from "../../configuration.ts";
import type { Input } from "../../declaration.ts";
import { plainSpaces } from "../text.ts";
import { shallowTokens } from "./tokens.ts";
import type { Tree } from "./tree.ts";

interface ParsedYaml {
  readonly documents: Tree[];
  readonly warnings: Warning[];
}

export const TEMPLATE = "this is an unrendered Helm template; check the output of helm template instead";

/** How many values aliases may add to a file. */
const MAX_ALIASED = 200_000;
/** The parser needs some hundred times a document's size in memory. */
const MAX_DOCUMENT = 16 * 2 ** 20;
const APPLICATION_FILE = /(^|[\\/])(application|bootstrap)(-[^\\/]+)?\.ya?ml$/;
/** Maven fills in @name@ when it builds a Spring application. Until then it is not YAML. */
const MAVEN_PLACEHOLDER = /^( *(?:[\w.-]+:|-) +)(@[\w.-]+@[\w.@/:-]*)/gm;
const MAX_DEPTH = 100;

/** The library's own messages can quote the input, which may hold a password. */
const CAUSES: Partial<Record<Yaml.ErrorCode, string>> = {
  BAD_INDENT: "the indentation is wrong, or a bracket is not closed",
  TAB_AS_INDENT: "a tab is used to indent; use spaces",
  MISSING_CHAR: "a quote, bracket, colon, comma or space is missing",
  BAD_DQ_ESCAPE: "a backslash in double quotes starts no known escape; use single quotes",
  BAD_SCALAR_START: "a value starts with a reserved character; put it in quotes",
  BLOCK_AS_IMPLICIT_KEY: "the indentation is wrong, or a value holds a colon and needs quotes",
  MULTILINE_IMPLICIT_KEY: "a key lacks its colon and space, or the indentation is wrong",
};

/** Refused whatever the format is. */
export class AliasBomb extends InputError {}

export async function parseYaml({ file, text: raw }: Input): Promise<ParsedYaml> {
  const yaml = await import("yaml");
  const plain = plainSpaces(raw);
  const text = APPLICATION_FILE.test(file) ? plain.replace(MAVEN_PLACEHOLDER, '$1"$2"') : plain;
  if (text.length > MAX_DOCUMENT && text.split(/^---/m).some((part) => part.length > MAX_DOCUMENT)) {
    throw new InputError("a YAML document is larger than 16 MiB; split it", { file });
  }
  const lines = new yaml.LineCounter();
  const warnings: Warning[] = [];
  const toTree = treeBuilder(yaml, { file, text }, lines, warnings);
  // The library's test for repeated keys takes quadratic time.
  const composer = new yaml.Composer({ uniqueKeys: false, logLevel: "silent" });
  const documents: Tree[] = [];
  for (const document of composer.compose(shallowTokens(yaml, { file, text }, lines))) {
    const [error] = document.errors;
    if (error) throw syntaxError({ file, text }, error.code, lines.linePos(error.pos[0]).line);
    documents.push(toTree(document.contents));
  }
  if (plain !== raw) {
    const original = raw.split("\n");
    const line = plain.split("\n").findIndex((one, index) => one !== original[index] && !/^\s*#/.test(one)) + 1;
    const message =
      "a no-break or zero-width space is read here as a plain blank, but YAML takes it as text; retype it";
    if (line > 0) warnings.push({ message, file, line });
  }
  return { documents, warnings };
}

function syntaxError({ file, text }: Input, code: Yaml.ErrorCode, line: number): InputError {
  const template = text.split("\n").findIndex((content) => /^[^#"']*\{\{/.test(content));
  if (template >= 0) return new InputError(TEMPLATE, { file, line: template + 1 });
  if (/^\s*```/.test(text)) return new InputError("invalid YAML: remove the Markdown code fence", { file, line: 1 });
  const cause = CAUSES[code] ?? "something unexpected stands here; check the indentation and the quotes";
  return new InputError(`invalid YAML: ${cause}`, { file, line });
}

type BuildTree = (contents: Yaml.ParsedNode | null) => Tree;

/** An alias shares its anchor's tree, so nothing is expanded; only the size that it would have is counted. */
function treeBuilder(
  yaml: typeof Yaml,
  { file, text }: Input,
  lines: Yaml.LineCounter,
  warnings: Warning[],
): BuildTree {
  const anchors = new Map<string, { tree: Tree; size: number }>();
  let [written, aliased] = [0, 0];

  function lineOf(node: Yaml.ParsedNode | null): number | undefined {
    return node?.range ? lines.linePos(node.range[0]).line : undefined;
  }

  function build(node: Yaml.ParsedNode | null, line: number, depth: number): Tree {
    const place = { file, line };
    if (!node) return place;
    if (depth > MAX_DEPTH) throw new InputError("invalid YAML: it is nested too deeply", place);
    if (yaml.isAlias(node)) {
      const anchor = anchors.get(node.source);
      if (!anchor) throw new InputError("invalid YAML: an alias (*) names no anchor (&) that ends before it", place);
      aliased += anchor.size;
      if (aliased <= MAX_ALIASED) return anchor.tree;
      throw new AliasBomb(`YAML aliases expand to more than ${MAX_ALIASED} values, as in an alias bomb`, place);
    }
    const before = written++ + aliased;
    const tree = { ...place, ...(node.tag?.startsWith("!") && { tag: node.tag }), ...content(node, line, depth + 1) };
    if (node.anchor) anchors.set(node.anchor, { tree, size: written + aliased - before });
    return tree;
  }

  function content(node: Exclude<Yaml.ParsedNode, Yaml.Alias>, line: number, depth: number): Partial<Tree> {
    if (yaml.isScalar(node)) {
      if (node.value === null) return {};
      const isBlock = node.type === "BLOCK_LITERAL";
      return { text: node.source, ...(isBlock && { blockLine: (lineOf(node) ?? line) + 1 }) };
    }
    if (yaml.isSeq(node)) {
      return { items: node.items.map((item) => build(item, lineOf(item) ?? line, depth)) };
    }
    // A template action is valid YAML too: a map whose key is a map.
    if (node.range && text.startsWith("{{", node.range[0])) {
      throw new InputError(TEMPLATE, { file, line: lineOf(node) });
    }
    // A list tagged !!omap or !!pairs holds bare pairs.
    return yaml.isMap(node) ? { fields: fieldsOfMap(node, line, depth) } : {};
  }

  /** A map's own keys beat merged ones wherever they stand, and an earlier merge beats a later one. */
  function fieldsOfMap(node: Yaml.YAMLMap.Parsed, line: number, depth: number): Map<string, Tree> {
    const own = new Map<string, Tree>();
    const merges: Tree[] = [];
    for (const pair of node.items) {
      const place = { file, line: lineOf(pair.key) ?? line };
      const key = build(pair.key, place.line, depth).text;
      const value = build(pair.value, place.line, depth);
      if (key === "<<") {
        for (const source of value.items ?? [value]) {
          if (!source.fields) throw new InputError("invalid YAML: a merge key (<<) takes only maps", place);
          merges.push(source);
        }
      } else if (key !== undefined) {
        const earlier = own.get(key);
        const message = `this key repeats the one on line ${earlier?.line}; the later value applies`;
        if (earlier) warnings.push({ message, ...place });
        own.set(key, value);
      }
    }
    for (const [key, value] of merges.flatMap(({ fields }) => [...(fields ?? [])])) {
      if (!own.has(key)) own.set(key, value);
    }
    return own;
  }

  return (contents) => {
    anchors.clear();
    return build(contents, lineOf(contents) ?? 1, 0);
  };
}
