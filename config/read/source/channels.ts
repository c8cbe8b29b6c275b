// Frameworks whose default acks may be 1 let code send through a channel that no configuration file names.

import { dirname, resolve, sep } from "node:path";
import type { Input, ProducerDeclaration, Reading } from "../../declaration.ts";
import { OTHER_BINDER } from "../spring/cloud-stream.ts";
import { lineAt } from "../text.ts";
import { withoutComments } from "./tokens.ts";

const FRAMEWORKS = [
  {
    library: "smallrye",
    mark: /microprofile\.reactive\.messaging|smallrye\.reactive\.messaging/,
    sends: /@Outgoing\s*\(([^()]{1,200})\)|@Channel\s*\(([^()]{1,200})\)(?=[^;<]{0,300}Emitter\b)/g,
  },
  {
    library: "spring-cloud-stream",
    mark: /springframework\.cloud\.stream\.function/,
    sends: /[bB]ridge\s*\.\s*send\s*\(([^,]{1,200}),/g,
  },
  {
    library: "spring-cloud-stream",
    mark: /springframework\.cloud\.stream\.annotation/,
    sends: /@Output\s*\(([^()]{1,200})\)|@EnableBinding\s*\([^()]{0,200}\b(Source|Processor)\b/g,
  },
] as const;

const ACKS_KEY = {
  smallrye: "mp.messaging.outgoing.CHANNEL.acks",
  "spring-cloud-stream": "spring.cloud.stream.kafka.binder.required-acks",
};

/** A producer for each channel that JVM code sends to. `code` has no comments. */
export function channelsInCode(file: string, code: string): ProducerDeclaration[] {
  return FRAMEWORKS.filter(({ mark }) => mark.test(code)).flatMap(({ library, sends }) =>
    [...code.matchAll(sends)].flatMap((match) => {
      const given = match[1] ?? match[2];
      const literal = /^\s*(?:value\s*=\s*)?"([\w.-]+)"\s*$/.exec(given)?.[1];
      const channel = literal ?? (/^(Source|Processor)$/.test(given) ? "output" : "");
      // A channel that the same code consumes stays in memory.
      if (channel && code.includes(`@Incoming("${channel}")`)) return [];
      return channelAt({ file, text: code }, match.index, library, channel);
    }),
  );
}

function channelAt(
  { file, text }: Input,
  at: number,
  library: keyof typeof ACKS_KEY,
  channel: string,
): ProducerDeclaration {
  const line = lineAt(text, at);
  const reason = "source code sends to a channel that no configuration is seen to name, and its acks may default to 1";
  const advice = `set ${ACKS_KEY[library]}, or give --acks; if it does not lead to Kafka, leave this file out with --exclude`;
  const unsettled = { file, line, reason, advice };
  return { client: `${file} (line ${line})`, library, runtime: "jvm", values: {}, unsettled, channel };
}

const JAVA_BEAN =
  /@Bean\b[^;{=<]{0,200}?\b(?:Supplier|(?:Bi)?Function|UnaryOperator)\s*(<[^;{(]{1,300}>)\s*(\w+)\s*\(/g;
const KOTLIN_BEAN =
  /@Bean\b[^;{=<]{0,200}?\bfun\s+(\w+)\s*\([^()]{0,300}\)\s*[:=]\s*((?:Supplier|(?:Bi)?Function)\b|\([^()]{0,200}\)\s*->)([^={]{0,200})/g;
const COMPONENT =
  /@(?:Component|Service)\b(?:\s*\(\s*"(\w+)"\s*\))?[^;{]{0,200}?\bclass\s+(\w+)[^;{]{0,300}?(?:\bimplements|[>)\w]\s*:)\s+(?:Supplier|(?:Bi)?Function|UnaryOperator)\s*(<[^;{]{1,300}>)\s*\{/g;

/** Cloud Stream binds what a function bean returns to NAME-out-0. Nothing in the code shows that Cloud Stream is there. */
export function functionBeans({ file, text }: Input): ProducerDeclaration[] {
  if (!/\.(java|kt|groovy)$/i.test(file) || !/@(Bean|PollableBean|Component|Service)\b/.test(text)) return [];
  const code = withoutComments(text, "slash").replaceAll("@PollableBean", "@Bean");
  const beans = [
    ...[...code.matchAll(JAVA_BEAN)].map(({ index, 1: type, 2: name }) => ({ index, name, type })),
    ...[...code.matchAll(KOTLIN_BEAN)].map(({ index, 1: name, 3: type }) => ({ index, name, type })),
    ...[...code.matchAll(COMPONENT)].map(({ index, 1: given, 2: own, 3: type }) => ({
      index,
      name: given ?? own[0].toLowerCase() + own.slice(1),
      type,
    })),
  ];
  return beans
    .filter(({ type }) => !/\b(Void|Unit)[>\s]*$|\bK(Stream|Table)\b/.test(type))
    .map(({ index, name }) => ({
      ...channelAt({ file, text: code }, index, "spring-cloud-stream", `${name}-out-0`),
      isBean: true,
    }));
}

/** The folder in which an application's configuration shows Cloud Stream to be used with Kafka. */
export function cloudStreamFolder({ file, text }: Input): string | undefined {
  const isUsed =
    /\.(ya?ml|properties)$/.test(file) && /^spring\b/m.test(text) && /cloud\.stream\b|^ +stream[:.]/m.test(text);
  const isKafka = isUsed && (/kafka/i.test(text) || !OTHER_BINDER.test(text));
  return isKafka ? (moduleOf(file) ?? dirname(resolve(file))) : undefined;
}

/** Maven and Gradle keep a module's code and configuration under its src folder. */
const moduleOf = (file: string): string | undefined => /^(.*)[\\/]src[\\/]/.exec(resolve(file))?.[1];

const isTest = (file: string): boolean => /[\\/]src[\\/]test[\\/]/.test(resolve(file));

/** A variable's name keeps only the words of a channel's. */
const wordsOf = (name: string): string =>
  `${
    name
      .toLowerCase()
      .match(/[a-z\d]+/g)
      ?.join(" ") ?? ""
  } `;

/**
 * Drops the channels of code and containers that a configuration declares, by name or through settings that all share,
 * and the function beans outside `streamFolders`.
 */
export function withoutConfiguredChannels(readings: readonly Reading[], streamFolders: readonly string[]): Reading[] {
  const configured = readings.flatMap(({ file, declaration: { producers = [] } }) =>
    producers.flatMap(({ configures }) =>
      configures ? { ...configures, module: moduleOf(file), folder: dirname(resolve(file)), isTest: isTest(file) } : [],
    ),
  );
  const isConfigured = (file: string, { library, channel, deployed }: ProducerDeclaration): boolean => {
    if (channel === undefined) return false;
    const own = configured.filter((one) => one.library === library && (!one.isTest || isTest(file)));
    if (!deployed) return own.some((one) => one.module === moduleOf(file) && (one.isShared || one.channel === channel));
    if (deployed === "binder") return own.length + streamFolders.length > 0;
    const words = wordsOf(channel);
    const isNamed = (name: string): boolean => (deployed === "key" ? words.startsWith(name) : words === name);
    // Nothing shows which application an image holds, so each of them must answer for the channel.
    const answers = own.filter((one) => one.isShared || (one.channel && isNamed(wordsOf(one.channel))));
    const answering = new Set(answers.map(({ folder }) => folder));
    return own.length > 0 && own.every(({ folder }) => answering.has(folder));
  };
  return readings.map((reading) => {
    const isBound = (): boolean => streamFolders.some((folder) => resolve(reading.file).startsWith(folder + sep));
    const producers = reading.declaration.producers?.filter(
      (producer) => (!producer.isBean || isBound()) && !isConfigured(reading.file, producer),
    );
    return producers ? { ...reading, declaration: { ...reading.declaration, producers } } : reading;
  });
}
