import type { Snapshot } from "../model/index.ts";
import { InputError } from "../settings/input-error.ts";
import type { Feature } from "../settings/workload.ts";
import { mayReturnNothing } from "./forgotten-return.ts";
import type { History } from "./history.ts";
import type { Evidence } from "./property.ts";
import { type State, viewState } from "./state-view.ts";

export const OWN_ID = /^[a-z0-9][a-z0-9-]{0,63}$/;

/** A property that a user of the library wrote. */
export interface OwnProperty {
  /** Lower-case letters, digits and dashes. It names the report's file. */
  readonly id: string;
  /** What it says, in plain words. */
  readonly statement: string;
  /** Called after every step; it must depend on `state` alone. Returning false or throwing breaks the property. */
  // biome-ignore lint/suspicious/noConfusingVoidType: a body of assertions returns nothing
  readonly holds: (state: State) => boolean | void;
  /** What no run of the search may do, such as `"deletion"`. */
  readonly avoid?: readonly Feature[];
}

const FORGOTTEN = Symbol("a forgotten return");

/** A report stores the copy, so it must carry nothing else of the caller's. */
export function copyOwn(own: OwnProperty): OwnProperty {
  const nothing = mayReturnNothing(own.holds) ? undefined : FORGOTTEN;
  const holds = (state: State): unknown => {
    const answer = own.holds(state);
    return answer === undefined ? nothing : answer;
  };
  return {
    id: own.id,
    statement: own.statement,
    holds: holds as OwnProperty["holds"],
    ...(own.avoid && { avoid: own.avoid }),
  };
}

export function judgeOwn(property: OwnProperty, now: Snapshot, history: History): Evidence | undefined {
  const { id, statement } = property;
  const state = viewState(now, history);
  let answer: unknown;
  try {
    answer = property.holds(state);
  } catch (error) {
    return { message: error instanceof Error ? error.message : String(error), statement };
  }
  if (answer === true || answer === undefined) return undefined;
  if (answer === false) return { message: "It does not hold after this step.", statement };
  if (answer === FORGOTTEN)
    throw new InputError(
      `the property ${id} returned nothing and asserts nothing, so it cannot fail: return true or false`,
    );
  // A promise or a number would otherwise pass every run unjudged.
  throw new InputError(`the property ${id} must return true, false or nothing, and cannot be async`);
}
