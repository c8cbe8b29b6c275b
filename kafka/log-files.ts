import { closeSync, fsyncSync, openSync, readdirSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { ClusterError } from "./cluster-error.ts";
import type { Jvm } from "./jvm.ts";

/** Kafka stores and sends records in batches. java/Batches.java reads and writes them. */
export interface RecordBatch<Value = string> {
  readonly baseOffset: number;
  /** Exclusive. */
  readonly endOffset: number;
  readonly transactional: boolean;
  /** A transaction marker or a Raft control record, which has no values. */
  readonly control: boolean;
  readonly values: readonly Value[];
  /** Where the batch ends in its file. */
  readonly endPosition: number;
}

interface LogOnDisk<Value = string> {
  readonly leo: number;
  readonly batches: readonly RecordBatch<Value>[];
  readonly segments: readonly { readonly file: string; readonly batches: readonly RecordBatch<Value>[] }[];
}

/** A running broker may delete or rename a file between two of our looks. */
function unlessGone<T>(read: () => T, fallback: T): T {
  try {
    return read();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return fallback;
    throw error;
  }
}

/** One partition's folder, whether its broker runs or not. Any JVM can be the `decoder`. */
export async function readLog<Value = string>(
  decoder: Jvm,
  folder: string,
  options: { readonly from?: number; readonly metadata?: boolean } = {},
): Promise<LogOnDisk<Value>> {
  const names = unlessGone(() => readdirSync(folder), []).filter((name) => /^\d+\.log$/.test(name));
  const files = names.sort().map((name) => join(folder, name));
  const decoded = await decoder.call<RecordBatch<Value>[][]>("read-segments", { files, ...options });
  if (!decoded) throw new ClusterError(`could not read the log in ${folder}`);
  return {
    // A segment is named after its first offset.
    leo: decoded.at(-1)?.at(-1)?.endOffset ?? Number.parseInt(names.at(-1) ?? "0", 10),
    batches: decoded.flat(),
    segments: files.map((file, index) => ({ file, batches: decoded[index] })),
  };
}

export function syncLog({ segments }: LogOnDisk): void {
  for (const { file } of segments) {
    const descriptor = openSync(file, "r");
    fsyncSync(descriptor);
    closeSync(descriptor);
  }
}

/** What a power cut does to the page cache: every batch from this offset on is gone. */
export function dropTail({ segments }: LogOnDisk, flushed: number): void {
  for (const { file, batches } of segments) {
    truncateSync(file, batches.findLast(({ endOffset }) => endOffset <= flushed)?.endPosition ?? 0);
  }
}

/** The offset up to which Kafka itself has fsynced partition 0 of this topic. */
export function readRecoveryPoint(logDir: string, topic: string): number {
  const text = unlessGone(() => readFileSync(join(logDir, "recovery-point-offset-checkpoint"), "utf8"), "");
  const entry = text.split("\n").find((line) => line.startsWith(`${topic} 0 `));
  return Number(entry?.split(" ")[2] ?? 0);
}
