// The parts of which each command builds its options schema. They check a caller who may have no type checker, and
// the command line too. The `error` of each says what it expects, and parseArgument makes the sentence.

import * as z from "zod";
import { toDotPath } from "zod/v4/core";
import { isBuiltIn } from "../properties/all.ts";
import { copyOwn, OWN_ID, type OwnProperty } from "../properties/own-property.ts";
import type { Target } from "../scenario/target.ts";
import type { Progress } from "../search/campaign/campaign.ts";
import { type Budget, parseBudget } from "../settings/budget.ts";
import { InputError, OptionError } from "../settings/input-error.ts";
import { type DefectId, parseDefects } from "../settings/known-defects.ts";
import { FEATURES } from "../settings/workload.ts";

function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "function") return "a function";
  if (Array.isArray(value)) return "an array";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

/** Where a value has the shape of one member of a union, the fault lies in a part of it. */
function innermost(issue: z.core.$ZodIssue): z.core.$ZodIssue {
  const members = issue.code === "invalid_union" ? issue.errors.flat() : [];
  const inner = members.find(({ code, path }) => path.length > 0 || code === "unrecognized_keys");
  return inner ? innermost({ ...inner, path: [...issue.path, ...inner.path] }) : issue;
}

/** `name` stands for the argument as a whole, and begins the name of each part unless `prefix` is empty. */
export function parseArgument<T>(name: string, schema: z.ZodType<T>, given: unknown, prefix = [name]): T {
  const parsed = schema.safeParse(given, { reportInput: true });
  if (parsed.success) return parsed.data;
  const issue = innermost(parsed.error.issues[0]);
  const part = issue.path.length > 0 ? toDotPath([...prefix, ...issue.path]) : name;
  const complaint =
    issue.code === "unrecognized_keys"
      ? `has no option "${issue.keys[0]}"; it takes ${issue.message}`
      : `must be ${issue.message}, not ${describe(issue.input)}`;
  throw new OptionError(`${part} ${complaint}`, prefix.length === 0 ? [part] : []);
}

/** A Map or a promise would otherwise pass for an empty object. */
export function plainObject<T>(): z.ZodType<T, T> {
  return z.custom<T>((value) => Object.prototype.toString.call(value) === "[object Object]", "a plain object");
}

/** Every option may be left out. A misspelt one is refused, since ignoring it could turn a gate green. */
export function optionsOf<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.strictObject(shape, Object.keys(shape).join(", ")).partial();
}

export function parseOptions<T extends object>(command: string, schema: z.ZodType<T>, given: unknown): T {
  parseArgument(`the options of ${command}`, plainObject(), given);
  const options = parseArgument(command, schema, given, []);
  const { run, runs } = options as { run?: number; runs?: number };
  if (run !== undefined && runs !== undefined) throw new InputError("give run or runs, not both");
  return options;
}

/** Reads an option with a parser that files use too. */
export function parseAs<Given, T>(option: string, parse: (name: string, given: Given) => T): (given: Given) => T {
  return (given) => {
    try {
      return parse(option, given);
    } catch (error) {
      throw error instanceof InputError ? new OptionError(error.reason, [option]) : error;
    }
  };
}

export const TEXT = z.string("a non-empty string").min(1, "a non-empty string");

export function integer(min: number, max = Infinity): z.ZodInt {
  const expected = `an integer ${max === Infinity ? `of at least ${min}` : `from ${min} to ${max}`}`;
  return z.int(expected).min(min, expected).max(max, expected);
}

export function listOf<Item extends z.ZodType>(item: Item) {
  return z.array(item, "an array").readonly();
}

export function callback<T>(): z.ZodType<T, T> {
  return z.custom<T>((value) => typeof value === "function", "a function");
}

/** Checks the members but keeps the caller's own object, whose methods may need it as `this`. */
function objectWith<T>(members: z.ZodRawShape, expected: string): z.ZodType<T, T> {
  return z.custom<T>().check(({ value, issues }) => {
    const { error } = z.object(members, expected).safeParse(value, { reportInput: true });
    issues.push(...((error?.issues ?? []) as typeof issues));
  });
}

export const PATHS = z.union([TEXT.transform((path) => [path]), listOf(TEXT)], "a path or an array of paths");

/** As an object, or as the command line spells it: `"transient=any,destroy=1"`. */
export function budget(option: string): z.ZodType<Budget, Budget | string> {
  const spelt = plainObject<Budget>().transform((counts) => {
    const given = Object.entries(counts).filter(([, count]) => count !== undefined);
    return given.map(([kind, count]) => `${kind}=${count}`).join(",") || "none";
  });
  return z.union([z.string(), spelt], "a string or a plain object").transform(parseAs(option, parseBudget));
}

/** The known defects that fail: `"all"`, or their ids. The others are only reported. */
export const FAIL_ON_DEFECT: z.ZodType<readonly DefectId[], "all" | "none" | readonly DefectId[]> = z
  .custom<"all" | "none" | readonly DefectId[]>(
    (given) => [given].flat().every((id) => typeof id === "string"),
    '"all" or an array of ids',
  )
  .transform(parseAs("failOnDefect", parseDefects));

const ID = "up to 64 lower-case letters, digits and dashes";
const OWN_PROPERTY = objectWith<OwnProperty>(
  {
    id: z
      .string(ID)
      .regex(OWN_ID, ID)
      .refine((id) => !isBuiltIn(id), "an id that no built-in property has"),
    statement: TEXT,
    holds: callback(),
    avoid: listOf(z.enum(FEATURES, `one of ${FEATURES.join(", ")}`)).optional(),
  },
  "an object with id, statement and holds",
);

export const OWN_PROPERTIES = listOf(OWN_PROPERTY).transform((all): OwnProperty[] | undefined => {
  const twice = all.find(({ id }, index) => all.findIndex((other) => other.id === id) < index);
  if (twice) throw new InputError(`own has two properties with the id ${twice.id}`);
  return all.length > 0 ? all.map(copyOwn) : undefined;
});

export const SIGNAL = z.custom<AbortSignal>((value) => "aborted" in Object(value), "an AbortSignal");

export const SEARCH = {
  seed: z.string("a string"),
  runs: integer(1),
  /** Execute this one run alone. */
  run: integer(0),
  timeMs: integer(0),
  workers: integer(1, 256),
  signal: SIGNAL,
  /** The folder for reports. Without it nothing is written. */
  out: TEXT,
  onProgress: callback<(progress: Progress) => void>(),
};

export const TARGET = objectWith<Target>(
  { name: TEXT, begin: callback(), execute: callback(), observe: callback() },
  "a Target",
);
