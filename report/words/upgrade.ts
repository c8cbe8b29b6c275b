// What every format says of the changes between two releases, in `check` and in `matrix`.

import type { CheckResult, GroupResult } from "../../commands/check/result.ts";
import type { Change } from "../../commands/upgrade/changes.ts";
import type { SettingChange } from "../../commands/upgrade/path.ts";
import type { Upgrade, UpgradedTopics } from "../../commands/upgrade/topics.ts";
import { groupBy } from "../../settings/group-by.ts";
import { describeCause } from "./causes.ts";
import { describeFaultSets } from "./faults.ts";
import { describeRetries, plural } from "./general.ts";
import { describeOutages } from "./margin.ts";
import { listNote, type Note } from "./note.ts";
import { describeTopics, distinctTopics } from "./topics.ts";

type Releases = Pick<Upgrade, "from" | "to">;

const TOPICS_NAMED = 20;

const UNDECIDED = "a verdict is inconclusive under both releases, so a change in it would not show";

const FEWEST = { loss: "the fewest faults that lose a write", stranded: "the fewest faults that leave no leader" };

function describeChange(change: Change, { from, to }: Releases): Note {
  const both = (before: string, after: string): Note => ["What", `on ${from} ${before}, but on ${to} ${after}`];
  switch (change.what) {
    case "durability":
    case "availability":
      return ["What", `${change.what} goes from ${change.before.toUpperCase()} to ${change.after.toUpperCase()}`];
    case "loss":
    case "stranded":
      return listNote("What", `${FEWEST[change.what]} differ:`, [
        ...describeFaultSets(change.before).map((set) => `only on ${from}: ${set}`),
        ...describeFaultSets(change.after).map((set) => `only on ${to}: ${set}`),
      ]);
    case "outages":
      return both(describeOutages(change.before), describeOutages(change.after));
    case "delivery":
      return both(describeRetries(change.before), describeRetries(change.after));
    case "defect":
      return ["What", `known defect ${change.id} is shown to lose a write only on ${change.after ? to : from}`];
  }
}

function describeWhy(change: Change, { from, to }: Releases): string {
  const { what, before, causes } = change;
  const open = "reason" in change ? [`only on ${before === "inconclusive" ? from : to}, ${change.reason}`] : [];
  const known = [...causes.map(describeCause), ...open];
  if (known.length > 0) return known.join("; and ");
  if (what === "defect") return "both releases have the defect, but the search showed a loss through it on only one";
  return "no single difference between the releases was found to account for it";
}

/** The changes that have one reason, and then that reason. */
export function changeNotes(changes: readonly Change[], releases: Releases): Note[] {
  return [...groupBy(changes, (change) => describeWhy(change, releases))].flatMap(([why, same]): Note[] => [
    ...same.map((change) => describeChange(change, releases)),
    ["Why", why],
  ]);
}

function describeSetting({ key, before, after }: SettingChange): string {
  // It is on by default in a new cluster, which an upgraded one is not.
  const caveat = key === "elr" && after ? " (give --elr off if the upgraded cluster will leave it off)" : "";
  return `${key} goes from ${before} to ${after}${caveat}`;
}

function isChanged({ only, settings, changes }: UpgradedTopics): boolean {
  return only !== undefined || settings.length > 0 || changes.length > 0;
}

function countChanged(verdicts: number, others: number): string {
  if (verdicts + others === 0) return "nothing that was checked";
  if (verdicts === 0) return `${plural(others, "topic")}, but no verdict`;
  const rest = others > 0 ? `, and ${others.toLocaleString("en-US")} more in other ways` : "";
  return `the verdict of ${plural(verdicts, "topic")}${rest}`;
}

export function summariseUpgrade({ from, to, groups }: Upgrade): string {
  const count = (wanted: (group: UpgradedTopics) => unknown): number => distinctTopics(groups.filter(wanted)).size;
  const verdicts = count(({ changesVerdict }) => changesVerdict);
  const open = count(({ undecided }) => undecided);
  const caveat = open > 0 ? ` (${plural(open, "topic")} could not be compared in full)` : "";
  return `the upgrade from ${from} to ${to} changes ${countChanged(verdicts, count(isChanged) - verdicts)}${caveat}`;
}

export function upgradeTitle({ from, to }: Releases): string {
  return `From Kafka ${from} to ${to}`;
}

/** Where a check has several releases, a group's name needs its own. */
export function releaseSuffix({ releases }: Pick<CheckResult, "releases">, { settings }: GroupResult): string {
  return releases ? ` on Kafka ${settings.kafka.value}` : "";
}

/** Every topic is named with `all`. */
export function describeUpgrade(upgrade: Upgrade, all = false): Note[] {
  return upgrade.groups.flatMap((group): Note[] => {
    const { only, settings, changes, changesVerdict, undecided } = group;
    const names = describeTopics(group, all ? Infinity : TOPICS_NAMED);
    if (!isChanged(group) && undecided) return [["Undecided", `${names}: ${UNDECIDED}`]];
    if (!isChanged(group))
      return [["Unchanged", `${names}: no difference was found in settings, verdicts, fewest faults or known defects`]];
    const verdict = changesVerdict ? "a verdict there is not a pass" : "every verdict there is a pass";
    if (only) return [["Changed", `${names}: only on Kafka ${only}, and ${verdict}`]];
    const pairs = settings.map(describeSetting);
    const same = changes.length === 0 ? "; no other difference was found" : "";
    return [
      ["Changed", names],
      ...(pairs.length > 0 ? [["Settings", `${pairs.join(", ")}${same}`] as Note] : []),
      ...changeNotes(changes, upgrade),
      ...(undecided ? [["Undecided", UNDECIDED] as Note] : []),
    ];
  });
}
