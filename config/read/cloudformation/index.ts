import { resolve } from "node:path";
import { InputError } from "../../../settings/input-error.ts";
import type { Unread } from "../../configuration.ts";
import type { FormatReader } from "../../declaration.ts";
import { declareScope } from "../cloud/declare.ts";
import { KAFKA_WORD, maySetSettings, wordsOf } from "../cloud/mentions.ts";
import { at, attributesOf, itemsOf, type Resource, textOf, unknown, type Value } from "../cloud/value.ts";
import { Functions } from "./functions.ts";
import { overriddenParameters, parseTemplate } from "./template.ts";

const ADVICE = "write the value in the template, or check the output of kafka-topics.sh --describe instead";
const RESOURCE_TYPE = /\bType["']?[ \t]*:\s*["']?(AWS|Custom)::/;
const START = /^([ \t]*(#.*)?\n)*[ \t]*(\{|---|["']?\w+["']?[ \t]*:)/;
const MSK_TYPE = /AWS::MSK::(Cluster|Configuration|Topic|ServerlessCluster)\b/;
/** Any other transform is a macro, which may rewrite every resource. */
const KNOWN_TRANSFORM = /^AWS::(Serverless-|LanguageExtensions|SecretsManager-)/;

const TYPES = new Map([
  ["AWS::MSK::Cluster", "aws_msk_cluster"],
  ["AWS::MSK::Configuration", "aws_msk_configuration"],
  ["AWS::MSK::Topic", "aws_msk_topic"],
]);
/** Terraform's other arguments are CloudFormation's properties in lower case, with underscores. */
const RENAMED = new Map([
  ["TopicName", "name"],
  ["KafkaVersionsList", "kafka_versions"],
  // It is an output, so what a template writes there says nothing.
  ["LatestRevision", "ignored"],
]);

/** Reads the MSK resources of a CloudFormation template, in YAML or JSON, as the CDK synthesizes it too. */
export const readCloudFormation: FormatReader = async (input, options) => {
  const { file, text } = input;
  if (!RESOURCE_TYPE.test(text) || !/\bResources["']?\s*:/.test(text) || !KAFKA_WORD.test(text)) return undefined;
  if (!/\.(ya?ml|json|template)$/i.test(file) && !START.test(text)) return undefined;
  const template = await parseTemplate(input).catch((error: unknown) => {
    if (!(error instanceof InputError) || MSK_TYPE.test(text)) throw error;
  });
  if (!template) return undefined;
  // The Serverless Framework holds a template, and fills in variables of its own.
  const embedded = at(template, "resources", "Resources");
  if (embedded && MSK_TYPE.test(wordsOf(embedded))) {
    const advice = "check the template that `serverless package` writes";
    return { unread: [{ ...embedded.place, reason: "its MSK resources are not read", advice }], warnings: [] };
  }
  const deciding = [...attributesOf(at(template, "Resources"))].filter(([, resource]) => isDeciding(resource));
  if (deciding.length === 0) return undefined;
  const functions = new Functions(template, await overriddenParameters(template, options));
  const resources = deciding.map(([address, resource]) => toResource(address, resource, functions));
  const declared = declareScope({ id: resolve(file), name: file, resources, advice: ADVICE });
  return { ...declared, unread: [...macros(template), ...(declared.unread ?? [])] };
};

function isDeciding(resource: Value): boolean {
  // A loop or an included snippet has no type of its own.
  const type = resource.kind === "map" ? textOf(at(resource, "Type")) : undefined;
  if (MSK_TYPE.test(type ?? wordsOf(resource)) || maySetSettings(type ?? "", wordsOf(resource))) return true;
  const isNested = type === "AWS::CloudFormation::Stack";
  return isNested && KAFKA_WORD.test(wordsOf(at(resource, "Properties", "TemplateURL")));
}

function macros(template: Value): Unread[] {
  const given = at(template, "Transform");
  const all = [...(given?.kind === "list" ? itemsOf(given) : [given]), at(template, "Resources", "Fn::Transform")];
  const macro = all.find((one) => one && !KNOWN_TRANSFORM.test(textOf(one) ?? ""));
  const advice = "check the output of aws cloudformation get-template --template-stage Processed --query TemplateBody";
  return macro ? [{ ...macro.place, reason: "a macro may rewrite this template's resources", advice }] : [];
}

function toResource(address: string, resource: Value, functions: Functions): Resource {
  const { place } = resource;
  const type = resource.kind === "map" && TYPES.get(textOf(at(resource, "Type")) ?? "");
  if (!type) return { type: "", address, place, body: resource };
  const properties = functions.evaluate(at(resource, "Properties") ?? { kind: "null", place });
  return { type, address, place, body: respell(properties), spell };
}

function spell(argument: string): string {
  const renamed = [...RENAMED].find(([, name]) => name === argument);
  return renamed?.[0] ?? argument.replace(/(?:^|_)(\w)/g, (_, letter: string) => letter.toUpperCase());
}

function respell(value: Value): Value {
  if (value.kind !== "map") return value;
  const fields = [...value.fields].map(([name, one]): [string, Value] => [
    RENAMED.get(name) ?? name.replace(/(?<=[a-z])(?=[A-Z])/g, "_").toLowerCase(),
    name === "Configs" ? decoded(one) : name === "ServerProperties" ? plain(one) : respell(one),
  ]);
  return { ...value, fields: new Map(fields) };
}

const BASE64 = /^[A-Za-z\d+/]+={0,2}$/;

/** A topic's settings are JSON in Base64. */
function decoded(value: Value): Value {
  if (value.kind === "unknown") return value.encodes ?? value;
  if (value.kind !== "text" || !BASE64.test(value.text.trim())) return value;
  return { kind: "text", place: value.place, text: Buffer.from(value.text, "base64").toString() };
}

/** Encoded properties would read as one key that sets nothing. */
function plain(value: Value): Value {
  return BASE64.test(textOf(value)?.replace(/\s/g, "") ?? "") ? unknown(value.place, "text in Base64") : value;
}
