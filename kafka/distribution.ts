// Finds or downloads a Kafka release, and compiles our Java driver against it.

import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import type { RunControls } from "../scenario/run.ts";
import { makeFolder, makeUniqueFolder } from "../settings/folders.ts";
import { InputError } from "../settings/input-error.ts";
import { temporary, trackChild } from "../settings/leftovers.ts";
import { isSince, parseRelease } from "../settings/releases.ts";

export const OLDEST_RUNNABLE = "3.9";

const NEWEST_PATCH: Readonly<Record<string, string>> = {
  "3.9": "3.9.2",
  "4.0": "4.0.2",
  "4.1": "4.1.2",
  "4.2": "4.2.2",
  "4.3": "4.3.2",
  "4.4": "4.4.0",
};

const DRIVER_FOLDER = fileURLToPath(new URL("java", import.meta.url));

/** Named one by one, so that neither a new JDK's warnings nor a new release's deprecations stop a user's build. */
const WARNINGS_AS_ERRORS = [
  "-Werror",
  "-Xlint:cast,divzero,empty,fallthrough,finally,overloads,overrides,rawtypes,static,try,unchecked,varargs,-removal",
];

const INSTALL_JDK =
  "Kafka's brokers and its client need a JDK, version 17 or later: install one (apt install openjdk-17-jdk-headless, brew install openjdk@17), or set JAVA_HOME";
const INSTALL_MAVEN =
  "downloading Kafka needs Maven: install it (apt install maven, brew install maven), or set KAFKA_HOME to an unpacked Kafka";

/** An Apache Kafka release on this machine, with our driver compiled against it. */
export interface Distribution {
  readonly version: string;
  readonly java: string;
  readonly classPath: string;
  /** Where a class data archive is kept, which halves the time that a broker takes to start. */
  readonly classArchive: string;
}

function cacheFolder(): string {
  return process.env.ISRCHECK_CACHE || join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "isrcheck");
}

function jdkTool(name: string): string {
  return process.env.JAVA_HOME ? join(process.env.JAVA_HOME, "bin", name) : name;
}

async function runTool(tool: string, args: string[], ifMissing: string, signal?: AbortSignal): Promise<string> {
  try {
    const running = promisify(execFile)(tool, args, { signal });
    trackChild(running.child);
    const { stdout, stderr } = await running;
    return stdout + stderr;
  } catch (error) {
    signal?.throwIfAborted();
    const { code, stdout = "", stderr = "" } = error as { code?: string; stdout?: string; stderr?: string };
    // A repository's address can hold a password.
    const [cause] = `${stdout}${stderr}`
      .replace(/\w+:\/\/\S+/g, "<repository>")
      .trim()
      .split("\n");
    throw new InputError(code === "ENOENT" ? ifMissing : `${tool} failed: ${cause}`);
  }
}

/** Builds in a folder beside the final one, so that an interrupted or concurrent build leaves nothing half done. */
async function cached(name: string, build: (folder: string) => Promise<void>): Promise<string> {
  const folder = join(cacheFolder(), name);
  if (existsSync(folder)) return folder;
  makeFolder(cacheFolder());
  const building = makeUniqueFolder(`${folder}.building-`);
  const remove = temporary(building);
  try {
    await build(building);
    if (!existsSync(folder)) renameSync(building, folder);
  } finally {
    remove();
  }
  return folder;
}

function pom(version: string): string {
  const dependency = (group: string, artifact: string, at: string): string =>
    `<dependency><groupId>${group}</groupId><artifactId>${artifact}</artifactId><version>${at}</version></dependency>`;
  const dependencies = [
    dependency("org.apache.kafka", "kafka_2.13", version),
    dependency("org.apache.kafka", "kafka-tools", version),
    dependency("org.slf4j", "slf4j-simple", "1.7.36"),
  ];
  const identity = "<groupId>isrcheck</groupId><artifactId>brokers</artifactId><version>1</version>";
  return `<project><modelVersion>4.0.0</modelVersion>${identity}<dependencies>${dependencies.join("")}</dependencies></project>`;
}

