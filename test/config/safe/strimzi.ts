import { SAFE, yaml } from "./parts.ts";

const resource = (kind, name, spec) => ({
  apiVersion: "kafka.strimzi.io/v1",
  kind,
  metadata: { name, labels: { "strimzi.io/cluster": "main" } },
  spec,
});
const kafka = (settings = {}, name = "main") =>
  resource("Kafka", name, {
    kafka: {
      version: "4.2.0",
      listeners: [{ name: "plain", port: 9092, type: "internal", tls: false }],
      config: { ...SAFE, ...settings },
    },
  });
const POOL = resource("KafkaNodePool", "all", {
  replicas: 3,
  roles: ["controller", "broker"],
  storage: { type: "persistent-claim", size: "1Gi" },
});
const topic = (config) => resource("KafkaTopic", "orders", { replicas: 3, config });
const STRIMZI = yaml(kafka(), POOL);

export const strimzi = {
  files: { "kafka.yaml": STRIMZI },
  broker: {
    "a second copy": (key, value) => ({ "prod/kafka.yaml": yaml(kafka({ [key]: value }), POOL) }),
    "a second cluster": (key, value) => ({ "kafka.yaml": yaml(kafka(), POOL, kafka({ [key]: value }, "other")) }),
    "an unknown resource": (key, value) => ({
      "kafka.yaml": yaml(kafka(), POOL, {
        apiVersion: "example.com/v1",
        kind: "Cluster",
        metadata: { name: "b" },
        spec: { [key]: value },
      }),
    }),
  },
  topic: {
    "an extra document": (key, value) => ({ "kafka.yaml": yaml(kafka(), POOL, topic({ [key]: value })) }),
    "a list in JSON": (key, value) => ({
      "t.json": JSON.stringify({ apiVersion: "v1", kind: "List", items: [topic({ [key]: value })] }),
    }),
    "a template": (key, value) => ({ "t.yaml.j2": yaml(topic({ [key]: value })).replace("orders", "{{ name }}") }),
  },
  producer: {
    Connect: (key, value) => ({
      "connect.yaml": yaml(
        resource("KafkaConnect", "c", {
          bootstrapServers: "main-kafka-bootstrap:9092",
          config: { [`producer.${key}`]: value },
        }),
      ),
    }),
  },
};

const overlay = (more) => ({ "prod/kustomization.yaml": yaml({ resources: ["../base"], ...more }) });
const patch = (key, value) => yaml({ ...kafka(), spec: { kafka: { config: { [key]: value } } } });
const operation = (key, value) => yaml([{ op: "replace", path: `/spec/kafka/config/${key}`, value }]);

export const kustomize = {
  files: { "base/kafka.yaml": STRIMZI, "base/kustomization.yaml": yaml({ resources: ["kafka.yaml"] }) },
  broker: {
    "a patch file": (key, value) => ({
      ...overlay({ patches: [{ path: "p.yaml" }] }),
      "prod/p.yaml": patch(key, value),
    }),
    "an inline patch": (key, value) =>
      overlay({ patches: [{ target: { kind: "Kafka" }, patch: operation(key, value) }] }),
    "a JSON patch": (key, value) => ({
      ...overlay({ patchesJson6902: [{ target: { kind: "Kafka", name: "main" }, path: "p.yaml" }] }),
      "prod/p.yaml": operation(key, value),
    }),
    "a patch in the base": (key, value) => ({
      "base/kustomization.yaml": yaml({ resources: ["kafka.yaml"], patchesStrategicMerge: [patch(key, value)] }),
    }),
    "a component": (key, value) => ({
      ...overlay({ components: ["../cheap"] }),
      "cheap/kustomization.yaml": yaml({
        apiVersion: "kustomize.config.k8s.io/v1alpha1",
        kind: "Component",
        patches: [{ patch: patch(key, value) }],
      }),
    }),
    "a replacement": (key, value) =>
      overlay({
        configMapGenerator: [{ name: "tuning", literals: [`tuned=${value}`] }],
        replacements: [
          {
            source: { kind: "ConfigMap", fieldPath: "data.tuned" },
            targets: [{ select: { kind: "Kafka" }, fieldPaths: [`spec.kafka.config.[${key}]`] }],
          },
        ],
      }),
  },
};
