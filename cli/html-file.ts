import { readFileSync, type Stats, statSync } from "node:fs";
import { dirname } from "node:path";
import { assertWritableFolder } from "../report/file/store.ts";
import { DOCTYPE } from "../report/html/document.ts";
import { unwritable } from "../settings/folders.ts";
import { InputError } from "../settings/input-error.ts";

function statOf(file: string): Stats | undefined {
  try {
    return statSync(file, { throwIfNoEntry: false });
  } catch (error) {
    throw unwritable(file, error);
  }
}

/** Fails before the search. `check --html server.properties` is an easy slip, and must not cost the file. */
export function assertHtmlPath(file: string): void {
  if (file === "" || file === "-") throw new InputError("--html needs the name of a file");
  const existing = statOf(file);
  if (/[/\\]$/.test(file) || existing?.isFile() === false)
    throw new InputError("cannot be written: --html needs a regular file", { file });
  assertWritableFolder(dirname(file));
  if (existing?.size && !/\.html?$/i.test(file) && !readFileSync(file, "utf8").startsWith(DOCTYPE))
    throw new InputError("is not an HTML file, so --html will not replace it", { file });
}
