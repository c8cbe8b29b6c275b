import { InputError } from "../../../settings/input-error.ts";
import type { Declaration, ProducerDeclaration } from "../../declaration.ts";
import { placeOf } from "../../values.ts";
import { declareProfile, FRAMEWORK_KEY } from "../clients/application.ts";
import { isAcksKey, joinReadings, looksDeciding } from "../clients/client-keys.ts";
import { type Json, parseJson } from "../json.ts";
import { plainKey } from "../spring/documents.ts";
import type { Setting } from "../yaml/settings.ts";
import { placeOfTree } from "../yaml/tree.ts";

const JVM_OPTIONS = /^(_?JAVA|JDK_JAVA|JVM)_\w{0,20}(OPTS|OPTIONS)(_APPEND)?$/;
/** The JVM reads these itself. The others take effect only if the image's script passes them on. */
const READ_BY_JVM = /^(JAVA_TOOL|_JAVA|JDK_JAVA)_OPTIONS$/;
const INLINE_JSON = "SPRING_APPLICATION_JSON";
/** These frameworks may default to acks=1, so a key that only shows a producer of theirs matters too. */
const MAY_SEND = /^(mp\.messaging\.(outgoing\.|.*failure[.-]strategy$)|spring\.cloud\.stream\.)/i;
const ACKS_VARIABLE: Record<string, string> = {
  smallrye: "MP_MESSAGING_CONNECTOR_SMALLRYE_KAFKA_ACKS",
  "spring-cloud-stream": "SPRING_CLOUD_STREAM_KAFKA_BINDER_REQUIREDACKS",
};

/**
 * Declares what a container's variables, keyed by their own names, say of the Spring or Quarkus application in it.
 * Returns undefined if they say nothing that a verdict depends on. Not for a broker's or a Connect worker's container.
 */
export function declareApplication(name: string, variables: readonly Setting[]): Declaration | undefined {
  const isRead = ({ key }: Setting): boolean =>
    isAcksKey(key) || isFrameworkKey(key) || key.startsWith("spring.rabbit");
  const plain = variables.map(asProperty).filter(isRead);
  const options = variables.map((one) => systemProperties(one).filter(isRead)).filter(({ length }) => length > 0);
  const json = variables.flatMap(inlineJson).filter(isRead);
  const certain = options.flat().filter(({ variable = "" }) => READ_BY_JVM.test(variable));
  // The image decides which of the others it reads, and which comes last, so each gets its turn. Weakest first.
  const turns = [certain, ...options.flatMap((last) => [certain.concat(last), options.flat().concat(last)])];
  const readings = turns.flatMap((turn) => declareVariables(name, [...plain, ...turn, ...json]) ?? []);
  return joinReadings([...readings, { producers: hiddenProducers(name, variables), warnings: [] }]);
}

