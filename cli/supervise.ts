// Runs a command in a thread of its own, so that this one hears a signal whatever the command is busy with.

import { Worker } from "node:worker_threads";
import { CUT_SHORT } from "../report/words/general.ts";
import { InputError } from "../settings/input-error.ts";
import { type Leftover, sweep } from "../settings/leftovers.ts";
import type { CommandName } from "./commands.ts";
import { EXIT } from "./exit-codes.ts";
import type { Flags } from "./flags.ts";
import { write } from "./streams.ts";
import type { Job, Message } from "./thread.ts";

/** For the command to print what it has, and then for its thread to end. Together they stay within a second. */
const GRACE_MS = 550;
const ENDING_MS = 300;

const OUT_OF_MEMORY = "out of memory: give less at once, or raise --max-old-space-size in NODE_OPTIONS";

const sharedFlag = (): Int32Array => new Int32Array(new SharedArrayBuffer(4));

class CommandThread {
  private readonly signalled = sharedFlag();
  private readonly writing = sharedFlag();
  private readonly worker: Worker;
  private leftovers: Leftover[] = [];
  private code: number | undefined;
  private failure: Error | undefined;

  constructor(command: CommandName, operands: string[], flags: Flags) {
    const { signalled, writing } = this;
    const { stdout, stderr } = process;
    const terminal = { stdout: stdout.isTTY, stderr: stderr.isTTY, columns: stderr.columns };
    const workerData: Job = { command, operands, flags, terminal, signalled, writing };
    // Unless it is named, standard input may be meant for the next command of a script.
    const stdin = [operands, Object.values(flags)].flat(2).includes("-");
    this.worker = new Worker(new URL("thread.js", import.meta.url), { workerData, stdin })
      .on("message", (message) => this.receive(message))
      .on("error", (error: NodeJS.ErrnoException) =>
        this.fail(error.code === "ERR_WORKER_OUT_OF_MEMORY" ? new InputError(OUT_OF_MEMORY) : error),
      );
    if (this.worker.stdin)
      process.stdin
        .on("error", ({ code }: NodeJS.ErrnoException) =>
          this.fail(new InputError(`cannot be read (${code})`, { file: "<stdin>" })),
        )
        .pipe(this.worker.stdin);
  }

  /** Returns the exit code, unless a signal came. */
  async finish(): Promise<number> {
    await new Promise((resolve) => this.worker.on("exit", resolve));
    if (Atomics.load(this.signalled, 0) === 1) {
      this.cutShort();
      // Output that a slow reader has not taken would keep the process alive.
      process.exit(EXIT.interrupted);
    }
    sweep(this.leftovers);
    if (this.worker.stdin) process.stdin.destroy();
    if (this.code === undefined) throw this.failure ?? new Error("a worker thread died");
    return this.code;
  }

  /** A signal after the end changes nothing. Nor does a second one, since npm repeats the Ctrl-C of the terminal. */
  interrupt(): void {
    if (this.code !== undefined || Atomics.exchange(this.signalled, 0, 1) === 1) return;
    this.worker.postMessage("signalled");
    setTimeout(() => this.force(), GRACE_MS).unref();
  }

  private force(): void {
    void this.worker.terminate();
    // This also frees a thread that waits for a child's answer.
    sweep(this.leftovers);
    // Node cannot exit while a thread is inside one long call, such as reading a named pipe. Shells show 130 for this too.
    const die = (): void => {
      this.cutShort();
      process.removeAllListeners("SIGINT").kill(process.pid, "SIGINT");
    };
    setTimeout(die, ENDING_MS).unref();
  }

  private cutShort(): void {
    sweep(this.leftovers);
    const overProgress = process.stderr.isTTY ? "\r\u001b[K" : "";
    void write("stderr", `${overProgress}${CUT_SHORT}\n`);
  }

  private fail(error: Error): void {
    this.failure ??= error;
    void this.worker.terminate();
  }

  private async receive(message: Message): Promise<void> {
    if ("code" in message) this.code = message.code;
    else if ("leftovers" in message) this.leftovers = message.leftovers;
    else {
      await write(message.stream, message.text);
      Atomics.store(this.writing, 0, 0);
      Atomics.notify(this.writing, 0);
    }
  }
}

export function supervise(command: CommandName, operands: string[], flags: Flags): Promise<number> {
  try {
    process.cwd();
  } catch {
    throw new InputError("the working folder has been removed");
  }
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => thread.interrupt());
  const thread = new CommandThread(command, operands, flags);
  return thread.finish();
}
