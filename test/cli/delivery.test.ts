import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { invoke, scratch } from "./isrcheck.ts";

const QUICK = "--runs 1 --workers 1 --survive stop=0 --writable-with 0";
const REPEATING = "acks=all\nenable.idempotence=false\n";
const CAREFUL = "acks=all\nmax.in.flight.requests.per.connection=1\n";

function project(files) {
  const cwd = scratch();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  return cwd;
}

test("a broken requirement has its own story, test case, annotation and column", async () => {
  const cwd = project({ "producer.properties": REPEATING });
  const args = `check producer.properties --rf 2 --min-isr 2 ${QUICK} --require no-duplicates`;
  const { status, stdout, stderr } = await invoke(args, { cwd, env: { GITHUB_ACTIONS: "true" } });
  expect(status).toBe(1);
  expect(stdout).toMatch(/Delivery: +FAIL +no-duplicates required(?:.+\n)+\n.*\n +1\. /);
  expect(stdout + stderr).toMatch(/^::error .*title=Delivery%3A fail::a new topic: no-duplicates required/m);
  const printed = async (format) => (await invoke(`${args} --format ${format}`, { cwd })).stdout;
  expect(await printed("junit")).toMatch(/classname="isrcheck.delivery"[^>]*>\s*<failure/);
  expect(await printed("markdown")).toMatch(/\| Delivery +\|.*PASS +\| PASS +\| FAIL/s);
});

test("a producer that never retries does not hide one that does", async () => {
  const cwd = project({ "a.properties": "acks=1\nretries=0\n", "b.properties": REPEATING });
  const duplicates = async (files) =>
    (await invoke(`check ${files} --rf 1 ${QUICK} --format json`, { cwd })).json().results[0].delivery.duplicates;
  expect([await duplicates("a.properties"), await duplicates("a.properties b.properties")]).toEqual([false, true]);
});

test("the policy's require is judged on the producers that it gives each topic", async () => {
  const topic = (name) =>
    `apiVersion: kafka.strimzi.io/v1beta2\nkind: KafkaTopic\nmetadata: { name: ${name} }\nspec: { replicas: 2, config: { min.insync.replicas: 2, unclean.leader.election.enable: false } }\n`;
  const cwd = project({
    "topics.yaml": ["orders", "logs", "audit"].map(topic).join("---\n"),
    "careful.properties": CAREFUL,
    "repeating.properties": REPEATING,
    "isrcheck.yaml": `schema: 1
require: [no-duplicates]
topics:
  - { match: orders, producers: careful.properties }
  - { match: logs, require: [] }
`,
  });
  const { json } = await invoke(`check topics.yaml careful.properties repeating.properties ${QUICK} --format json`, {
    cwd,
  });
  const found = json().results.map(({ topics, delivery }) => [topics[0], [delivery.status, delivery.duplicates]]);
  expect(Object.fromEntries(found)).toEqual({ orders: ["pass", false], logs: ["pass", true], audit: ["fail", true] });
});

test("retries and requests in flight are read from a producer's file", async () => {
  const cwd = project({ "p.properties": "acks=all\nretries=3\nmax.in.flight.requests.per.connection=2\n" });
  const [{ settings }] = (await invoke("explain p.properties --format json", { cwd })).json().topics;
  expect(settings).toMatchObject({
    retries: { value: 3, origin: { line: 2 } },
    "max.in.flight.requests.per.connection": { value: 2, origin: { line: 3 } },
  });
});

const ONE_IN_FLIGHT = "max.in.flight.requests.per.connection";

test.each([
  [undefined, [ONE_IN_FLIGHT]],
  ["acks=all\nenable.idempotence=true\n", [ONE_IN_FLIGHT]],
  [`${REPEATING}${ONE_IN_FLIGHT}=1\n`, ["enable.idempotence"]],
  ["acks=1\nenable.idempotence=false\n", ["acks", "enable.idempotence", ONE_IN_FLIGHT]],
])("the fix for the producer %j lists only what changes", async (producer, keys) => {
  const cwd = project(producer ? { "p.properties": producer } : {});
  const args = `check ${producer ? "p.properties " : ""}--rf 1 ${QUICK} --require no-duplicates --format json`;
  const [{ delivery, fix }] = (await invoke(args, { cwd })).json().results;
  expect(delivery.fix.split(" ").map((pair) => pair.split("=")[0])).toEqual(keys);
  expect([Object.keys(fix.changes), fix.edits.length, fix.costs.length]).toEqual([keys, keys.length, keys.length]);
});
