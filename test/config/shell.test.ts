import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { commandLine, readCommands } from "../../config/read/shell/index.ts";
import { folder, load, messages, refusal } from "./helpers.ts";

const CREATE = "kafka-topics.sh --bootstrap-server b:9092 --create --topic a";
const ALTER = "kafka-configs.sh --bootstrap-server b:9092 --alter";
const BROKER = "node.id=1\ndefault.replication.factor=3\nmin.insync.replicas=1\n";

const read = (name, text, others = {}) => load([folder({ [name]: text, ...others })]);

/** The factor and min ISR of each named topic, with ? for what is unknown. */
function summary({ topics }) {
  const show = ({ settings, unknown }, key) => (unknown.includes(key) ? "?" : settings[key].value);
  return topics
    .filter(({ topic }) => topic !== null && !topic.startsWith("__"))
    .map((entry) => `${entry.topic} ${show(entry, "replication.factor")}/${show(entry, "min.insync.replicas")}`)
    .join(", ");
}

describe("commands", () => {
  test.each([
    ["a.sh", `${CREATE} \\\n  --replication-factor 3 \\  \n  --config min.insync.replicas=2`, "a 3/2"],
    ["a.sh", `${CREATE} --replication-factor=2 --config='min.insync.replicas=1' >/dev/null 2>&1 || true`, "a 2/1"],
    ["a.sh", `${CREATE} --replica-assignment 1:2:3,2:3`, "a 2/?"],
    ["a.sh", `# ${CREATE}x --replication-factor 1\n${CREATE} --replication-factor 3 # not 1`, "a 3/?"],
    ["a.sh", `echo "run ${CREATE}x --replication-factor 1"\n${CREATE} --replication-factor 3`, "a 3/?"],
    ["a.sh", `echo "${CREATE} --replication-factor 1" | docker exec -i kafka sh`, "a 1/?"],
    ["a.sh", `docker exec -it kafka-topics /opt/bin/${CREATE} --replication-factor 1`, "a 1/?"],
    ["a.sh", `kubectl exec k-0 -- bash -c "sleep 1 && ${CREATE} \\\n --replication-factor 2"`, "a 2/?"],
    ["a.sh", `out=$(${CREATE} --replication-factor 2)`, "a 2/?"],
    ["a.sh", `ssh k <<EOF\n${CREATE} --replication-factor 2\nEOF`, "a 2/?"],
    ["a.sh", `RF=3\nexport ISR="2"\n${CREATE} --replication-factor "$RF" --config min.insync.replicas=$ISR`, "a 3/2"],
    ["a.sh", `KT="docker exec k kafka-topics"\n$KT --create --topic a --replication-factor 2`, "a 2/?"],
    ["a.sh", `OPTS="--config min.insync.replicas=2"\n${CREATE} --replication-factor 3 $OPTS`, "a 3/2"],
    ["a.sh", `for t in x y; do ${CREATE}.$t --replication-factor 1 --partitions $N; done`, `a.\${t} 1/?`],
    ["a.sh", `${CREATE} --replication-factor 3 --config retention.ms=$R`, "a 3/?"],
    ["a.sh", `C="${CREATE} --replication-factor 1"\neval "$C"`, "a 1/?"],
    ["create", `#!/usr/bin/env bash\n$KAFKA_HOME/bin/${CREATE} --replication-factor 2`, "a 2/?"],
    ["Makefile", `RF := 2\ntopics:\n\t@${CREATE} --replication-factor $(RF)\n`, "a 2/?"],
    ["a.bat", "set RF=2\r\n.\\bin\\kafka-topics.bat --create ^\r\n --topic a --replication-factor %RF%", "a 2/?"],
    ["a.txt", `me@host:~$ ${CREATE} \\\n> --replication-factor 2\nCreated topic a.`, "a 2/?"],
    ["a.txt", `[root@host ~]# ${CREATE} --replication-factor 2`, "a 2/?"],
    ["a.txt", `# ${CREATE} --replication-factor 2`, "a 2/?"],
    ["a.txt", `C:\\kafka>bin\\kafka-topics.bat --create --topic a --replication-factor 2`, "a 2/?"],
    ["a.txt", `Here's what I ran:\n$ ${CREATE} \u2013replication-factor\u00a02`, "a 2/?"],
  ])("%s: %j", async (name, text, expected) => {
    const configuration = await read(name, text);
    expect([summary(configuration), configuration.unread]).toEqual([expected, []]);
  });

  test.each([
    `${CREATE} --replication-factor $RF`,
    `RF=3\nRF=1\n${CREATE} --replication-factor $RF`,
    `RF=\${RF:-3}\n${CREATE} --replication-factor $RF`,
    `${CREATE} --replication-factor $RF\nRF=3`,
    `if prod; then\n RF=3\nfi\n${CREATE} --replication-factor $RF`,
    `prod && RF=3\n${CREATE} --replication-factor $RF`,
    `prod() {\n RF=3\n}\n${CREATE} --replication-factor $RF`,
    `RF=3\nread -r RF\n${CREATE} --replication-factor $RF`,
    `RF=3\n. ./env.sh\n${CREATE} --replication-factor $RF`,
    `RF=3\nssh k '${CREATE} --replication-factor $RF'`,
    `${CREATE} --replication-factor $(cat rf)`,
    `${CREATE} --replication-factor {{ rf }}`,
    `${CREATE} --replication-factor 3 $MORE`,
    `${CREATE} --replication-factor 3 --config "$C"`,
    `${CREATE} --replication-factor 3 --config min.insync.replicas=$1`,
    `${CREATE} --replication-factor 3 --config min.insync.replica=2`,
    `${CREATE} --replicas 3`,
    `C="kafka-topics.sh --create"\neval "$C --topic a --replication-factor 1"`,
    `${CREATE} --replication-factor 3\ncat > plan.json <<EOF\n{"partitions": [{"topic": "a", "replicas": [1]}]}\nEOF`,
    `kt() { kafka-topics.sh "$@"; }`,
    `${ALTER} --topic a --add-config-file a.properties`,
    `${ALTER} --topic a --add-config retention.ms=1,$MORE`,
    `${ALTER} --broker-defaults --delete-config min.insync.replicas`,
    `${CREATE} --replication-factor 3\nkafka-server-start.sh s.properties --override min.insync.replicas=1`,
  ])("is unread: %j", async (text) => {
    expect((await read("a.sh", text)).unread).toMatchObject([{ file: expect.stringMatching(/a\.sh$/) }]);
  });

  const topic = `${CREATE} --replication-factor 3`;
  const add = "--add-config cleanup.policy=[compact,delete],min.insync.replicas";
  test.each([
    [`${topic} --config min.insync.replicas=1\n${ALTER} --entity-type topics --entity-name a ${add}=2`, "a 3/2"],
    [`${topic} --config min.insync.replicas=1\nif x; then ${ALTER} --topic a ${add}=2; fi`, "a 3/1"],
    [`${topic}\nif x; then ${ALTER} --topic a ${add}=2; fi`, "a 3/1"],
    [`${topic} --config min.insync.replicas=2\n${ALTER} --topic a --delete-config min.insync.replicas`, "a 3/1"],
    [`if x; then ${topic} --config min.insync.replicas=2; else ${topic}; fi`, "a 3/1"],
    [`if x; then ${CREATE} --replication-factor 5; else ${CREATE}; fi`, "a 3/1"],
    [`${topic}\n${ALTER} --entity-type brokers --entity-default ${add}=2`, "a 3/2"],
    [`${topic}\nif x; then ${ALTER} --broker-defaults ${add}=2; fi`, "a 3/1"],
    [`${topic}\n${ALTER} --broker 1 ${add}=2`, "a 3/1"],
    [`${topic}\n${[1, 2, 3].map((id) => `${ALTER} --broker ${id} ${add}=2`).join("\n")}`, "a 3/2"],
    [`${topic}\n[ "$E" = prod ] && sleep 1 && ${ALTER} --topic a ${add}=2`, "a 3/1"],
    [`${topic} && ${ALTER} --topic a ${add}=2`, "a 3/2"],
    [`${topic}\nharden() {\n${ALTER} --topic a ${add}=2\n}`, "a 3/1"],
    [`${topic}\nfunction harden {\n${ALTER} --topic a ${add}=2\n}`, "a 3/1"],
    [`${topic}\nlog()\n{ echo; }\n{ ${ALTER} --topic a ${add}=2; }`, "a 3/2"],
    [`${topic}\n[ "$E" = prod ] && {\necho\n${ALTER} --topic a ${add}=2\n}`, "a 3/1"],
    [`${topic}\necho $E | grep -q prod && ${ALTER} --topic a ${add}=2`, "a 3/1"],
    [`${topic}\nwhile x; do\n${ALTER} --topic a ${add}=2\ndone`, "a 3/1"],
    [`${topic}\nuntil x; do sleep 1; done\n${ALTER} --topic a ${add}=2`, "a 3/2"],
    [`${topic}\n[ "$E" = prod ] || exit 0\n${ALTER} --topic a ${add}=2`, "a 3/1"],
    [`${topic} || exit 1\n${ALTER} --topic a ${add}=2`, "a 3/2"],
    [CREATE, "a 3/1"],
  ])("beside brokers with min ISR 1: %j", async (text, expected) => {
    const brokers = { "1.properties": BROKER, "2.properties": BROKER.replace("1", "2") };
    expect(summary(await read("a.sh", text, brokers))).toBe(expected);
  });

  test.each([
    ["", "a 3/2"],
    ["harden:\n", "a 3/1"],
  ])("a Makefile's change counts only in the target that creates the topic: %j", async (target, expected) => {
    const text = `topics:\n\t${topic}\n${target}\t${ALTER} --topic a ${add}=2\n`;
    expect(summary(await read("Makefile", text, { "b.properties": BROKER }))).toBe(expected);
  });

  test("a deletion counts against another input's value", async () => {
    const others = { "b.properties": BROKER, "c.sh": `${topic} --config min.insync.replicas=2` };
    expect(summary(await read("a.sh", `${ALTER} --topic a --delete-config min.insync.replicas`, others))).toBe("a 3/1");
  });

  test.each([
    ["--request-required-acks 1", "1"],
    ["--producer-property acks=0", "0"],
    ["--request-required-acks 1 --producer-property acks=all", "1"],
  ])("the console producer's %s", async (options, acks) => {
    const { topics } = await read("a.sh", `${topic}\nkafka-console-producer --topic a ${options} < lines.txt`);
    expect(topics[0].settings.acks).toMatchObject({ value: acks, origin: { line: 2 } });
  });

  test("an origin is the line and the name that give the value", () => {
    const text = `RF=3\nsh -c "${CREATE} --replication-factor $RF \\\n --config min.insync.replicas=2"`;
    expect(readCommands({ file: "a", text }, 10).topics[0].values).toEqual({
      replicationFactor: { value: 3, origin: { kind: "file", file: "a", line: 10, key: "RF" } },
      minInsyncReplicas: { value: 2, origin: { kind: "file", file: "a", line: 12 } },
    });
  });

  test("a container's arguments are read as they are listed", () => {
    const text = commandLine(["sh", "-c", `echo 'go'; ${CREATE} --replication-factor 2`]);
    expect(readCommands({ file: "a", text }).topics[0].values.replicationFactor.value).toBe(2);
  });

  test("a listing below its command stays a listing, and a later change counts", async () => {
    const listing = `$ kafka-topics.sh --bootstrap-server b:9092 --describe --topic a
Topic: a PartitionCount: 1 ReplicationFactor: 3 Configs: min.insync.replicas=2\n`;
    expect(summary(await read("a.txt", listing))).toBe("a 3/2");
    expect(summary(await read("a.txt", `${listing}$ ${ALTER} --topic a ${add}=1`))).toBe("a 3/1");
  });

  test.each([
    `${ALTER} --entity-type users --entity-name u --add-config 'SCRAM-SHA-256=[password=hunter2]'\n${topic}`,
    `${ALTER} --broker 1 --add-config ssl.key.password=hunter2,min.insync.replicas=2`,
    `${CREATE}$(get hunter2) --replication-factor 3`,
    `${CREATE}\${X:-hunter2} --replication-factor 3`,
    `${CREATE} --replication-factor hunter2`,
    `${CREATE} --password hunter2`,
    `${topic} --config "min.insync.replicas=2 password=hunter2"`,
    `P=hunter2\n${topic} --config min.insync.replicas=$P`,
    "kafka-console-producer --producer-property sasl.jaas.config=hunter2 --producer-property acks=1",
  ])("no secret is shown: %j", async (text) => {
    expect(JSON.stringify(await read("a.sh", text))).not.toContain("hunter2");
  });
});

