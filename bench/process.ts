import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { median } from "./table.ts";

const REPORT_USAGE =
  'data:text/javascript,import { isMainThread } from "node:worker_threads"; isMainThread && process.on("exit", () => console.error("usage", JSON.stringify(process.resourceUsage())))';

/** Medians of whole processes, start-up included. Without arguments, Node starts and does nothing. */
export function measure(
  args: readonly string[],
  repeats: number,
  input = "",
): Record<"ms" | "cpuMs" | "peakMb", number> {
  const out = mkdtempSync(join(tmpdir(), "isrcheck-bench-"));
  const runs = Array.from({ length: repeats }, () => {
    const started = performance.now();
    const main = args.length === 0 ? ["--eval", "0"] : ["dist/cli/main.js", ...args];
    const command = ["--import", REPORT_USAGE, ...main, ...(args.length > 1 ? ["--out", out] : [])];
    const { status, stderr } = spawnSync(process.execPath, command, { input, encoding: "utf8", maxBuffer: 2 ** 28 });
    if (status !== 0 && status !== 1) throw new Error(`${args.join(" ")} exited ${status}: ${stderr}`);
    const usage: NodeJS.ResourceUsage = JSON.parse(/^usage (.*)/m.exec(stderr)?.[1] ?? "");
    return { ms: performance.now() - started, ...usage };
  });
  rmSync(out, { recursive: true });
  return {
    ms: median(runs.map(({ ms }) => ms)),
    cpuMs: median(runs.map(({ userCPUTime, systemCPUTime }) => userCPUTime + systemCPUTime)) / 1000,
    peakMb: median(runs.map(({ maxRSS }) => maxRSS)) / 1024,
  };
}
