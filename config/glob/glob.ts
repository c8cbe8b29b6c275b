// Every pattern that a user writes is matched here. What a glob means is left to picomatch.

import picomatch from "picomatch";
import { InputError } from "../../settings/input-error.ts";
import { createTest } from "./automaton.ts";
import { type Clue, cluesOf, parseExpression } from "./expression.ts";

export interface Glob {
  readonly text: string;
  readonly clues: readonly Clue[];
  readonly matches: (name: string) => boolean;
}

/** With `bash`, a star crosses slashes. With `nonegate`, a leading "!" is just a character. */
export function parseGlob(text: string, options: { bash?: boolean; nonegate?: boolean } = {}): Glob {
  if (text === "") throw new InputError("a pattern is empty");
  const expression = parseExpression(picomatch.makeRe(text, { ...options, dot: true }), text);
  let test: Glob["matches"] | undefined;
  return {
    text,
    clues: cluesOf(expression),
    matches(name) {
      if (name === text || name === "") return name !== "";
      test ??= createTest(expression);
      return test(name);
    },
  };
}

/** A tree of texts, one character to a level. */
interface Filing<T> {
  entries?: (readonly [Glob, T])[];
  below?: Map<string, Filing<T>>;
}

/**
 * Finds the values whose globs match a name, without trying them all: each glob is filed under the text in it that
 * the fewest others share, and is tried only on a name that holds that text.
 */
export function indexGlobs<T>(entries: readonly (readonly [Glob, T])[]): (name: string) => Set<T> {
  const uses = new Map<string, number>();
  for (const text of entries.flatMap(([{ clues }]) => clues.flat())) uses.set(text, (uses.get(text) ?? 0) + 1);
  const shared = (clue: Clue): number =>
    clue.reduce((sum, text) => sum + (text === "" ? entries.length + 1 : (uses.get(text) ?? 0)), 0);
  const root: Filing<T> = {};
  for (const entry of entries) {
    const [{ clues, text: whole }] = entry;
    const [rarest = [""]] = clues.toSorted((a, b) => shared(a) - shared(b));
    // A glob also matches its own text.
    for (const text of rarest.some((one) => whole.includes(one)) ? rarest : [...rarest, whole]) {
      let filing = root;
      for (const character of text.split("")) {
        filing.below ??= new Map();
        const next = filing.below.get(character) ?? {};
        filing.below.set(character, next);
        filing = next;
      }
      filing.entries ??= [];
      filing.entries.push(entry);
    }
  }
  return (name) => {
    const held = new Set([root]);
    for (let start = 0; start < name.length; start++) {
      let filing = root.below?.get(name[start]);
      for (let at = start + 1; filing; filing = filing.below?.get(name[at++])) if (filing.entries) held.add(filing);
    }
    const found = new Set<T>();
    for (const filing of held)
      for (const [glob, value] of filing.entries ?? []) if (glob.matches(name)) found.add(value);
    return found;
  };
}
