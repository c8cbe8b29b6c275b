// Parses a command line, and has its command executed.

import { createRequire } from "node:module";
import { Command, CommanderError } from "commander";
import { plain } from "../report/text/terminal.ts";
import { addCommands, type CommandName } from "./commands.ts";
import { EXIT } from "./exit-codes.ts";
import type { Flags } from "./flags.ts";
import { type Io, print } from "./output.ts";
import { reportError } from "./report-error.ts";

/** Commander's complaint, to which it may add a line with a suggestion. */
function complain(io: Io, text: string): void {
  const lines = text.trimEnd().split("\n");
  print(io, "stderr", lines.map(plain), [{ level: "error", message: lines.join(" ").replace(/^error: /, "") }]);
}

/** Only the last value of most flags counts, and dropping an earlier one in silence could narrow a gate. */
function warnOfRepeats(command: Command, io: Io): void {
  for (const option of command.options.filter(({ parseArg }) => !parseArg)) {
    const values = new Set<string>();
    const message = `${option.long} is given more than once, and only the last counts`;
    command.on(`option:${option.name()}`, (value: string) => {
      if (values.size === 1 && !values.has(value))
        print(io, "stderr", `warning: ${message}`, [{ level: "warning", message }]);
      values.add(value);
    });
  }
}

function createProgram(io: Io): Command {
  const program = new Command("isrcheck")
    .description("A property-based consistency checker for Kafka's partition replication.")
    .version(createRequire(import.meta.url)("isrcheck/package.json").version)
    .exitOverride()
    .configureOutput({
      writeOut: (text) => io.stdout.write(text),
      writeErr: (text) => io.stderr.write(text),
      outputError: (text) => complain(io, text),
    })
    .addHelpText("after", "\nExamples:\n  isrcheck check server.properties\n  isrcheck check --help")
    .addHelpText("after", "\nExit codes: 0 nothing found, 1 a violation, 2 bad input, 3 inconclusive, 70 our fault.");
  addCommands(program);
  return program;
}

type Execute = (command: CommandName, operands: string[], flags: Flags, io: Io) => Promise<number>;

const executeHere: Execute = async (...job) => (await import("./execute.ts")).execute(...job);

/** Runs one command line, and returns its exit code. */
export async function main(args: readonly string[], io: Io, execute = executeHere): Promise<number> {
  let code: number = EXIT.ownFault;
  const program = createProgram(io);
  for (const command of program.commands) {
    warnOfRepeats(command, io);
    command.action(async () => {
      code = await execute(command.name() as CommandName, command.args, command.opts(), io);
    });
  }
  try {
    await program.parseAsync(args, { from: "user" });
    return code;
  } catch (error) {
    if (!(error instanceof CommanderError)) return reportError(error, io);
    // Commander has already said what it had to say.
    return error.exitCode === 0 ? EXIT.pass : EXIT.badInput;
  }
}
