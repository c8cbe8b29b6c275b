import * as yaml from "yaml";
import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from "yaml";
import type { z } from "zod";
import { type Budget, parseBudget } from "../../settings/budget.ts";
import { atPlace, InputError, type Place } from "../../settings/input-error.ts";
import { parseDefects } from "../../settings/known-defects.ts";
import { parseClient } from "../libraries.ts";
import { suggestKey } from "../read/keys/kafka-keys.ts";
import { shallowTokens } from "../read/yaml/tokens.ts";
import type { Requirements } from "./policy.ts";
import type { PolicyRules, Selection } from "./policy-rules.ts";
import { allowedKeys, POLICY_SCHEMA, type PolicyDocument } from "./policy-schema.ts";

const MAX_CHARACTERS = 1024 * 1024;

type Path = readonly PropertyKey[];
type Locate = (path: Path) => Place;

const YAML_CAUSES: Record<string, string> = {
  DUPLICATE_KEY: "this key is given twice",
  TAB_AS_INDENT: "YAML is indented with spaces, not tabs",
  MULTIPLE_DOCS: "a policy is one YAML document",
  BAD_SCALAR_START: "a value that starts with this character needs quotes, and a code fence must go",
  BAD_ALIAS: "a pattern that starts with * needs quotes",
  TAG_RESOLVE_FAILED: "a pattern that starts with ! needs quotes",
  BLOCK_AS_IMPLICIT_KEY: 'check the indentation, and put quotes around a value that holds ": "',
};

/** Where the key or item at `path` starts, or else the nearest one around it. */
function offsetOf(node: unknown, [step, ...rest]: Path): number | undefined {
  const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && `${key.value}` === step) : undefined;
  const item = isSeq(node) && typeof step === "number" ? node.items[step] : undefined;
  const start = pair?.key ?? item;
  return isNode(start) ? (offsetOf(pair?.value ?? item, rest) ?? start.range?.[0]) : undefined;
}

/** The parser's own messages quote the input, which may be some other file, with a password in it. */
function toValue(document: Document, at: (offset: number) => Place): unknown {
  const [problem] = [...document.errors, ...document.warnings];
  if (problem) {
    const cause = YAML_CAUSES[problem.code] ?? problem.code.toLowerCase().replaceAll("_", " ");
    throw new InputError(`not valid YAML: ${cause}`, at(problem.pos[0]));
  }
  const anchors = new Set<string | undefined>();
  visit(document, {
    Value: (_, { anchor }) => void anchors.add(anchor),
    Alias: (_, alias) => {
      if (!anchors.has(alias.source)) throw new InputError(YAML_CAUSES.BAD_ALIAS, at(alias.range?.[0] ?? 0));
    },
  });
  try {
    return document.toJS({ maxAliasCount: 1000 });
  } catch {
    throw new InputError("its aliases cannot be expanded: there are too many, or one merges no mapping", at(0));
  }
}

function describeIssue(issue: z.core.$ZodIssue, locate: Locate): InputError {
  const { path } = issue;
  if (issue.code === "unrecognized_keys") {
    const [key] = issue.keys;
    const known = allowedKeys(path);
    const meant = suggestKey(key, known);
    const advice = meant ? `did you mean ${meant}?` : `the keys here are ${known.join(", ")}`;
    // What is not shaped like a key may be a whole line of some other file.
    return new InputError(
      `unknown key${/^[\w.-]{1,60}$/.test(key) ? ` "${key}"` : ""}; ${advice}`,
      locate([...path, key]),
    );
  }
  if (path.length === 0) return new InputError('not a policy: one starts with the line "schema: 1"', locate(path));
  const name = String(path.findLast((step) => typeof step === "string"));
  const subject = typeof path.at(-1) === "number" ? `an entry of ${name}` : name;
  if (issue.input === undefined || issue.input === null) {
    const advice = { schema: '; add the line "schema: 1"', reason: "; a waiver must say why the failure is accepted" };
    return new InputError(`${subject} is missing${advice[name as keyof typeof advice] ?? ""}`, locate(path));
  }
  return new InputError(`${subject} ${issue.message}`, locate(path));
}

function plainMessage(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === "too_small") return "is too small, or empty";
  if (issue.code === "too_big") return "is too large";
  if (issue.code !== "invalid_type") return undefined;
  return `must be ${issue.expected === "array" ? "a list" : issue.expected === "object" ? "a mapping" : "text"}`;
}

function requirementsOf(
  entry: Pick<PolicyDocument, "require" | "survive" | "writable-with" | "fail-on-defect">,
  locate: Locate,
): Partial<Requirements> {
  const { survive, "writable-with": writableWith, "fail-on-defect": defects } = entry;
  const budget: Budget | undefined =
    typeof survive === "string" ? atPlace(locate(["survive"]), () => parseBudget("survive", survive)) : survive;
  const failOnDefect =
    defects === undefined
      ? undefined
      : atPlace(locate(["fail-on-defect"]), () => parseDefects("fail-on-defect", defects));
  return { require: entry.require, survive: budget, writableWith, failOnDefect };
}

function selectionOf({ match, cluster }: { match: string | string[]; cluster?: string }, place: Place): Selection {
  return { match: [match].flat(), cluster, place };
}

/** Reads the text of an isrcheck.yaml. Bad input throws InputError, with the line. */
export function parsePolicy(text: string, file: string): PolicyRules {
  if (text.length > MAX_CHARACTERS) throw new InputError("larger than the limit of 1 MiB for a policy", { file });
  const lineCounter = new LineCounter();
  // Text pasted from a web page has no-break spaces, which YAML does not take for blanks.
  const plain = text.replaceAll("\u00a0", " ");
  // For its refusal alone.
  Array.from(shallowTokens(yaml, { file, text: plain }, new LineCounter()));
  const document = parseDocument(plain, {
    lineCounter,
    merge: true,
    prettyErrors: false,
    logLevel: "error",
  });
  const at = (offset: number): Place => ({ file, line: lineCounter.linePos(offset).line });
  const locate: Locate = (path) => at(offsetOf(document.contents, path) ?? 0);
  const { data, error } = POLICY_SCHEMA.safeParse(toValue(document, at), { reportInput: true, error: plainMessage });
  // A misspelt key also leaves the right one missing, and the misspelling is the cause.
  if (error)
    throw describeIssue(error.issues.find(({ code }) => code === "unrecognized_keys") ?? error.issues[0], locate);
  return {
    defaults: requirementsOf(data, locate),
    client: data.client === undefined ? undefined : atPlace(locate(["client"]), () => parseClient(data.client ?? "")),
    exclude: data.exclude === undefined ? undefined : [data.exclude].flat(),
    strict: data.strict,
    ignoreState: data["ignore-state"],
    topics: (data.topics ?? []).map((rule, index) => ({
      ...selectionOf(rule, locate(["topics", index])),
      ...requirementsOf(rule, (path) => locate(["topics", index, ...path])),
      producers: [rule.producers ?? []].flat(),
    })),
    waivers: (data.waivers ?? []).map((waiver, index) => ({
      ...selectionOf(waiver, locate(["waivers", index])),
      concern: waiver.concern,
      reason: waiver.reason.trim().replace(/\s+/g, " "),
    })),
  };
}
