// Many topics, in many files or in one, and many rules about them.

import { listing, times } from "../inputs.ts";
import type { Job } from "../process.ts";
import type { Case, Cases } from "./case.ts";

const terraform = (index: number): string => `resource "kafka_topic" "t${index}" {
  name = "t${index}"
  replication_factor = var.copies
  config = { "min.insync.replicas" = "2" }
}
`;
const VARIABLES = { "variables.tf": 'variable "copies" { default = 3 }\n' };

const strimzi = (name: string | number): string => `---
apiVersion: kafka.strimzi.io/v1beta2
kind: KafkaTopic
metadata: {name: t${name}}
spec: {replicas: 3, config: {min.insync.replicas: 2}}
`;

const create = (index: number): string =>
  `kafka-topics.sh --bootstrap-server a:9092 --create --topic t${index} --replication-factor 3 --config min.insync.replicas=2\n`;

function fileEach(count: number, extension: string, text: (index: number) => string): Record<string, string> {
  return Object.fromEntries(times(count, (index) => [`${index}.${extension}`, text(index)]));
}

/** `check` adds a search that takes as long at every size, and would flatter the ratio. */
function explaining(
  sizes: readonly number[],
  unit: string,
  files: (size: number) => Job["files"],
  ...flags: string[]
): Case {
  return { sizes, unit, job: (size) => ({ args: ["explain", ".", ...flags], files: files(size) }) };
}

function policy(section: string, rule: (index: number) => string, more?: (size: number) => Job["files"]): Case {
  return explaining([100, 1000, 10_000], "rules and topics", (size) => ({
    ...listing(size),
    ...more?.(size),
    "isrcheck.yaml": `schema: 1\n${section}:\n${times(size, (index) => `  - {${rule(index)}}\n`).join("")}`,
  }));
}

const [FILES, IN_ONE_FILE, TOPICS] = [
  [50, 500, 5000],
  [2000, 20_000],
  [20_000, 200_000],
];

export const CONFIGURATION_CASES: Cases = {
  "terraform-folder": explaining(FILES, "files", (size) => ({ ...VARIABLES, ...fileEach(size, "tf", terraform) })),
  "terraform-file": explaining(IN_ONE_FILE, "topics", (size) => ({
    ...VARIABLES,
    "main.tf": times(size, terraform).join(""),
  })),
  "kubernetes-folder": explaining(FILES, "files", (size) => fileEach(size, "yaml", strimzi)),
  "kubernetes-file": explaining(IN_ONE_FILE, "topics", (size) => ({ "topics.yaml": times(size, strimzi).join("") })),
  "shell-script": explaining(IN_ONE_FILE, "commands", (size) => ({ "topics.sh": times(size, create).join("") })),
  "policy-names": policy("topics", (index) => `match: s-${index}.events, writable-with: 1`),
  "policy-globs": policy("topics", (index) => `match: "*-${index}.{events,logs}", writable-with: 1`),
  "policy-waivers": policy("waivers", (index) => `match: "s-${index}.*", concern: durability, reason: known`),
  // Each reason makes a group of its own, which only `check` judges.
  "policy-reasons": {
    sizes: [400, 4000],
    unit: "waivers and topics",
    job: (size) => ({
      args: ["check", ".", "--runs", "2"],
      files: {
        ...listing(size, 1, [
          [3, "min.insync.replicas=2,unclean.leader.election.enable=false"],
          [3, "min.insync.replicas=1,unclean.leader.election.enable=false"],
        ]),
        "isrcheck.yaml": `schema: 1\nwaivers:\n${times(size, (index) => `  - {match: "s-${index}.*", concern: durability, reason: r${index}}\n`).join("")}`,
      },
    }),
  },
  "policy-producers": policy(
    "topics",
    (index) => `match: "s-${index}.*", producers: ${index}.properties`,
    (size) => fileEach(size, "properties", () => "bootstrap.servers=a:9092\nacks=all\n"),
  ),
  // The longest names that Kafka allows. Only the last matches, and only after every star has been tried.
  "glob-stars": {
    sizes: [12, 120],
    unit: "stars",
    job: (size) => ({
      args: ["explain", ".", "--topic", `${"*a".repeat(size)}b`],
      files: {
        "topics.yaml": times(100, (index) => strimzi(`${"a".repeat(245)}${index < 99 ? index : "b"}`)).join(""),
      },
    }),
  },
  "explain-text": explaining(TOPICS, "topics", listing),
  "explain-json": explaining(TOPICS, "topics", listing, "--format", "json"),
};
