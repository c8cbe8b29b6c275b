// An application's code, configuration, build and deployment are separate files, and each leaves something to the others.

import { sep } from "node:path";
import type { Unread } from "../../configuration.ts";
import type { Input, ProducerDeclaration, ProfileChoice, Reading } from "../../declaration.ts";
import { distinct } from "../../distinct.ts";
import { type Client, isOldBinder } from "../../libraries.ts";
import { Overrides } from "../spring/overrides.ts";
import { asBuild, type Build, buildsOf, oldBinder, oldClient, usesKafkaBinder, type Version } from "./build.ts";
import { cloudStreamFolder, withoutConfiguredChannels } from "./channels.ts";

const OLD_BINDER = {
  reason:
    "this build has a Cloud Stream Kafka binder from before 3.0.8, which creates topics with one replica unless told otherwise",
  advice:
    "set spring.cloud.stream.kafka.binder.replication-factor, or auto-create-topics=false, in the application's file, or leave this file out with --exclude",
};
const OLD_BINDER_CLIENT = {
  reason:
    "--client names a Cloud Stream binder from before 3.0.8, which creates topics with one replica unless told otherwise",
  advice:
    "check the application's file with spring.cloud.stream.kafka.binder.replication-factor, or auto-create-topics=false, set in it",
};
const OLD_STREAMS = {
  reason:
    "this build has Kafka Streams from before 3.0, which creates its topics with one replica unless told otherwise",
  advice: "set Streams' replication.factor to a number of replicas, or leave this file out with --exclude",
};

/** Gathers what the files of a run show of its applications, to settle each one's reading in the light of the others. */
export class Modules {
  readonly #builds: Build[] = [];
  /** The folders that have configuration of Cloud Stream's. */
  readonly #configured: string[] = [];
  readonly #overrides = new Overrides();

  note(input: Input): void {
    this.#overrides.note(input);
    const build = asBuild(input);
    if (build) this.#builds.push(build);
    const folder = cloudStreamFolder(input);
    if (folder) this.#configured.push(folder);
  }

  profileChoices(): ProfileChoice[] {
    return this.#overrides.profileChoices();
  }

  settle(readings: readonly Reading[], given: Client | undefined): Reading[] {
    const bound = this.#builds.filter(usesKafkaBinder);
    const folders = [...this.#configured, ...bound.map(({ folder }) => folder)];
    const unread: Unread[] = [];
    const block = (version: Version | undefined, why: typeof OLD_BINDER): void => {
      if (version) unread.push({ file: version.file, line: version.line, ...why });
    };
    const settled = withoutConfiguredChannels(readings, folders).map((reading) => {
      const { topics, producers, covers = [] } = reading.declaration;
      if (!topics?.length && !producers?.length) return reading;
      unread.push(...this.#overrides.weakening([reading.file, ...covers]));
      const builds = buildsOf(reading.file, this.#builds);
      const client = oldClient(builds);
      if (topics?.some(({ ofBinder }) => ofBinder)) block(oldBinder(builds), OLD_BINDER);
      if (topics?.some(({ ofStreams, takesDefaultFactor }) => ofStreams && takesDefaultFactor))
        block(client, OLD_STREAMS);
      const declaration = {
        ...reading.declaration,
        topics: topics?.filter(({ ofBinder }) => !ofBinder),
        producers: client ? producers?.map((producer) => withOldClient(producer, client)) : producers,
      };
      return { ...reading, declaration };
    });
    // A binder needs no configuration at all.
    for (const { file, folder } of bound) {
      if (this.#configured.some((other) => (other + sep).startsWith(folder + sep))) continue;
      block(oldBinder(buildsOf(file, this.#builds)), OLD_BINDER);
    }
    if (given && isOldBinder(given))
      unread.push(...this.#takingBinderFactor(readings).map(({ file }) => ({ file, ...OLD_BINDER_CLIENT })));
    const blocked = distinct(unread).map((one) => ({
      file: one.file,
      named: false,
      declaration: { unread: [one], warnings: [] },
    }));
    return [...settled, ...blocked];
  }

  /** With no configuration of Cloud Stream's in sight, nothing sets the factor, and the first input stands for that. */
  #takingBinderFactor(readings: readonly Reading[]): Reading[] {
    const taking = readings.filter(({ declaration }) => declaration.topics?.some(({ ofBinder }) => ofBinder));
    return taking.length + this.#configured.length > 0 ? taking : readings.slice(0, 1);
  }
}

function withOldClient(producer: ProducerDeclaration, { file, line }: Version): ProducerDeclaration {
  const { values, library, unsettled, runtime = "jvm", client } = producer;
  if (values.acks || values.idempotence?.value || library || unsettled || runtime !== "jvm") return producer;
  const reason = `${client} does not set acks, and this build has a Java client from before 3.0, where it defaults to 1`;
  const advice = "set acks, or give --client java@VERSION";
  return { ...producer, library: "java", unsettled: { file, line, reason, advice } };
}
