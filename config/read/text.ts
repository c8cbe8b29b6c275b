import { stat } from "node:fs/promises";
import { dirname, isAbsolute, join } from "node:path";
import { InputError } from "../../settings/input-error.ts";
import type { Input } from "../declaration.ts";
import { readFiles } from "./files.ts";

/** Text pasted from a web page brings no-break and zero-width spaces. */
export function plainSpaces(text: string): string {
  return text.replace(/[\u00a0\u2000-\u200a\u202f\u3000]/g, " ").replace(/[\u200b-\u200d\u2060\ufeff]/g, "");
}

/** The number of the line that holds this offset. */
export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}

/** One text file, or standard input for "-". */
export async function readText(file: string): Promise<string> {
  for await (const { named, content } of readFiles([file])) {
    if (!named) break;
    if ("refusal" in content) throw new InputError(content.refusal, { file });
    return content.text;
  }
  throw new InputError("a folder, where a file is needed", { file });
}

/** Reads a file that another refers to, if it is there. Devices and pipes are not files, and could block for ever. */
export async function readNeighbour(from: string, path: string): Promise<Input | undefined> {
  const joined = isAbsolute(path) ? path : join(dirname(from), path);
  const file = joined === "-" ? "./-" : joined;
  const stats = await stat(file).catch(() => undefined);
  return stats?.isFile() ? { file, text: await readText(file) } : undefined;
}
