import type { Nodes } from "../model/index.ts";
import { diagnose, sameOnModel } from "../properties/diagnosis.ts";
import { collectLosses } from "../properties/loss.ts";
import { PROMISED_PROPERTIES } from "../properties/property.ts";
import { toRun } from "../properties/run.ts";
import { withDefectsRepaired } from "../settings/known-defects.ts";
import type { Observation, Operation, Setup } from "./scenario.ts";
import { Simulation } from "./simulation.ts";
import type { BrokenPromise, MetDefect, Target } from "./target.ts";

export const PROMISES = { properties: PROMISED_PROPERTIES, anyLoss: false } as const;

const LIVELOCK: BrokenPromise = { property: "converges", message: "Messages never stop flowing." };

interface Progress {
  readonly setup: Setup;
  readonly operations: Operation[];
  /** Kafka as it shipped, which is what the scenario sees. */
  readonly shown: Simulation;
  /** The same lines with the defects met so far repaired. A run is judged only up to its first violation. */
  judged: Simulation;
  readonly met: MetDefect[];
  readonly lost: Set<string>;
  broken?: BrokenPromise;
}

/** Puts each violation down to a known defect and judges on without it, until none is left or one is new. */
function explainViolations(progress: Progress, hosted: boolean): void {
  const { setup, operations, met } = progress;
  while (!progress.broken && progress.judged.execution.violation) {
    const { execution } = progress.judged;
    const { property, message, step } = progress.judged.execution.violation;
    const broken = { ...toRun(execution), events: execution.events.slice(0, step) };
    // Every repair would seem to cure what the model does not do in the first place.
    const isForeign = hosted && progress.judged === progress.shown && !sameOnModel(broken, PROMISES);
    const { defect, run } = isForeign ? { defect: null, run: broken } : diagnose(broken, PROMISES);
    if (defect === null) {
      progress.broken = run.violation;
      return;
    }
    met.push({ id: defect, property, message });
    const settings = withDefectsRepaired(execution.cluster.settings, [defect]);
    progress.judged = Simulation.begin({ ...setup, settings }, PROMISES);
    for (const operation of operations) progress.judged.execute(operation);
  }
}

/** The model as a Target. It checks every promised property after every underlying step. */
export class ModelTarget implements Target {
  readonly name: string;
  readonly beginsFromState: boolean;
  private readonly nodes: Nodes | undefined;
  private current: Progress | undefined;

  /** Other nodes can take the place of the model's. They cannot be repaired, so past a known defect the model is judged. */
  constructor(hosted?: { readonly name: string; readonly nodes: Nodes }) {
    this.name = hosted?.name ?? "the model";
    this.beginsFromState = !hosted;
    this.nodes = hosted?.nodes;
  }

  private get progress(): Progress {
    if (!this.current) throw new Error("call begin() first");
    return this.current;
  }

  get simulation(): Simulation {
    return this.progress.shown;
  }

  async begin(setup: Setup): Promise<void> {
    const shown = Simulation.begin(setup, PROMISES, this.nodes);
    const { execution } = shown;
    const lost = new Set<string>();
    const collect = collectLosses(lost, execution.snapshot);
    execution.onStep = () => collect(execution.snapshot, execution.history);
    this.current = { setup, operations: [], shown, judged: shown, met: [], lost };
  }

  async execute(operation: Operation): Promise<void> {
    const { operations, shown, judged } = this.progress;
    operations.push(operation);
    shown.execute(operation);
    if (judged !== shown) judged.execute(operation);
    explainViolations(this.progress, this.nodes !== undefined);
  }

  async observe(keys?: readonly string[]): Promise<Observation> {
    return this.simulation.observe(keys);
  }

  brokenPromise(): BrokenPromise | undefined {
    const { broken, shown, judged } = this.progress;
    return broken ?? (shown.livelocked || judged.livelocked ? LIVELOCK : undefined);
  }

  knownDefects(): readonly MetDefect[] {
    return this.progress.met;
  }

  lostRecords(): readonly string[] {
    return [...this.progress.lost];
  }

  async close(): Promise<void> {
    this.current = undefined;
  }
}
