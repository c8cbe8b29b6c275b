import { spawnSync } from "node:child_process";
import { availableParallelism, cpus } from "node:os";

console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0].model}`);

// This one needs a JVM, so it runs only with `npm run bench -- embedded`.
const asked = process.argv.includes("embedded") ? ["embedded"] : [];

// Each in a process of its own, so that none inherits another's JIT state or heap.
for (const name of [
  "throughput",
  "release",
  "bugs",
  "defects",
  "commands",
  "stopping",
  "growth/main",
  "memory",
  ...asked,
]) {
  const { status } = spawnSync(process.execPath, ["--import", "tsx", `bench/${name}.ts`], { stdio: "inherit" });
  if (status !== 0) process.exitCode = status ?? 1;
}
