import type { Unread } from "../../configuration.ts";
import { combine } from "../../declaration.ts";
import { hasSign } from "../concerns.ts";
import { readCommands } from "../shell/commands.ts";
import type { Setting } from "../yaml/settings.ts";
import { placeOfTree } from "../yaml/tree.ts";
import { declareApplication, otherVariables } from "./application.ts";
import type { Container, ContainerReading } from "./container.ts";
import { type Image, imageOf } from "./images.ts";
import { type Script, type Step, scriptOf } from "./script.ts";
import { readServer } from "./server.ts";
import { isWorkerImage, readWorker } from "./worker.ts";

export type { Container, ContainerReading, Found, Mount, MountedFile, Server, Word } from "./container.ts";

const SERVER_VARIABLE = /^KAFKA_(CFG_)?(PROCESS_ROLES|(ADVERTISED_)?LISTENERS|ADVERTISED_HOST_NAME)$/;
const NODE_VARIABLE = /^KAFKA_(CFG_)?((BROKER|NODE)_ID|ZOOKEEPER_CONNECT|DEFAULT_REPLICATION_FACTOR)$/;
const STARTS_SERVER = /kafka\/docker\/run|kafka\/run\.sh|kafka-server-start|start-kafka|kafka_run\.sh|\bkafka\.Kafka\b/;
const RUNS_TOOL = /kafka-(topics|console|configs|acls|producer|consumer)|zookeeper-server|connect-|\bcub\b|\bsleep\b/;
/** Kafka itself, in a stranger's packaging. */
const KAFKA_IMAGE = /(^|\/)(kafka(-kraft|-native|-broker)?|kubernetes-kafka|fast-data-dev)$/;
const LOOKALIKE = /(^|\/)(redpanda|automq|bufstream|tansu|warpstream_agent|eventhubs-emulator)$/;
/** Bitnami's libraries only define functions, and its chart's init containers and jobs load them. */
const LIBRARY = /^\/opt\/bitnami\/scripts\/lib\w+\.sh$/;
const KNOWN_PROGRAM = /^((kafka|zookeeper|connect)[-_]|schema-registry|ksql)/;

/** What one container says of Kafka. One that has nothing to do with it declares nothing. */
export async function readContainer(container: Container): Promise<ContainerReading> {
  const image = imageOf(container);
  const script = await scriptOf(container);
  const commands = script.sources.map((source) => readCommands(source, source.line));
  const scripts = script.sources.slice(1).flatMap(({ file, isWhole }) => (isWhole ? file : []));
  const ran = [...commands, { covers: scripts, warnings: [] }];
  if (LOOKALIKE.test(image.repository)) {
    const reason = `${container.name} speaks Kafka's protocol, but is not Kafka and does not replicate as Kafka does`;
    const advice = "isrcheck cannot judge it; leave this file out with --exclude";
    return { unread: [{ ...placeOfTree(container.image ?? container), reason, advice }], warnings: [] };
  }
  // An env_file that services share gives a broker a worker's variables too.
  if (runsServer(container, image, script) && !isWorkerImage(image)) {
    const reading = await readServer(container, image, script);
    return { ...combine([reading, ...ran]), server: reading.server };
  }
  const variables = [...container.variables.values()];
  const worker = await readWorker(container, image, script);
  const client = worker ?? declareApplication(container.name, variables);
  const left = worker || hasKafka(image) ? [] : otherVariables(variables, client !== undefined);
  const others = commands.flatMap(({ others }, at) => others.map((args) => ({ file: script.sources[at].file, args })));
  const missed = missedSetting(container, script, others, left);
  const unread = missed ?? (hasKafka(image) ? hiddenScript(container, script) : undefined);
  return combine([...(client ? [client] : []), ...ran, { unread: unread && [unread], warnings: [] }]);
}

function hasKafka({ vendor, repository }: Image): boolean {
  return vendor !== undefined || KAFKA_IMAGE.test(repository);
}

/** A deciding setting, in a command or a variable that no reader took. */
function missedSetting(
  { name, image, variables }: Container,
  { sources }: Script,
  commands: readonly Pick<Step, "file" | "args">[],
  left: readonly Setting[],
): Unread | undefined {
  // The commands of a quoted script are listed by themselves too.
  const words = commands.flatMap(({ file, args }) =>
    args.flatMap((arg) => (/kafka-[\w.-]+\s/.test(arg.text) ? [] : { ...arg, file })),
  );
  const unused = left.filter(({ key }) => !sources.some(({ text }) => text.includes(key)));
  const settings = unused.map((one) => ({ ...one, text: `${one.key}=${one.text}` }));
  const all = [image?.text, ...variables.keys(), ...[...variables.values(), ...sources].map(({ text }) => text)];
  const context = /kafka|bootstrap/i.test(all.join()) ? "# kafka\n" : "";
  const mention = [...words, ...settings].find(({ text }) => hasSign({ file: "", text: context + text }));
  const reason = `${name} has a Kafka setting in a form that is not read`;
  const advice = "check the settings that it ends up with, and leave this file out with --exclude";
  return mention && { ...placeOfTree(mention), reason, advice };
}

/** With Kafka's tools at hand, a script can create any topic, or start a broker. */
function hiddenScript({ name }: Container, { unseen, steps }: Script): Unread | undefined {
  const isOwn = ({ program, args: [{ text }] }: Step): boolean =>
    /^(?!(\/usr)?\/s?bin\/[\w-]+$)[\w.-]*\/[\w./-]+$|\.sh$/.test(text) &&
    !KNOWN_PROGRAM.test(program) &&
    !LIBRARY.test(text);
  const hidden = unseen ?? steps.find(isOwn);
  const reason = `${name} has Kafka's tools, and runs a script that is not among the inputs`;
  const advice = "mount the script from beside this file, or leave this file out with --exclude";
  return hidden && { ...placeOfTree(hidden), reason, advice };
}

/** Clients borrow the broker's image for its tools, and often its variables too. */
function runsServer({ name, variables, isBuilt }: Container, image: Image, script: Script): boolean {
  const words = script.steps.flatMap(({ args }) => args.map(({ text }) => text)).join(" ");
  const names = [...variables.keys()];
  const listens = names.some((key) => SERVER_VARIABLE.test(key));
  const hasIdentity = names.some((key) => NODE_VARIABLE.test(key));
  const isKafka = hasKafka(image) || (isBuilt === true && /^kafka[-_]?\d*$/.test(name));
  // Every image of Confluent's and of Bitnami's has a script of this name.
  const startsImage = /confluent\/docker\/(run|launch)|(^| )\/run\.sh/.test(words);
  if (STARTS_SERVER.test(words) || (startsImage && (isKafka || listens))) return true;
  if (words !== "") return listens && (!RUNS_TOOL.test(words) || Boolean(script.unseen)) && (isKafka || hasIdentity);
  return isKafka ? image.vendor !== "strimzi" : listens && hasIdentity;
}
