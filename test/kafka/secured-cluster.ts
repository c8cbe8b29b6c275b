// Four brokers in racks a, a, b and c. Each has a plain listener and one with SASL over TLS, and an authorizer.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "vitest";
import { chooseVersion, prepareDistribution } from "../../kafka/distribution.ts";
import { LocalCluster } from "../../kafka/local-cluster.ts";
import { FIRST_VOTER_ID } from "../../kafka/node-config.ts";
import { waitFor } from "../../kafka/poll.ts";
import { freePort } from "../../kafka/proxy.ts";
import { defaultTimers } from "../../settings/settings.ts";

export const RACKS = { 1: "a", 2: "a", 3: "b", 4: "c" };
export const BROKERS = Object.keys(RACKS).map(Number);
export const SECRETS = { auditor: "auditor-s3cret", intern: "intern-s3cret", store: "store-s3cret" };

const PLAIN = "org.apache.kafka.common.security.plain.PlainLoginModule required";
const [TOPIC, CLUSTER, LITERAL, ALLOW, DESCRIBE, DESCRIBE_CONFIGS] = [2, 4, 3, 3, 8, 10];

function makeStores(folder) {
  const keytool = (args) =>
    execFileSync("keytool", [...args.split(" "), "-storepass", SECRETS.store], { cwd: folder, stdio: "pipe" });
  keytool("-genkeypair -alias broker -keyalg EC -dname CN=broker -ext SAN=ip:127.0.0.1 -keystore broker.p12");
  keytool("-exportcert -alias broker -keystore broker.p12 -file broker.crt");
  keytool("-importcert -noprompt -alias broker -file broker.crt -keystore trust.p12");
}

export async function startSecuredCluster(release) {
  const folder = mkdtempSync(join(tmpdir(), "isrcheck-test-"));
  makeStores(folder);
  const ports = {};
  for (const id of BROKERS) ports[id] = await freePort();
  const amend = (id, properties) => {
    const everywhere = `
authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
super.users=User:ANONYMOUS
min.insync.replicas=2
default.replication.factor=3
`;
    if (id >= FIRST_VOTER_ID) return properties + everywhere;
    return `${properties.replace(/^(advertised\.)?listeners=.*/gm, `$&,SASL_SSL://127.0.0.1:${ports[id]}`)}${everywhere}
broker.rack=${RACKS[id]}
listener.security.protocol.map=CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL
sasl.enabled.mechanisms=PLAIN
listener.name.sasl_ssl.plain.sasl.jaas.config=${PLAIN} user_auditor="${SECRETS.auditor}" user_intern="${SECRETS.intern}";
ssl.keystore.location=${join(folder, "broker.p12")}
ssl.keystore.password=${SECRETS.store}
`;
  };
  const distribution = await prepareDistribution(chooseVersion(release), {});
  // No session may run out just because the machine is busy.
  const timers = { ...defaultTimers(release), "broker.session.timeout.ms": 60_000 };
  const cluster = new LocalCluster({ distribution, elr: release !== "3.9", timers, amend });
  for (const id of [FIRST_VOTER_ID, ...BROKERS]) await cluster.start(id);

  const metadata = (from) => cluster.request(from, "METADATA", 9, { topics: null, ...NO_EXTRAS });
  for (const id of BROKERS) {
    const knowsAll = async () => (await metadata(id))?.brokers.length === BROKERS.length;
    await waitFor(`broker ${id}`, knowsAll, undefined, 400_000);
  }
  const change = async (api, version, body) => {
    const errors = JSON.stringify(await cluster.request(FIRST_VOTER_ID, api, version, body)).match(/"error":"\w+"/g);
    expect(new Set(errors)).toEqual(new Set(['"error":"NONE"']));
  };
  const allow = (user, resourceType, resourceName) => {
    const acl = { resourceType, resourceName, resourcePatternType: LITERAL, principal: `User:${user}`, host: "*" };
    const creations = [DESCRIBE, DESCRIBE_CONFIGS].map((operation) => ({ ...acl, operation, permissionType: ALLOW }));
    return change("CREATE_ACLS", 2, { creations });
  };
  // The auditor has exactly the ACLs that the manual lists.
  await allow("auditor", TOPIC, "*");
  await allow("auditor", CLUSTER, "kafka-cluster");
  await allow("intern", TOPIC, "busy");
  await allow("intern", CLUSTER, "kafka-cluster");

  let files = 0;
  return {
    cluster,
    change,
    plain: () => `127.0.0.1:${cluster.portOf(1)}`,
    secured: `127.0.0.1:${ports[1]}`,
    /** By name, as one broker sees them. */
    partitions: async (from = 1) =>
      new Map(
        (await metadata(from)).topics.flatMap(({ name, partitions }) =>
          partitions.map((one) => [`${name}-${one.partitionIndex}`, { topic: name, ...one }]),
        ),
      ),
    createTopic(name, placement, configs = {}) {
      const assignments = placement.map((brokerIds, partitionIndex) => ({ partitionIndex, brokerIds }));
      const listed = Object.entries(configs).map(([key, value]) => ({ name: key, value: `${value}` }));
      const topics = [{ name, numPartitions: -1, replicationFactor: -1, assignments, configs: listed }];
      return change("CREATE_TOPICS", 5, { topics, timeoutMs: 60_000, validateOnly: false });
    },
    /** One attempt. Resolves to the name of the error. */
    async produce({ topic, partitionIndex: index, leaderId }, acks = -1) {
      const records = await cluster.driver.call("encode-batch", { values: ["m"] });
      const topicData = [{ name: topic, partitionData: [{ index, records }] }];
      const body = { transactionalId: null, acks, timeoutMs: 90_000, topicData };
      return (await cluster.request(leaderId, "PRODUCE", 9, body)).responses[0].partitionResponses[0].error;
    },
    /** Writes a --command-config. `edit` spoils it. */
    commandConfig(user, edit = (text) => text) {
      const file = join(folder, `client-${files++}.properties`);
      const text = `security.protocol=SASL_SSL
sasl.mechanism=PLAIN
sasl.jaas.config=${PLAIN} \\
  username="${user}" password="${SECRETS[user]}";
ssl.truststore.location=${join(folder, "trust.p12")}
ssl.truststore.password=${SECRETS.store}
`;
      writeFileSync(file, edit(text));
      return file;
    },
    async close() {
      await cluster.close();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

const NO_EXTRAS = {
  allowAutoTopicCreation: false,
  includeClusterAuthorizedOperations: false,
  includeTopicAuthorizedOperations: false,
};
