import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { essence } from "../cli/essence.ts";
import { invoke, isrcheck, scratch } from "../cli/isrcheck.ts";

test("three workers give what one gives", async () => {
  const campaign = "fuzz --seed workers --runs 1800 --format json";
  expect(essence(await invoke(`${campaign} --workers 3`))).toEqual(essence(await invoke(`${campaign} --workers 1`)));
});

test("a worker that dies is our fault, and never a pass", () => {
  const cwd = scratch();
  // The search calls Math.clz32 at every step, so this ends the thread in the middle of a batch. Thread 1 is the command's.
  const sabotage =
    "const { clz32 } = Math; let calls = 0; Math.clz32 = (n) => (++calls > 1e6 ? process.exit(9) : clz32(n));";
  writeFileSync(join(cwd, "die.cjs"), `if (require("node:worker_threads").threadId > 1) { ${sabotage} }`);
  const { status, stdout, stderr } = isrcheck("fuzz --seed dying --runs 100000 --workers 2", {
    cwd,
    env: { NODE_OPTIONS: "--require ./die.cjs" },
  });
  expect([status, stdout, stderr]).toEqual([70, "", expect.stringContaining("a worker thread died")]);
});
