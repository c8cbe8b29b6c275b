import { create, NODE, SAFE, variable, variables, without, yaml } from "./parts.ts";

const env = (settings) => Object.entries(variables(settings)).map(([name, value]) => ({ name, value }));
const pods = (kind, container, spec = {}) => ({
  apiVersion: kind === "Job" ? "batch/v1" : "apps/v1",
  kind,
  metadata: { name: kind.toLowerCase() },
  spec: { ...spec, template: { spec: { containers: [{ name: "kafka", image: "apache/kafka:4.2.0", ...container }] } } },
});
const statefulSet = (settings = SAFE, { env: more = [], ...container } = {}) =>
  pods(
    "StatefulSet",
    {
      env: [...env({ ...NODE, "log.dirs": "/data/kafka", ...settings }), ...more],
      volumeMounts: [{ name: "data", mountPath: "/data" }],
      ...container,
    },
    {
      replicas: 3,
      selector: { matchLabels: { app: "kafka" } },
      volumeClaimTemplates: [{ metadata: { name: "data" } }],
    },
  );
const configMap = (data) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "tuning" }, data });

export const kubernetes = {
  files: { "kafka.yaml": yaml(statefulSet()) },
  broker: {
    "a repeated variable": (key, value) => ({ "kafka.yaml": yaml(statefulSet(SAFE, { env: env({ [key]: value }) })) }),
    envFrom: (key, value) => ({
      "kafka.yaml": yaml(statefulSet(without(key), { envFrom: [{ configMapRef: { name: "tuning" } }] })),
      "tuning.yaml": yaml(configMap(variables({ [key]: value }))),
    }),
    valueFrom: (key, value) => ({
      "kafka.yaml": yaml(
        configMap({ tuned: value }),
        statefulSet(SAFE, {
          env: [{ name: variable(key), valueFrom: { configMapKeyRef: { name: "tuning", key: "tuned" } } }],
        }),
      ),
    }),
    "a Secret that is not shown": (key) => ({
      "kafka.yaml": yaml(
        statefulSet(SAFE, { env: [{ name: variable(key), valueFrom: { secretKeyRef: { name: "s", key: "k" } } }] }),
      ),
    }),
    "a start command": (key, value) => ({
      "kafka.yaml": yaml(
        statefulSet(SAFE, { command: ["kafka-server-start.sh", "/k.properties", "--override", `${key}=${value}`] }),
      ),
    }),
  },
  topic: {
    "a Job": (key, value) => ({
      "job.yaml": yaml(pods("Job", { command: ["sh", "-c", create(`--config ${key}=${value}`)] })),
    }),
  },
};
