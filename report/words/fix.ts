// What every format says of a fix. Like the other sentences, these hold users' text as it is.

import type { Choice, Edit, Step } from "../../commands/check/fix/fix.ts";
import type { GroupResult } from "../../commands/check/result.ts";
import { commandLine } from "../../settings/command-line.ts";
import { formatPlace } from "../../settings/input-error.ts";
import { KNOWN_DEFECTS } from "../../settings/known-defects.ts";
import { plural } from "./general.ts";
import { fewNotes, type Note } from "./note.ts";

const MOST_LINES = 12;

function describeEdit({ action, key, value, file, line, within }: Edit): string {
  if (action === "flag" || file === undefined) return `check with ${commandLine(key, [value])}`;
  const place = formatPlace({ file, line });
  const pair = key.startsWith("--") ? `${key} ${value}` : `${key}=${value}`;
  if (action === "set") return `${place}: set ${pair}`;
  return within?.startsWith("--")
    ? `${place}: add ${within} ${pair}`
    : `${place}: add ${pair}${within ? ` to ${within}` : ""}`;
}

function editNote(edit: Edit): Note {
  const text = describeEdit(edit);
  return ["Edit", text, { whole: [text] }];
}

function stepNote(label: string, { text, command: [program, ...args] = [] }: Step): Note {
  const command = program && commandLine(program, args);
  return [label, command ? `${text}: ${command}` : text, { whole: [command] }];
}

function rechecked(runs: number): string {
  return `(rechecked${runs > 0 ? ` in ${plural(runs, "run")}` : ""})`;
}

function describeChoice({ changes, costs, runs, mustStayUp }: Choice): Note {
  const pairs = Object.entries(changes).map((pair) => pair.join("="));
  if (mustStayUp === undefined) return ["Or", `${pairs.join(" ")} ${rechecked(runs)}. Cost: ${costs.join("; ")}`];
  const accepted = `accept that rack ${mustStayUp} must stay up${pairs.length > 0 ? `, with ${pairs.join(" ")}` : ""}`;
  const cost = [`writes stop without it, so the policy must waive availability`, ...costs].join("; ");
  return ["Or", `${accepted}: writes go on without any other rack ${rechecked(runs)}. Cost: ${cost}`];
}

/** The change of settings, then each edit and each step that makes it. `all` cuts no list short. */
export function describeFix({ fix, durability, availability, interrupted }: GroupResult, all = false): Note[] {
  if (!fix) {
    if (durability.status !== "fail" && availability.status !== "fail") return [];
    if (interrupted) return [["Fix", "the search for one was cut short"]];
    const { knownDefect } = durability;
    const advice = knownDefect ? `. To lower the risk of ${knownDefect}: ${KNOWN_DEFECTS[knownDefect].lowersRisk}` : "";
    return [["Fix", `no change of this topic's settings was found that passes${advice}`]];
  }
  // A result that an earlier version stored has neither edits nor steps.
  const { keys = {}, edits = [], steps = [] } = fix;
  const changes = Object.entries(fix.changes).flatMap(([key, value]) =>
    (keys[key] ?? [key]).map((one) => `${one}=${value}`),
  );
  const few = (notes: readonly Note[]): Note[] => fewNotes(notes, MOST_LINES, all);
  const stepsOf = (label: string, needed: boolean): Note[] =>
    few(steps.filter((step) => step.needed === needed).map((step) => stepNote(label, step)));
  if (changes.length === 0) return stepsOf("Fix", true);
  return [
    ["Fix", `${changes.join(" ")} ${rechecked(fix.runs)}. Cost: ${fix.costs.join("; ")}`],
    ...few(edits.map(editNote)),
    ...stepsOf("Do", true),
    ...stepsOf("Also", false),
    ...(fix.choices ?? []).map(describeChoice),
  ];
}
