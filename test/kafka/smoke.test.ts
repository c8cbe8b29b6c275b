import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { waitFor } from "../../kafka/poll.ts";
import { isrcheck, MAIN, scratch } from "../cli/isrcheck.ts";
import { childrenOf } from "./children.ts";

// Only clean stops and starts, under slow timers, so that nothing here hangs on the machine's speed.
const STEADY = ["isr-shrinks-and-grows", "not-enough-replicas", "elr-saves-the-last-replica"].map((name) =>
  resolve(`test/scenarios/${name}.scenario`),
);

test("real brokers agree with the model after every line, and leave nothing behind", () => {
  const temporary = scratch();
  const run = isrcheck(["conform", ...STEADY, "--time-scale", "1", "--format", "json"], {
    env: { ...process.env, TMPDIR: temporary },
  });
  expect(run.stderr).toBe("");
  expect(run.json().results.map(({ status, disagreement }) => [status, disagreement])).toEqual(
    STEADY.map(() => ["pass", null]),
  );
  expect(readdirSync(temporary)).toEqual([]);
});

test.runIf(existsSync("/proc/self"))("Ctrl-C ends every JVM and removes their folder", async () => {
  const temporary = scratch();
  const child = spawn(process.execPath, [MAIN, "run", STEADY[0], "--on", "kafka"], {
    cwd: scratch(),
    env: { ...process.env, TMPDIR: temporary },
  });
  await waitFor("three brokers", () =>
    readdirSync(temporary).some((name) => existsSync(join(temporary, name, "node-3"))),
  );
  const jvms = childrenOf(child.pid);
  // The driver, the controller and three brokers.
  expect(jvms).toHaveLength(5);
  child.kill("SIGINT");
  expect(await once(child, "exit")).toEqual([130, null]);
  expect(jvms.filter((pid) => existsSync(`/proc/${pid}`))).toEqual([]);
  expect(readdirSync(temporary)).toEqual([]);
});
