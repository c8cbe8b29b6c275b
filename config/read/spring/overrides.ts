// A deployment among the inputs may fill an application's placeholders, and choose its profiles.

import { basename, resolve } from "node:path";
import type { Unread } from "../../configuration.ts";
import type { Input, ProfileChoice } from "../../declaration.ts";
import { distinct } from "../../distinct.ts";
import { lineAt } from "../text.ts";
import { fromEnvironment } from "../yaml/interpolate.ts";

const APPLICATION = /^(application|bootstrap|microprofile-config)(-.+)?\.(ya?ml|properties)$/;
const DEPLOYMENT = /\.(ya?ml|env)$|^\.env\.|^(Docker|Container)file/i;
const USE =
  /^[ \t]*[^\s#!]{0,300}?(acks|replication[._-]?factor|min[._-]?insync[._-]?replicas)[\]"']{0,2}[ \t]*[:=][ \t]*["']?\$\{([\w.-]{1,200})(?::([^{}\n]{0,40}))?/gim;
const PROFILE_USE =
  /^[ \t]*(?:(?:spring\.)?(?:profiles\.)?(active)|(?:quarkus\.)?profile)[ \t]*[:=][ \t]*["']?\$\{([\w.-]{1,200})/gm;
/** A list of names up to the end of the value, which in a map on one line is before the next key. */
const PROFILE_LIST = /^[\w.-]{1,100}(?: ?, ?[\w.-]{1,100})*(?=["'\]}\\]|\s(?![\s,]*[${])|$|, ["']?[\w.-]+["']?:)/;
/** Stands for a value that the deployment does not show. No file can name it. */
const UNNAMED_PROFILE = "any other profile";

type Chooser = Pick<ProfileChoice, "framework" | "isIncluded">;

const CHOOSERS: readonly [property: string, Chooser][] = [
  ["spring.profiles.active", { framework: "spring", isIncluded: false }],
  ["spring.profiles.default", { framework: "spring", isIncluded: false }],
  ["spring.profiles.include", { framework: "spring", isIncluded: true }],
  ["quarkus.profile", { framework: "quarkus", isIncluded: false }],
];

interface Use {
  readonly file: string;
  readonly path: string;
  readonly isAcks: boolean;
  readonly name: string;
  readonly fallback: string | undefined;
}

/** The variables that applications depend on, and the files that may set them. */
export class Overrides {
  readonly #uses: Use[] = [];
  /** Each with a pattern for its variable or option. */
  readonly #choosers = CHOOSERS.map(([key, chooser]): [string, Chooser] => [
    `(?:${variableOf(key)}|(?:-D)?${key.replaceAll(".", "\\.")})`,
    chooser,
  ]);
  readonly #deployments: Input[] = [];

  note(input: Input): void {
    const { file, text } = input;
    if (APPLICATION.test(basename(file))) {
      for (const [, key, name, fallback] of text.matchAll(USE)) {
        this.#uses.push({ file, path: resolve(file), isAcks: /acks/i.test(key), name, fallback });
      }
      for (const [, isSpring, name] of text.matchAll(PROFILE_USE)) {
        this.#choosers.push([variableOf(name), { framework: isSpring ? "spring" : "quarkus", isIncluded: false }]);
      }
    } else if (DEPLOYMENT.test(basename(file))) this.#deployments.push(input);
  }

  /** Each setting of a variable that may be weaker than what these files were judged with. */
  weakening(files: readonly string[]): Unread[] {
    const paths = new Set(files.map((file) => resolve(file)));
    return this.#uses
      .filter(({ path }) => paths.has(path))
      .flatMap((use) => this.#deployments.flatMap((deployment) => weakerSettings(use, deployment)));
  }

  /** Each distinct choice, at the first place that makes it. */
  profileChoices(): ProfileChoice[] {
    const choices = new Map<string, ProfileChoice>();
    for (const [name, chooser] of distinct(this.#choosers)) {
      for (const { rest, ...place } of this.#deployments.flatMap((deployment) => assignments(name, deployment))) {
        const names = PROFILE_LIST.exec(rest)?.[0].split(/ ?, ?/) ?? [UNNAMED_PROFILE];
        const key = JSON.stringify([chooser, names]);
        if (!choices.has(key)) choices.set(key, { ...chooser, names, ...place });
      }
    }
    return [...choices.values()];
  }
}

/** Each place where a file sets a variable: as a key, as NAME=value, or as a name with its value on the next line. */
function assignments(name: string, { file, text }: Input): { file: string; line: number; rest: string }[] {
  if (!new RegExp(name).test(text)) return [];
  const setting = new RegExp(
    String.raw`(?<![\w$\{(]|#.{0,200})${name}\b["']?(?:[ \t]*[=:]|,?\s+value:|[ \t](?=\w)|(?<=name: ["']?\w+["']?))[ \t]*["']?(?=(.{0,500}))`,
    "g",
  );
  return [...text.matchAll(setting)].map(({ index, 1: rest }) => ({
    file,
    line: lineAt(text, index),
    rest,
  }));
}

function variableOf(property: string): string {
  return property.toUpperCase().replace(/[.-]/g, "_");
}

function weakerSettings({ file: application, isAcks, name, fallback }: Use, deployment: Input): Unread[] {
  const variable = variableOf(name);
  const judged = fromEnvironment(variable)?.text ?? fallback;
  const isAsStrong = (value: string): boolean =>
    value === judged || (isAcks ? /^(all|-1)$/i.test(value) : Number(judged) > 0 && Number(value) >= Number(judged));
  return assignments(variable, deployment)
    .filter(({ rest }) => !isAsStrong(rest.split(/[^\w-]/)[0]))
    .map(({ file, line }) => ({
      file,
      line,
      reason: `${variable} fills a placeholder in a deciding value of ${application}, which was judged without it`,
      advice: `set ${variable} to that value in the shell that runs the check, or leave this file out with --exclude`,
    }));
}
