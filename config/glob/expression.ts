// The regular expression that picomatch makes of a glob, as a tree.

import { InputError } from "../../settings/input-error.ts";

export type Term = { readonly repeat?: "*" | "+" | "?" } & (
  | /** One character, a class of them, or an anchor. */
  { readonly source: string }
  | { readonly branches: Branches; readonly look?: "=" | "!" }
);

export type Branches = readonly (readonly Term[])[];

const TOKEN =
  /\((?:\?(?:<\w+>|<?.))?|[*+?]\??|\{\d+,?\d*\}|\[(?:\\.|[^\\\]])*\]|\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|c[a-zA-Z]|.)|./gs;
/** Looking back and counting, which picomatch lets through from a glob, although they are no part of one. */
const REFUSED = /^(\(\?<[=!]|\\[1-9]|\{.)/;
const MAX_DEPTH = 500;

export function parseExpression({ source }: RegExp, glob: string): Branches {
  // Picomatch itself counts only the dots of the folders "." and "..".
  const uncounted = source.replaceAll("\\.{1,2}", "\\.\\.?").replaceAll("\\.{0,1}", "\\.?");
  const open: { look?: "=" | "!"; branches: Term[][] }[] = [{ branches: [[]] }];
  for (const token of uncounted.match(TOKEN) ?? []) {
    if (REFUSED.test(token) || open.length > MAX_DEPTH)
      throw new InputError(`"${glob}" is not a glob; use *, ?, [0-9] and {a,b}`);
    const [first] = token;
    const closed = first === ")" ? open.pop() : undefined;
    const { branches } = open[open.length - 1];
    const terms = branches[branches.length - 1];
    if (closed) terms.push(closed);
    else if (first === "(") open.push({ branches: [[]], look: (["=", "!"] as const).find((one) => token[2] === one) });
    else if (first === "|") branches.push([]);
    else if (first === "*" || first === "+" || first === "?")
      terms[terms.length - 1] = { ...terms[terms.length - 1], repeat: first };
    else terms.push({ source: token });
  }
  return open[0].branches;
}

/** The character, if this stands for just one. */
export function literalOf(source: string): string | undefined {
  return /^([^.^$]|\\\W)$/.test(source) ? source.at(-1) : undefined;
}

/** Every match holds one of these texts. */
export type Clue = readonly string[];

export function cluesOf(branches: Branches): Clue[] {
  if (branches.length > 1) {
    const shortest = (clue: Clue): number => Math.min(...clue.map(({ length }) => length));
    return [branches.flatMap((terms) => cluesOf([terms]).sort((a, b) => shortest(b) - shortest(a))[0] ?? [""])];
  }
  const clues: Clue[] = [];
  let run = "";
  for (const term of [...branches[0], { source: "$" }]) {
    const literal = "source" in term && !term.repeat ? literalOf(term.source) : undefined;
    if (literal === undefined && run !== "") clues.push([run]);
    run = literal === undefined ? "" : run + literal;
    if ("branches" in term && !term.look && !term.repeat) clues.push(...cluesOf(term.branches));
  }
  return clues;
}
