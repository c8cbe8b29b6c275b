import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { median } from "./table.ts";

const REPORT_USAGE =
  'data:text/javascript,import { isMainThread } from "node:worker_threads"; isMainThread && process.on("exit", () => console.error("usage", JSON.stringify(process.resourceUsage())))';

export interface Job {
  /** With none, Node starts and does nothing. */
  readonly args: readonly string[];
  /** What the working folder holds, by path. */
  readonly files?: Readonly<Record<string, string>>;
  /** The exit codes that it may have, 0 by default. A job that ends in another way has not done the work that is to be timed. */
  readonly exits?: readonly number[];
}

/** Medians of whole processes, start-up included. */
export function measure(
  { args, files = {}, exits = [0] }: Job,
  repeats: number,
): Record<"ms" | "cpuMs" | "peakMb", number> {
  const cwd = mkdtempSync(join(tmpdir(), "isrcheck-bench-"));
  try {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), text);
    }
    const main = args.length === 0 ? ["--eval", "0"] : [resolve("dist/cli/main.js"), ...args];
    const runs = Array.from({ length: repeats }, () => {
      const started = performance.now();
      const { status, stderr } = spawnSync(process.execPath, ["--import", REPORT_USAGE, ...main], {
        cwd,
        stdio: ["ignore", "ignore", "pipe"],
        encoding: "utf8",
        maxBuffer: 2 ** 28,
      });
      if (status === null || !exits.includes(status))
        throw new Error(`${args.join(" ").slice(0, 200)} exited ${status}: ${stderr}`);
      const usage: NodeJS.ResourceUsage = JSON.parse(/^usage (.*)/m.exec(stderr)?.[1] ?? "");
      return { ms: performance.now() - started, ...usage };
    });
    return {
      ms: median(runs.map(({ ms }) => ms)),
      cpuMs: median(runs.map(({ userCPUTime, systemCPUTime }) => userCPUTime + systemCPUTime)) / 1000,
      peakMb: median(runs.map(({ maxRSS }) => maxRSS)) / 1024,
    };
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
