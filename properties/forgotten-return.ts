// A body of assertions rightly returns nothing, so only its text tells it from one that forgot its `return`.

/** A method's own name, a keyword before a bracket, and the array methods that do nothing but give a value. */
const INERT_CALLS =
  /^\w*\s*\w*\s*\(|\b(if|for|while)\s*\(|\.(includes|indexOf|at|slice)\(|\.(every|some|filter|find|map)\((?=\s*(\w+|\([^()]*\))\s*=>)/g;
const DECLARATIONS = /\b(const|let)\s[^=;]+=/g;
/** A way out, any other call, or an assignment. A bound function's text says only that it is native. */
const EFFECTS = /\b(return|throw|should|native)\b|[\w$\])][?.]*\s*[(`]|\+\+|--|(?<![=!<>])=(?![=>])/;

/** True only if the function is a block that evidently neither returns, throws nor calls anything that might. */
export function cannotFail(holds: (state: never) => unknown): boolean {
  const text = Function.prototype.toString.call(holds);
  return text.endsWith("}") && !EFFECTS.test(text.replace(INERT_CALLS, ";").replace(DECLARATIONS, ";"));
}
