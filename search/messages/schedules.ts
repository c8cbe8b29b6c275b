// Schedules for Kafka's own classes. They are far slower than the model, so the model tries many paths
// and passes on the one that went where the fewest others did.

import type { Event } from "../../model/index.ts";
import { Execution, type RunEvent } from "../../properties/execution.ts";
import { applyLeniently } from "../../properties/run.ts";
import type { Settings } from "../../settings/settings.ts";
import type { Random } from "../random.ts";
import type { SearchSpace } from "../space.ts";
import { recoveryPhase, walk } from "./walk.ts";
import { lowestBit } from "./walker.ts";

/** With no property to break, a path goes on past a known defect. */
const UNJUDGED = { properties: [], anyLoss: false } as const;

export interface Schedule {
  readonly settings: Settings;
  readonly events: readonly RunEvent[];
}

interface Path {
  readonly execution: Execution;
  /** The witnesses that it reached, then the hazards, as small numbers. */
  readonly marks: readonly number[];
}

function bitsOf(mask: number, first: number): number[] {
  const bits: number[] = [];
  for (let rest = mask; rest !== 0; rest &= rest - 1) bits.push(first + lowestBit(rest));
  return bits;
}

/** A walk's branches share their beginning, so each mark counts once for each walk that has it. */
function rarest(walks: readonly (readonly Path[])[]): Path {
  const walksWith: number[] = [];
  for (const paths of walks)
    for (const mark of new Set(paths.flatMap(({ marks }) => marks))) walksWith[mark] = (walksWith[mark] ?? 0) + 1;
  const rarity = ({ marks }: Path): number => marks.reduce((sum, mark) => sum + 1 / walksWith[mark] ** 2, 0);
  return walks.flat().reduce((best, path) => (rarity(path) > rarity(best) ? path : best));
}

/** The rarest path among those of `walks` walks. It ends with the cluster's recovery. */
export function proposeSchedule(space: SearchSpace, random: Random, walks: number): Schedule {
  const all = Array.from({ length: walks }, () => {
    const paths: Path[] = [];
    walk({ ...space, plan: UNJUDGED }, random, (execution, hazards) => {
      paths.push({ execution, marks: [...bitsOf(execution.witnesses, 0), ...bitsOf(hazards, 32)] });
    });
    return paths;
  });
  const { execution } = rarest(all);
  if (execution.events.at(-1)?.type !== "settle") recoveryPhase(execution, random);
  return { settings: execution.cluster.settings, events: execution.events };
}

/** The same schedule, with each `settle` replaced by what the model does in it. */
export function spellOut({ settings, events }: Schedule): Event[] {
  const spelled: Event[] = [];
  const execution = Execution.start(settings, UNJUDGED);
  execution.onStep = (event) => spelled.push(event);
  applyLeniently(execution, events);
  return spelled;
}
