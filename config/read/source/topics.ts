import { FACTOR } from "../clients/client-keys.ts";
import type { Finding } from "./findings.ts";
import { argumentsOf, endOfExpression, expressionAt, isMark, literalAt, type Token } from "./tokens.ts";

/** An expression that describes a topic to create. */
interface SourceTopic {
  readonly name: string | undefined;
  readonly line: number;
  /** The tokens that it spans. */
  readonly from: number;
  readonly to: number;
  /** The factor, where its position or a builder's method gives it. */
  readonly factors: readonly Finding[];
}

/** Finds NewTopic(...), Spring's TopicBuilder, and any other brackets that hold one of `named`, the factors given by name. */
export function findTopics(tokens: readonly Token[], named: readonly Finding[]): SourceTopic[] {
  const built = tokens.flatMap(({ kind, text }, at) => {
    if (kind !== "word") return [];
    if (text === "NewTopic" && isMark(tokens[at + 1], "(")) return newTopic(tokens, at);
    return text === "TopicBuilder" && tokens[at + 2]?.text === "name" ? topicBuilder(tokens, at) : [];
  });
  const loose = named.filter(({ at }) => !built.some(({ from, to }) => from <= at && at < to));
  return [...built, ...loose.map((finding) => around(tokens, finding))];
}

function factorAt(tokens: readonly Token[], at: number, spelling: string): Finding {
  const isDefault = /^Optional\.(<\w+>)?empty\(\)$/.test(expressionAt(tokens, at));
  return { key: FACTOR, spelling, text: isDefault ? "-1" : literalAt(tokens, at), at, line: tokens[at].line };
}

function nameAt(tokens: readonly Token[], at: number): string | undefined {
  return literalAt(tokens, /^(name|topic)$/.test(tokens[at]?.text) && isMark(tokens[at + 1], "=") ? at + 2 : at);
}

function newTopic(tokens: readonly Token[], at: number): SourceTopic[] {
  const starts = argumentsOf(tokens, at + 1);
  if (starts.length === 0) return [];
  const positional = starts.filter((start) => !isMark(tokens[start + 1], "="));
  const isOpaque = starts.some(
    (start) => isMark(tokens[start], "*") || /^replica_assignments?$/.test(tokens[start].text),
  );
  // In Java, two arguments are a name and a map that places each replica.
  const isPlaced = starts.length === 2 && positional.length === 2 && literalAt(tokens, starts[1]) === undefined;
  const { line } = tokens[at];
  const unknown = { key: FACTOR, spelling: "NewTopic", text: undefined, at, line };
  const factors =
    isOpaque || isPlaced ? [unknown] : positional.slice(2, 3).map((start) => factorAt(tokens, start, "NewTopic"));
  return [{ name: nameAt(tokens, starts[0]), line, from: at, to: endOfExpression(tokens, at), factors }];
}

function topicBuilder(tokens: readonly Token[], from: number): SourceTopic {
  const to = endOfExpression(tokens, from);
  const chain = tokens.slice(from, to);
  const factors = chain.flatMap(({ kind, text, line }, index): Finding[] => {
    const at = from + index;
    if (kind !== "word" || !isMark(tokens[at + 1], "(") || at + 2 >= to) return [];
    if (text === "replicas") return [factorAt(tokens, at + 2, text)];
    return /^(assignReplicas|replicasAssignments)$/.test(text)
      ? [{ key: FACTOR, spelling: text, text: undefined, at, line }]
      : [];
  });
  const { line } = tokens[from];
  // A builder that is finished elsewhere may get its factor there.
  if (!chain.some(({ text }) => text === "build"))
    factors.push({ key: FACTOR, spelling: "TopicBuilder", text: undefined, at: from, line });
  return { name: nameAt(tokens, from + 4), line, from, to, factors };
}

function around(tokens: readonly Token[], { at, line }: Finding): SourceTopic {
  const { parent } = tokens[at];
  const isField = parent >= 0 && isMark(tokens[at - 1], ",", "(", "{");
  const [from, to] = isField ? [parent, endOfExpression(tokens, parent)] : [at, at + 1];
  const label = tokens
    .slice(from, to)
    .findIndex(
      (token, index) =>
        token.parent === parent && /^(topic|name)$/i.test(token.text) && isMark(tokens[from + index + 1], ":", "="),
    );
  const name = label < 0 ? undefined : literalAt(tokens, from + label + 2);
  return { name, line, from, to: Math.max(to, at + 1), factors: [] };
}
