import type * as Yaml from "yaml";
import { InputError } from "../../../settings/input-error.ts";
import type { Input } from "../../declaration.ts";

/** Well past what any reader accepts, and well short of what the stack holds. */
const MAX_OPEN = 400;

/** Refuses deep nesting before the library recurses into it: near the end of the stack, V8 can abort instead of throwing. */
export function* shallowTokens(
  yaml: typeof Yaml,
  { file, text }: Input,
  lines: Yaml.LineCounter,
): Generator<Yaml.CST.Token> {
  const parser = new yaml.Parser(lines.addNewLine);
  lines.addNewLine(0);
  for (const lexeme of new yaml.Lexer().lex(text)) {
    yield* parser.next(lexeme);
    if (parser.stack.length > MAX_OPEN)
      throw new InputError("invalid YAML: it is nested too deeply", { file, line: lines.linePos(parser.offset).line });
  }
  yield* parser.end();
}
