// How each command grows with its job. Exits 1 if one outgrows its bounds. Names choose the cases that begin so.

import { parseArgs } from "node:util";
import { measure } from "../process.ts";
import { printHeader, printRow } from "../table.ts";
import { CLUSTER_CASES } from "./cluster.ts";
import { CONFIGURATION_CASES } from "./configuration.ts";
import { RUN_CASES } from "./runs.ts";

const CASES = Object.entries({ ...CONFIGURATION_CASES, ...RUN_CASES, ...CLUSTER_CASES });
const [MOST_TIMES, MOST_MB] = [12, 1024];

const { values, positionals } = parseArgs({
  options: { repeats: { type: "string", default: "1" } },
  allowPositionals: true,
});
const unknown = positionals.find((start) => !CASES.some(([name]) => name.startsWith(start)));
if (unknown !== undefined)
  throw new Error(`no case begins with ${unknown}; there are ${CASES.map(([name]) => name).join(", ")}`);

printHeader("Growth", "Case", "Largest size", "CPU ms at each size", "Times as long", "ms at the largest", "Peak MB");
for (const [name, { sizes, unit, job }] of CASES) {
  if (positionals.length > 0 && !positionals.some((start) => name.startsWith(start))) continue;
  const results = sizes.map((size) => measure(job(size), Number(values.repeats)));
  const ratios = results.slice(1).map(({ cpuMs }, index) => cpuMs / results[index].cpuMs);
  const peakMb = Math.max(...results.map((result) => result.peakMb));
  const whole = (value: number): string => Math.round(value).toLocaleString("en-US");
  printRow(
    `\`${name}\``,
    `${whole(sizes[sizes.length - 1])} ${unit}`,
    results.map(({ cpuMs }) => whole(cpuMs)).join(" / "),
    ratios.map((ratio) => ratio.toFixed(1)).join(" / "),
    results[results.length - 1].ms,
    peakMb,
  );
  if (Math.max(...ratios) > MOST_TIMES || peakMb >= MOST_MB) process.exitCode = 1;
}
