import { type BigIntStats, createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { basename, extname, join, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { InputError } from "../../settings/input-error.ts";
import { isOthersFolder, passedOverByName } from "./passed-over.ts";

const MAX_BYTES = 64 * 1024 * 1024;
const TOO_LARGE = "larger than the limit of 64 MiB";

const CAUSES: Record<string, string> = {
  ENOENT: "no such file or folder",
  ENOTDIR: "no such file or folder",
  ELOOP: "a link that leads round in a circle",
  EACCES: "cannot be read: permission denied",
};

/** A file's text, or why it was left unread. */
type Content = { readonly text: string } | Refusal;

export interface Refusal {
  readonly refusal: string;
  /** Set when there is something there that could not be opened, and when its name shows that it does not matter. */
  readonly kind?: "closed file" | "closed folder" | "passed over";
}

export interface SourceFile {
  readonly file: string;
  /** Named by the user, rather than found in a folder. */
  readonly named: boolean;
  readonly content: Content;
}

interface Walk {
  readonly named: ReadonlySet<string>;
  readonly seen: Set<string>;
  readonly isExcluded: (path: string) => boolean;
}

/** Yields each file once, folders in name order, so that results do not depend on the file system. */
export async function* readFiles(
  paths: readonly string[],
  isExcluded: Walk["isExcluded"] = () => false,
): AsyncGenerator<SourceFile> {
  const walk = { named: new Set(paths.map((path) => resolve(path))), seen: new Set<string>(), isExcluded };
  for (const path of new Set(paths)) {
    if (path === "-") yield { file: "<stdin>", named: true, content: await readLimited(process.stdin) };
    else yield* visit(path, walk);
  }
}

async function* visit(file: string, walk: Walk): AsyncGenerator<SourceFile> {
  if (walk.isExcluded(file)) return;
  const named = walk.named.has(resolve(file));
  if (!named && isOthersFolder(file)) return;
  const passedOver = named ? undefined : passedOverByName(file);
  let stats: BigIntStats | undefined;
  try {
    stats = await stat(file, { bigint: true });
    if (passedOver && !stats.isDirectory()) {
      yield { file, named, content: { refusal: passedOver, kind: "passed over" } };
      return;
    }
    // Links can lead to one file twice, or round in a circle.
    const identity = `${stats.dev}:${stats.ino}`;
    if (walk.seen.has(identity)) return;
    walk.seen.add(identity);
    if (!stats.isDirectory()) yield { file, named, content: await readContent(file, stats, named) };
    else for (const name of (await readdir(file)).sort()) yield* visit(join(file, name), walk);
  } catch (error) {
    const { refusal, isBrokenLink } = whyUnreadable(file, error);
    if (named) throw new InputError(refusal, { file });
    if (passedOver) yield { file, named, content: { refusal: passedOver, kind: "passed over" } };
    else if (isBrokenLink) yield { file, named, content: { refusal: "a broken link" } };
    // Where even stat is refused, a name with no extension may be a folder's.
    else if (stats?.isDirectory() ?? !extname(file)) yield { file, named, content: { refusal, kind: "closed folder" } };
    else yield { file, named, content: { refusal, kind: "closed file" } };
  }
}

/** Throws `error` again unless it came from the file system. */
export function whyUnreadable(file: string, error: unknown): { refusal: string; isBrokenLink: boolean } {
  const { code, syscall } = error as NodeJS.ErrnoException;
  if (!code || !syscall) throw error;
  // Node puts U+FFFD for each byte of a name that is not UTF-8, and no file has the resulting name.
  const misnamed = code === "ENOENT" && basename(file).includes("\uFFFD");
  const refusal = misnamed ? "its name is not UTF-8; rename it" : (CAUSES[code] ?? `cannot be read (${code})`);
  return { refusal, isBrokenLink: !misnamed && code in CAUSES && code !== "EACCES" };
}

async function readContent(file: string, stats: BigIntStats, named: boolean): Promise<Content> {
  // A pipe is read only when asked for, as with <(command): any other might never end.
  if (!named && !stats.isFile()) return { refusal: "not a regular file" };
  return stats.size > MAX_BYTES ? { refusal: TOO_LARGE } : readLimited(createReadStream(file));
}

/** The text comes with "\n" line ends and no byte-order mark. */
async function readLimited(stream: AsyncIterable<Buffer>): Promise<Content> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > MAX_BYTES) return { refusal: TOO_LARGE };
    chunks.push(chunk);
  }
  const text = legacyHookDecode(Buffer.concat(chunks));
  if (text.includes("\0")) return { refusal: "binary data, or UTF-16 without a byte-order mark; save text as UTF-8" };
  // Output saved from a terminal, or through `grep --color`, has escape sequences that would hide a heading or a key.
  return { text: stripVTControlCharacters(text).replace(/\r\r?\n|\r/g, "\n") };
}
