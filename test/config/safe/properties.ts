import { SERVERS, server, variable, yaml } from "./parts.ts";

export const properties = {
  files: { ...SERVERS, "producer.properties": "bootstrap.servers=k1:9092\nacks=all\n" },
  broker: {
    "a later line": (key, value) => ({ "k2.properties": `${server(2)}${key}=${value}\n` }),
    "another separator": (key, value) => ({ "k3.properties": `${server(3)}  ${key} : ${value}\n` }),
    "a continued line": (key, value) => ({ "k1.properties": `${server(1)}${key}=\\\n  ${value}\n` }),
    "one more broker": (key, value) => ({ "more/k4.conf": server(4, { [key]: value }) }),
    "a Dockerfile": (key, value) => ({ Dockerfile: `FROM apache/kafka:4.2.0\nENV ${variable(key)} ${value}\n` }),
    "a start script": (key, value) => ({
      "start.sh": `#!/bin/sh\nkafka-server-start.sh k1.properties --override ${key}=${value}\n`,
    }),
    "a service unit": (key, value) => ({ "kafka.service": `[Service]\nEnvironment=${variable(key)}=${value}\n` }),
    "Ansible's variables": (key, value) => ({ "group_vars/all.yml": yaml({ custom_properties: { [key]: value } }) }),
  },
  producer: {
    "a second producer": (key, value) => ({ "audit.properties": `bootstrap.servers=k1:9092\n${key}=${value}\n` }),
    Java: (_, value) => ({ "P.java": `class P { void f() { props.put(ProducerConfig.ACKS_CONFIG, "${value}"); } }\n` }),
    Python: (key, value) => ({ "p.py": `from confluent_kafka import Producer\nProducer({"${key}": ${value}})\n` }),
    "a connector": (key, value) => ({ "c.json": JSON.stringify({ config: { [`producer.override.${key}`]: value } }) }),
  },
};
