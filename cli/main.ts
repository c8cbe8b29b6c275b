#!/usr/bin/env node
import { InputError } from "../settings/input-error.ts";
import { main, reportError } from "./program.ts";

// A reader such as `head` may leave early; the exit code must still be the verdict.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") return;
  const cause = error.code === "ENOSPC" ? "the disk is full" : error.code;
  process.exit(reportError(new InputError(`standard output cannot be written: ${cause}`), process));
});
// Nor may a closed standard error change it.
process.stderr.on("error", () => {});
process.on("uncaughtException", (error) => process.exit(reportError(error, process)));

process.exitCode = await main(process.argv.slice(2), process);
