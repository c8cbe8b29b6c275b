import type * as z from "zod";
import { toDotPath } from "zod/v4/core";
import { childOf, parseJson } from "../../config/read/json.ts";
import { InputError } from "../../settings/input-error.ts";

/** The line of the value at `path`, or of the nearest value around it that exists. */
export function lineOf(text: string, path: readonly PropertyKey[]): number {
  let json = parseJson({ file: "", text }).root;
  let line = 1;
  for (const key of path) {
    json = childOf(json, key);
    line = json?.place.line ?? line;
  }
  return line;
}

export function parseJsonFile(text: string, file: string, what: string): unknown {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    if (!/^\s*\{\s*("|$)/.test(text))
      throw new InputError(`not a ${what}: that is one JSON object, with nothing before it`, { file, line: 1 });
    // Node's own message has no line, and quotes the input.
    throw parseJson({ file, text }, { disallowComments: true }).fault ?? new InputError("not valid JSON", { file });
  }
  // JSON.parse takes any depth, but what handles its result would overflow the stack. This refuses it, with the line.
  parseJson({ file, text });
  return json;
}

/** `json` is what `text` parsed to; an error names the line of the value at fault. */
export function validateJson<T>(json: unknown, schema: z.ZodType<T>, text: string, file: string, what: string): T {
  const parsed = schema.safeParse(json, { error: ({ input }) => (input === undefined ? "missing" : undefined) });
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues;
  throw new InputError(`not a valid ${what}: ${toDotPath(path) || "top level"}: ${message}`, {
    file,
    line: lineOf(text, path),
  });
}
