// What every format says of how far a group is from trouble, within its policy and beyond it.

import type { Margin } from "../../commands/check/margin.ts";
import type { GroupResult } from "../../commands/check/result.ts";
import { coversFaults } from "../../settings/budget.ts";
import { describeFaultSets, describeFaults } from "./faults.ts";
import { plural } from "./general.ts";
import { listNote, type Note } from "./note.ts";

export const ONCE_IN_SYNC = "once every replica is back in sync";

export function describeOutages({ brokersDown, rackDown }: Pick<Margin, "brokersDown" | "rackDown">): string {
  if (brokersDown === null) return "writes are blocked even with every broker up";
  if (brokersDown === 0 && !rackDown) return "writes need every broker";
  const rack = rackDown === null ? "" : rackDown ? ", or any one rack" : ", but losing a rack can block them";
  return `writes go on with ${plural(brokersDown, "broker")} down${rack}`;
}

function describeLosses({ policy, durability }: GroupResult, { loss }: Margin): Note[] {
  const headline = durability.faults && describeFaults(durability.faults);
  const within = loss.filter((set) => coversFaults(policy.survive, set) && describeFaults(set) !== headline);
  const beyond = loss.filter((set) => !coversFaults(policy.survive, set));
  const notes: (Note | false)[] = [
    within.length > 0 &&
      listNote("Within policy", `these can lose a write${headline ? " too" : ""}:`, describeFaultSets(within)),
    beyond.length > 0 &&
      listNote("Beyond policy", "faults that the policy does not cover can lose a write:", describeFaultSets(beyond)),
    loss.length === 0 && ["Beyond policy", "no set of faults was found that loses a write"],
  ];
  return notes.filter((note) => note !== false);
}

function describeStranded({ stranded }: Margin, verbose: boolean): Note[] {
  if (stranded.length === 0)
    return verbose ? [["No leader", "no faults were found after which only an unclean election brings one"]] : [];
  const faults = describeFaultSets(stranded).join("; ");
  return [["No leader", `${faults} can leave the data on a broker that only an unclean election makes the leader`]];
}

export function describeMargin(group: GroupResult, verbose: boolean): Note[] {
  const { margin, placement } = group;
  if (!margin) return [];
  const when = placement?.degraded && margin.brokersDown ? `, ${ONCE_IN_SYNC}` : "";
  return [
    ["Headroom", `${describeOutages(margin)}${when}`],
    ...describeLosses(group, margin),
    ...describeStranded(margin, verbose),
  ];
}
