import { basename, resolve } from "node:path";
import { InputError } from "../../settings/input-error.ts";
import type { Warning } from "../configuration.ts";
import type { Declaration, FormatReader, Input, Reading, ReadOptions } from "../declaration.ts";
import type { Client } from "../libraries.ts";
import { readConnectorJson, readConnectorProperties } from "./clients/connector.ts";
import { readStreams } from "./clients/streams.ts";
import { readCloudFormation } from "./cloudformation/index.ts";
import { isNamedAsConfiguration, mayBeConfiguration, unreadTemplate, unreadText } from "./concerns.ts";
import { readConfigsDescribe } from "./configs-describe.ts";
import { readConnect } from "./connect.ts";
import { createExclusions, type PolicyExclusions } from "./exclude.ts";
import { type Refusal, readFiles, type SourceFile } from "./files.ts";
import { readChart } from "./helm/index.ts";
import { readKcat } from "./kcat.ts";
import { declareResources } from "./kubernetes/index.ts";
import { isOwnOutput } from "./passed-over.ts";
import { readProperties } from "./properties.ts";
import { readReassignment } from "./reassignment.ts";
import { readKustomization } from "./render/kustomize.ts";
import { readShell } from "./shell/index.ts";
import { readSource } from "./source/index.ts";
import { Modules } from "./source/modules.ts";
import { mayBeApplication, readApplication } from "./spring/index.ts";
import { readTerraform } from "./terraform/index.ts";
import { readTopicsDescribe } from "./topics-describe.ts";
import { describeFormat, quotingFormat } from "./unsupported.ts";
import { readYaml } from "./yaml/index.ts";
import { parseYaml } from "./yaml/parse.ts";

/** These know a file by its name and its folder, whatever it quotes. */
const PLACED_READERS: readonly FormatReader[] = [readKustomization, readChart];
/** The first that recognises an input reads it. */
const READERS: readonly FormatReader[] = [
  readTopicsDescribe,
  readConfigsDescribe,
  readKcat,
  readReassignment,
  readTerraform,
  readCloudFormation,
  readConnectorJson,
  readApplication,
  readYaml,
];
/** Almost any text is valid .properties, so these get only what is of no other known format. */
const PROPERTIES_READERS: readonly FormatReader[] = [readConnect, readConnectorProperties, readStreams, readProperties];

const POLICY_FILE = /^isrcheck\.ya?ml$/;
const SUPPORTED =
  "isrcheck reads .properties, kafka-topics.sh and kafka-configs.sh commands and output, reassignment JSON, " +
  "docker-compose, Kubernetes, Strimzi, Helm, Kustomize, Spring Boot, Quarkus, Terraform, CloudFormation and topicctl";

const FIX_OR_EXCLUDE = "correct it, or leave it out with --exclude";
const SKIPPED_NAMED = 5;

export interface InputOptions extends Pick<ReadOptions, "render"> {
  /** Globs of the files to leave out. */
  readonly exclude?: readonly string[];
  readonly policy?: PolicyExclusions;
  /** The library whose defaults fill what producers leave open. */
  readonly client?: Client;
}

type Outcome = Declaration | Refusal | InputError;

/** A named file must be readable as configuration. In a folder, one that is not never stops the rest from being judged. */
export async function readInputs(
  paths: readonly string[],
  { render, exclude = [], policy, client }: InputOptions,
  warnings: Warning[],
): Promise<Reading[]> {
  const exclusions = createExclusions(paths, exclude, policy);
  const outcomes = new Map<string, { file: string; named: boolean; outcome: Outcome }>();
  const included = new Set<string>();
  const modules = new Modules();
  const options: ReadOptions = { render, isExcluded: exclusions.has, named: paths };
  async function* sources(): AsyncGenerator<SourceFile> {
    yield* readFiles(paths, exclusions.has);
    for (const file of included) {
      if (outcomes.has(resolve(file))) continue;
      for await (const source of readFiles([file], exclusions.has)) yield { ...source, named: false };
    }
  }
  async function read(source: SourceFile, given: ReadOptions): Promise<void> {
    const { file, named } = source;
    const outcome = await declare(source, given).catch((error: unknown) => {
      if (error instanceof InputError) return error;
      if (named) throw error;
      return new InputError("isrcheck failed on this file; checking it alone shows the fault, to be reported");
    });
    outcomes.set(resolve(file), { file, named, outcome });
    if ("includes" in outcome) for (const other of outcome.includes ?? []) included.add(other);
  }
  const applications: SourceFile[] = [];
  for await (const source of sources()) {
    const { file, named, content } = source;
    if (!named && (POLICY_FILE.test(basename(file)) || (policy && resolve(file) === resolve(policy.file)))) continue;
    await read(source, options);
    if (!("text" in content)) continue;
    modules.note({ file, text: content.text });
    if (mayBeApplication({ file, text: content.text })) applications.push(source);
  }
  const profileChoices = modules.profileChoices();
  if (profileChoices.length > 0) for (const source of applications) await read(source, { ...options, profileChoices });
  const covers = (path: string): string[] => {
    const outcome = outcomes.get(path)?.outcome;
    return outcome && "covers" in outcome ? (outcome.covers ?? []).map((file) => resolve(file)) : [];
  };
  const covered = coveredFiles([...outcomes.keys()], covers);
  const collected: Reading[] = [];
  const refused = new Map<string, string>();
  for (const [path, { file, named, outcome }] of outcomes) {
    if (covered.has(path)) continue;
    if (outcome instanceof InputError) {
      if (named) throw outcome;
      collected.push({ file, named, declaration: malformed(file, outcome) });
    } else if (!("refusal" in outcome)) collected.push({ file, named, declaration: outcome });
    else if (named) throw new InputError(`${outcome.refusal}; ${SUPPORTED}`, { file });
    else refused.set(file, `${file} (${outcome.refusal})`);
  }
  const readings = modules.settle(await declareResources(collected, profileChoices), client);
  // A file that says nothing by itself, as a build file does, may be unread for what it means to another.
  for (const { file } of readings) refused.delete(file);
  const skipped = [...refused.values()];
  // A file of Terraform variables is read, yet declares nothing.
  const declared = readings.some(({ declaration }) => declaresAny(declaration) || declaration.unread?.length);
  if (paths.length > 0 && !declared) {
    const none = `there are no files${exclude.length > 0 || policy?.exclude ? " that are not excluded" : ""}`;
    const cause = skipped.length > 0 ? skippedNote(skipped) : readings.length > 0 ? "none is declared" : none;
    throw new InputError(`no topic was read from ${paths.join(", ")}: ${cause}; ${SUPPORTED}`);
  }
  warnings.push(...exclusions.warnings());
  for (const warning of readings.flatMap(({ declaration }) => declaration.warnings)) warnings.push(warning);
  if (skipped.length > 0) warnings.push({ message: skippedNote(skipped) });
  return readings;
}

