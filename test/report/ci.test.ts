import { expect, test } from "vitest";
import { check, fuzz, replay } from "../../index.ts";
import { pageOf } from "../../report/html/results.ts";
import { junitXml } from "../../report/junit/document.ts";
import { annotationsOf, render } from "../../report/render.ts";
import { NO_COLORS } from "../../report/text/terminal.ts";
import { folder } from "../config/helpers.ts";

const STYLE = { colors: NO_COLORS, program: "isrcheck" };
const QUICK = { runs: 1, workers: 1, survive: "none", writableWith: 0 };
const row = (topic, id, ids) => `Topic: ${topic} Partition: ${id} Leader: 1 Replicas: ${ids} Isr: ${ids}\n`;
const head = (topic, count) => `Topic: ${topic} PartitionCount: ${count} ReplicationFactor: 1 Configs: \n`;
const namesIn = (xml) =>
  [...xml.matchAll(/<testcase classname="[^"]*durability" name="([^"]*)"/g)].map(([, name]) => name);

test("a topic with several shapes has a test for each, named by its partitions", async () => {
  const root = folder({ "t.txt": head("t", 2) + row("t", 0, "1") + row("t", 1, "1,2") });
  expect(namesIn(render(await check(root, QUICK), "junit", STYLE)).sort()).toEqual(["t (t-0)", "t (t-1)"]);
});

test("no two test cases have one name", () => {
  const one = { name: "a", status: "pass", message: "" };
  expect(namesIn(junitXml("durability", [one, one, one]))).toEqual(["a", "a (2)", "a (3)"]);
});

test("topics that differ only in a waiver's reason share one story, and each keeps its reason and title", async () => {
  const root = folder({
    "t.txt": ["a", "b"].map((topic) => head(topic, 1) + row(topic, 0, "1")).join(""),
    "p.yaml": `schema: 1\nwaivers:\n${["a", "b"].map((topic) => `  - {match: ${topic}, concern: availability, reason: r${topic}}\n`).join("")}`,
  });
  const result = await check(`${root}/t.txt`, { ...QUICK, writableWith: 1, policy: `${root}/p.yaml` });
  const [a, b] = result.results;
  expect([a.availability.waiver, b.availability.waiver]).toEqual(["ra", "rb"]);
  expect(a.availability.details.violation.property).toBe("writable");
  expect(b.availability.details).toBe(a.availability.details);
  expect(b.durability.knownDefects).toBe(a.durability.knownDefects);
  expect(b.delivery).toBe(a.delivery);
  expect(pageOf(result, "isrcheck").stories.map(({ title }) => title[0])).toEqual(["a", "b"]);
});

test("a replay is annotated on its report, unless it is clean", async () => {
  const file = "shrink-reports/acks-1.json";
  const message = expect.stringContaining("m1 was acknowledged");
  expect(annotationsOf(await replay(file))).toEqual([{ level: "error", title: "replay: reproduced", message, file }]);
  expect(annotationsOf(await replay(file, { settings: { acks: "all" } }))).toEqual([]);
});

test("a campaign that fails is annotated with its seed and its report", async () => {
  const own = [{ id: "first-leads", statement: "Broker 1 leads.", holds: (state) => state.leader === 1 }];
  const result = await fuzz({ seed: "a", runs: 200, workers: 1, own, out: folder({}) });
  const [{ level, message }] = annotationsOf(result);
  expect(level).toBe("error");
  expect(message).toMatch(/^first-leads is broken in run \d+ of seed a/);
  expect(message).toContain(`Report: ${result.violation.report}`);
});
