import { describe, expect, test } from "vitest";
import { check, explain, format, impact, matrix } from "../../index.ts";
import { annotationsOf } from "../../report/annotations.ts";
import { pageOf } from "../../report/html/results.ts";
import { render } from "../../report/render.ts";
import { noteLines } from "../../report/text/notes.ts";
import { NO_COLORS } from "../../report/text/terminal.ts";
import { summariseCheck } from "../../report/words/check-summary.ts";
import { describeBudget, describeFaultSets } from "../../report/words/faults.ts";
import { fitAnnotations } from "../../report/workflow-commands.ts";
import { parseBudget } from "../../settings/budget.ts";
import { folder } from "../config/helpers.ts";
import { unwrap } from "./unwrap.ts";

const STYLE = { colors: NO_COLORS, program: "isrcheck" };
const SEARCH = { runs: 3, workers: 1 };
const example = await check("examples/server.properties", SEARCH);
const listing = (name, configs) => `Topic: ${name} PartitionCount: 1 ReplicationFactor: 1 Configs: ${configs}\n`;

test.each([
  ["none", "no fault at all"],
  ["stop=0", "no fault at all"],
  ["crash=1,disk-loss=2", "a kill -9 plus 2 wiped disks"],
  ["transient=2,lag=0,elect=0,crash=any", "any 2 among clean shutdowns and network cuts plus any number of kill -9s"],
  [
    "transient=any,stop=1,elect=0,destroy-rack=1",
    "a clean shutdown plus a rack lost for good plus any number of lagging followers, network cuts and kill -9s",
  ],
])("the budget %s is told as %s", (budget, words) => {
  expect(describeBudget(parseBudget("budget", budget))).toBe(words);
});

test("sets of faults are joined only where they differ in one kind", () => {
  const sets = [{ crash: 1 }, { destroy: 1 }, { stop: 1, destroy: 2 }, { lag: 1, destroy: 2 }, { lag: 2, destroy: 2 }];
  expect(describeFaultSets([...sets, { stop: 1, crash: 1, destroy: 2 }])).toEqual([
    "a kill -9 or a broker lost for good",
    "2 brokers lost for good + either a clean shutdown or a lagging follower",
    "2 lagging followers + 2 brokers lost for good",
    "a clean shutdown + a kill -9 + 2 brokers lost for good",
  ]);
});

describe.each(["text", "markdown", "junit"])("the example as %s", (name) => {
  const output = unwrap(render(example, name, STYLE));

  test("sums up the run, and tells each defect once", () => {
    expect(output).toContain("all 4 topics pass, leaving aside 3 known defects of Kafka");
    expect(output.match(/Keep the ISR from flapping/g)).toHaveLength(1);
    expect(output).toContain("forgotten-expansion (no release fixes it) reaches all 4 topics");
  });

  test("needs no manual", () => {
    expect(output).not.toMatch(/transient|destroy|Strands|hangs on|Loses data|like-brokers|operator level/);
  });
});

test("groups with one answer are told once, within 100 columns, and --verbose has the budget as a flag", () => {
  const text = render(example, "text", STYLE);
  expect([example.results.length, text.match(/Durability:/g).length]).toEqual([3, 1]);
  expect(text.split("\n").filter((line) => line.length > 100)).toEqual([]);
  expect(format(example, { verbose: true })).toContain("--survive transient=any,destroy=1");
});

test("--verbose names every topic and lists every edit", () => {
  const many = Array.from({ length: 30 }, (_, at) => `t${at}`);
  const edits = many.map((file) => ({ action: "set", key: "acks", value: "all", file, line: 1 }));
  const fix = { changes: { acks: "all" }, costs: [], runs: 1, edits };
  const result = { ...example, results: [{ ...example.results[0], topics: many, fix }] };
  for (const name of ["text", "markdown"]) {
    const [brief, whole] = [false, true].map((verbose) => unwrap(render(result, name, { ...STYLE, verbose })));
    expect(brief).toMatch(/t4 and 25 more.*t11:1: set.*and 18 more, which --verbose/s);
    expect(whole).toMatch(/t28, t29.*t29:1: set/s);
  }
});

