import { SERVERS, yaml } from "./parts.ts";

const application = (producer, more = {}) => ({
  spring: { kafka: { "bootstrap-servers": "k1:9092", producer }, ...more },
});
const APPLICATION = application({ acks: "all" });

export const spring = {
  files: { ...SERVERS, "app/application.yml": yaml(APPLICATION) },
  producer: {
    "a profile's file": (key, value) => ({
      "app/application-prod.properties": `spring.kafka.producer.${key}=${value}\n`,
    }),
    "a profile's document": (key, value) => ({
      "app/application.yml": yaml(
        APPLICATION,
        application({ [key]: value }, { config: { activate: { "on-profile": "prod" } } }),
      ),
    }),
    "the map of properties": (key, value) => ({
      "app/application.yml": yaml(application({ acks: "all", properties: { [key]: value } })),
    }),
    "a placeholder": (key, value) => ({
      "app/application.yml": yaml(application({ [key]: `\${shop.safety:all}` })),
      "app/application-prod.yml": yaml({ shop: { safety: value } }),
    }),
    "an import": (key, value) => ({
      "app/application.yml": yaml(
        application({ acks: `\${shop.${key}:all}` }, { config: { import: "tuning.properties" } }),
      ),
      "app/tuning.properties": `shop.${key}=${value}\n`,
    }),
    "a binder": (_, value) => ({
      "app/application.yml": yaml(
        application({}, { cloud: { stream: { kafka: { binder: { "required-acks": value } } } } }),
      ),
    }),
    "a variable": (_, value) => ({ "app/prod.env": `SPRING_KAFKA_PRODUCER_ACKS=${value}\n` }),
  },
};
