// Voters that are down now leave the quorum less to spare than its layout promises.

import type { ClusterVoter } from "../../../config/configuration.ts";
import { withVoters } from "../../../config/resolve/modelled-voters.ts";
import { listFew } from "../../../settings/lists.ts";
import type { Group } from "../groups.ts";
import { findBlockage, type LostQuorum } from "../outages.ts";

/** The outage that the policy allows would cost the quorum, and block writes. With `reason`, only perhaps. */
interface QuorumRisk {
  readonly lostQuorum?: LostQuorum;
  readonly reason?: string;
}

/** For each cluster, its brokers that hold a listed replica and are in no ISR. A listing cannot tell down from slow. */
export function absentBrokers(groups: readonly Group[]): Map<string | null, Set<number>> {
  const [absent, present] = [new Map<string | null, Set<number>>(), new Map<string | null, Set<number>>()];
  for (const { cluster, quorum, partitions = [] } of groups.flatMap(({ topics }) => topics)) {
    if (!quorum?.voters.some(({ isBroker }) => isBroker)) continue;
    const [out, seen] = [absent.get(cluster) ?? new Set<number>(), present.get(cluster) ?? new Set<number>()];
    for (const { replicas, state } of partitions)
      if (state) for (const id of replicas) (state.isr.includes(id) ? seen : out).add(id);
    absent.set(cluster, out);
    present.set(cluster, seen);
  }
  for (const [cluster, seen] of present) for (const id of seen) absent.get(cluster)?.delete(id);
  return absent;
}

export function findQuorumRisk({ topics, requirements }: Group, absent = new Set<number>()): QuorumRisk | undefined {
  const [{ model, quorum }] = topics;
  if (!model || !quorum) return undefined;
  const without = (isDown: (voter: ClusterVoter) => boolean): LostQuorum | undefined => {
    if (!quorum.voters.some(isDown)) return undefined;
    const voters = quorum.voters.map((voter) => ({ ...voter, alive: !isDown(voter) }));
    const settings = withVoters(model, { ...quorum, voters }, true);
    const { blocked, lostQuorum } = findBlockage({ settings, quorum: undefined }, requirements.writableWith);
    return blocked && lostQuorum;
  };
  const lostQuorum = without(({ alive }) => alive === false);
  if (lostQuorum) return { lostQuorum };
  // A voter without an id may be any broker's.
  const nameless = quorum.voters.filter(({ id, isBroker }) => isBroker && id === undefined).slice(0, absent.size);
  const mayBeDown = (voter: ClusterVoter): boolean =>
    voter.alive === undefined
      ? nameless.includes(voter) || (voter.isBroker && absent.has(voter.id ?? -1))
      : !voter.alive;
  if (!without(mayBeDown)) return undefined;
  const who = `broker ${listFew(
    [...absent].sort((a, b) => a - b),
    "or",
  )}`;
  return {
    reason: `${who} is in no ISR, and if its voter is down too, the outage that the policy allows loses the controller quorum; --bootstrap-server shows which voters are up`,
  };
}
