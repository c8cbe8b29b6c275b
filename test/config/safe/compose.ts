import { create, NODE, SAFE, variable, variables, without, yaml } from "./parts.ts";

const service = (id, settings = SAFE, more = {}) => ({
  image: "apache/kafka:4.2.0",
  environment: variables({
    "node.id": `${id}`,
    ...NODE,
    listeners: "PLAINTEXT://:9092,CONTROLLER://:9093",
    ...settings,
  }),
  ...more,
});
const project = (services = {}, more = {}) =>
  yaml({ services: { k1: service(1), k2: service(2), k3: service(3), ...services }, ...more });
const override = (key, value) => yaml({ services: { k2: { environment: [`${variable(key)}=${value}`] } } });

export const compose = {
  files: { "compose.yaml": project() },
  broker: {
    "an override file": (key, value) => ({ "compose.override.yaml": override(key, value) }),
    "an override file of the other name": (key, value) => ({ "docker-compose.override.yml": override(key, value) }),
    "a file for -f": (key, value) => ({ "compose.prod.yaml": override(key, value) }),
    COMPOSE_FILE: (key, value) => ({ ".env": "COMPOSE_FILE=compose.yaml:x/p.yml\n", "x/p.yml": override(key, value) }),
    "a variable in .env": (key, value) => ({
      "compose.yaml": project({ k1: service(1, { ...SAFE, [key]: `\${TUNED:-${SAFE[key]}}` }) }),
      ".env": `TUNED=${value}\n`,
    }),
    env_file: (key, value) => ({
      "compose.yaml": project({ k3: service(3, without(key), { env_file: "k3.env" }) }),
      "k3.env": `${variable(key)}=${value}\n`,
    }),
    extends: (key, value) => ({
      "compose.yaml": project({ k2: service(2, without(key), { extends: { file: "common.yml", service: "k2" } }) }),
      "common.yml": override(key, value),
    }),
    include: (key, value) => ({
      "compose.yaml": project({}, { include: ["more/k4.yml"] }),
      "more/k4.yml": yaml({ services: { k4: service(4, { ...SAFE, [key]: value }) } }),
    }),
    "a profile": (key, value) => ({
      "compose.yaml": project({
        k4: service(4, { ...SAFE, [key]: value }, { profiles: ["big"] }),
      }),
      ".env": "COMPOSE_PROFILES=big\n",
    }),
    "a start command": (key, value) => ({
      "compose.yaml": project({
        k1: service(1, SAFE, { command: `kafka-server-start.sh /k.properties --override ${key}=${value}` }),
      }),
    }),
  },
  topic: {
    "an init container": (key, value) => ({
      "compose.yaml": project({
        init: { image: "apache/kafka:4.2.0", command: ["sh", "-c", create(`--config ${key}=${value}`)] },
      }),
    }),
  },
  producer: {
    "an application's variable": (_, value) => ({
      "compose.yaml": project({ app: { image: "shop", environment: { SPRING_KAFKA_PRODUCER_ACKS: value } } }),
    }),
    "an unknown application's variable": (_, value) => ({
      "compose.yaml": project({ app: { image: "shop", environment: { KAFKA_PRODUCER_ACKS: value } } }),
    }),
  },
};
