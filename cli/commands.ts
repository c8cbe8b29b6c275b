import { type Command, Option } from "commander";
import type { Result } from "../commands/result.ts";
import { PROMISED_PROPERTIES } from "../properties/property.ts";
import { wrap } from "../report/text/terminal.ts";
import { DEFECT_IDS } from "../settings/known-defects.ts";
import { SAFEGUARDS } from "../settings/safeguards.ts";
import {
  addDefectFlag,
  addExhaustiveFlag,
  addFormatFlag,
  addHtmlFlag,
  addInputFlags,
  addOutputFlags,
  addRealBrokerFlags,
  addRequirementFlags,
  addSearchFlags,
  addSettingsFlags,
  extend,
  once,
  SETTING_FLAGS,
} from "./flags.ts";

export type CommandName = Exclude<Result["command"], "scenario"> | "merge";

interface CommandSpec {
  readonly usage: CommandName | `${CommandName} ${string}`;
  readonly summary: string;
  readonly examples: readonly string[];
}

function addCommand(program: Command, { usage, summary, examples }: CommandSpec): Command {
  const command = program.command(usage).description(summary);
  return command.addHelpText("after", `\nExamples:\n${examples.map((example) => `  ${example}`).join("\n")}`);
}

function listHelp(title: string, names: readonly string[]): string {
  return `\n${title}:\n  ${wrap(names.join(", "), 78).join("\n  ")}`;
}

function addEmbeddedFlag(command: Command): void {
  const help = "the model (default), or Kafka's own classes in a JVM";
  command.addOption(new Option("--on <TARGET>", help).choices(["model", "embedded"]));
}

function addCheck(program: Command): void {
  const command = addCommand(program, {
    usage: "check [PATH...]",
    summary: "Can this configuration lose an acknowledged write, or stop taking writes?",
    examples: [
      "isrcheck check server.properties producer.properties",
      "isrcheck check deploy/ --format junit",
      "kafka-topics.sh --bootstrap-server HOST:9092 --describe | isrcheck check -",
      "isrcheck check --bootstrap-server HOST:9092 --command-config admin.properties",
      "isrcheck check deploy/ --kafka 3.6,4.2",
      "isrcheck check --rf 3 --min-isr 2 --acks 1",
      "isrcheck check --rf 3 --min-isr 2 --elr off --survive transient=any,power-loss=1",
    ],
  });
  addSettingsFlags(command);
  addInputFlags(command);
  addRequirementFlags(command);
  command
    .option("--require <LIST>", "fail unless retries keep to no-duplicates, in-order or both", extend)
    .option("--ignore-state", "judge the settings and the placement alone, not the listed leaders and ISRs")
    .option("--strict", "a verdict that hangs on an assumed value or an incomplete search is inconclusive");
  addSearchFlags(command);
  addExhaustiveFlag(command);
  addOutputFlags(command);
  addHtmlFlag(command);
}

function addExplain(program: Command): void {
  const command = addCommand(program, {
    usage: "explain [PATH...]",
    summary: "Show each topic's effective settings, and where each value came from",
    examples: ["isrcheck explain deploy/", "isrcheck explain --topic orders kafka.yaml topics.yaml application.yml"],
  });
  addSettingsFlags(command);
  addInputFlags(command);
  addFormatFlag(command);
}

function addImpact(program: Command): void {
  const command = addCommand(program, {
    usage: "impact [PATH...]",
    summary: "What would stopping brokers, a reassignment or a rolling restart do to the cluster as it is now?",
    examples: [
      "kafka-topics.sh --bootstrap-server HOST:9092 --describe | isrcheck impact - --stop 7",
      "isrcheck impact topics.txt --racks 1=a,2=b,3=c --stop-rack b",
      "isrcheck impact topics.txt brokers/ --plan reassignment.json --writable-with rack",
      "isrcheck impact topics.txt --roll --format json",
    ],
  });
  command
    .optionsGroup("The question (give one):")
    .option("--stop <IDS>", "stop these brokers, such as 7,8; repeatable", extend)
    .option("--stop-rack <RACK>", "stop every broker in this rack", once)
    .option("--plan <FILE>", "carry out this plan for kafka-reassign-partitions.sh", once)
    .option("--roll", "find the brokers that can restart together");
  addSettingsFlags(command);
  addInputFlags(command);
  addRequirementFlags(command);
  command.option("--strict", "an answer that hangs on an assumed value is inconclusive");
  addSearchFlags(command);
  addOutputFlags(command);
  addHtmlFlag(command);
}

function addMatrix(program: Command): void {
  const command = addCommand(program, {
    usage: "matrix",
    summary: "Tabulate the fewest faults that lose data or block writes, over lists of settings",
    examples: [
      "isrcheck matrix --rf 2,3,4 --min-isr 1,2,3 --acks 1,all",
      "isrcheck matrix --rf 3 --min-isr 2 --kafka 3.6,4.1 --format markdown",
    ],
  });
  addSettingsFlags(command);
  const axes = SETTING_FLAGS.flatMap(({ name, axis }) => (axis ? `--${name}` : []));
  command.addHelpText("after", `\n${axes.slice(0, -1).join(", ")} and ${axes.at(-1)} take lists, such as 1,2,3.`);
  addRequirementFlags(command);
  addSearchFlags(command);
  addExhaustiveFlag(command);
  addOutputFlags(command);
  addHtmlFlag(command);
}

