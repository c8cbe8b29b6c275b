// A cluster's voters, as one partition's model has them.

import { brokerIds } from "../../settings/broker-ids.ts";
import { completeSettings, type Settings } from "../../settings/settings.ts";
import { formatVoter } from "../../settings/voters.ts";
import type { ClusterVoter, Quorum } from "../configuration.ts";

export const UNKNOWN_RACK = "unknown";

export function describeVoter({ rack, isBroker, staysDown }: ClusterVoter): string {
  return `${rack ?? UNKNOWN_RACK}${isBroker ? " (combined)" : ""}${staysDown ? " (down)" : ""}`;
}

/**
 * Puts the cluster's voters in a partition's settings, in the order of `quorum.voters`. A combined voter that may be on
 * one of the replicas is put there, since that is the worst for the partition. With `isNow`, voters that are down begin so.
 */
export function withVoters(settings: Settings, quorum: Quorum | undefined, isNow = false): Settings {
  if (!quorum?.voters.length || settings.mode !== "kraft") return settings;
  // A model's brokers begin in sync, unless its settings name them, so none of those is the one that is down.
  const voters = quorum.voters.map((voter) => (isNow && voter.alive === false ? { ...voter, isApart: true } : voter));
  const hosts = hostsOf(settings, voters);
  const controllers = quorum.voters.map(({ rack, alive, staysDown }, index) =>
    formatVoter({
      broker: hosts.get(index),
      rack: rack ?? UNKNOWN_RACK,
      down: staysDown || (isNow && alive === false),
    }),
  );
  return completeSettings({ ...settings, controllers });
}

/** The quorum as it is to a partition on these brokers or, without them, to one that may be anywhere. */
export function seenFrom(quorum: Quorum | undefined, replicas?: readonly number[]): Quorum | undefined {
  const seen = ({ isApart: _, ...voter }: ClusterVoter): ClusterVoter =>
    voter.isBroker && voter.id !== undefined && replicas?.includes(voter.id) === false
      ? { ...voter, isApart: true }
      : voter;
  return quorum && { ...quorum, voters: quorum.voters.map(seen) };
}

export function mayBeReplica({ isBroker, isApart }: ClusterVoter): boolean {
  return isBroker && !isApart;
}

/** With the one controller that stays up. */
export function withoutVoters(settings: Settings): Settings {
  return settings.controllers ? completeSettings({ ...settings, controllers: undefined }) : settings;
}

/** The id of the modelled broker of each voter that has one, by the voter's index. */
function hostsOf(settings: Settings, voters: readonly ClusterVoter[]): Map<number, number> {
  const { racks, replicas, replicationFactor } = settings;
  const ids = brokerIds(settings);
  const hosts = new Map<number, number>();
  const free = new Set(ids);
  const fits = ({ id, rack, isApart }: ClusterVoter, broker: number): boolean => {
    if (replicas && id !== undefined) return broker === id;
    const at = ids.indexOf(broker);
    return !isApart && at < replicationFactor && (!racks || rack === null || racks[at] === rack);
  };
  const choices = (voter: ClusterVoter): number[] => [...free].filter((broker) => fits(voter, broker));
  const combined = [...voters.entries()].filter(([, { isBroker }]) => isBroker);
  for (const [index, voter] of combined.sort(([, a], [, b]) => choices(a).length - choices(b).length)) {
    const [broker] = choices(voter);
    if (free.delete(broker)) hosts.set(index, broker);
  }
  return hosts;
}

export function votersLostWith(rack: string, quorum: Quorum | undefined): ClusterVoter[] {
  return quorum?.voters.filter((voter) => voter.rack === rack && !voter.staysDown) ?? [];
}

/** How bad it is for a rack to get its replica number `round`, from 0, where the placement leaves a choice of racks. */
export function voterRisk(quorum: Quorum | undefined, rack: string, round: number): number {
  const all = quorum?.voters ?? [];
  const here = votersLostWith(rack, quorum);
  const down = all.filter(({ staysDown }) => staysDown).length;
  const isVital = round === 0 && here.length > 0 && 2 * (here.length + down) >= all.length;
  return 2 * Number(isVital) + Number(here.filter(({ isBroker }) => isBroker).length > round);
}
