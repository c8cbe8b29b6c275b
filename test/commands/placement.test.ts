import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { built, gate } from "../config/gate.ts";
import { unwrap } from "../report/unwrap.ts";

const { annotationsOf, format, render, renderPage } = built("report/render");
const { loadInputs } = built("commands/inputs");
const { replicasFirst } = built("config/resolve/placement");

const folder = mkdtempSync(join(tmpdir(), "isrcheck-placement-"));
afterAll(() => rmSync(folder, { recursive: true }));

let written = 0;
function file(text, name = `input-${written++}.txt`) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

/** Each row is "replicas", or "replicas/leader/isr/the rest of the line". */
function topic(name, rows, configs = "min.insync.replicas=2") {
  const lines = rows.map((row, id) => {
    const [replicas, leader = replicas.split(",")[0], isr = replicas, rest = ""] = row.split("/");
    return `\tTopic: ${name}\tPartition: ${id}\tLeader: ${leader}\tReplicas: ${replicas}\tIsr: ${isr}\t${rest}\n`;
  });
  const size = `PartitionCount: ${rows.length}\tReplicationFactor: ${rows[0].split("/")[0].split(",").length}`;
  return `Topic: ${name}\tTopicId: id-${name}\t${size}\tConfigs: ${configs}\n${lines.join("")}`;
}

const kcat = (rows) =>
  `  topic "t" with ${rows.length} partitions:\n${rows.map((row, id) => `    partition ${id}, ${row}\n`).join("")}`;
const plan = (...replicas) => JSON.stringify({ version: 1, partitions: [{ topic: "t", partition: 0, replicas }] });

// Nothing is to be survived, which keeps the search for a loss short.
const check = (texts, options = {}) =>
  gate(
    "check",
    [texts].flat().map((text) => file(text)),
    { survive: "stop=0", ...options },
  );
const byRack = (texts, racks) => check(texts, { writableWith: "rack", settings: { racks } });
const verdicts = ({ results }) =>
  results.flatMap(
    ({ placement, status }) => placement?.topics.map((one) => `${status} ${one.topic} ${one.partitions}`) ?? [],
  );
const states = ({ now }) => now.partitions.map(({ topic, partition, state }) => `${topic}-${partition} ${state}`);
const warned = async (texts, settings) =>
  (
    await gate(
      "explain",
      texts.map((text) => file(text)),
      { settings },
    )
  ).result.warnings
    .map(({ message }) => message)
    .join("\n");

