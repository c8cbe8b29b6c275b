import { lines, SAFE, yaml } from "./parts.ts";

const VALUES = {
  image: { repository: "bitnami/kafka", tag: "3.9.0" },
  controller: { replicaCount: 3 },
  extraConfig: lines(SAFE),
};

export const helm = {
  files: { "values.yaml": yaml(VALUES) },
  broker: {
    "a second values file": (key, value) => ({
      "values-prod.yaml": yaml({ extraConfig: lines({ ...SAFE, [key]: value }) }),
    }),
    "values in another folder": (key, value) => ({
      "env/prod.yaml": yaml({ controller: { extraConfig: `${key}=${value}\n` } }),
    }),
    "one group's settings": (key, value) => ({
      "values.yaml": yaml({ ...VALUES, controller: { replicaCount: 3, extraConfig: `${key}=${value}\n` } }),
    }),
    "the map of settings": (key, value) => ({
      "values.yaml": yaml({ ...VALUES, extraConfig: undefined, extraConfigYaml: { ...SAFE, [key]: value } }),
    }),
    "--set in a script": (key, value) => ({
      "deploy.sh": `helm upgrade k bitnami/kafka --set 'extraConfig=${key}=${value}'\n`,
    }),
    "a Flux release": (key, value) => ({
      "release.yaml": yaml({
        apiVersion: "helm.toolkit.fluxcd.io/v2",
        kind: "HelmRelease",
        metadata: { name: "events" },
        spec: { chart: { spec: { chart: "kafka" } }, values: { extraConfig: `${key}=${value}\n` } },
      }),
    }),
  },
  topic: {
    provisioning: (key, value) => ({
      "values.yaml": yaml({
        ...VALUES,
        provisioning: { enabled: true, topics: [{ name: "a", replicationFactor: 3, config: { [key]: value } }] },
      }),
    }),
  },
};
