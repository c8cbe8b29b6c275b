// How long each command takes to end after Ctrl-C, in the midst of its longest work. Exits 1 past a second.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { listing, longReport, times } from "./inputs.ts";
import { printHeader, printRow } from "./table.ts";

const MAIN = resolve("dist/cli/main.js");
const BUSY_AFTER_MS = 1500;
const LIMIT_MS = 1000;

const cwd = mkdtempSync(join(tmpdir(), "isrcheck-bench-"));
const INPUTS = {
  ...listing(200_000),
  ...longReport(99_000),
  "long.scenario": `config rf=3\n${times(49_000, (index) => `produce r${index}\nexpect isr=1,2,3\n`).join("")}`,
};
for (const [name, content] of Object.entries(INPUTS)) writeFileSync(join(cwd, name), content);

// Standard input stays open and empty.
const COMMANDS = [
  "check --rf 6 --min-isr 4",
  "check topics.txt",
  "explain topics.txt --format json",
  "impact topics.txt --roll",
  "matrix --rf 3,4,5,6 --min-isr 2,3",
  "fuzz --time 1h",
  "replay long.json --html page.html",
  "shrink long.json",
  "run long.scenario",
  "merge -",
  ...(process.argv.includes("kafka") ? ["conform", "conform --on embedded"] : []),
];

printHeader("From SIGINT to the end of the process", "Command", "ms", "Exit", "Prints a result");
for (const command of COMMANDS) {
  const child = spawn(process.execPath, [MAIN, ...command.split(" ")], { cwd });
  const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  await setTimeout(command.startsWith("conform") ? 10 * BUSY_AFTER_MS : BUSY_AFTER_MS);
  const signalled = performance.now();
  const wasBusy = child.kill("SIGINT");
  const [stdout, stderr, [status, signal]] = await ended;
  const ms = performance.now() - signalled;
  if (wasBusy) printRow(command, ms, status ?? signal, stdout ? "yes" : "no");
  else printRow(command, "ended first", status, stderr.trim());
  if (wasBusy && (ms > LIMIT_MS || !stderr.includes("cut short"))) process.exitCode = 1;
}
rmSync(cwd, { recursive: true });