describe("placement", () => {
  const RACKS = "0=a,5=a,1001=b,7=c,8=d";

  test.each([
    [
      topic("t", ["1001,0,7/0/0,7/Elr: 1001\tLastKnownElr: "]),
      { replicas: [1001, 0, 7], state: { leader: 0, isr: [0, 7], elr: [1001] } },
    ],
    [kcat(["leader -1, replicas: 0,1001, isrs: 1001"]), { replicas: [0, 1001], state: { leader: null, isr: [1001] } }],
    [plan(7, 0), { replicas: [7, 0] }],
    ["kafka-topics.sh --create --topic t --replica-assignment 0:1001,7:0", { replicas: [0, 1001] }],
  ])("keeps the partitions of %j", async (text, first) => {
    const { configuration } = await loadInputs([file(text)], {});
    expect(configuration.topics[0].partitions[0]).toMatchObject({ id: 0, ...first });
  });

  test("judges each shape once, whatever its topics, brokers and racks", async () => {
    const listing = topic("t", ["0,1001,7", "1001,0,5", "8,7,5", "5,0,8"]) + topic("u", ["7,8,1001", "0,7,5"]);
    const { result } = await byRack(listing, RACKS);
    expect(result.results).toHaveLength(2);
    expect(verdicts(result)).toEqual(["fail t 1,3", "fail u 1", "pass t 0,2", "pass u 0"]);
    const [{ availability, fix }] = result.results;
    expect(availability.details.settings).toMatchObject({ replicas: [1001, 0, 5], racks: ["b", "a", "a"] });
    expect(fix).toMatchObject({ changes: { reassignment: "3-racks" }, edits: [] });
    expect(fix.steps[0].text).toContain("t-1 on brokers 1001,0,7 in place of 1001,0,5");
  });

  test.each([
    ["a replica's rack is unknown", ["0,1001,9"], RACKS, 3, "rack of broker 9"],
    ["the known racks already block writes", ["0,5,9"], RACKS, 1, "blocked with one rack"],
    ["a list without ids fits no brokers", ["1,2,3", "4,5,6"], "a,b,c", 3, "rack of brokers 1, 2, 3, 4, 5 and 6"],
    ["a list without ids fits brokers from 1", ["1,2,3"], "a,a,b,c", 1, "replicas 2+1"],
    ["a list without ids fits all that are listed", ["0,1,2"], "a,b,c", 0, "a rack of its own"],
    [
      "a move in progress ends in one rack",
      ["0,1001,7,5/0/0,1001,7/Adding Replicas: 5\tRemoving Replicas: 7"],
      RACKS,
      1,
      "t-0 as planned",
    ],
    ["ids are given to some racks only", ["1,2,3"], "1=a,b", 2, "must be like a,a,b or 1=a"],
    ["a broker has two racks", ["1,2,3"], "1=a,1=b", 2, "names broker 1 twice"],
  ])("%s", async (_, rows, racks, exit, words) => {
    const outcome = await byRack(topic("t", rows), racks);
    expect(outcome.complaint ?? format(outcome.result)).toContain(words);
    expect(outcome.exit).toBe(exit);
  });

  test("a plan fails on a broker that the cluster lacks, but not on one that may be new", async () => {
    const inputs = [topic("t", ["0,1001,7"]), plan(0, 1001, 99)];
    const { result } = await check(inputs, { settings: { racks: RACKS } });
    expect(result.results[0]).toMatchObject({ status: "fail", placement: { missingBrokers: [99] } });
    expect((await check(inputs)).exit).toBe(0);
  });

  test("where only counts are known, no order of the racks makes Kafka's round robin worse", () => {
    const fullest = (racks) => Math.max(...racks.map((rack) => racks.filter((other) => other === rack).length));
    const inTurn = (order, all, factor) =>
      [0, 1, 2, 3, 4]
        .flatMap((round) => [...order].filter((rack) => all.split(rack).length - 1 > round))
        .slice(0, factor);
    for (const all of ["aabbcc", "abccc", "aaaab", "abbbcc"])
      for (const factor of [2, 3, 4, 5]) {
        const worst = Math.max(...["abc", "bca", "cab", "cba"].map((order) => fullest(inTurn(order, all, factor))));
        expect(fullest(replicasFirst([...all], factor).slice(0, factor))).toBe(worst);
      }
  });

  test("warns of a skewed spread, and not of an even one", async () => {
    const rows = (...some) => [
      topic(
        "t",
        Array.from({ length: 30 }, (_, id) => some[id % some.length]),
      ),
    ];
    expect(await warned(rows("1,2,3", "2,3,1", "3,1,2"))).toBe("");
    expect(await warned(rows("1,2,3"))).toMatch(/^the listed leaders .* broker 1 has 30 .* average of 10;[^\n]*$/);
    expect(await warned(rows("1,2,3", "2,3,1", "3,1,2"), { racks: "1=a,2=b,3=c,4=d" })).toMatch(
      /listed replicas .* broker 4 has 0/,
    );
    expect(await warned([], { replicationFactor: 3, racks: "a,a,a,b,b,b,c" })).toContain("(3 in a, 3 in b and 1 in c)");
  });

  test("a large healthy listing leaves the JSON small", async () => {
    const { result } = await check(
      topic(
        "t",
        Array.from({ length: 3000 }, (_, id) => `${id % 200},300,301`),
      ),
    );
    expect(result.now).toMatchObject({ status: "pass", listed: 3000, partitions: [] });
    expect(render(result, "json", {}).length).toBeLessThan(10_000);
  });
});

