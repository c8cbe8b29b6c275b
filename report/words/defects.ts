// What check and matrix say of the known defects that can reach a configuration.

import type { GroupResult } from "../../commands/check/result.ts";
import type { ReachableDefect, Verdict } from "../../commands/check/verdict.ts";
import { groupBy } from "../../settings/group-by.ts";
import { KNOWN_DEFECTS } from "../../settings/known-defects.ts";
import { firstFew } from "../../settings/lists.ts";
import { describeFaults } from "./faults.ts";
import { plural } from "./general.ts";
import type { Note } from "./note.ts";
import { describeTopics, distinctTopics } from "./topics.ts";

export const DEFECTS_TITLE = "Known defects of Kafka that can lose a write within the policy, and that no pass covers";

const GROUPS_NAMED = 8;

/** Where the settings lose data by themselves, Kafka's defects are beside the point. */
export function defectsWorthTelling({ knownDefects = [], knownDefect, faults }: Verdict): readonly ReachableDefect[] {
  return faults && !knownDefect ? [] : knownDefects;
}

export function countDefects(count: number): string {
  return `${plural(count, "known defect")} of Kafka`;
}

function describeFixedIn({ fixedIn }: ReachableDefect): string {
  return fixedIn ? `fixed in ${fixedIn}` : "no release fixes it";
}

/** The release is named where the same topics are also judged under another. */
function describeReach(reached: readonly GroupResult[], all: readonly GroupResult[], verbose: boolean): string {
  const { size } = distinctTopics(all);
  if (reached.length === all.length && size > 2) return `all ${plural(size, "topic")}`;
  const releaseOf = ({ model }: GroupResult): string | undefined => model?.kafka;
  const several = new Set(all.flatMap((group) => releaseOf(group) ?? [])).size > 1;
  return [...groupBy(reached, releaseOf)]
    .map(([release, groups]) => {
      const names = [...new Set(groups.map(({ cluster, topics }) => describeTopics({ cluster, topics })))];
      const [shown, more] = firstFew(names, verbose ? Infinity : GROUPS_NAMED);
      return `${shown.join(", ")}${more > 0 ? `, and ${more} more groups` : ""}${several ? ` on Kafka ${release}` : ""}`;
    })
    .join("; ");
}

/** Each defect once, with the groups that it reaches. Each set of settings has its own report, which `verbose` lists. */
export function describeDefectsOf(groups: readonly GroupResult[], verbose = false): Note[] {
  const met = groups.flatMap((group) => defectsWorthTelling(group.durability).map((defect) => ({ defect, group })));
  const reach = (some: typeof met): string =>
    describeReach(
      some.map(({ group }) => group),
      groups,
      verbose,
    );
  return [...groupBy(met, ({ defect }) => defect.id)].map(([id, same]): Note => {
    const { summary, lowersRisk } = KNOWN_DEFECTS[id];
    const stories = [...groupBy(same, ({ defect }) => defect.report ?? describeFaults(defect.faults)).values()];
    const shown = stories.slice(0, verbose ? undefined : 1).map((some) => {
      const [{ defect }] = some;
      const whose = stories.length > 1 ? ` for ${reach(verbose ? some : some.slice(0, 1))}` : "";
      return `Shown${whose} with ${describeFaults(defect.faults)}${defect.report ? `: ${defect.report}` : "."}`;
    });
    const lead = `${id} (${describeFixedIn(same[0].defect)}) reaches ${reach(same)}.`;
    const list = [lead, summary, `To lower the risk: ${lowersRisk}`, ...shown] as const;
    return ["Known defect", list.join(" "), { list, whole: same.map(({ defect }) => defect.report) }];
  });
}
