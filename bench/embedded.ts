// Kafka's own classes under generated schedules, with a fresh cluster for each. It needs a JDK, and Linux for /proc.

import { readdirSync, readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { embeddedRelease, withEmbedded } from "../dist/commands/embedded.js";
import { spaceOf } from "../dist/commands/fuzz/campaign.js";
import { scheduleOf } from "../dist/commands/fuzz/on-embedded.js";
import { executeLeniently } from "../dist/properties/run.js";
import { parseDuration } from "../dist/settings/setting-values.js";
import { printHeader, printRow } from "./table.ts";

const PARTS = 10;
const MB = 2 ** 20;

const { values } = parseArgs({ options: { time: { type: "string", default: "10m" }, kafka: { type: "string" } } });
const partMs = parseDuration("--time", values.time) / PARTS;
const kafka = embeddedRelease({ kafka: values.kafka });
const space = spaceOf({ settings: { kafka } });

function residentMb(pid: number | undefined): number {
  return Number(/VmRSS:\s+(\d+) kB/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}

await withEmbedded(kafka, {}, async (nodes, driver) => {
  printHeader(
    `Schedules on ${driver.name}, over ${values.time} on the wall`,
    ...["Tenth", "Runs", "Events a second", "With proposing"],
    ...["JVM heap after GC, MB", "JVM resident MB", "JVM open files", "Node resident MB"],
  );
  for (let [part, index] = [1, 0]; part <= PARTS; part++) {
    const [started, first] = [performance.now(), index];
    let [events, executingMs] = [0, 0];
    do {
      const schedule = scheduleOf(space, "bench", index++);
      const before = performance.now();
      events += executeLeniently(schedule.settings, space.plan, schedule.events, nodes).steps;
      executingMs += performance.now() - before;
    } while (performance.now() - started < partMs);
    const rates = [executingMs, performance.now() - started].map((ms) => (events / ms) * 1000);
    const heap = driver.call<number>({ op: "memory" }) / MB;
    const files = readdirSync(`/proc/${driver.pid}/fd`).length;
    printRow(part, index - first, ...rates, heap, residentMb(driver.pid), files, process.memoryUsage.rss() / MB);
  }
});
