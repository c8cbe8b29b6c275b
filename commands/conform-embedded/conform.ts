// `conform --on embedded`: the model beside Kafka's own classes, compared after every event.

import { setImmediate } from "node:timers/promises";
import { ClusterError } from "../../kafka/cluster-error.ts";
import { compareSchedule } from "../../kafka/embedded/compare.ts";
import type { Event, Nodes } from "../../model/index.ts";
import type { Difference } from "../../properties/recording.ts";
import { assertWritableFolder } from "../../report/file/store.ts";
import { spellOut } from "../../search/messages/schedules.ts";
import { type Counterexample, keepCounterexample } from "../counterexample.ts";
import { withEmbedded } from "../embedded.ts";
import { type EmbeddedConformOptions, type Options, readOptions } from "./options.ts";
import { type Origin, planReports, planRuns, type Subject } from "./plan.ts";
import { assertRecordable, saveRecording, toReport } from "./reports.ts";
import { shrinkDisagreement } from "./shrink.ts";

export type { EmbeddedConformOptions };

export interface EmbeddedConformResult {
  readonly schema: 1;
  readonly command: "conform";
  readonly on: "embedded";
  /** A pass needs every planned run to have run, and agreed. */
  readonly status: "pass" | "fail" | "inconclusive";
  /** Set when a signal cut it short. */
  readonly interrupted?: true;
  /** Null when reports were given. */
  readonly seed: string | null;
  /** Null if no JVM came up. */
  readonly target: string | null;
  /** Null when time alone ends it. */
  readonly planned: number | null;
  /** The schedules compared, that which disagreed included. */
  readonly runs: number;
  /** Events compared, shrinking aside. */
  readonly steps: number;
  /** The same, by type. */
  readonly events: Readonly<Partial<Record<Event["type"], number>>>;
  /** The arguments that compare the same schedules again. */
  readonly repeat: readonly string[];
  /** The paths of the recordings that were saved. */
  readonly recorded: readonly string[];
  /** The first, after which nothing more is compared. */
  readonly disagreement: (Counterexample & Origin & { readonly differences: readonly Difference[] }) | null;
  /** Why it is inconclusive, and the schedule at which it stopped, if there was one. */
  readonly stopped: (Partial<Origin> & { readonly reason: string }) | null;
}

class Comparisons {
  runs = 0;
  steps = 0;
  readonly events = new Map<string, number>();
  readonly targets = new Set<string>();
  readonly recorded: string[] = [];
  disagreement: EmbeddedConformResult["disagreement"] = null;
  /** The schedule whose turn it is, until it has been compared. */
  pending: Origin | undefined;
  private deadline: number | undefined;
  private readonly options: Options;

  constructor(options: Options) {
    this.options = options;
  }

  /** Says whether it came to the end of `subjects`. */
  async compareAll(subjects: Iterable<Subject>, kafka: Nodes, target: string): Promise<boolean> {
    const { signal, timeMs = Infinity, onProgress } = this.options;
    this.targets.add(target);
    this.deadline ??= performance.now() + timeMs;
    for (const subject of subjects) {
      this.pending = subject.origin;
      // Calls to the JVM block, so only here can a signal be heard.
      await setImmediate();
      signal?.throwIfAborted();
      if (performance.now() >= this.deadline) return false;
      await this.compare(subject, kafka, target);
      if (this.disagreement) return false;
      onProgress?.(`${this.runs} schedules agree, ${this.steps} events`);
    }
    return true;
  }

  private async compare(subject: Subject, kafka: Nodes, target: string): Promise<void> {
    const { out, record, signal, onProgress, onWarning } = this.options;
    const { settings, origin } = subject;
    const schedule = spellOut(subject);
    const comparison = compareSchedule(settings, schedule, kafka);
    this.pending = undefined;
    this.runs++;
    this.steps += comparison.events.length;
    for (const { type } of comparison.events) this.events.set(type, (this.events.get(type) ?? 0) + 1);
    if (comparison.differences.length > 0) {
      onProgress?.("shrinking a disagreement");
      const shrunk = await shrinkDisagreement(comparison, kafka, signal);
      const kept = keepCounterexample(toReport(shrunk, target, subject), out);
      this.disagreement = { ...origin, ...kept, differences: shrunk.differences };
      return;
    }
    const happened = new Set<object>(comparison.events);
    const left = subject.events.filter((event) => event.type !== "settle" && !happened.has(event)).length;
    if (origin.file !== undefined && left > 0)
      onWarning?.({ file: origin.file, message: `${left} of its events cannot happen, and went uncompared` });
    if (record !== undefined && happened.size > 0)
      this.recorded.push(saveRecording(record, toReport(comparison, target, subject), origin));
  }
}

/** Why `work` did not end by itself, if it did not. */
async function breakOf(work: () => Promise<void>, signal?: AbortSignal): Promise<string | undefined> {
  try {
    await work();
    return undefined;
  } catch (error) {
    // Ctrl-C may end the JVM before this process hears of it.
    await setImmediate();
    if (signal?.aborted) return "interrupted";
    if (error instanceof ClusterError) return error.message;
    throw error;
  }
}

export async function conformEmbedded(given: EmbeddedConformOptions): Promise<EmbeddedConformResult> {
  const options = readOptions(given);
  const { reports, out, record, signal } = options;
  for (const folder of [out, record]) if (folder !== undefined) assertWritableFolder(folder);
  const plan = reports ? await planReports(reports, options) : planRuns(options);
  if (record !== undefined) await assertRecordable(plan.files, record);
  const done = new Comparisons(options);
  const broke = await breakOf(async () => {
    for (const [release, subjects] of plan.byRelease)
      if (!(await withEmbedded(release, options, (kafka, { name }) => done.compareAll(subjects, kafka, name)))) return;
  }, signal);
  const { runs, steps, recorded, disagreement, pending } = done;
  const planned = plan.count === Infinity ? null : plan.count;
  const short = planned !== null && runs < planned ? "time ran out" : steps === 0 ? "no event was compared" : undefined;
  const interrupted = signal?.aborted;
  const reason = disagreement ? undefined : interrupted ? "interrupted" : (broke ?? short);
  return {
    schema: 1,
    command: "conform",
    on: "embedded",
    status: disagreement ? "fail" : reason ? "inconclusive" : "pass",
    ...(interrupted && { interrupted }),
    seed: plan.seed,
    target: [...done.targets].join(" and ") || null,
    planned,
    runs,
    steps,
    events: Object.fromEntries([...done.events].sort(([a], [b]) => (a < b ? -1 : 1))),
    repeat: plan.repeat(runs),
    recorded,
    disagreement,
    stopped: reason ? { reason, ...pending } : null,
  };
}