function download(version: string, { onProgress, signal }: RunControls): Promise<string> {
  return cached(`kafka-${version}`, async (folder) => {
    onProgress?.(`downloading Kafka ${version} with Maven`);
    writeFileSync(join(folder, "pom.xml"), pom(version));
    const goal = [
      "dependency:copy-dependencies",
      `-DoutputDirectory=${join(folder, "libs")}`,
      "-DexcludeArtifactIds=slf4j-reload4j",
    ];
    await runTool("mvn", ["-q", "-B", "-f", join(folder, "pom.xml"), ...goal], INSTALL_MAVEN, signal);
  });
}

function jarsIn(home: string): string[] {
  const libs = join(home, "libs");
  const names = existsSync(libs) ? readdirSync(libs).sort() : [];
  return names.filter((name) => name.endsWith(".jar")).map((name) => join(libs, name));
}

/** The version in KAFKA_HOME if that is set, else the newest known patch of the release, or the exact one asked for. */
export function chooseVersion(release: string, asked?: string): string {
  const home = process.env.KAFKA_HOME;
  if (!home) return /^\d+\.\d+\.\d+$/.test(asked ?? "") ? `${asked}` : (NEWEST_PATCH[release] ?? `${release}.0`);
  const version = jarsIn(home)
    .flatMap((jar) => /kafka_2\.1\d-(\d+\.\d+\.\d+)\.jar$/.exec(jar)?.[1] ?? [])
    .at(0);
  if (!version) throw new InputError("KAFKA_HOME is set, but has no libs/kafka_2.13-VERSION.jar", { file: home });
  if (!isSince(version, OLDEST_RUNNABLE))
    throw new InputError(`KAFKA_HOME holds Kafka ${version}; the oldest that can be run is ${OLDEST_RUNNABLE}`);
  return version;
}

/** The embedded driver calls Kafka's internals, so it compiles only for the releases that have a folder of their own. */
function driverSources(version: string, driver: "live" | "embedded"): string[] {
  const folders = driver === "live" ? ["."] : [".", "embedded", join("embedded", parseRelease(version))];
  const files = folders.flatMap((folder) =>
    readdirSync(join(DRIVER_FOLDER, folder)).map((name) => join(DRIVER_FOLDER, folder, name)),
  );
  return files.filter((file) => file.endsWith(".java"));
}

export async function prepareDistribution(
  version: string,
  environment: RunControls,
  kind: "live" | "embedded" = "live",
): Promise<Distribution> {
  const { signal } = environment;
  const runJdk = (tool: string, ...args: string[]): Promise<string> =>
    runTool(jdkTool(tool), args, INSTALL_JDK, signal);
  const jdk = await runJdk("javac", "-version");
  if (!(Number(/javac (\d+)/.exec(jdk)?.[1]) >= 17)) throw new InputError(INSTALL_JDK);
  const jars = jarsIn(process.env.KAFKA_HOME || (await download(version, environment))).join(delimiter);
  const sources = driverSources(version, kind);
  const inputs = [...sources.map((file) => readFileSync(file, "utf8")), jdk, jars];
  const digest = createHash("sha256").update(inputs.join("")).digest("hex").slice(0, 12);
  const driver = await cached(`driver-${version}-${digest}`, async (folder) => {
    const classes = join(folder, "classes");
    await runJdk("javac", ...WARNINGS_AS_ERRORS, "-proc:none", "-cp", jars, "-d", classes, ...sources);
    await runJdk("jar", "-cf", join(folder, "driver.jar"), "-C", classes, ".");
  });
  return {
    version,
    java: jdkTool("java"),
    classPath: join(driver, "driver.jar") + delimiter + jars,
    classArchive: join(driver, "classes.jsa"),
  };
}
