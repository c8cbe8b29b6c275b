// The thread in which supervise.ts runs a command. It has no standard output of its own.

import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { type Leftover, watchLeftovers } from "../settings/leftovers.ts";
import type { CommandName } from "./commands.ts";
import { execute } from "./execute.ts";
import { EXIT } from "./exit-codes.ts";
import type { Flags } from "./flags.ts";
import type { Io } from "./output.ts";
import { reportError } from "./report-error.ts";
import type { StreamName } from "./streams.ts";

export interface Job {
  readonly command: CommandName;
  readonly operands: string[];
  readonly flags: Flags;
  /** Shared memory: 1 once a signal has come. */
  readonly signalled: Int32Array;
  /** Shared memory: 1 until the main thread has written the last text. */
  readonly writing: Int32Array;
  readonly terminal: { readonly stdout: boolean; readonly stderr: boolean; readonly columns: number };
}

export type Message =
  | { readonly stream: StreamName; readonly text: string }
  | { readonly leftovers: Leftover[] }
  | { readonly code: number };

const { command, operands, flags, terminal, signalled, writing }: Job = workerData;
const port = parentPort as MessagePort;
const send = (message: Message): void => port.postMessage(message);

/** Waits until the text is written, so that none piles up behind a slow reader. */
function write(stream: StreamName, text: string): void {
  Atomics.store(writing, 0, 1);
  send({ stream, text });
  Atomics.wait(writing, 0, 1);
}

/** A message arrives only when work pauses, so `aborted` also looks at the shared memory. */
function abortSignal(): AbortSignal {
  const controller = new AbortController();
  const abort = (): true => {
    Reflect.deleteProperty(controller.signal, "aborted");
    controller.abort();
    return true;
  };
  port.once("message", abort).unref();
  const get = (): boolean => Atomics.load(signalled, 0) === 1 && abort();
  return Object.defineProperty(controller.signal, "aborted", { get, configurable: true });
}

const io: Io = {
  stdout: { write: (text) => write("stdout", text), isTTY: terminal.stdout },
  stderr: { write: (text) => write("stderr", text), isTTY: terminal.stderr, columns: terminal.columns },
  env: process.env,
  signal: abortSignal(),
};

watchLeftovers((leftovers) => send({ leftovers }));
// Once a signal has come, an error is only how the work ended.
const codeOf = (error: unknown): number => (io.signal?.aborted ? EXIT.interrupted : reportError(error, io));
send({ code: await execute(command, operands, flags, io).catch(codeOf) });
// This ends the thread alone, with the search's threads that it started.
process.exit();
