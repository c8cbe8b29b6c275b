// What `conform` found on Kafka's own classes.

import type { EmbeddedConformResult } from "../../commands/conform-embedded/conform.ts";
import type { Origin } from "../../commands/conform-embedded/plan.ts";
import { commandLine, plain, wrap } from "../text/terminal.ts";
import type { Finding } from "./finding.ts";
import { describeSettings, plural } from "./general.ts";

export function conformFinding(result: EmbeddedConformResult, program: string): Finding {
  const { status, seed, planned, runs, steps, events, recorded, disagreement, stopped } = result;
  const target = result.target ?? "Kafka's classes";
  const head = { command: "conform", subject: target, status, label: status.toUpperCase() };
  const name = ({ file, run }: Partial<Origin>): string => file ?? `run ${run} of seed ${seed}`;
  const saved =
    recorded.length > 1
      ? [`Recorded: ${recorded.length} schedules`]
      : recorded.map((path) => plain(`Recorded: ${path}`));
  if (disagreement) {
    const { details } = disagreement;
    const size = details
      ? [`${plain(describeSettings(details.settings))}; ${plural(disagreement.events, "event")}`]
      : [];
    const summary = `the model differs from ${target} in ${name(disagreement)} (${plural(runs, "run")}, ${plural(steps, "step")})`;
    return { ...head, summary, notes: [...saved, ...size], story: disagreement };
  }
  const counts = Object.entries(events).map((pair) => pair.join("="));
  const notes = [
    ...(counts.length > 0 ? wrap(plain(`Events compared: ${counts.join(" ")}`), 110) : []),
    ...saved,
    ...(stopped?.repeat ? [`That one alone: ${commandLine(program, stopped.repeat)}`] : []),
    `Repeat: ${commandLine(program, result.repeat)}`,
  ];
  if (!stopped)
    return {
      ...head,
      summary: `the model agrees with ${target} (${plural(runs, "run")}, ${plural(steps, "step")})`,
      notes,
    };
  const agreed = planned === null ? plural(runs, "run") : `${runs} of ${plural(planned, "run")}`;
  const where = stopped.repeat ? ` at ${name(stopped)}` : "";
  return { ...head, summary: `stopped${where}, when ${agreed} had agreed: ${stopped.reason}`, notes };
}