describe("right now", () => {
  const DEGRADED = topic("t", ["7,5,0", "7,5,0/5/5,0", "7,5,0/0/0", "7,5,0/none//Elr: 0,5\tLastKnownElr: "]);

  test("lists the partitions that are not ok, and tells of them in every format", async () => {
    const { exit, result } = await check(DEGRADED);
    expect([exit, result.now.status, result.results[0].status, result.warnings]).toEqual([1, "fail", "pass", []]);
    expect(result.now.partitions).toEqual([
      { topic: "t", partition: 3, state: "offline" },
      { topic: "t", partition: 2, state: "blocked" },
      { topic: "t", partition: 1, state: "at-min-isr" },
    ]);
    expect(format(result)).toMatch(/^FAIL {2}right now.*\n\nFAIL {2}Right now/);
    expect(format(result)).not.toContain("writes go on");
    const style = { colors: { bold: String, red: String, green: String, yellow: String }, program: "isrcheck" };
    const outputs = ["text", "markdown", "junit"].map((name) => render(result, name, style));
    for (const output of [...outputs, renderPage(result, "isrcheck"), annotationsOf(result)[0].message])
      expect(unwrap(output)).toContain("Broker 0 or 5 must come back. An unclean election would let broker 7 lead");
    expect(annotationsOf(result)[0]).toMatchObject({ level: "error", line: 5 });
  });

  test("--ignore-state leaves warnings in its place", async () => {
    const { exit, result } = await check(DEGRADED, { ignoreState: true });
    expect([exit, result.now]).toEqual([0, undefined]);
    expect(format(result)).toContain("t partition 3 has no leader");
    const policy = file("schema: 1\nignore-state: true\n", "ignoring.yaml");
    expect((await loadInputs([file(DEGRADED)], { policy })).ignoreState).toBe(true);
  });

  test("--topic and waivers apply", async () => {
    const listing = DEGRADED + topic("u", ["1,2,3"]);
    expect((await check(listing, { topic: "u" })).result.now).toMatchObject({ status: "pass", listed: 1 });
    const policy = file(
      "schema: 1\nwaivers:\n  - { match: t, concern: availability, reason: retired }\n",
      "waiving.yaml",
    );
    const { exit, result } = await check(listing, { policy });
    expect([exit, result.now.status, result.now.partitions.length]).toEqual([0, "waived", 3]);
  });

  test.each([
    ["1,2,3/1/1,2", { writableWith: 0 }, "pass", ["t-0 at-min-isr"]],
    ["1,2,3,4/1/1,2,3", { writableWith: 1 }, "pass", []],
    ["1,2,3,4/1/1,2,3", { writableWith: 2 }, "fail", []],
    ["1,2,3,4/1/1,2,3", { writableWith: "rack", settings: { racks: "a,a,b,b" } }, "fail", []],
    ["1,2,3,4/1/1,2,3", { writableWith: "rack", settings: { racks: "a,b,c,c" } }, "pass", []],
    ["1,2,3,4/1/1,2,3", { writableWith: "rack", settings: { racks: "1=a,2=b" } }, "inconclusive", []],
    ["1,2,3/none/3", { settings: { uncleanLeaderElection: true } }, "fail", ["t-0 offline"]],
    ["1,2,3/-1/", { settings: { kafka: "3.9" } }, "fail", ["t-0 offline"]],
    ["1,2,3/1/1,2,3/Offline: 3", {}, "fail", ["t-0 at-min-isr"]],
  ])("%s with %j is %s", async (row, options, status, expected) => {
    const { result } = await check(topic("t", [row]), options);
    expect([result.now.status, states(result)]).toEqual([status, expected]);
  });

  test("an unknown min ISR leaves open only what it decides", async () => {
    const { now } = (await check(kcat(["leader 1, replicas: 1,2,3, isrs: 1,2"]))).result;
    expect(now.status).toBe("inconclusive");
    expect(now.findings[0].reason).toContain("depends on min.insync.replicas, which");
    expect((await check(kcat(["leader -1, replicas: 1,2,3, isrs: 1"]))).result.now.status).toBe("fail");
  });

  test("says what stops working with one of Kafka's own topics", async () => {
    const { result } = await check(
      topic("__consumer_offsets", ["1,2,3/1/1"]) + topic("__transaction_state", ["1,2,3/none/1", "1,2,3"]),
    );
    expect(unwrap(format(result))).toMatch(/no consumer group can commit$/m);
    expect(unwrap(format(result))).toContain(
      "no transactional producer can begin or commit a transaction if its id maps",
    );
  });
});
