import { parseArgs } from "node:util";
import { spaceOf } from "../../commands/fuzz/campaign.ts";
import { selectProperties } from "../../properties/property.ts";
import { parseInteger } from "../../settings/setting-values.ts";
import { HELD_OUT } from "./held-out.ts";
import type { Mutant } from "./mutant.ts";
import { MUTANTS } from "./mutants.ts";
import { huntMutated, isCaught, type Order, type Outcome } from "./mutated.ts";
import { BROKEN_BY } from "./property-table.ts";
import { compareSteps, ordersOf } from "./steps.ts";
import { HARMLESS } from "./survivors.ts";

const REQUIRED_RATE = 0.9;
const NAME_WIDTH = 42;
const SETS: Readonly<Record<string, readonly Mutant[]>> = { "held-out": HELD_OUT, tuned: MUTANTS };

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: "string", default: "mutants" },
    runs: { type: "string", default: "20000" },
    property: { type: "string" },
    properties: { type: "boolean", default: false },
    steps: { type: "boolean", default: false },
    seeds: { type: "string", default: "5" },
    cap: { type: "string", default: "1000000" },
  },
});
const runs = parseInteger("--runs", values.runs, 1);

/** The runs of `fuzz` with this seed and these options. */
function fuzzOrder(options: Parameters<typeof spaceOf>[0]): Order {
  return ["isrcheck", spaceOf(options), values.seed, { runs }];
}

function findMutant(id: string): Mutant {
  const mutant = [...HELD_OUT, ...MUTANTS].find((candidate) => candidate.id === id);
  if (!mutant) throw new Error(`there is no mutant ${id}`);
  return mutant;
}

function print(name: string, outcome: Outcome, note = ""): void {
  const verdict = isCaught(outcome) ? `caught   ${outcome.property}` : "survived";
  const text = "error" in outcome ? outcome.error : `${verdict.padEnd(33)}${outcome.runs} runs, ${outcome.steps} steps`;
  console.log(`${name.padEnd(NAME_WIDTH)}${text}${note}`);
}

function rate(part: number, whole: number): string {
  return whole === 0 ? "none" : `${part} of ${whole} (${((100 * part) / whole).toFixed(1)}%)`;
}

/** A violation that the unmutated model has too would pass for a catch of every mutant. */
async function checkControl(orders: readonly Order[]): Promise<boolean> {
  const outcomes = await huntMutated(undefined, orders);
  for (const [index, [search, , seed]] of orders.entries()) print(`(unmutated, ${search}, ${seed})`, outcomes[index]);
  return outcomes.every((outcome) => !isCaught(outcome) && !("error" in outcome));
}

async function measureMutants(title: string, mutants: readonly Mutant[], order: Order): Promise<boolean> {
  console.log(`\n## ${title}\n`);
  let [caught, failed, harmless] = [0, 0, 0];
  for (const mutant of mutants) {
    const [outcome] = await huntMutated(mutant, [order]);
    // A catch, a crash or a hang overrules the label.
    if ("error" in outcome) failed++;
    else if (isCaught(outcome)) caught++;
    else if (mutant.id in HARMLESS) harmless++;
    print(mutant.id, outcome, mutant.id in HARMLESS ? ", labelled harmless" : "");
  }
  const harmful = mutants.length - harmless;
  const survived = mutants.length - caught - failed;
  console.log(`\nSurvived: ${survived}, of which ${harmless} harmless. Crashed or hung: ${failed}.`);
  console.log(`Caught, of all: ${rate(caught, mutants.length)}`);
  console.log(`Caught, of those unsafe or stuck: ${rate(caught, harmful)}`);
  return caught >= REQUIRED_RATE * harmful;
}

async function verifyProperties(): Promise<boolean> {
  const rows = Object.entries(BROKEN_BY);
  let failing = 0;
  for (const [property, breaker] of rows) {
    const mutant = "mutant" in breaker ? findMutant(breaker.mutant) : undefined;
    const without = "without" in breaker ? [breaker.without] : [];
    const order = fuzzOrder({ settings: { without }, properties: selectProperties("property", [property]) });
    const [outcome] = await huntMutated(mutant, [order]);
    if (isCaught(outcome) && outcome.property === property) failing++;
    print(mutant?.id ?? `--without ${without}`, outcome, isCaught(outcome) ? "" : ` (${property})`);
  }
  console.log(`\nProperties that fail when checked alone: ${rate(failing, rows.length)}`);
  return failing === rows.length;
}

async function main(): Promise<boolean> {
  const named = positionals.flatMap((name) => (Object.hasOwn(SETS, name) ? SETS[name] : findMutant(name)));
  const sets = Object.entries(SETS)
    .map(([title, set]) => [title, set.filter((mutant) => named.length === 0 || named.includes(mutant))] as const)
    .filter(([, set]) => set.length > 0);
  const properties = values.property ? selectProperties("--property", values.property.split(",")) : undefined;
  const order = fuzzOrder({ properties });
  const comparison = {
    space: spaceOf({ properties }),
    seeds: Array.from({ length: parseInteger("--seeds", values.seeds, 1) }, (_, index) => `${values.seed}-${index}`),
    cap: parseInteger("--cap", values.cap, 1),
  };
  if (!(await checkControl(values.steps ? ordersOf(comparison) : [order]))) return false;
  if (values.properties) return verifyProperties();
  let passed = true;
  for (const [title, mutants] of sets) {
    if (values.steps) await compareSteps(title, mutants, comparison);
    else passed = (await measureMutants(title, mutants, order)) && passed;
  }
  return passed;
}

process.exitCode = (await main()) ? 0 : 1;
