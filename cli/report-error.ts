import { inspect } from "node:util";
import { plain } from "../report/text/terminal.ts";
import { InputError, OptionError } from "../settings/input-error.ts";
import { EXIT } from "./exit-codes.ts";
import { withFlagNames } from "./options.ts";
import { type Io, print } from "./output.ts";

/** Says what went wrong, and returns the exit code. */
export function reportError(error: unknown, io: Io): number {
  if (error instanceof InputError) {
    const { message, reason, place } = error instanceof OptionError ? withFlagNames(error) : error;
    print(io, "stderr", `error: ${plain(message)}`, [{ level: "error", message: reason, ...place }]);
    return EXIT.badInput;
  }
  io.stderr.write(`isrcheck failed through a fault of its own; please report this:\n ${inspect(error)}\n`);
  return EXIT.ownFault;
}