/** A variable that can hold any property, and is not shown, may override all that is. */
function hiddenProducers(name: string, variables: readonly Setting[]): ProducerDeclaration[] {
  // Any program on the JVM has options.
  const mentionsKafka = variables.some(({ key, text }) => /kafka/i.test(key + text));
  const hides = (variable: Setting): boolean =>
    variable.key === INLINE_JSON
      ? inlineJson(variable).length === 0
      : mentionsKafka && JVM_OPTIONS.test(variable.key) && /(^|\s)\$\{/.test(variable.text);
  return variables
    .filter((variable) => variable.problem && hides(variable))
    .map((variable) => {
      const reason = `${variable.key} of ${name} can set acks, but it ${variable.problem}`;
      const advice = "give the application's acks with --acks, or check a copy with the variable filled in";
      const unsettled = { ...placeOfTree(variable), reason, advice };
      return { client: `${variable.file} (${name})`, values: {}, runtime: "jvm", unsettled };
    });
}

/** What `declareApplication` passes over. `isDeclared` if it has returned a declaration, which accounts for any acks. */
export function otherVariables(variables: readonly Setting[], isDeclared: boolean): Setting[] {
  const isOther = ({ key }: Setting): boolean => !isFrameworkKey(key) && !(isDeclared && isAcksKey(key));
  return variables.flatMap((variable) => {
    const json = inlineJson(variable);
    if (json.length > 0) return json.filter(isOther);
    const options = systemProperties(variable);
    if (options.length === 0) return isOther(asProperty(variable)) ? variable : [];
    const rest = variable.text.replace(OPTION, (option, key) =>
      isOther({ ...variable, key: plainKey(key) }) ? option : " ",
    );
    return { ...variable, text: rest };
  });
}

/** Other products' variables name their own topics' factors, which are not this reader's to judge. */
function isFrameworkKey(key: string): boolean {
  return FRAMEWORK_KEY.test(key) && (!/^kafka\.(?!streams\.)/.test(key) || key === "kafka.acks");
}

function asProperty(variable: Setting): Setting {
  const key = plainKey(variable.key).toLowerCase().replace(/_+/g, ".");
  return { ...variable, key, spelling: variable.spelling ?? variable.key };
}

function declareVariables(name: string, settings: readonly Setting[]): Declaration | undefined {
  const sends = settings.filter(({ key }) => MAY_SEND.test(key));
  const first = settings.find(({ key }) => looksDeciding(key) || /enable\.idempotence$/.test(key)) ?? sends[0];
  if (!first) return undefined;
  try {
    const { producers = [], topics = [], ...rest } = declareProfile(first.file, name, settings, true);
    return {
      ...rest,
      producers: producers.flatMap((producer) => asDeployed(name, producer, sends)),
      topics: topics.filter(({ place }) => place),
    };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const advice = "give the variable a literal value, or leave the file out with --exclude";
    return { unread: [{ ...placeOfTree(first), ...error.place, reason: error.reason, advice }], warnings: [] };
  }
}

/** What the variables leave open is up to the application's files, so no default applies. */
function asDeployed(name: string, producer: ProducerDeclaration, sends: readonly Setting[]): ProducerDeclaration[] {
  const { client, values, tuning, runtime, library, configures, deployed = "name" } = producer;
  const stated = Object.values(values).some(placeOf) ? [{ client, values, tuning, runtime }] : [];
  if (values.acks) return stated;
  if (!library || !configures) return producer.unsettled ? [{ ...producer, configures: undefined }] : stated;
  // A transactional binder ignores what a file gives a binding by name.
  const isTransactional = sends.some(({ key }) => /transaction[.-]?id[.-]?prefix$/i.test(key));
  const channel = (!isTransactional && configures.channel) || "";
  const at = sends.find(({ key }) => key.includes(`.${channel.split(" ")[0]}`)) ?? sends[0];
  const unsettled = {
    ...placeOfTree(at),
    reason: `${name} sends to a channel whose acks neither its variables nor an application's file set, and it may default to 1`,
    advice: `set ${ACKS_VARIABLE[library]}=all, check the application's configuration with this file, or give --acks`,
  };
  return [...stated, { client, values: {}, runtime, library, unsettled, channel, deployed }];
}

const OPTION = /(?:^|[\s"'])-D([\w.[\]-]{1,300})=["']?([^\s"']*)/g;

function systemProperties(variable: Setting): Setting[] {
  if (!JVM_OPTIONS.test(variable.key)) return [];
  return [...variable.text.matchAll(OPTION)].map(([, key, text]) => ({
    key: plainKey(key),
    text,
    variable: variable.key,
    ...placeOfTree(variable),
  }));
}

function inlineJson(variable: Setting): Setting[] {
  if (variable.key !== INLINE_JSON) return [];
  const flatten = (json: Json | undefined, key: string): Setting[] => {
    if (json?.kind === "text") return [{ key: plainKey(key), text: json.text, ...placeOfTree(variable) }];
    if (json?.kind !== "map") return [];
    return [...json.fields].flatMap(([name, child]) => flatten(child, key === "" ? name : `${key}.${name}`));
  };
  return flatten(parseJson(variable).root, "");
}
