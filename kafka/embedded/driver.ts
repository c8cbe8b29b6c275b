// The JVM that hosts Kafka's classes. A step of the world cannot wait for a promise, so calls block, over two named pipes.

import { type ChildProcess, spawnSync } from "node:child_process";
import { closeSync, existsSync, openSync, read, readFileSync, readSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import type { RunControls } from "../../scenario/run.ts";
import { makeUniqueFolder } from "../../settings/folders.ts";
import { InputError } from "../../settings/input-error.ts";
import { temporary } from "../../settings/leftovers.ts";
import { ClusterError } from "../cluster-error.ts";
import { type Distribution, prepareDistribution } from "../distribution.ts";
import { type Answer, exitOf, resultOf, startJava } from "../jvm.ts";

/** Kafka syncs its files often, which on a real disk makes a run ten times as slow. */
const MEMORY_FOLDER = "/dev/shm";

/** Unlike a live broker, this JVM is kept busy, so it pays to compile well. */
const FLAGS = ["-XX:TieredStopAtLevel=4", "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn", "-Dlog4j2.level=WARN"];
const FIRST_CLUSTER = { brokers: 1, replicationFactor: 1, elr: false, configs: {} };
const PIPES = ["calls", "answers"];
const NEWLINE = 10;

function makePipes(folder: string, remove: () => void): void {
  if (spawnSync("mkfifo", PIPES, { cwd: folder }).status === 0) return;
  remove();
  throw new InputError(
    `--on embedded needs named pipes, but mkfifo is missing or could make none in ${dirname(folder)}; on Windows, use WSL`,
  );
}

/** Opening one end of a named pipe waits for the other, unless somebody holds both. */
function openPipe(path: string): { reading: number; writing: number } {
  const both = openSync(path, "r+");
  const ends = { reading: openSync(path, "r"), writing: openSync(path, "w") };
  closeSync(both);
  return ends;
}

export class Driver {
  readonly name: string;
  private readonly folder = makeUniqueFolder(
    join(existsSync(MEMORY_FOLDER) ? MEMORY_FOLDER : tmpdir(), "isrcheck-embedded-"),
  );
  private readonly removeFolder = temporary(this.folder);
  private readonly child: ChildProcess;
  private readonly exited: Promise<void>;
  private readonly calls: number;
  private readonly answers: number;
  private readonly chunk = Buffer.alloc(1 << 16);

  private constructor(distribution: Distribution) {
    this.name = `the classes of Kafka ${distribution.version}`;
    makePipes(this.folder, this.removeFolder);
    const [calls, answers] = PIPES.map((name) => openPipe(join(this.folder, name)));
    const errors = openSync(join(this.folder, "errors"), "w");
    // It opens the pipe for answers by name. Holding an end from its start means that the pipe ends only when it does.
    this.child = startJava(
      distribution,
      FLAGS,
      ["Embedded", this.folder],
      [calls.reading, errors, errors, answers.writing],
    );
    this.exited = exitOf(this.child);
    for (const descriptor of [calls.reading, errors, answers.writing]) closeSync(descriptor);
    this.calls = calls.writing;
    this.answers = answers.reading;
  }

  /** Loading the classes takes seconds, so the first call alone does not block, and can be aborted. */
  static async start(version: string, controls: RunControls): Promise<Driver> {
    const driver = new Driver(await prepareDistribution(version, controls, "embedded"));
    const kill = (): boolean => driver.child.kill("SIGKILL");
    controls.signal?.addEventListener("abort", kill);
    try {
      controls.signal?.throwIfAborted();
      driver.send({ op: "begin", setup: FIRST_CLUSTER });
      const { bytesRead } = await promisify(read)(driver.answers, driver.chunk, 0, driver.chunk.length, null);
      controls.signal?.throwIfAborted();
      driver.receive(bytesRead);
      return driver;
    } catch (error) {
      await driver.close();
      throw error;
    } finally {
      controls.signal?.removeEventListener("abort", kill);
    }
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  call<Result>(call: { readonly op: string; readonly [field: string]: unknown }): Result {
    this.send(call);
    return this.receive(readSync(this.answers, this.chunk)) as Result;
  }

  /** Were this process killed instead, the JVM would see its input end, remove the folder and exit. */
  async close(): Promise<void> {
    this.child.kill("SIGKILL");
    await this.exited;
    closeSync(this.calls);
    closeSync(this.answers);
    this.removeFolder();
  }

  private send(call: object): void {
    try {
      writeFileSync(this.calls, `${JSON.stringify(call)}\n`);
    } catch {
      throw this.exitError();
    }
  }

  /** Answers are ASCII, so a chunk never ends within a character. */
  private receive(firstRead: number): unknown {
    let line = "";
    for (let size = firstRead; size > 0; size = readSync(this.answers, this.chunk)) {
      line += this.chunk.toString("utf8", 0, size);
      if (this.chunk[size - 1] !== NEWLINE) continue;
      const answer: Answer = JSON.parse(line);
      // No connection can fail here, so a failed read or write of a file is an error like any other.
      return resultOf({ ...answer, error: answer.error ?? answer.disconnected });
    }
    throw this.exitError();
  }

  private exitError(): ClusterError {
    const lines = readFileSync(join(this.folder, "errors"), "utf8").split("\n");
    // The JVM first repeats any options that it took from the environment, which can hold a password.
    const cause = lines.find((line) => !line.includes("Picked up "));
    return new ClusterError(`the JVM with ${this.name} has ended${cause ? `: ${cause}` : ""}`);
  }
}
