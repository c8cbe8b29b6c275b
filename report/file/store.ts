import { createHash, randomUUID } from "node:crypto";
import { accessSync, constants, existsSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { makeFolder, unwritable } from "../../settings/folders.ts";
import { InputError } from "../../settings/input-error.ts";
import { track } from "../../settings/leftovers.ts";
import { type Report, serializeReport } from "./report.ts";

/** Fails before a search begins, so that no finding is lost to a bad path. */
export function assertWritableFolder(folder: string): void {
  let existing = resolve(folder);
  while (!existsSync(existing)) existing = dirname(existing);
  if (!statSync(existing).isDirectory())
    throw new InputError("cannot be written: a file is in the way", { file: folder });
  try {
    accessSync(existing, constants.W_OK);
  } catch (error) {
    throw unwritable(folder, error);
  }
}

/** Writes all of `content` or nothing. */
export function writeWhole(file: string, content: string): void {
  makeFolder(dirname(file));
  const temporary = join(dirname(file), `.${randomUUID()}.tmp`);
  const untrack = track(temporary);
  try {
    writeFileSync(temporary, content);
    renameSync(temporary, file);
  } catch (error) {
    if (existsSync(temporary)) rmSync(temporary);
    throw unwritable(file, error);
  } finally {
    untrack();
  }
}

/** The name comes from the content, and a file that someone has edited is left alone. Returns the path. */
export function saveNew(folder: string, stem: string, extension: string, content: string): string {
  const digest = createHash("sha256").update(content).digest("hex").slice(0, 8);
  for (let copy = 1; ; copy++) {
    const file = join(folder, `${stem}-${digest}${copy > 1 ? `-${copy}` : ""}.${extension}`);
    if (!existsSync(file)) writeWhole(file, content);
    if (statSync(file).isFile() && readFileSync(file, "utf8") === content) return file;
  }
}

export function saveReport(folder: string, report: Report): string {
  return saveNew(folder, report.violation.property, "json", serializeReport(report));
}
