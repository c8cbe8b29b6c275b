// The schedules to compare: generated from a seed, or read from reports.

import { asShipped } from "../../kafka/embedded/nodes.ts";
import type { Report } from "../../report/file/report.ts";
import { proposeSchedule, type Schedule } from "../../search/messages/schedules.ts";
import { freshSeed, seededRandom } from "../../search/random.ts";
import { formatBudget } from "../../settings/budget.ts";
import { settingsFlags } from "../../settings/format.ts";
import { atPlace } from "../../settings/input-error.ts";
import { changeSettings } from "../change-settings.ts";
import { embeddedRelease } from "../embedded.ts";
import { shareOf } from "../fuzz/shards.ts";
import { readReport } from "../replay.ts";
import { filesAt } from "../scenario-sources.ts";
import { readSettings } from "../settings.ts";
import type { Options } from "./options.ts";

const DEFAULT_RUNS = 100;
const COMMAND = ["conform", "--on", "embedded"];

/** Which schedule a result speaks of. */
export interface Origin {
  readonly run?: number;
  readonly file?: string;
  /** The arguments that compare it alone. */
  readonly repeat: readonly string[];
}

export interface Subject extends Schedule {
  readonly origin: Origin;
  readonly report?: Report;
}

interface Plan {
  readonly seed: string | null;
  /** Infinite when only time ends it. */
  readonly count: number;
  /** One JVM hosts one release. */
  readonly byRelease: ReadonlyMap<string, Iterable<Subject>>;
  readonly files: readonly string[];
  /** The arguments that compare the same again, once that many runs are done. */
  readonly repeat: (done: number) => string[];
}

export function planRuns(options: Options): Plan {
  const { seed = freshSeed(), run, shard, faults, timeMs } = options;
  const { runs = timeMs === undefined ? DEFAULT_RUNS : Infinity } = options;
  const { overrides, assumptions } = readSettings(options);
  const given = { ...assumptions, ...overrides };
  const pinned = { ...given, kafka: embeddedRelease(given) };
  const space = { pinned, budget: faults, plan: { properties: [], anyLoss: false }, workload: "everything" } as const;
  const seeded = [
    ...COMMAND,
    ...settingsFlags(pinned),
    ...(faults ? ["--faults", formatBudget(faults)] : []),
    "--seed",
    seed,
  ];
  const share = shard ?? { index: run ?? 0, count: 1 };
  const count = run === undefined ? shareOf(share, runs) : 1;
  const alone = (index: number): string[] => [...seeded, "--run", `${index}`];
  function* subjects(): Generator<Subject> {
    for (let done = 0, index = share.index; done < count; done++, index += share.count)
      yield {
        ...proposeSchedule(space, seededRandom(`${seed}#${index}`), 1),
        origin: { run: index, repeat: alone(index) },
      };
  }
  const repeat = (done: number): string[] => {
    if (run !== undefined) return alone(run);
    const total = runs === Infinity ? Math.max(1, done) * share.count : runs;
    return [...seeded, "--runs", `${total}`, ...(shard ? ["--shard", `${shard.index}/${shard.count}`] : [])];
  };
  return { seed, count, byRelease: new Map([[pinned.kafka, subjects()]]), files: [], repeat };
}

export async function planReports(paths: readonly string[], options: Options): Promise<Plan> {
  const { overrides } = readSettings(options);
  const repeat = (given: readonly string[]): string[] => [...COMMAND, ...settingsFlags(overrides), "--", ...given];
  const files = paths.flatMap((path) => filesAt(path, ".json"));
  const byRelease = new Map<string, Subject[]>();
  for (const file of files) {
    const { report } = await readReport(file);
    // A repair, or an older model, differs from Kafka on purpose. So does `without`, but there the difference is the point.
    const own = { ...asShipped(report.settings), without: report.settings.without };
    const settings = atPlace({ file }, () => changeSettings(own, overrides));
    const release = atPlace({ file }, () => embeddedRelease(settings));
    const subject = { settings, events: report.events, report, origin: { file, repeat: repeat([file]) } };
    byRelease.set(release, [...(byRelease.get(release) ?? []), subject]);
  }
  return { seed: null, count: files.length, byRelease, files, repeat: () => repeat(paths) };
}
