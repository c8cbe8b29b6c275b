#!/usr/bin/env node
import { main } from "./program.ts";
import { reportError } from "./report-error.ts";
import { assertWritten, write } from "./streams.ts";
import { supervise } from "./supervise.ts";

process.on("uncaughtException", (error) => process.exit(reportError(error, process)));

const io = { stdout: { write: (text: string) => write("stdout", text) }, stderr: process.stderr, env: process.env };
const code = await main(process.argv.slice(2), io, supervise);
process.exitCode = await assertWritten().then(
  () => code,
  (error) => reportError(error, io),
);
