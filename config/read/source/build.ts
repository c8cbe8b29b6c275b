// Build files show which versions an application runs with, and old ones have weaker defaults.

import { basename, dirname, resolve, sep } from "node:path";
import type { Input } from "../../declaration.ts";
import { lineAt } from "../text.ts";

export interface Build extends Input {
  /** It applies to all below this. */
  readonly folder: string;
}

/** Where a build file states a version. */
export interface Version {
  readonly file: string;
  readonly line: number;
  readonly text: string;
}

const BUILD_FILE = /^(pom\.xml|gradle\.properties|.+\.(gradle(\.kts)?|versions\.toml|sbt))$/;
const COMMENT = /<!--[\s\S]*?(-->|$)|^[ \t]*\/\*[\s\S]*?(\*\/|$(?![\s\S]))|^[ \t]*#.*|(^|\s)\/\/.*/gm;
const KAFKA_BINDER = "spring-cloud-(?:starter-stream|stream-binder)-kafka";
/** What stands between an artifact's name and its version, in Maven, Gradle, a version catalog and sbt. */
const THEN_VERSION = String.raw`(?:\s*</artifactId>\s*(?:<groupId>[^<]{1,100}</groupId>\s*)?<version>\s*|:|["']\s*(?:,\s*version(?:\.ref)?\s*[:=]|\)?\s*version|%)\s*["']?)([\w.$\{}-]{1,100})`;
/** Spring Cloud's release trains up to Hoxton, and Cloud Stream's own up to Horsham. SR8 of both has the binder's 3.0.8. */
const TRAIN =
  /\b((?:Brixton|Camden|Dalston|Edgware|Finchley|Greenwich|Hoxton|Brooklyn|Chelsea|Ditmars|Elmhurst|Fishtown|Germantown|Horsham)\.(?:RELEASE|(?:SR|RC|M)\d+))/;
const OLD_BINDER = /^([12]\.|3\.0\.[0-7](?!\d)|3\.1\.0[.-]M[12]|(?!(Hoxton|Horsham)\.SR([89]|\d\d))[A-H][a-z]+\.)/;

export function asBuild({ file, text }: Input): Build | undefined {
  if (!BUILD_FILE.test(basename(file))) return undefined;
  const folder = dirname(resolve(file));
  return {
    file,
    text: text.replace(COMMENT, (comment) => comment.replace(/.+/g, "")),
    folder: basename(folder) === "gradle" ? dirname(folder) : folder,
  };
}

/** The builds that apply to a file, nearest first. */
export function buildsOf(file: string, builds: readonly Build[]): Build[] {
  const path = resolve(file);
  return builds.filter(({ folder }) => path.startsWith(folder + sep)).sort((a, b) => b.folder.length - a.folder.length);
}

export function usesKafkaBinder({ text }: Build): boolean {
  return new RegExp(`${KAFKA_BINDER}(?!-streams)`).test(text);
}

/** Set if Cloud Stream's Kafka binder is from before 3.0.8, where its replication factor defaults to 1. */
export function oldBinder(builds: readonly Build[]): Version | undefined {
  const version =
    versionOf(KAFKA_BINDER, builds) ?? versionOf("spring-cloud-stream-dependencies", builds) ?? find(TRAIN, builds);
  return version && OLD_BINDER.test(version.text) ? version : undefined;
}

/** Set if Kafka's Java client is from before 3.0, where acks and the factor of Streams' topics default to 1. */
export function oldClient(builds: readonly Build[]): Version | undefined {
  const boot = versionOf(
    String.raw`(?:spring-boot-(?:starter-parent|dependencies|gradle-plugin)|org\.springframework\.boot(?=["']))`,
    builds,
  );
  // Spring Boot chooses the client, unless this property does.
  const own = versionOf("(?<!-)kafka-(?:clients|streams)", builds) ?? (boot && property("kafka.version", builds));
  // Confluent's builds 5 and 6 are Kafka 2.
  if (own) return /^([0-2]\.|[56]\.[\d.]+-c(cs|e)$)/.test(own.text) ? own : undefined;
  return boot && /^(1\.|2\.[0-5]\.)/.test(boot.text) ? boot : undefined;
}

function versionOf(artifact: string, builds: readonly Build[]): Version | undefined {
  const written = find(new RegExp(artifact + THEN_VERSION), builds);
  if (!written || /^\d/.test(written.text) || TRAIN.test(written.text)) return written;
  return property(written.text.replace(/[${}]/g, ""), builds);
}

function property(name: string, builds: readonly Build[]): Version | undefined {
  const key = String.raw`(?<![\w.-])${name.replaceAll(".", "\\.")}`;
  return find(new RegExp(String.raw`${key}(?:>|["']?\]?\s*=|["'],)\s*["']?(\w[\w.-]{0,100})`), builds);
}

function find(pattern: RegExp, builds: readonly Build[]): Version | undefined {
  for (const { file, text } of builds) {
    const match = pattern.exec(text);
    if (match) return { file, line: lineAt(text, match.index + match[0].length), text: match[1] };
  }
  return undefined;
}
