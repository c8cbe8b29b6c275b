import type { Job } from "../process.ts";

export interface Case {
  /** Each is ten times the one before. */
  readonly sizes: readonly number[];
  /** What a size counts. */
  readonly unit: string;
  readonly job: (size: number) => Job;
}

export type Cases = Readonly<Record<string, Case>>;
