// What the safe samples share.
import { stringify } from "yaml";

export const SAFE = {
  "default.replication.factor": "3",
  "min.insync.replicas": "2",
  "unclean.leader.election.enable": "false",
  "offsets.topic.replication.factor": "3",
  "transaction.state.log.replication.factor": "3",
  "transaction.state.log.min.isr": "2",
};

export const yaml = (...documents) =>
  documents.map((one) => stringify(one, { aliasDuplicateObjects: false })).join("---\n");
export const lines = (settings) =>
  Object.entries(settings)
    .map(([key, value]) => `${key}=${value}\n`)
    .join("");
export const variable = (key) => `KAFKA_${key.toUpperCase().replaceAll(".", "_")}`;
export const variables = (settings) =>
  Object.fromEntries(Object.entries(settings).map(([key, value]) => [variable(key), value]));
export const without = (key) => Object.fromEntries(Object.entries(SAFE).filter(([other]) => other !== key));

export const NODE = {
  "process.roles": "broker,controller",
  "controller.quorum.voters": "1@k1:9093,2@k2:9093,3@k3:9093",
};
export const server = (id, settings = {}) => lines({ "node.id": id, ...NODE, ...SAFE, ...settings });
export const SERVERS = { "k1.properties": server(1), "k2.properties": server(2), "k3.properties": server(3) };

export function create(more = "", name = "orders") {
  const given = more.replace(/^--config |=.*/g, "");
  const safe = ["min.insync.replicas", "unclean.leader.election.enable"].flatMap((key) =>
    key === given ? [] : `--config ${key}=${SAFE[key]}`,
  );
  return `kafka-topics.sh --bootstrap-server k1:9092 --create --topic ${name} --replication-factor 3 ${safe.join(" ")} ${more}\n`;
}
