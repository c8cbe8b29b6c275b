import { resolve } from "node:path";
import { InputError } from "../../../settings/input-error.ts";
import type { Unread, Warning } from "../../configuration.ts";
import type { Declaration, Input } from "../../declaration.ts";
import { declareScope } from "../cloud/declare.ts";
import { maySetSettings, wordsOf } from "../cloud/mentions.ts";
import { at, attributesOf, itemsOf, type Resource, textOf, type Value } from "../cloud/value.ts";
import { parseValidJson } from "../json.ts";
import { Written, withUnknowns } from "./plan.ts";
import { isKafkaChart, isKafkaType } from "./types.ts";

const APPLY_FIRST =
  "make it a value that is known when planning, or apply and check the output of terraform show -json";
const PLAN_ALL = "check a whole plan, made without -target and without errors";

/** Reads the output of `terraform show -json`: what a plan would leave, or else what the state holds. */
export function readShow(input: Input): Declaration | undefined {
  const document = parseValidJson(input);
  const root = at(document, "planned_values", "root_module") ?? at(document, "values", "root_module");
  const changes = new Map(itemsOf(at(document, "resource_changes")).map((one) => [addressOf(one), one]));
  const written = new Written(document);
  const resources = instances(root).flatMap(([module, instance]): Resource[] => {
    const [type, address, values] = [typeOf(instance), addressOf(instance), at(instance, "values")];
    const owner = written.resource(module, address);
    if (!isDeciding(type, values, owner) || !isManaged(instance) || at(instance, "deposed_key")) return [];
    if (!values && isKafkaType(type)) throw new InputError(`a ${type} has no values`, instance.place);
    const change = at(changes.get(address), "change");
    const unwritten = type === "aws_msk_cluster" ? soleConfiguration(module, changes, written) : [];
    const sources = (expression: Value | undefined): string[] =>
      expression ? written.sources(expression, { module, owner }) : unwritten;
    const body = withUnknowns(values ?? instance, at(change, "after_unknown"), at(owner, "expressions"), sources);
    const provider = written.provider(textOf(at(owner, "provider_config_key")));
    return [{ type, address, place: instance.place, body: withRevision(type, body, change), provider }];
  });
  const missing = missingParts(document, resources, changes, written);
  const removals = [...changes.values()].flatMap(removalWarning);
  if (resources.length + missing.length + removals.length === 0) return undefined;
  const declared = declareScope({ id: resolve(input.file), name: input.file, resources, advice: APPLY_FIRST });
  return {
    ...declared,
    unread: [...missing, ...(declared.unread ?? [])],
    warnings: [...removals, ...declared.warnings],
  };
}

const addressOf = (one: Value): string => textOf(at(one, "address")) ?? typeOf(one);
const typeOf = (one: Value): string => textOf(at(one, "type")) ?? "";
const isManaged = (one: Value): boolean => textOf(at(one, "mode")) !== "data";
const actionsOf = (change: Value | undefined): string => itemsOf(at(change, "actions")).map(textOf).sort().join();

function isDeciding(type: string, values: Value | undefined, owner: Value | undefined): boolean {
  if (isKafkaType(type) || isKafkaChart(type, textOf(at(values, "chart")))) return true;
  // The state of a cluster lists every setting, and Confluent Cloud lets it change none that decides.
  return (
    !type.startsWith("confluent_kafka_cluster") &&
    maySetSettings(type, `${wordsOf(values)} ${wordsOf(at(owner, "provisioners"))}`)
  );
}

function instances(module: Value | undefined): [prefix: string, instance: Value][] {
  const address = textOf(at(module, "address"));
  const own = itemsOf(at(module, "resources")).map((one): [string, Value] => [address ? `${address}.` : "", one]);
  return [...own, ...itemsOf(at(module, "child_modules")).flatMap(instances)];
}

function missingParts(
  document: Value,
  resources: readonly Resource[],
  changes: ReadonlyMap<string, Value>,
  written: Written,
): Unread[] {
  const unread = (reason: string): Unread[] => [{ file: document.place.file, reason, advice: PLAN_ALL }];
  if (textOf(at(document, "errored")) === "true") return unread("this plan failed, so it may lack resources");
  if (textOf(at(document, "complete")) === "false") return unread("this plan is incomplete, so it may lack resources");
  // Older releases of Terraform do not say that a plan is targeted.
  const planned = new Set([...changes.keys(), ...resources.map(({ address }) => address)]);
  return written
    .single()
    .filter(([address, one]) => isKafkaType(typeOf(one)) && isManaged(one) && !planned.has(address))
    .flatMap(([address]) => unread(`${address} is declared, but this plan leaves it out`));
}

function removalWarning(one: Value): Warning[] {
  if (!isKafkaType(typeOf(one)) || !isManaged(one) || at(one, "deposed")) return [];
  const actions = actionsOf(at(one, "change"));
  const warn = (message: string): Warning[] => [{ message, ...one.place }];
  if (actions === "delete") return warn(`this plan deletes ${addressOf(one)}, so it is not judged`);
  if (actions === "forget") return warn(`this plan stops managing ${addressOf(one)}, so it is not judged`);
  const losesRecords = actions === "create,delete" && /topic|cluster|kafka$/.test(typeOf(one));
  return losesRecords ? warn(`this plan replaces ${addressOf(one)}, which deletes its records`) : [];
}

/**
 * A plan does not say what a dynamic block refers to. An ARN that is not known yet is that of a configuration that the
 * plan creates, and often only one is within a module's reach: one in it, around it, or in a module with outputs.
 */
function soleConfiguration(module: string, changes: ReadonlyMap<string, Value>, written: Written): string[] {
  const reachable = [...changes.values()].filter((one) => {
    if (!typeOf(one).endsWith("msk_configuration")) return false;
    const home = textOf(at(one, "module_address"));
    const isNear = !home || module.startsWith(`${home}.`) || at(written.module(home), "outputs");
    return isNear && textOf(at(one, "change", "after_unknown", "arn")) === "true";
  });
  return reachable.length === 1 ? reachable.map(addressOf) : [];
}

/** A plan does not number the revision that it will make, but a cluster that is pinned to an older one misses it. */
function withRevision(type: string, body: Value, change: Value | undefined): Value {
  if (type !== "aws_msk_configuration" || !change || textOf(at(body, "latest_revision"))) return body;
  const before = actionsOf(change) === "update" ? Number(textOf(at(change, "before", "latest_revision"))) : 0;
  const latest: Value = { kind: "text", place: body.place, text: String(before + 1) };
  return { kind: "map", place: body.place, fields: new Map([...attributesOf(body), ["latest_revision", latest]]) };
}
