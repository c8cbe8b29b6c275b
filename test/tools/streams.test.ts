import { spawnSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { MAIN, scratch } from "../cli/isrcheck.ts";

const env = { PATH: process.env.PATH, MAIN, REPORT: resolve("shrink-reports/acks-1.json") };
const topic = (_, index) => `Topic: t${index}\tPartitionCount: 1\tReplicationFactor: 3\tConfigs: \n`;

function shell(line, topics = 500) {
  const cwd = scratch();
  writeFileSync(join(cwd, "topics.txt"), Array.from({ length: topics }, topic).join(""));
  const script = `isrcheck() { node "$MAIN" "$@"; }; ${line}`;
  const { status, stdout, stderr } = spawnSync("sh", ["-c", script], { cwd, env, encoding: "utf8" });
  return {
    status,
    stdout,
    stderr,
    files: readdirSync(cwd, { recursive: true }).filter((name) => name !== "topics.txt"),
  };
}

// A limit on the size of files stands for a disk that fills during a write.
describe.runIf(process.platform === "linux")("on a full disk", () => {
  test.each([
    ["isrcheck --help >/dev/full", "the disk is full"],
    ["isrcheck explain topics.txt >/dev/full", "the disk is full"],
    ["ulimit -f 1; isrcheck explain topics.txt --format json >result.json", "EFBIG"],
  ])("%s exits 2 with the cause", (line, cause) => {
    expect(shell(line)).toMatchObject({ status: 2, stderr: `error: standard output cannot be written: ${cause}\n` });
  });

  test("a page is absent, and the result is still printed", () => {
    expect(shell('ulimit -f 1; isrcheck replay "$REPORT" --html page.html')).toEqual({
      status: 2,
      stdout: expect.stringContaining("REPRODUCED"),
      stderr: "error: page.html: cannot be written (EFBIG)\n",
      files: [],
    });
  });

  test("a report is absent, and the error says how to find it again", () => {
    expect(shell("ulimit -f 0; isrcheck fuzz --seed s --without min-isr-check --runs 50 --out .")).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/cannot be written \(EFBIG\); .* again: isrcheck fuzz .*--seed s --run \d+\n$/),
      files: [],
    });
  });

  test("standard error changes no verdict", () => {
    expect(shell('isrcheck replay "$REPORT" --html page.html 2>/dev/full')).toMatchObject({
      status: 1,
      files: ["page.html"],
    });
  });
});

test("a reader that leaves early changes no verdict", () => {
  const { stderr } = shell("(isrcheck explain topics.txt --format json; echo exit $? >&2) | head -c 1");
  expect(stderr).toMatch(/exit 0\n$/);
});

test("standard input is left for the next command unless it is named", () => {
  expect(shell("echo next | (isrcheck explain --rf 3 >/dev/null; cat)").stdout).toBe("next\n");
});

test("an input too large for the heap exits 2 with advice", () => {
  const { status, stderr } = shell("NODE_OPTIONS=--max-old-space-size=40 isrcheck explain topics.txt", 100_000);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/^error: out of memory/m)]);
});

test("a working folder that is gone exits 2", () => {
  const { status, stderr } = shell("mkdir gone; cd gone; rmdir ../gone; isrcheck explain --rf 3");
  expect([status, stderr]).toEqual([2, "error: the working folder has been removed\n"]);
});