export function declaresAny({ layers, topics, producers }: Declaration): boolean {
  return Boolean(layers?.length || topics?.length || producers?.length);
}

/** Stands for a file of a folder that would be refused if it were named. */
export function malformed(file: string, { place, reason }: InputError): Declaration {
  return { unread: [{ file, ...place, reason, advice: FIX_OR_EXCLUDE }], warnings: [] };
}

/** Of files that cover each other in a circle the first stays, or all of them would vanish. */
function coveredFiles(files: readonly string[], covers: (file: string) => string[]): Set<string> {
  const claimed = new Set(files.flatMap((file) => covers(file).filter((other) => other !== file)));
  const covered = new Set<string>();
  for (const root of [...files.filter((file) => !claimed.has(file)), ...files.filter((file) => claimed.has(file))]) {
    if (covered.has(root)) continue;
    const reached = new Set(covers(root));
    for (const file of reached) for (const next of covers(file)) reached.add(next);
    for (const file of reached) if (file !== root) covered.add(file);
  }
  return covered;
}

function skippedNote(skipped: readonly string[]): string {
  const count = (files: number): string => files.toLocaleString("en-US");
  const more = skipped.length > SKIPPED_NAMED ? ` and ${count(skipped.length - SKIPPED_NAMED)} more` : "";
  const names = skipped.slice(0, SKIPPED_NAMED).join(", ");
  return `skipped ${count(skipped.length)} ${skipped.length === 1 ? "file" : "files"}: ${names}${more}`;
}

/** With no text to go by, the name says whether it matters. */
function unopened(file: string, content: Refusal): Declaration | Refusal {
  const { refusal, kind } = content;
  const matters =
    kind === "closed folder" || (kind === "closed file" ? mayBeConfiguration : isNamedAsConfiguration)(file);
  if (kind === "passed over" || !matters) return content;
  const advice = kind ? "make it readable, or leave it out with --exclude" : FIX_OR_EXCLUDE;
  return { unread: [{ file, reason: refusal, advice }], warnings: [] };
}

async function declare({ file, named, content }: SourceFile, options: ReadOptions): Promise<Declaration | Refusal> {
  if ("refusal" in content) return named ? content : unopened(file, content);
  const { text } = content;
  if (text.trim() === "") return { refusal: "empty" };
  if (isOwnOutput(text)) return { refusal: "a report" };
  const input = { file, text };
  const placed = await firstReading(PLACED_READERS, input, options);
  if (placed) return placed;
  const code = readSource(input) ?? readShell(input);
  if (code) return code;
  // A heredoc in a .tf file may hold Markdown or a Dockerfile.
  const structured =
    quotingFormat(text) && !file.endsWith(".tf") ? undefined : await firstReading(READERS, input, options);
  if (structured) return structured;
  const template = unreadTemplate(input);
  if (template) return { unread: [template], warnings: [] };
  const format = describeFormat(input);
  const properties = format ? undefined : await firstReading(PROPERTIES_READERS, input, options);
  if (properties) return properties;
  const unread = unreadText(input);
  // A slip of the syntax may be all that kept the readers from it, and the parser names that.
  if (unread && /\.ya?ml$/i.test(file) && !text.includes("{{")) await parseYaml(input);
  if (unread) return { unread: [unread], warnings: [] };
  return { refusal: format ? `unsupported format: ${format.name}` : "no Kafka broker or producer settings found" };
}

async function firstReading(
  readers: readonly FormatReader[],
  input: Input,
  options: ReadOptions,
): Promise<Declaration | undefined> {
  for (const read of readers) {
    const declaration = await read(input, options);
    if (declaration) return declaration;
  }
  return undefined;
}