test("Markdown and pages show each warning, with its place", async () => {
  const warnings = [{ file: "a.properties", line: 7, message: "odd" }];
  const judged = [example, await impact("examples/topics.txt", { stop: [7] }), await matrix({ acks: 1 }, SEARCH)];
  for (const result of [...judged, await explain("examples/server.properties")])
    expect(render({ ...result, warnings }, "markdown", STYLE)).toMatch(/### Warnings\n\n- a.properties:7: odd$/);
  for (const result of judged)
    expect(pageOf({ ...result, warnings }, "isrcheck").footnotes).toEqual(["Warning: a.properties:7: odd"]);
});

test("what run could not read is annotated", () => {
  const result = { command: "run", results: [], unread: [{ file: "more", reason: "permission denied" }] };
  expect(annotationsOf(result)).toMatchObject([{ level: "warning", file: "more", message: "permission denied" }]);
});

test("no line ends within a path or a command", () => {
  const path = `${"my files/".repeat(12)}a.json`;
  const lines = noteLines(["Do", `${"word ".repeat(15)}give --assume acks=1, and see ${path}`, { whole: [path] }]);
  expect(lines.map((line) => line.trim()).slice(1)).toEqual(["give --assume acks=1, and see", path]);
});

test("the first line opens with what decided the status", () => {
  const unread = [{ file: "a", reason: "", advice: "" }];
  expect(summariseCheck({ ...example, status: "inconclusive", unread })).toMatch(
    /^1 input about Kafka could not be read; apart from that, all 4 topics pass/,
  );
  const [first, ...rest] = example.results;
  const failed = { ...first, status: "fail", availability: { status: "fail" } };
  expect(summariseCheck({ ...example, status: "fail", interrupted: true, results: [failed, first, ...rest] })).toMatch(
    /^cut short.* 1 of 4 topics fails, 3 pass: a new topic can stop taking writes$/,
  );
});

describe("what is assumed", () => {
  test("leaves out what the file or Kafka itself sets, and names an internal topic's own keys", () => {
    const { assumptions } = example.results.find(({ topics }) => topics.includes("__transaction_state"));
    expect(assumptions.map(({ key, topics }) => [key, topics]).filter(([key]) => key !== "enable.idempotence")).toEqual(
      [
        ["kafka", undefined],
        ["elr", undefined],
        ["share.coordinator.state.topic.replication.factor", ["__share_group_state"]],
        ["share.coordinator.state.topic.min.isr", ["__share_group_state"]],
      ],
    );
    expect(unwrap(format(example))).toContain("for a new topic: acks=all (the verdict depends on this)");
  });

  test.each([
    ["a", "b"],
    ["b", "a"],
  ])("says for which topics, whichever comes first", async (stated, other) => {
    const topics = [listing(stated, "min.insync.replicas=1"), listing(other, "retention.ms=1")].sort().join("");
    const root = folder({ "topics.txt": topics, "server.properties": "log.dirs=/a\n" });
    const options = { settings: { kafka: "4.2" }, topic: "?" };
    const result = await check(root, { ...SEARCH, ...options });
    const origins = (await explain(root, options)).topics.map(({ settings }) => settings["min.insync.replicas"].origin);
    expect([result.results.length, origins.map(({ kind }) => kind).sort()]).toEqual([1, ["default", "file"]]);
    const assumed = /Assumed:.*/.exec(unwrap(format(result)))[0];
    expect(assumed).toContain(`for ${other}: min.insync.replicas=1`);
    // The stated release has no other mode.
    expect(assumed).not.toMatch(/kafka=|mode=/);
  });
});

test("impact, too, says for which topics a value is assumed", async () => {
  const placed = (name, configs) =>
    `${listing(name, configs)}\tTopic: ${name}\tPartition: 0\tLeader: 1\tReplicas: 1\tIsr: 1\n`;
  const topics = placed("a", "min.insync.replicas=1") + placed("b", "retention.ms=1");
  const { assumed } = await impact(folder({ "t.txt": topics, "server.properties": "log.dirs=/a\n" }), { stop: [1] });
  expect(assumed.filter((text) => text.includes("min.insync"))).toEqual(["min.insync.replicas=1 for b"]);
});

describe("GitHub's ten errors", () => {
  const [passing] = example.results;
  const blocked = { status: "fail", method: "counted", runs: 0, message: "blocked" };
  const groups = (count) =>
    Array.from({ length: count }, (_, group) => ({
      ...passing,
      status: "fail",
      topics: Array.from({ length: 30 }, (_, topic) => `g${group}-${topic}`),
      // A group's warning, or its notice, must not take the turn of its error.
      durability: group % 2 ? passing.durability : { status: "inconclusive", reason: "unknown" },
      availability: blocked,
    }));
  const offsets = { status: "fail", violations: [{ topic: "t", partition: 0, broker: 1, hw: 2, leo: 1 }] };
  const errorsOf = (count) =>
    fitAnnotations(annotationsOf({ ...example, status: "fail", offsets, results: groups(count) }))
      .filter(({ level }) => level === "error")
      .map(({ message }) => message);

  test.each([3, 10, 14])("go to each of %i failing groups first", (count) => {
    const errors = errorsOf(count);
    const first = Array.from({ length: Math.min(count, 10) }, (_, group) => `g${group}-0`);
    expect(errors.slice(0, first.length).map((message) => message.split(":")[0])).toEqual(first);
    expect(errors[0]).toContain("The same holds for 29 more topics");
    expect(errors).toHaveLength(10);
    expect(errors[9]).toContain(`${count * 30 + 1 - 10} more errors`);
  });
});
