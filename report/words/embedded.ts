// What a finding on Kafka's own classes adds. Only the model can tell a story, so what it does not do is a bare list.

import type { FuzzResult } from "../../commands/fuzz/result.ts";
import type { ReplayResult } from "../../commands/replay.ts";
import type { RunEvent } from "../../properties/execution.ts";
import { listFew } from "../../settings/lists.ts";
import type { Settings } from "../../settings/settings.ts";
import { commandLine, plain } from "../text/terminal.ts";
import { quoteEvent } from "./event.ts";
import type { Finding, StorySource } from "./finding.ts";
import { plural } from "./general.ts";

const ON_EMBEDDED = ["--on", "embedded"];
const TOLD_BY_MODEL = "The model ends alike on the events that happened, and the story shows the model's states.";
const ONLY_KAFKA = "Only Kafka shows this: the model does not break the property at that event.";

export function onClasses(embedded: string | undefined): string {
  return embedded ? ` on the classes of Kafka ${embedded}` : "";
}

function eventLines(events: readonly RunEvent[], settings: Settings): string[] {
  return events.map((event, index) => plain(`${`${index + 1}.`.padStart(4)} ${quoteEvent(event, settings)}`));
}

/** The notes on a violation that `fuzz` found, and as much of a story as is true of it. */
export function embeddedStory(
  violation: NonNullable<FuzzResult["violation"]>,
  program: string,
): [string[], StorySource] {
  const { details, ...untold } = { ...violation, replayFlags: ON_EMBEDDED };
  if (violation.modelAgrees) return [details ? [TOLD_BY_MODEL] : [], { ...untold, details }];
  const notes = [
    ONLY_KAFKA,
    ...(details ? eventLines(details.events, details.settings) : []),
    ...(details?.found ? [`By seed: ${commandLine(program, details.found.command)}`] : []),
  ];
  return [notes, untold];
}

function differenceLines({ outcome, settings, reportDiffers = [], skipped = [] }: ReplayResult): string[] {
  if (reportDiffers.length === 0) return [];
  const ran = `Kafka ${settings.kafka} as it shipped`;
  const meaning = {
    reproduced: `So ${ran} breaks the property too.`,
    clean: `Clean means only that these events break nothing on ${ran}; the report is neither confirmed nor refuted.`,
    diverged: `Diverged means only that ${ran} does not follow these events; the report is neither confirmed nor refuted.`,
  }[outcome];
  const rest = outcome === "diverged" ? " The others break nothing." : "";
  return [
    `The report is of ${reportDiffers.join(" and ")}, but this ran on ${ran}. ${meaning}`,
    ...(skipped.length > 0
      ? [`Skipped ${plural(skipped.length, "event")} that cannot happen here: ${listFew(skipped)}.${rest}`]
      : []),
  ].map(plain);
}

/** Rewords what `finding` would say of the same outcome on the model. */
export function embeddedReplay(finding: Finding, result: ReplayResult): Finding {
  const { embedded, error, settings, violation, modelAgrees, reportDiffers = [] } = result;
  const where =
    onClasses(embedded) + (reportDiffers.length > 0 ? `, not the report's ${reportDiffers.join(" and ")}` : "");
  const head = { ...finding, subject: `${finding.subject},${where}`, story: undefined };
  if (error !== undefined)
    return { ...head, label: "INCONCLUSIVE", summary: `nothing was judged${where}`, notes: [plain(error)] };
  const summary = `${finding.summary} (${where.trim()})`;
  const notes = [...finding.notes, ...differenceLines(result)];
  const { story } = finding;
  const events = result.details?.executed;
  if (!modelAgrees) {
    const broken =
      violation && story
        ? [...eventLines(events ?? [], settings), plain(`${violation.property}: ${violation.message}`)]
        : [];
    return {
      ...head,
      summary,
      notes: [...notes, violation ? ONLY_KAFKA : "The model does not end alike on these events.", ...broken],
    };
  }
  if (!story?.details || !events) return { ...head, summary, notes };
  const details = { ...story.details, events };
  const replayFlags = [...ON_EMBEDDED, ...(story.replayFlags ?? [])];
  return { ...head, summary, notes: [...notes, TOLD_BY_MODEL], story: { ...story, details, replayFlags } };
}
