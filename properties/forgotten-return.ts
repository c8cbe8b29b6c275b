// A body of assertions rightly returns nothing, so only its text tells it from one that forgot its `return`.
// Whatever is not understood here counts in the function's favour.

/** Comments, strings and regular expressions. */
const NOT_CODE =
  /\/\/.*|\/\*[\s\S]*?\*\/|(["'`])(?:\\.|(?!\1)[^\\])*\1|(?<=(?:[({[;,=>:!&|?]|\breturn)\s*)\/(?:\\.|[^/\\\n])+\//g;

/** What looks like a call or an assignment, and reaches nothing outside the function. */
const INERT = [
  // Only with a callback that is written out, so that its text is judged too.
  /\.(every|some|filter|find\w*|map|flatMap|forEach|reduce|sort|toSorted)\((?=\s*(\)|function\b|(\w+|\([^()]*\))\s*=>))/g,
  // A method's own name, keywords, and what tsx wraps a local function in.
  /^\w+\s*\(|\b(function\s*\w*|if|for|while|switch|return|of|in|else|typeof|void|__name)\s*\(/g,
  /\b((Math|Object|Number|JSON)\.\w+|Array\.isArray|Number|String|Boolean|Set|Map)\(/g,
  /\.(includes|indexOf|lastIndexOf|at|slice|concat|flat|join|has|get|keys|values|entries|startsWith|endsWith)\(/g,
  /\b(const|let|var)\b[^=;()]+=(?!=)/g,
];

/** A throw, any other call, or an assignment. A bound function's text says only that it is native. */
const EFFECT = /\b(throw|assert|expect|should|native)\b|[\w$\])](\?\.)?\s*[(`]|\+\+|--|(?<![=!<>])=(?![=>])/;

function reachesOut(code: string): boolean {
  const names = (declaration: RegExp): string =>
    [...code.matchAll(declaration)].map(([, name]) => name).join("|") || "$^";
  const variables = names(/\b(?:const|let|var)\s+(\w+)/g);
  const functions = names(/\b(?:const|function)\s+(\w+)\s*(?:\(|=\s*(?:__name\()?(?:\w+|\([^()]*\))\s*=>)/g);
  const ownUse = `(?<![.\\w$])((${variables})\\s*(\\+\\+|--|[-+*&|]*=(?![=>])|\\.(push|add|set)\\()|(${functions})\\()`;
  return EFFECT.test([...INERT, new RegExp(ownUse, "g")].reduce((rest, inert) => rest.replace(inert, ";"), code));
}

/** Drops the arguments of every call, and with them the callbacks, whose `return` ends only themselves. */
function withoutArguments(code: string): string {
  const outer = code.replace(/(\w*)\s*\(([^()]*)\)/g, (_, word, inner) =>
    word && word !== "return" ? `${word} ` : `${word} ${inner} `,
  );
  return outer === code ? code : withoutArguments(outer);
}

/** As in `if (leader !== null) return isr.includes(leader)`, where nothing means that there is nothing to judge. */
function answersSometimes(code: string): boolean {
  const own = withoutArguments(code);
  const answers = !code.endsWith("}") || /\breturn\b(?!\s*(true|!0|undefined|void 0)?\s*[;}])/.test(own);
  return answers && /\b(if|for|while|switch|try)\b|\?|&&|\|\|/.test(own);
}

/** Whether the function may mean it when it returns nothing: it can fail in another way, or at another time. */
export function mayReturnNothing(holds: (state: never) => unknown): boolean {
  const text = Function.prototype.toString.call(holds);
  const code = text.replace(NOT_CODE, (found, quote) => (quote === "`" ? found : quote ? '""' : " ")).trim();
  return reachesOut(code) || answersSometimes(code);
}
