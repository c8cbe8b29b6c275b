import type { Warning } from "../../config/configuration.ts";
import type { OwnProperty } from "../../properties/own-property.ts";

/** A property that never returns a value may be made of assertions, or may lack its `return`: only its author knows. */
export function watchAnswers(given?: readonly OwnProperty[]): { own?: OwnProperty[]; unanswered: () => Warning[] } {
  const silent = new Set(given?.map(({ id }) => id));
  const own = given?.map(
    (property): OwnProperty => ({
      ...property,
      holds(state) {
        const answer = property.holds(state);
        if (answer !== undefined) silent.delete(property.id);
        return answer;
      },
    }),
  );
  const warn = (id: string): Warning => ({
    message: `the property ${id} never returned a value: add the missing return, or end its assertions with "return true"`,
  });
  return { own, unanswered: () => [...silent].map(warn) };
}
