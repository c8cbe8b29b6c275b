// Making folders. One that cannot be made is the user's to put right, and no fault of ours.

import { existsSync, mkdirSync, mkdtempSync } from "node:fs";
import { dirname } from "node:path";
import { InputError } from "./input-error.ts";

export function unwritable(file: string, error: unknown): InputError {
  return new InputError(`cannot be written (${(error as NodeJS.ErrnoException).code})`, { file });
}

/** Node's recursive mkdir never returns where the system says ENOENT of a new folder, as under /proc. */
export function makeFolder(folder: string): void {
  if (existsSync(folder) || dirname(folder) === folder) return;
  makeFolder(dirname(folder));
  try {
    mkdirSync(folder);
  } catch (error) {
    // Another shard may just have made it.
    if (!existsSync(folder)) throw unwritable(folder, error);
  }
}

/** Returns its path: `prefix`, and six characters that no other has. */
export function makeUniqueFolder(prefix: string): string {
  try {
    return mkdtempSync(prefix);
  } catch (error) {
    throw unwritable(dirname(prefix), error);
  }
}
