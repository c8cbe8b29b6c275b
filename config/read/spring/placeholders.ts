import { append, closingBrace, fromEnvironment, MAX_RESOLVED, TOO_COMPLEX, unset } from "../yaml/interpolate.ts";
import type { Resolved, Setting } from "../yaml/settings.ts";

const MAX_PLACEHOLDERS = 100;

type Source = Pick<Setting, "file" | "line" | "spelling">;

/**
 * Fills in placeholders as Spring does: from the environment, then from other properties, then from the default.
 * A name among `redefined` has a second value, in the environment of the Cloud Stream binder that reads it.
 */
export function resolvePlaceholders(
  written: string,
  properties: ReadonlyMap<string, Setting>,
  redefined: readonly string[] = [],
): Resolved & Partial<Source> {
  let source: Source | undefined;
  let budget = MAX_PLACEHOLDERS;
  const resolve = (text: string): Resolved => {
    const open = text.indexOf("${");
    const close = open < 0 ? -1 : closingBrace(text, open + 1);
    if (close < 0) return { text };
    if (--budget < 0 || text.length > MAX_RESOLVED) return { text: "", problem: TOO_COMPLEX };
    const value = substitute(text.slice(open + 2, close));
    return append(append({ text: text.slice(0, open) }, value), resolve(text.slice(close + 1)));
  };
  const substitute = (expression: string): Resolved => {
    const [name, ...fallback] = expression.split(":");
    if (!/^[\w.[\]-]{1,200}$/.test(name)) return { text: "", problem: "has a placeholder whose name cannot be read" };
    if (redefined.includes(name))
      return { ...unset(name), problem: `depends on ${name}, which a binder's environment defines again` };
    const variable = name.toUpperCase().replaceAll(".", "_");
    const names = [name, variable.replaceAll("-", ""), variable.replaceAll("-", "_")];
    const fromShell = names.map(fromEnvironment).find(Boolean);
    if (fromShell) return fromShell;
    const property = properties.get(name);
    if (property) {
      // A value that is one placeholder is written in the property that it names.
      if (written === `\${${expression}}`) source = { file: property.file, line: property.line, spelling: name };
      return { ...resolve(property.text), variable: name };
    }
    return fallback.length > 0 ? resolve(fallback.join(":")) : unset(name);
  };
  const resolved = resolve(written);
  return { ...resolved, ...source };
}
