import { setTimeout } from "node:timers/promises";
import type { Declaration } from "../../config/declaration.ts";
import { parseGlob } from "../../config/glob/glob.ts";
import { type Connection, parseAddresses, withConnection } from "./connection.ts";
import { declareCluster } from "./declare.ts";
import { Gaps } from "./gaps.ts";
import { type ClusterOffsets, checkOffsets } from "./offsets.ts";
import type { Read } from "./reads.ts";
import { survey } from "./survey.ts";

export interface Scope {
  /** A glob. Other topics are neither read nor missed. */
  readonly topic?: string;
  /** Also compare the replicas' offsets. */
  readonly withOffsets?: boolean;
}

export interface Inspection {
  /** What stands for the cluster where a file would be named. */
  readonly file: string;
  readonly declaration: Declaration;
  readonly offsets?: ClusterOffsets;
}

const PAUSE_MS = 1000;

export async function inspectWith(
  read: Read,
  file: string,
  { topic, withOffsets }: Scope,
  pause: () => Promise<void>,
): Promise<Inspection> {
  const gaps = new Gaps(file);
  const matches = topic ? parseGlob(topic).matches : undefined;
  const found = await survey(read, (name) => matches?.(name) ?? true, gaps);
  const declaration = declareCluster(file, found);
  const offsets = withOffsets ? await checkOffsets(read, found, gaps, pause) : undefined;
  return { file, declaration: { ...declaration, unread: gaps.unread }, offsets };
}

/** Reads a running cluster as one more input, and changes nothing in it. */
export function inspect(connection: Connection, scope: Scope): Promise<Inspection> {
  const [{ text: file }] = parseAddresses(connection.bootstrapServer);
  const pause = (): Promise<void> => setTimeout(PAUSE_MS, undefined, { signal: connection.signal });
  return withConnection(connection, (read) => inspectWith(read, file, scope, pause));
}
