// A placeholder's default is what gets judged, yet a deployment among the inputs may give its variable another value.

import { basename } from "node:path";
import type { Unread } from "../../configuration.ts";
import type { Input } from "../../declaration.ts";
import { fromEnvironment } from "../yaml/interpolate.ts";

const APPLICATION = /^(application|bootstrap|microprofile-config)(-.+)?\.(ya?ml|properties)$/;
const DEPLOYMENT = /\.(ya?ml|env)$|^\.env\.|^(Docker|Container)file/i;
const USE =
  /^[ \t]*[^\s#!]{0,300}?(acks|replication[._-]?factor|min[._-]?insync[._-]?replicas)[\]"']{0,2}[ \t]*[:=][ \t]*["']?\$\{([\w.-]{1,200})(?::([^{}\n]{0,40}))?/gim;

interface Use {
  readonly file: string;
  readonly isAcks: boolean;
  readonly name: string;
  readonly fallback: string | undefined;
}

/** The placeholders in applications' deciding values, and the files that may set their variables. */
export class Overrides {
  readonly #uses: Use[] = [];
  readonly #deployments: Input[] = [];

  note(input: Input): void {
    const { file, text } = input;
    if (APPLICATION.test(basename(file))) {
      for (const [, key, name, fallback] of text.matchAll(USE)) {
        this.#uses.push({ file, isAcks: /acks/i.test(key), name, fallback });
      }
    } else if (DEPLOYMENT.test(basename(file))) this.#deployments.push(input);
  }

  /** Each setting of a variable that may be weaker than what `file` was judged with. */
  weakening(file: string): Unread[] {
    return this.#uses
      .filter((use) => use.file === file)
      .flatMap((use) => this.#deployments.flatMap((deployment) => settingsOf(use, deployment)));
  }
}

function settingsOf({ file: application, isAcks, name, fallback }: Use, { file, text }: Input): Unread[] {
  const variable = name.toUpperCase().replace(/[.-]/g, "_");
  if (!text.includes(variable)) return [];
  // As a key, as NAME=value, or as a name with its value on the next line.
  const setting = new RegExp(
    String.raw`(?<![\w$\{(]|#.{0,200})${variable}\b["']?(?:[ \t]*[=:]|,?\s+value:|[ \t](?=\w)|(?<=name: ["']?\w+["']?))[ \t]*["']?([\w-]*)`,
    "g",
  );
  const judged = fromEnvironment(variable)?.text ?? fallback;
  const isAsStrong = (value: string): boolean =>
    value === judged || (isAcks ? /^(all|-1)$/i.test(value) : Number(judged) > 0 && Number(value) >= Number(judged));
  return [...text.matchAll(setting)]
    .filter(([, value]) => !isAsStrong(value))
    .map(({ index }) => ({
      file,
      line: text.slice(0, index).split("\n").length,
      reason: `${variable} fills a placeholder in a deciding value of ${application}, which was judged without it`,
      advice: `set ${variable} to that value in the shell that runs the check, or leave this file out with --exclude`,
    }));
}
