import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { withEmbedded } from "../../commands/embedded.ts";
import { chooseVersion, prepareDistribution } from "../../kafka/distribution.ts";
import { compareSchedule } from "../../kafka/embedded/compare.ts";
import { Driver } from "../../kafka/embedded/driver.ts";
import { exitOf, startJava } from "../../kafka/jvm.ts";
import { MODEL_NODES } from "../../model/index.ts";
import { scratch } from "../cli/isrcheck.ts";

const VERSION = chooseVersion("4.2");

function stubEnv(name, value) {
  vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

test("an event that only the model allows is a disagreement", () => {
  const { settings } = JSON.parse(readFileSync("test/recordings/embedded/write-below-min-isr.json", "utf8"));
  // No fact shows that a broker is stopping.
  const nodes = {
    ...MODEL_NODES,
    listLatestOffset(leader, outbox) {
      MODEL_NODES.listLatestOffset(leader, outbox);
      leader.status = "stopping";
    },
  };
  const schedule = [
    { type: "list-offsets", broker: 1 },
    { type: "stop", broker: 1 },
  ];
  const { events, differences } = compareSchedule({ ...settings, without: [], repairs: [] }, schedule, nodes);
  expect(events).toEqual(schedule);
  expect(differences).toContainEqual({ key: "impossible-event", target: "stop" });
});

test.runIf(process.platform === "linux")(
  "a call that never returns ends the JVM, whose options stay unsaid",
  async () => {
    stubEnv("JAVA_TOOL_OPTIONS", "-Dsome.password=secret");
    await withEmbedded("4.2", {}, async (_, driver) => {
      const folder = readFileSync(`/proc/${driver.pid}/cmdline`, "utf8").split("\0").at(-2);
      driver.call({ op: "metadata", broker: 1, offset: 0 });
      // Reading this segment blocks.
      execFileSync("mkfifo", [join(folder, "broker-1", "t-0", "00000000000000000009.log")]);
      expect(() => driver.call({ op: "checkpoint-hw", broker: 1, patienceSeconds: 3 })).toThrow(
        /has ended: a call never returned from \S+$/,
      );
    });
  },
);

test("a JVM whose caller is gone before it starts removes its folder and exits", async () => {
  const folder = scratch();
  execFileSync("mkfifo", [join(folder, "answers")]);
  const child = startJava(await prepareDistribution(VERSION, {}, "embedded"), [], ["Embedded", folder], "ignore");
  onTestFinished(() => void child.kill("SIGKILL"));
  await exitOf(child);
  expect([child.exitCode, existsSync(folder)]).toEqual([0, false]);
});

test("without mkfifo, the error says so", async () => {
  await prepareDistribution(VERSION, {}, "embedded");
  const bin = scratch();
  symlinkSync(execFileSync("sh", ["-c", "command -v javac"], { encoding: "utf8" }).trim(), join(bin, "javac"));
  stubEnv("PATH", bin);
  await expect(Driver.start(VERSION, {})).rejects.toThrow("mkfifo is missing");
});
