import { type ChildProcess, type StdioOptions, spawn } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { trackChild } from "../settings/leftovers.ts";
import { ClusterError } from "./cluster-error.ts";
import type { Distribution } from "./distribution.ts";

/** Small and quick to start, rather than fast. */
const JVM_FLAGS = [
  "-Xmx256m",
  "-Xss512k",
  "-XX:+UseSerialGC",
  "-XX:TieredStopAtLevel=1",
  "-XX:-UsePerfData",
  "-Xlog:disable",
  "-Djava.net.preferIPv4Stack=true",
];
const LOG_FLAGS = [
  "-Dorg.slf4j.simpleLogger.showDateTime=true",
  "-Dorg.slf4j.simpleLogger.dateTimeFormat=HH:mm:ss.SSS",
];

export interface Answer {
  readonly id: number;
  readonly result?: unknown;
  readonly disconnected?: string;
  readonly error?: string;
}

/** `command` is the main class and its arguments. */
export function startJava(
  { java, classPath }: Distribution,
  flags: readonly string[],
  command: readonly string[],
  stdio: StdioOptions,
): ChildProcess {
  // In a process group of its own, Ctrl-C reaches only us, and we end the JVMs in good order.
  return trackChild(
    spawn(java, [...JVM_FLAGS, ...LOG_FLAGS, ...flags, "-cp", classPath, ...command], { stdio, detached: true }),
  );
}

export function exitOf(child: ChildProcess): Promise<void> {
  return new Promise((resolve) => child.on("exit", () => resolve()).on("error", () => resolve()));
}

export function resultOf({ result, error }: Answer): unknown {
  if (error) throw new ClusterError(`the driver failed: ${error}`);
  return result;
}

/** One process of java/KafkaNode.java, or of another class that answers calls as it does. */
export class Jvm {
  readonly exited: Promise<void>;
  alive = true;
  private readonly child: ChildProcess;
  private readonly waiting = new Map<number, (answer: Answer) => void>();
  private calls = 0;

  constructor(
    distribution: Distribution,
    flags: readonly string[],
    args: readonly string[],
    logFile: string,
    main = "KafkaNode",
  ) {
    const log = openSync(logFile, "a");
    this.child = startJava(distribution, flags, [main, ...args], ["pipe", "pipe", log]);
    closeSync(log);
    this.child.stdin?.on("error", () => this.kill());
    createInterface(this.child.stdout as Readable).on("line", (line) => {
      if (!line.startsWith("{") || !line.endsWith("}")) return;
      const answer: Answer = JSON.parse(line);
      this.waiting.get(answer.id)?.(answer);
    });
    this.exited = exitOf(this.child).then(() => {
      this.alive = false;
      for (const [id, settle] of this.waiting) settle({ id, disconnected: "exited" });
    });
  }

  /** Resolves to undefined when this process, or the node that it called, is gone. */
  async call<Result>(op: string, fields: object): Promise<Result | undefined> {
    if (!this.alive) return undefined;
    const id = this.calls++;
    const answer = await new Promise<Answer>((resolve) => {
      this.waiting.set(id, resolve);
      this.child.stdin?.write(`${JSON.stringify({ id, op, ...fields })}\n`);
    });
    this.waiting.delete(id);
    return resultOf(answer) as Result | undefined;
  }

  kill(signal: "SIGKILL" | "SIGTERM" = "SIGKILL"): Promise<void> {
    this.child.kill(signal);
    return this.exited;
  }
}
