// Voters that are down now leave the quorum less to spare than its layout promises.

import type { ClusterVoter, Quorum } from "../../../config/configuration.ts";
import { type Partition, settledReplicas } from "../../../config/placement.ts";
import type { Requirements } from "../../../config/policy/policy.ts";
import { seenFrom, withVoters } from "../../../config/resolve/modelled-voters.ts";
import { byRack, placedOn, racksOf } from "../../../config/shapes.ts";
import { listFew } from "../../../settings/lists.ts";
import type { Settings } from "../../../settings/settings.ts";
import type { Group } from "../groups.ts";
import { findBlockage, type LostQuorum } from "../outages.ts";
import type { ShapedTopic } from "../placement.ts";

/** The outage that the policy allows would cost the quorum, and block writes. With `reason`, only perhaps. */
export interface QuorumRisk {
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

/** A shape counts voters and does not tell which are down, so its partitions can differ in their risk. */
export function quorumRisks(
  { requirements }: Group,
  absent = new Set<number>(),
): (topic: ShapedTopic, partition: Partition) => QuorumRisk | undefined {
  const known = new Map<string, QuorumRisk | undefined>();
  return ({ model, quorum, brokers, shape }, partition) => {
    if (!model || !quorum || (absent.size === 0 && quorum.voters.every(({ alive }) => alive !== false)))
      return undefined;
    const ids = shape ? byRack(settledReplicas(partition), brokers) : undefined;
    const racked = model.racks ? brokers : undefined;
    // Brokers and racks without a voter are interchangeable.
    const racks = ids && racksOf(ids, racked);
    const key = JSON.stringify([
      ids?.map((id) => quorum.voters.findIndex((voter) => voter.id === id)),
      racks?.map((rack) => (quorum.voters.some((voter) => voter.rack === rack) ? rack : racks.indexOf(rack))),
    ]);
    if (!known.has(key)) {
      const settings = ids ? placedOn(model, ids, racked) : model;
      known.set(key, findQuorumRisk(settings, seenFrom(quorum, ids) ?? quorum, requirements, absent));
    }
    return known.get(key);
  };
}

function findQuorumRisk(
  model: Settings,
  quorum: Quorum,
  requirements: Requirements,
  absent: ReadonlySet<number>,
): QuorumRisk | undefined {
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
