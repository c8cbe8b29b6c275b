import { expect, test } from "vitest";
import { print } from "../../cli/output.ts";
import { explain } from "../../index.ts";
import { jsonPieces } from "../../report/json.ts";
import { renderMarkdown } from "../../report/markdown/results.ts";
import { render, renderPieces } from "../../report/render.ts";
import { renderText } from "../../report/text/results.ts";
import { NO_COLORS } from "../../report/text/terminal.ts";
import { folder } from "../config/helpers.ts";

const STYLE = { colors: NO_COLORS, program: "isrcheck" };
const whole = (result) => JSON.stringify(result, (key, value) => (key === "details" ? undefined : value), 2);

test("the pieces of JSON join to what JSON.stringify gives", () => {
  const result = {
    a: [],
    b: [1, undefined, [{ details: 1, c: "x\ny" }], {}],
    details: 2,
    d: { e: [null] },
    f: [0],
    g: undefined,
  };
  expect([...jsonPieces(result)].join("\n")).toBe(whole(result));
});

test.each([
  ["json", whole],
  ["text", renderText],
  ["markdown", renderMarkdown],
])("explain as %s is made topic by topic, and reads as if made whole", async (format, renderWhole) => {
  const listing = Array.from(
    { length: 20 },
    (_, at) => `Topic: t${at}\tPartitionCount: 1\tReplicationFactor: 3\tConfigs: \n`,
  );
  const result = await explain(folder({ "topics.txt": listing.join(""), "a.tfvars": "replication_factor = 1\n" }));
  expect(result.unread).toHaveLength(1);
  result.warnings.push({ message: "told once" });
  expect([...renderPieces(result, format, STYLE)].length).toBeGreaterThanOrEqual(20);
  for (const one of [result, { ...result, topics: [] }])
    expect(render(one, format, STYLE)).toBe(renderWhole(one, STYLE));
});

test("a long output is written while it is made", () => {
  const written = [];
  function* pieces() {
    for (let at = 0; at < 3000; at++) yield "x".repeat(999);
    expect(written.length).toBeGreaterThan(1);
  }
  print({ stdout: { write: (text) => written.push(text) }, stderr: process.stderr, env: {} }, "stdout", pieces(), []);
  expect(written.join("")).toBe(`${"x".repeat(999)}\n`.repeat(3000));
});
