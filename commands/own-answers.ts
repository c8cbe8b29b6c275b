import type { Warning } from "../config/configuration.ts";
import type { OwnProperty } from "../properties/own-property.ts";

interface Watched {
  readonly own: OwnProperty[] | undefined;
  /** Call it when nothing was found. It tells `onWarning` too. */
  readonly unanswered: () => Warning[];
}

/** A property that calls a helper and returns nothing may be asserting, or may lack its `return`: only its author knows. */
export function watchAnswers(given?: readonly OwnProperty[], onWarning?: (warning: Warning) => void): Watched {
  const silent = new Set<string>();
  const own = given?.map(
    (property): OwnProperty => ({
      ...property,
      holds(state) {
        const answer = property.holds(state);
        if (answer === undefined) silent.add(property.id);
        return answer;
      },
    }),
  );
  const warn = (id: string): Warning => {
    const message = `the property ${id} returned nothing, which counts as true: add the missing return, or end it with "return true"`;
    onWarning?.({ message });
    return { message };
  };
  return { own, unanswered: () => [...silent].map(warn) };
}
