import { type Command, type Dialect, type Part, spell, splitCommands, type Word } from "./words.ts";

/** A word after its variables were filled in. */
export interface Argument {
  readonly text: string;
  readonly line: number;
  /** False when part of it is known only when the script runs. */
  readonly isLiteral: boolean;
  /** The variables that gave parts of it. */
  readonly assignments: readonly Assignment[];
}

export interface Assignment {
  readonly name: string;
  readonly text: string;
  readonly line: number;
}

interface Invocation {
  readonly args: readonly Argument[];
  /** It is in a branch, a function or a loop that may be empty, or follows a test, "||" or an early exit: it may not run. */
  readonly isConditional: boolean;
}

const MAX_NESTING = 5;
const PRINTS = /^@?(echo|printf|rem|::.*|Write-Host)$/i;
const DECLARES = /^(export|readonly|local|declare|set|-\w)$/i;
const LEADS = /^(then|do|else|\{|!)$/;
const NESTED = /kafka-[a-z-]+(\.sh|\.bat)?\s|--(create|alter)\s/;
const MAKE_ASSIGNMENT = /^(?:export +)?(\w+) *:{0,2}= *([^\n#$\\]*?)[ \t]*(?:#.*)?$/;

/** Every command of a script, those inside `bash -c "..."` and `$(...)` included, in order. */
export function invocationsOf(text: string, firstLine: number, dialect: Dialect): Invocation[] {
  const variables = new Map<string, Assignment>();
  const invocations: Invocation[] = [];
  const counts = countAssignments(text);
  const assign = (assignment: Assignment): void => {
    if (counts.get(assignment.name) === 1) variables.set(assignment.name, assignment);
  };
  if (dialect === "make" && !/^(-?include|ifn?(eq|def))\b/m.test(text)) {
    for (const [index, row] of text.split("\n").entries()) {
      const [, name, value] = MAKE_ASSIGNMENT.exec(row) ?? [];
      if (name) assign({ name, text: value, line: firstLine + index });
    }
  }
  const walk = (commands: readonly Command[], inBranch: boolean, nesting: number): void => {
    /** For each open `{` or `do`, whether its commands may not run. */
    const blocks: boolean[] = [];
    let [branches, followsTest, mayBeEmpty, mayHaveLeft] = [0, false, false, false];
    for (const { words, before, after } of commands) {
      const start = words.findIndex((word) => !LEADS.test(spell(word)));
      const marks = words.map(spell);
      followsTest &&= before === "&&" || before === "(";
      const isGuarded = before === "||" || followsTest;
      // A function may never be called.
      if (marks.includes("{")) blocks.push(isGuarded || before === ")" || marks[0] === "function");
      if (marks[0] === "do") blocks.push(mayBeEmpty);
      if (marks[0] === "}" || marks[0] === "done") blocks.pop();
      if (start < 0) continue;
      const head = marks[start];
      if (/^(for|while|until)$/.test(head)) mayBeEmpty = head !== "for" || marks.some((mark) => mark.includes("$"));
      if (head === "if" || head === "case") branches++;
      else if (head === "fi" || head === "esac") branches = Math.max(0, branches - 1);
      // Another file may set any variable.
      else if (head === "source" || head === "." || head === "eval") variables.clear();
      const isEnclosed = inBranch || branches > 0 || isGuarded || blocks.includes(true);
      const isConditional = isEnclosed || mayHaveLeft;
      followsTest ||= /^(\[\[?|test|[ef]?grep)$/.test(head);
      // An exit with an error is noticed by whoever runs the script.
      mayHaveLeft ||= head === "exit" && (marks[start + 1] ?? "0") === "0";
      const args = words.slice(start).flatMap((word) => fillIn(word, variables));
      const assignment = assignmentIn(args);
      // What follows an exit runs only if all before it did, so an assignment there holds for every later use.
      const isPlain = !isEnclosed && before !== "&&" && dialect !== "make";
      if (assignment && isPlain) assign(assignment);
      const isShown = PRINTS.test(head) && after !== "|" && !args.some(({ text }) => /^>+$/.test(text));
      if (!isShown) invocations.push({ args, isConditional });
      if (nesting === MAX_NESTING) continue;
      // A whole command in a variable may be run by `eval`.
      const isFragment = assignment !== undefined && !/--(topic|add-config)[ =]\S/.test(assignment.text);
      for (const word of words) {
        for (const [source, line] of scriptsIn(word, isShown || isFragment)) {
          // Another shell has variables of its own, and a dollar that reaches it is for those.
          const outer = new Map(variables);
          if (word.some((part) => part.kind === "text" && part.text.includes("$"))) variables.clear();
          walk(splitCommands(source, line, dialect), isConditional, nesting + 1);
          variables.clear();
          for (const [name, value] of outer) variables.set(name, value);
        }
      }
    }
  };
  walk(splitCommands(text, firstLine, dialect), false, 0);
  return invocations;
}

/** How often each variable may be set. A loop, `read`, `+=` and a default all count. */
function countAssignments(text: string): Map<string, number> {
  const sets =
    /(?<![\w.$-])(\w+)(?:\[\w*\])? *[:+?!]*=|\b(?:for|read|unset|select|getopts|printf -v)\b([^\n;$]{0,200})|\(\( *(\w+)/g;
  const counts = new Map<string, number>();
  for (const [, ...groups] of text.replace(/^[ \t]*#.*/gm, "").matchAll(sets)) {
    for (const name of groups.join(" ").match(/\w+/g) ?? []) counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  return counts;
}

function assignmentIn(args: readonly Argument[]): Assignment | undefined {
  const [only, ...rest] = args.filter(({ text }) => !DECLARES.test(text));
  const match = only?.isLiteral && rest.length === 0 ? /^([A-Za-z_]\w*)=(.*)$/s.exec(only.text) : null;
  return match ? { name: match[1], text: match[2], line: only.line } : undefined;
}

function fillIn(word: Word, variables: ReadonlyMap<string, Assignment>): Argument[] {
  const known = (part: Part): Assignment | undefined =>
    part.kind === "variable" ? variables.get(part.name) : undefined;
  const assignments = word.flatMap((part) => known(part) ?? []);
  const text = word.map((part) => known(part)?.text ?? spell([part])).join("");
  const isLiteral = word.every((part) => part.kind === "text" || known(part));
  const [first] = word;
  // Unquoted, one variable can hold several arguments.
  if (word.length === 1 && first.kind === "variable" && !first.quoted && isLiteral) {
    return (text.match(/\S+/g) ?? []).map((piece) => ({ text: piece, line: first.line, isLiteral, assignments }));
  }
  return [{ text, line: first.line, isLiteral, assignments }];
}

/** A substitution always runs. Quoted text may be handed to another shell, unless it is only printed or stored. */
function scriptsIn(word: Word, isInert: boolean): [source: string, line: number][] {
  const substitutions = word.flatMap((part): [string, number][] =>
    part.kind === "computed" && NESTED.test(part.source) ? [[part.source.replace(/^\$*.|.$/g, ""), part.line]] : [],
  );
  const quoted = spell(word);
  return !isInert && NESTED.test(quoted) ? [...substitutions, [quoted, word[0].line]] : substitutions;
}
