// What each client library does when its user sets nothing. docs/producers.md gives the source of every row.

import { InputError } from "../settings/input-error.ts";
import type { Settings } from "../settings/settings.ts";
import { suggestKey } from "./read/keys/kafka-keys.ts";
import { type Values, withOrigin } from "./values.ts";

type Defaults = Partial<Pick<Settings, "acks" | "idempotence" | "retries" | "maxInFlight">>;

interface Library {
  /** Oldest first. Each row changes the one before it, from its version on. */
  readonly rows: readonly (readonly [since: string, defaults: Defaults])[];
  /** The newest version whose source was read. */
  readonly newest: string;
  /** The version taken when none is given, where that is not the newest: one still in wide use, with weaker acks. */
  readonly usual?: string;
}

const UNBOUNDED = 2 ** 31 - 1;

const JAVA: Library = {
  rows: [
    ["0.9", { acks: "1", idempotence: false, retries: 0, maxInFlight: 5 }],
    ["2.1", { retries: UNBOUNDED }],
    ["3.0", { acks: "all", idempotence: true }],
  ],
  newest: "4.4",
};
/** A bug kept these two from applying the default of idempotence (KAFKA-13598). */
const JAVA_WITHOUT_IDEMPOTENCE = ["3.0.0", "3.1.0"];

const LIBRARIES = {
  java: JAVA,
  "kafka-streams": JAVA,
  "kafka-connect": { rows: [["2.0", { acks: "all", idempotence: false, maxInFlight: 1 }]], newest: "4.4" },
  "spring-cloud-stream": {
    rows: [
      ["3.2", { acks: "1", idempotence: false }],
      ["5.0.2", { acks: "all", idempotence: true }],
    ],
    newest: "5.0.2",
    usual: "5.0.1",
  },
  smallrye: { rows: [["2.0", { acks: "1", idempotence: false, retries: UNBOUNDED }]], newest: "4" },
  librdkafka: {
    rows: [
      ["0.11", { acks: "1", idempotence: false, retries: 2, maxInFlight: 1_000_000 }],
      ["1.0", { acks: "all" }],
      ["1.5.2", { retries: UNBOUNDED }],
    ],
    newest: "2.15",
  },
  kafkajs: { rows: [["2.2", { acks: "all", idempotence: false, retries: 5, maxInFlight: UNBOUNDED }]], newest: "2.2" },
  sarama: { rows: [["1.60", { acks: "1", idempotence: false, retries: 3, maxInFlight: 5 }]], newest: "1.60" },
  "franz-go": { rows: [["1", { acks: "all", idempotence: true, retries: UNBOUNDED, maxInFlight: 5 }]], newest: "1" },
  "kafka-go": { rows: [["0.4", { acks: "0", idempotence: false, retries: 9 }]], newest: "0.4" },
  "kafka-python": {
    rows: [
      ["2.0", { acks: "1", idempotence: false, retries: 0, maxInFlight: 5 }],
      ["2.2", { retries: UNBOUNDED }],
      ["3.0", { acks: "all", idempotence: true }],
    ],
    newest: "3.0",
    usual: "2.3",
  },
  aiokafka: { rows: [["0.14", { acks: "1", idempotence: false, retries: UNBOUNDED, maxInFlight: 1 }]], newest: "0.14" },
} satisfies Record<string, Library>;

export type LibraryName = keyof typeof LIBRARIES;
const NAMES = Object.keys(LIBRARIES) as LibraryName[];

export type Runtime = "jvm" | "go" | "python" | "javascript" | "other";

/** Where each library runs. librdkafka has wrappers for the last four. */
export const LIBRARIES_OF: Record<Runtime, readonly LibraryName[]> = {
  jvm: ["java", "kafka-streams", "kafka-connect", "spring-cloud-stream", "smallrye"],
  go: ["sarama", "franz-go", "kafka-go", "librdkafka"],
  python: ["kafka-python", "aiokafka", "librdkafka"],
  javascript: ["kafkajs", "librdkafka"],
  other: ["librdkafka"],
};

/** A library at one version. */
export interface Client {
  readonly name: LibraryName;
  readonly version: string;
  /** As an origin shows it. */
  readonly label: string;
  readonly defaults: Defaults;
  /** What the user should know of the choice of version. */
  readonly note?: string;
}

/** Reads NAME or NAME@VERSION. */
export function parseClient(text: string): Client {
  const [typed, ...rest] = text.trim().toLowerCase().split("@");
  const name = NAMES.find((known) => known === typed);
  if (!name) {
    const meant = suggestKey(typed, NAMES) ?? NAMES.find((known) => typed.includes(known));
    const advice = `${meant ? `did you mean ${meant}? The` : "the"} clients are ${NAMES.join(", ")}`;
    throw new InputError(`unknown client${/^[\w./-]{1,60}$/.test(typed) ? ` "${typed}"` : ""}; ${advice}`);
  }
  const { rows, newest, usual }: Library = LIBRARIES[name];
  const given = rest.length > 0 ? rest.join("@").replace(/^v/, "") : undefined;
  const version = given ?? usual ?? newest;
  const oldest = rows[0][0];
  const known = oldest === newest ? oldest : `${oldest} to ${newest}`;
  const isBeyond = (parts: number): boolean =>
    compare(version, oldest, parts) < 0 || compare(version, newest, parts) > 0;
  if (!/^\d{1,4}(\.\d{1,4}){0,3}$/.test(version) || isBeyond(1)) {
    throw new InputError(`unknown version of ${name}; its defaults are known for ${known}, as in ${name}@${newest}`);
  }
  const applying = rows.filter(([since], index) => index === 0 || compare(version, since) >= 0);
  const defaults: Defaults = Object.assign({}, ...applying.map(([, row]) => row));
  if (LIBRARIES[name] === JAVA && JAVA_WITHOUT_IDEMPOTENCE.includes(version)) {
    Object.assign(defaults, { idempotence: false });
  }
  const unchecked = newest.includes(".") && isBeyond(2) ? `the defaults of ${name} are those of ${known}` : undefined;
  const note = given === undefined ? versionNote(name, version) : unchecked;
  return { name, version, label: rows.length > 1 ? `${name} ${version}` : name, defaults, note };
}

/** Cloud Stream's Kafka binder created topics with one replica before 3.0.8. */
export function isOldBinder({ name, version }: Client): boolean {
  return name === "spring-cloud-stream" && compare(version, "3.0.8") < 0;
}

export function defaultValues({ label, defaults }: Client): Values {
  return withOrigin(defaults, { kind: "platform", name: label });
}

function versionNote(name: LibraryName, version: string): string | undefined {
  const { rows, usual }: Library = LIBRARIES[name];
  const [change] = rows.slice(1).filter(([, { acks }]) => acks);
  if (!change) return undefined;
  const taken = `${name} is taken to be ${version}, ${usual ? "the last with acks=1" : "the newest known"}`;
  return `${taken}; acks defaults to 1 before ${change[0]} and to all from then on, so give ${name}@VERSION`;
}

/** A part that is left out counts as 0. */
function compare(a: string, b: string, parts = 4): number {
  const [left, right] = [a, b].map((version) => version.split(".").map(Number));
  return Array.from({ length: parts }, (_, at) => (left[at] ?? 0) - (right[at] ?? 0)).find(Boolean) ?? 0;
}
