import { create, lines, SAFE } from "./parts.ts";

const described = (name, settings) =>
  `Topic: ${name}\tTopicId: id-${name}\tPartitionCount: 1\tReplicationFactor: 3\tConfigs: ${lines(settings).trim().replaceAll("\n", ",")}\n` +
  `\tTopic: ${name}\tPartition: 0\tLeader: 1\tReplicas: 1,2,3\tIsr: 1,2,3\n`;
const LISTING = described("orders", { "min.insync.replicas": 2 });
const alter = (key, value) =>
  `kafka-configs.sh --bootstrap-server k1:9092 --alter --topic orders --add-config ${key}=${value}\n`;

export const listing = {
  files: { "topics.txt": LISTING },
  topic: {
    "one more topic": (key, value) => ({
      "topics.txt": LISTING + described("audit", { "min.insync.replicas": 2, [key]: value }),
    }),
    "a later listing": (key, value) => ({
      "today.txt": described("orders", { "min.insync.replicas": 2, [key]: value }),
    }),
    "kafka-configs.sh --describe": (key, value) => ({
      "configs.txt": `Dynamic configs for topic orders are:\n  ${key}=${value} sensitive=false synonyms={DYNAMIC_TOPIC_CONFIG:${key}=${value}}\n`,
    }),
    "a pasted command": (key, value) => ({ "topics.txt": `${LISTING}$ ${alter(key, value)}` }),
  },
};

const SCRIPT = `#!/bin/bash\n${create()}`;

export const script = {
  files: { "topics.sh": SCRIPT },
  topic: {
    "a later --alter": (key, value) => ({ "topics.sh": SCRIPT + alter(key, value) }),
    "another script": (key, value) => ({ "tune.sh": alter(key, value) }),
    "a variable": (key, value) => ({ "topics.sh": `TUNED=${value}\n${create(`--config ${key}=$TUNED`)}` }),
    "a variable set on one branch": (key, value) => ({
      "topics.sh": `if [ "$1" = dev ]; then\n  TUNED=${value}\nelse\n  TUNED=${SAFE[key]}\nfi\n${create(`--config ${key}=$TUNED`)}`,
    }),
    "a sourced file": (key, value) => ({
      "topics.sh": `TUNED=${SAFE[key]}\n. ./site.env\n${create(`--config ${key}=$TUNED`)}`,
      "site.env": `TUNED=${value}\n`,
    }),
    "a loop": (key, value) => ({
      "topics.sh": `${SCRIPT}for t in a b; do\n  ${create(`--config ${key}=${value}`, "$t")}done\n`,
    }),
    "docker exec": (key, value) => ({ "topics.sh": `${SCRIPT}docker exec k1 bash -c "${alter(key, value).trim()}"\n` }),
    "a Makefile": (key, value) => ({ Makefile: `tune:\n\t${alter(key, value)}` }),
  },
};
