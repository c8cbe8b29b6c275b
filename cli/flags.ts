import { type Command, InvalidArgumentError, Option } from "commander";
import type { Format } from "../report/render.ts";
import { FLAG_ORDER } from "../settings/table.ts";

const FORMATS: readonly Format[] = ["text", "json", "markdown", "junit"];

/** Flags as typed. Each that is not named here is a setting, or the library's option of the same name. */
export interface Flags {
  readonly [name: string]: string | readonly string[] | boolean | undefined;
  readonly set?: readonly string[];
  readonly assume?: readonly string[];
  readonly format: Format;
  readonly html?: string;
  readonly verbose?: boolean;
}

export const SETTING_FLAGS = FLAG_ORDER.flatMap(({ flag }) => flag ?? []);

function collect(value: string, previous: readonly string[] = []): string[] {
  return [...previous, value];
}

/** For a list with commas, to which each use of the flag adds. */
export function extend(list: string, previous?: string): string {
  return previous === undefined ? list : `${previous},${list}`;
}

/** For a question, whose answer would be taken for that of both. */
export function once(value: string, previous?: string): string {
  if (previous !== undefined && previous !== value) throw new InvalidArgumentError("This flag takes one value, once.");
  return value;
}

export function addSettingsFlags(command: Command): void {
  command.optionsGroup("Settings:");
  for (const { name, argument, help } of SETTING_FLAGS) command.option(`--${name} <${argument}>`, help);
  command
    .option("--set <KEY=VALUE>", "a Kafka setting, such as flush.messages=1; repeatable", collect)
    .option("--assume <KEY=VALUE>", "like --set, but only for what nothing else gives", collect);
}

export function addSearchFlags(
  command: Command,
  workers = "how many threads search (default: one for each core, if the search is long)",
): void {
  command
    .optionsGroup("Search:")
    .option("--seed <TEXT>", "the seed of the search")
    .addOption(new Option("--run <INDEX>", "execute that one run alone").conflicts("runs"))
    .option("--runs <N>", "how many runs to execute")
    .option("--time <DURATION>", "stop after this long, such as 30s")
    .option("--workers <N>", workers);
}

export function addRealBrokerFlags(command: Command): void {
  command
    .optionsGroup("Real brokers:")
    .option("--time-scale <FACTOR>", "multiplies Kafka's timers and the waits alike (default: 0.3)");
}

export function addExhaustiveFlag(command: Command): void {
  command
    .optionsGroup("Search:")
    .option("--exhaustive", "also try every operator-level schedule, within stated bounds")
    .option("--max-writes <N>", "writes in an exhaustive schedule (default: 1)")
    .option("--max-faults <N>", "faults in an exhaustive schedule (default: 3)")
    .option("--max-states <N>", "states after which an exhaustive search gives up (default: 1000000)");
}

export function addInputFlags(command: Command): void {
  command
    .optionsGroup("Inputs:")
    .option("--topic <PATTERN>", "only the topics that match this glob")
    .option("--client <NAME[@VERSION]>", "the producers' library, such as sarama or java@2.8, for its defaults")
    .option("--exclude <GLOB>", "leave out the files and folders that match; repeatable", collect)
    .option("--render", "run kustomize, helm or docker compose from the PATH on what needs them")
    .optionsGroup("A live cluster:")
    .option("--bootstrap-server <HOST:PORT>", "also read this running cluster; takes several, with commas")
    .option("--command-config <FILE>", "the admin client's settings, such as those of TLS and SASL")
    .option("--timeout <DURATION>", "how long to wait for each of the cluster's answers (default: 30s)")
    .optionsGroup("Policy:")
    .option("--policy <FILE>", "the policy file (default: isrcheck.yaml, here or in a checked folder)");
}

export function addRequirementFlags(command: Command): void {
  command
    .optionsGroup("Policy:")
    .option("--survive <BUDGET>", "faults that must lose nothing (default: transient=any,destroy=1)")
    .option("--writable-with <N|rack>", "replicas that may be down while writes go on (default: 1)");
  addDefectFlag(command);
}

export function addDefectFlag(command: Command): void {
  command
    .optionsGroup("Policy:")
    .option("--fail-on-defect <all|IDS>", "known defects of Kafka that fail, instead of being reported", extend);
}

export function addFormatFlag(command: Command, formats: readonly Format[] = FORMATS): void {
  command
    .optionsGroup("Output:")
    .addOption(new Option("--format <FORMAT>", "how to print the result").choices(formats).default("text"));
}

export function addOutputFlags(command: Command, formats: readonly Format[] = FORMATS): void {
  addFormatFlag(command, formats);
  command
    .option("--out <DIR>", "the folder for reports", "shrink-reports/new")
    .option("--verbose", "tell every step of a story, and list every topic, edit and finding");
}

export function addHtmlFlag(command: Command): void {
  command.optionsGroup("Output:").option("--html <FILE>", "also write a page to step through in a browser, offline");
}