describe("kcat -L", () => {
  const text = `Metadata for all topics (from broker 1: b:9092/1):
 2 topics:
  topic "a" with 2 partitions:
    partition 0, leader 1, replicas: 1,2,3, isrs: 1
    partition 1, leader -1, replicas: 2,3, isrs: , Broker: Leader not available
  topic "b" with 0 partitions: Broker: Topic authorization failed\n`;
  const ids = (...all) => all.map((id) => ({ id }));
  const partitions = [
    { partition: 0, leader: 1, replicas: ids(1, 2, 3), isrs: ids(1) },
    { partition: 1, leader: -1, replicas: ids(2, 3), isrs: [] },
  ];
  const topics = [
    { topic: "a", partitions },
    { topic: "b", partitions: [] },
  ];

  test("a listing that is cut off between topics is unread", async () => {
    const { unread } = await read("a.txt", text.split('  topic "b"')[0]);
    expect(unread).toMatchObject([{ reason: "kcat counts 2 topics, and this listing has only 1 of them" }]);
  });

  test.each([
    ["a.txt", text],
    ["a.json", JSON.stringify({ originating_broker: { id: 1 }, topics })],
  ])("%s gives the smallest factor, and warns of the state", async (name, content) => {
    const configuration = await read(name, content);
    expect(summary(configuration)).toBe("a 2/?");
    expect(messages(configuration)).toEqual([
      "a partition 0 has only 1 of 3 replicas in sync, which may be below min ISR",
      "a partition 1 has no leader",
    ]);
    expect(configuration.unread).toMatchObject([{ reason: "kcat shows no partition of b" }]);
  });

  test("a line that is cut off is refused", async () => {
    const root = folder({ "a.txt": text.replace(",3, isrs: 1", "") });
    expect((await refusal([join(root, "a.txt")])).place.line).toBe(4);
  });
});
