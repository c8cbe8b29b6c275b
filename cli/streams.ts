// Writes to the standard streams, and remembers whether the result was lost on the way.

import { fstatSync, writeFileSync } from "node:fs";
import { InputError } from "../settings/input-error.ts";

export type StreamName = "stdout" | "stderr";

let failure: NodeJS.ErrnoException | undefined;
let lastWrite: Promise<void> | undefined;

// Each write is told of its own error.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

async function writeAll(stream: NodeJS.WriteStream & { fd: number }, text: string): Promise<void> {
  // When the disk fills during a write, Node's stream drops the rest without a word.
  if (fstatSync(stream.fd).isFile()) return writeFileSync(stream.fd, text);
  return new Promise((resolve, reject) => stream.write(text, (error) => (error ? reject(error) : resolve())));
}

/** Resolves once the system has taken or refused `text`. Trouble with standard error changes no verdict. */
export function write(name: StreamName, text: string): Promise<void> {
  lastWrite = writeAll(process[name], text).catch((error) => {
    if (name === "stdout") failure ??= error;
  });
  return lastWrite;
}

export async function assertWritten(): Promise<void> {
  await lastWrite;
  // A reader such as `head` may leave early; the exit code must still be the verdict.
  if (!failure || failure.code === "EPIPE") return;
  const cause = failure.code === "ENOSPC" ? "the disk is full" : failure.code;
  throw new InputError(`standard output cannot be written: ${cause}`);
}
