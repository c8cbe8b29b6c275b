const TOPIC = { "min.insync.replicas": '"2"', "unclean.leader.election.enable": '"false"' };
const map = (settings) =>
  `{\n${Object.entries(settings)
    .map(([key, value]) => `    "${key}" = ${value}\n`)
    .join("")}  }`;
const tfTopic = (name, config, more = "") =>
  `resource "kafka_topic" "${name}" {\n${more}  name = "${name}"\n  replication_factor = 3\n  config = ${config}\n}\n`;
const tuned = (key, value) => map({ ...TOPIC, [key]: value });
const withVariable = (key) =>
  `variable "tuned" {\n  default = ${TOPIC[key]}\n}\n${tfTopic("orders", tuned(key, "var.tuned"))}`;

export const terraform = {
  files: { "main.tf": tfTopic("orders", map(TOPIC)) },
  topic: {
    "an override file": (key, value) => ({
      "main_override.tf": `resource "kafka_topic" "orders" {\n  config = ${tuned(key, value)}\n}\n`,
    }),
    "terraform.tfvars": (key, value) => ({ "main.tf": withVariable(key), "terraform.tfvars": `tuned = "${value}"\n` }),
    "a file for -var-file": (key, value) => ({ "main.tf": withVariable(key), "prod.tfvars": `tuned = "${value}"\n` }),
    "a file for -var-file in a subfolder": (key, value) => ({
      "main.tf": withVariable(key),
      "env/prod.tfvars": `tuned = "${value}"\n`,
    }),
    "a function": (key, value) => ({ "main.tf": tfTopic("orders", `merge(${map(TOPIC)}, ${map({ [key]: value })})`) }),
    for_each: (key, value) => ({
      "more.tf": tfTopic("more", tuned(key, "each.value"), `  for_each = { a = "${value}" }\n`),
    }),
    "a local module": (key, value) => ({
      "use.tf": `module "m" {\n  source = "./m"\n  tuned = "${value}"\n}\n`,
      "m/main.tf": withVariable(key),
    }),
    "a remote module": (key, value) => ({
      "use.tf": `module "m" {\n  source = "example/topics/any"\n  config = ${tuned(key, value)}\n}\n`,
    }),
    "JSON syntax": (key, value) => ({
      "more.tf.json": JSON.stringify({
        resource: { kafka_topic: { more: { name: "more", replication_factor: 3, config: { [key]: value } } } },
      }),
    }),
  },
};
