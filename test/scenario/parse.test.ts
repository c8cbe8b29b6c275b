import { expect, test } from "vitest";
import { parseScenario } from "../../scenario/parse.ts";
import { commandsOf } from "./files.ts";

const parse = (text, overrides, assumptions) => parseScenario(text, "s.scenario", overrides, assumptions);

test.each([
  ["prodce a", 'unknown command "prodce"'],
  ["config rf=2", "config must be the first line"],
  ["stop", "write this as: stop BROKER"],
  ["stop 4", 'from 1 to 3, not "4"'],
  ["cut 2 2", "two different ends"],
  ["produce a", 'already produces "a"'],
  ["produce none", "cannot name a record"],
  ["produce b acks=2", "acks must be one of"],
  ["produce b twice", 'not "twice"'],
  ["produce b txn acks=1", "needs acks=all"],
  ["commit", "no transaction is open"],
  ["elect 2", "preferred, unclean"],
  ["reassign 1,1", "names a broker twice"],
  ["alter rf=2", 'not "rf"'],
  ["wait 30", "such as 500ms"],
  ["wait 1 30s", 'not "1 30s"'],
  ["destroy-rack 1", "needs racks="],
  ["expect leader", "should be KEY=VALUE"],
  ["expect ledaer=1", 'unknown expect key "ledaer"'],
  ["expect hw=1 hw=2", "names a key twice"],
  ["expect elr= isr=1", "elr needs one value, or none"],
  ["expect leader=1, hw=1", "only blanks separate two keys"],
  ["expect leo.4=0", "from 1 to 3"],
  ["expect result.b=ok", 'no earlier line produces "b"'],
  ["expect result.a=fine", "ok, pending or an error name"],
])("%s is refused with its file, line and cause", (line, cause) => {
  const read = () => parse(`# comment\nconfig rf=3\n\nproduce a\n${line}\n`);
  expect(read).toThrow(/^s\.scenario:5: /);
  expect(read).toThrow(cause);
});

test.each([
  ["# nothing\n", ":1: the scenario has no commands"],
  ["\nconfig min.insync.replica=2", ':2: unknown setting "min.insync.replica"'],
  ["config rf=3 brokers=2", ":1: replication factor 3 needs as many brokers"],
  ["config replica.lag.time.max.ms=100", ":1: replica.fetch.wait.max.ms must not exceed"],
  ["config kafka=0.10.2\nproduce a txn", ":2: Kafka 0.10.2 has no transactions"],
  ["destroy 1\nstart 1", ":2: broker 1 was destroyed"],
  ["config racks=a,b,a\ndestroy-rack 1\nstart 2\nstart 3", ":4: broker 3 was destroyed"],
])("%j is refused", (text, message) => {
  expect(() => parse(text)).toThrow(`s.scenario${message}`);
});

test("a scenario may have 100,000 lines and no more", () => {
  expect(parse("wait\n".repeat(100_000)).lines).toHaveLength(100_000);
  expect(() => parse("wait\n".repeat(100_001))).toThrow("s.scenario:100001: ");
});

const PLAIN = "config rf=3 min-isr=2\nproduce a acks=all\nwait 30s\nexpect isr=1,2,3 result.a=ok leader=none\n";

test.each([
  ["CRLF", PLAIN.replaceAll("\n", "\r\n")],
  ["a byte order mark", `\ufeff${PLAIN}`],
  ["capitals", PLAIN.toUpperCase().replace(/\bA\b/g, "a")],
  ["tabs, no-break and zero-width spaces", PLAIN.replaceAll(" ", "\t\u00a0\u200b")],
  ["blanks around = and ,", PLAIN.replace(/[=,]/g, " $& ")],
  ["trailing comments", PLAIN.replaceAll("\n", " # why\n")],
  ["Kafka's own keys", PLAIN.replace("rf=3 min-isr", "replication.factor=3 retention.ms=1 min.insync.replicas")],
  ["Kafka's -1 for all and for no leader", PLAIN.replace(/all|none/g, "-1")],
  ["a set in brackets and in another order", PLAIN.replace("1,2,3", "[3, 1, 2]")],
  ["another unit, after a blank", PLAIN.replace("30s", "0.5 m")],
])("a scenario with %s reads the same", (_, text) => {
  expect({ ...parse(text), comments: [] }).toEqual(parse(PLAIN));
});

test("comments are kept with the numbers of their lines", () => {
  expect(parse("## Title\n#\nproduce a #\tone # two \n").comments).toEqual([
    { number: 1, text: "Title" },
    { number: 3, text: "one # two" },
  ]);
});

test("record names keep their case", () => {
  expect(commandsOf(parse("produce a\nproduce A")).map(({ record }) => record)).toEqual(["a", "A"]);
});

test("overrides beat the config line, which beats assumptions", () => {
  const { settings } = parse("config rf=3 min-isr=2", { replicationFactor: 5 }, { minInsyncReplicas: 1, acks: "1" });
  expect(settings).toMatchObject({ replicationFactor: 5, minInsyncReplicas: 2, acks: "1" });
});
