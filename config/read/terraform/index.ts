import { basename, dirname, resolve } from "node:path";
import type { Declaration, FormatReader, Input } from "../../declaration.ts";
import { KAFKA_WORD, mentionsSettings } from "../cloud/mentions.ts";
import { VARIABLE_FILE } from "./folder.ts";
import { readShow } from "./show.ts";
import { readTfFile } from "./source.ts";
import { isKafkaType, PLAN_IT } from "./types.ts";

const BLOCK =
  /^(((resource|data)[ \t]+"?[\w-]+"?|variable|module|provider|output)[ \t]+"?[\w-]+"?|locals|terraform)[ \t]*\{/;
const COMMENT = /^[ \t]*(#|\/\/).*|^[ \t]*\/\*[\s\S]*?(\*\/|$(?!\n))/gm;
const TERRAGRUNT = /^(inputs[ \t]*=|(include|dependency)\b.*\{)/m;

/** Reads a .tf file, or the output of `terraform show -json` for a state or a plan. Names Terraform's other files. */
export const readTerraform: FormatReader = (input, options) => {
  const { file, text } = input;
  if (file.endsWith(".tf")) return readTfFile(input, options);
  if (VARIABLE_FILE.test(file)) {
    // The .tf files that it belongs to cover it, if they are near.
    const decides = mentionsSettings(text) || /replication_factor|kafka_version/.test(text);
    return decides ? unread(file, "it sets Kafka's variables for .tf files that are not beside it") : undefined;
  }
  if (text.trimStart().startsWith("{")) return readJson(input);
  if (basename(file) === "terragrunt.hcl" || (file.endsWith(".hcl") && TERRAGRUNT.test(text))) {
    const isOurs = KAFKA_WORD.test(`${basename(dirname(resolve(file)))} ${text}`) || /replication_factor/.test(text);
    if (!isOurs && !mentionsSettings(text)) return undefined;
    return unread(file, "Terragrunt's files are not read", PLAN_IT.replaceAll("terraform", "terragrunt"));
  }
  if (/^Terraform will perform the following actions/m.test(text) && namesKafkaType(text)) {
    return unread(file, "a plan as printed for people leaves out what does not change");
  }
  // Documentation, YAML and code quote Terraform, but do not begin with it.
  return BLOCK.test(text.replace(COMMENT, "").trimStart()) ? readTfFile(input, options) : undefined;
};

function readJson(input: Input): Declaration | undefined {
  const { file, text } = input;
  if (text.includes('"format_version"') && text.includes('"root_module"')) {
    return KAFKA_WORD.test(text) || mentionsSettings(text) ? readShow(input) : undefined;
  }
  const isSource = /\.(tf|tofu)\.json$/.test(file);
  if (!namesKafkaType(text) && !(isSource && text.includes('"module"') && KAFKA_WORD.test(text))) return undefined;
  if (text.includes('"lineage"')) {
    if (file.endsWith(".backup")) return undefined;
    const advice = "check it with: terraform show -json | isrcheck check -; or leave it out with --exclude";
    return unread(file, "a raw Terraform state is not read", advice);
  }
  if (text.includes('"terraform.ui"')) return unread(file, "the log of terraform plan -json holds no settings");
  return isSource || /"resource"\s*:\s*[[{]/.test(text)
    ? unread(file, "Terraform's JSON syntax is not read")
    : undefined;
}

function namesKafkaType(text: string): boolean {
  return KAFKA_WORD.test(text) && [...text.matchAll(/"(\w{1,80})"/g)].some(([, word]) => isKafkaType(word));
}

function unread(file: string, reason: string, advice = PLAN_IT): Declaration {
  return { unread: [{ file, reason, advice }], warnings: [] };
}
