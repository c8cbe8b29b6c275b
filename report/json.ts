// A result as JSON, laid out as JSON.stringify does with an indent of two.

/** Stories stay in their report files, so JSON leaves out every `details`. */
function stringify(value: unknown, depth: number): string {
  const text = JSON.stringify(value, (key, inner) => (key === "details" ? undefined : inner), 2) ?? "null";
  return text.replaceAll("\n", `\n${"  ".repeat(depth)}`);
}

/** In pieces that a line break joins: each field, and each item of a field's list. */
export function* jsonPieces(result: object): Generator<string> {
  const fields = Object.entries(result).filter(([key, value]) => key !== "details" && value !== undefined);
  const comma = (at: number, { length }: readonly unknown[]): string => (at < length - 1 ? "," : "");
  yield "{";
  for (const [at, [key, value]] of fields.entries()) {
    const name = `  ${JSON.stringify(key)}:`;
    if (Array.isArray(value) && value.length > 0) {
      yield `${name} [`;
      for (const [index, item] of value.entries()) yield `    ${stringify(item, 2)}${comma(index, value)}`;
      yield `  ]${comma(at, fields)}`;
    } else yield `${name} ${stringify(value, 1)}${comma(at, fields)}`;
  }
  yield "}";
}