function addFuzz(program: Command): void {
  const command = addCommand(program, {
    usage: "fuzz",
    summary: "Check every promised property under random schedules and settings",
    examples: [
      "isrcheck fuzz --time 30s",
      "isrcheck fuzz --without epoch-truncation",
      "isrcheck fuzz --rf 3 --seed a1 --runs 5000",
      "isrcheck fuzz --on embedded --kafka 4.4 --time 10m",
    ],
  });
  addSettingsFlags(command);
  addSearchFlags(command);
  addEmbeddedFlag(command);
  command
    .option("--faults <BUDGET>", "the faults of a run, such as crash=2,lag=any (default: generated)")
    .option("--property <IDS>", "check only these properties")
    .addOption(
      new Option("--shard <I/N>", "only the runs whose index mod N is I; needs --seed and --runs").conflicts("run"),
    )
    .addHelpText("after", `${listHelp("Properties", PROMISED_PROPERTIES)}\n${listHelp("Safeguards", SAFEGUARDS)}`)
    .addHelpText("after", listHelp("Known defects", DEFECT_IDS));
  addDefectFlag(command);
  addOutputFlags(command);
  addHtmlFlag(command);
}

function addMerge(program: Command): void {
  const command = addCommand(program, {
    usage: "merge <RESULT...>",
    summary: "Join the JSON results of a campaign's shards",
    examples: [
      "isrcheck fuzz --seed s1 --runs 100000 --shard 0/2 --format json > shard-0.json",
      "isrcheck merge shard-*.json",
    ],
  });
  addOutputFlags(command);
  addHtmlFlag(command);
}

function addReportCommands(program: Command): void {
  const replay = addCommand(program, {
    usage: "replay <REPORT>",
    summary: "Execute a report's events again, with its settings or with changed ones",
    examples: [
      "isrcheck replay loss.json",
      "isrcheck replay loss.json --acks all",
      "isrcheck replay loss.json --on embedded",
      "isrcheck replay loss.json --html loss.html",
    ],
  });
  addSettingsFlags(replay);
  addEmbeddedFlag(replay);
  addOutputFlags(replay);
  addHtmlFlag(replay);
  const shrink = addCommand(program, {
    usage: "shrink <REPORT>",
    summary: "Minimise a stored report further",
    examples: ["isrcheck shrink edited.json --out reports"],
  });
  addOutputFlags(shrink);
  addHtmlFlag(shrink);
}

function addScenarioCommands(program: Command): void {
  const run = addCommand(program, {
    usage: "run <SCENARIO...>",
    summary: "Run scenarios on the model, on Kafka's own classes, or on real local brokers",
    examples: [
      "isrcheck run failover.scenario",
      "isrcheck run scenarios/ --kafka 3.6",
      "isrcheck run loss.scenario --on kafka",
    ],
  });
  addSettingsFlags(run);
  addRealBrokerFlags(run);
  run.addOption(new Option("--on <TARGET>", "where to run").choices(["model", "embedded", "kafka"]).default("model"));
  addDefectFlag(run);
  addOutputFlags(run);
  addHtmlFlag(run);
  const conform = addCommand(program, {
    usage: "conform [SCENARIO...]",
    summary: "Run these scenarios, or generated ones, on the model and on real brokers, and compare after every line",
    examples: [
      "isrcheck conform --seed s1 --runs 10",
      "isrcheck conform scenarios/ --kafka 3.9",
      "isrcheck conform --without strict-min-isr",
      "isrcheck conform --on embedded --seed s1 --runs 100",
    ],
  });
  addSettingsFlags(conform);
  addSearchFlags(conform, "how many clusters run side by side (default: 1)");
  conform.addOption(
    new Option("--shard <I/N>", "with --on embedded, only the runs whose index mod N is I").conflicts("run"),
  );
  addRealBrokerFlags(conform);
  conform.addOption(
    new Option("--on <TARGET>", "live brokers, or Kafka's classes, which take reports for scenarios")
      .choices(["kafka", "embedded"])
      .default("kafka"),
  );
  conform.option("--faults <BUDGET>", "the faults of a generated scenario, such as controller-crash=2,crash=1");
  conform.option("--record <DIR>", "save what Kafka showed, as scenarios or reports that the model must pass");
  addOutputFlags(conform, ["text", "json"]);
}

export function addCommands(program: Command): void {
  addCheck(program);
  addExplain(program);
  addImpact(program);
  addMatrix(program);
  addFuzz(program);
  addMerge(program);
  addReportCommands(program);
  addScenarioCommands(program);
}
