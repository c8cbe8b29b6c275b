// A RegExp tries every way of sharing a text among its stars, which takes years with a dozen. This tries each state at
// each position once.

import { type Branches, literalOf, type Term } from "./expression.ts";

/** Whether something may happen at this position, and if so, the position after it. */
type Advance = (text: string, at: number, looks: Looks) => number | undefined;

/** What each lookahead has answered for this text, by position. */
type Looks = Map<Automaton, boolean[]>;

/** The states are numbered by their place in `states`. */
interface Automaton {
  readonly states: { readonly advance?: Advance; readonly next: number[] }[];
  readonly start: number;
}

const MATCHED = 0;

function advanceOver(source: string): Advance {
  const literal = literalOf(source);
  if (literal !== undefined) return (text, at) => (text[at] === literal ? at + 1 : undefined);
  const expression = new RegExp(source, "y");
  return (text, at) => {
    expression.lastIndex = at;
    return expression.test(text) ? expression.lastIndex : undefined;
  };
}

function lookAhead(inner: Automaton, wanted: boolean): Advance {
  return (text, at, looks) => {
    const answers = looks.get(inner) ?? [];
    looks.set(inner, answers);
    answers[at] ??= matchesAt(inner, text, at, looks);
    return answers[at] === wanted ? at : undefined;
  };
}

/** Built from the end, so each part is given the state that follows it. */
function build(expression: Branches): Automaton {
  const states: Automaton["states"] = [{ next: [] }];
  const add = (next: number[], advance?: Advance): number => states.push({ advance, next }) - 1;
  const anyOf = (branches: Branches, after: number): number =>
    add(branches.map((terms) => terms.reduceRight((next, term) => repeated(term, next), after)));
  const once = (term: Term, after: number): number => {
    if ("source" in term) return add([after], advanceOver(term.source));
    return term.look ? add([after], lookAhead(build(term.branches), term.look === "=")) : anyOf(term.branches, after);
  };
  const repeated = (term: Term, after: number): number => {
    if (!term.repeat) return once(term, after);
    const choice = add([after]);
    const body = once(term, term.repeat === "?" ? after : choice);
    states[choice].next.push(body);
    return term.repeat === "+" ? body : choice;
  };
  return { states, start: anyOf(expression, MATCHED) };
}

function matchesAt({ states, start }: Automaton, text: string, from: number, looks: Looks): boolean {
  // A pair of a position and a state is one number. A Set's loop also visits what is added during it.
  const reached = new Set([from * states.length + start]);
  for (const pair of reached) {
    const [at, state] = [Math.floor(pair / states.length), pair % states.length];
    if (state === MATCHED) return true;
    const { advance, next } = states[state];
    const after = advance ? advance(text, at, looks) : at;
    if (after !== undefined) for (const following of next) reached.add(after * states.length + following);
  }
  return false;
}

/** Tests a text from its start. */
export function createTest(expression: Branches): (text: string) => boolean {
  const automaton = build(expression);
  return (text) => matchesAt(automaton, text, 0, new Map());
}
