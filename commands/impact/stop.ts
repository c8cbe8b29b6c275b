// `--stop` and `--stop-rack`.

import { type BrokerSet, members, NOBODY, only } from "../../model/index.ts";
import { InputError } from "../../settings/input-error.ts";
import { listBrokers, listFew } from "../../settings/lists.ts";
import { isNotable, type Trial } from "./changes.ts";
import { stopsOf } from "./outage.ts";
import type { Answer, Obstacle } from "./result.ts";
import type { ListedCluster, Standing } from "./standing.ts";

/** The model's brokers, among this partition's, that have these ids. */
export function among({ ids }: Standing, stopped: ReadonlySet<number>): BrokerSet {
  let set = NOBODY;
  for (let at = 0; at < ids.length; at++) if (stopped.has(ids[at])) set |= only(at + 1);
  return set;
}

/** Only those that are worth telling. */
export function tryStopping(partitions: readonly Standing[], stopped: ReadonlySet<number>): Trial[] {
  return partitions.flatMap((standing) => {
    const set = among(standing, stopped);
    const effect = standing.shape.stopping(set);
    return isNotable(effect) ? { standing, actions: stopsOf(members(set)), effect } : [];
  });
}

function stop({ partitions, voters }: ListedCluster, brokers: readonly number[], rack?: string): Answer {
  const stopped = new Set(brokers);
  const obstacle = voters.obstacleTo(stopped, rack);
  return {
    question: { kind: "stop", brokers, rack },
    trials: tryStopping(partitions, stopped),
    obstacles: obstacle ? [obstacle] : [],
    withoutQuorum: obstacle?.status === "fail" ? { stopped, rack } : undefined,
  };
}

export function stopBrokers(cluster: ListedCluster, given: readonly number[]): Answer {
  const { racks } = cluster.brokers;
  const brokers = [...new Set(given)].sort((a, b) => a - b);
  const stranger = brokers.find((id) => !racks.has(id) && !cluster.voters.all.some((voter) => voter.id === id));
  if (stranger !== undefined && racks.size > 0)
    throw new InputError(`no input knows broker ${stranger}; they show brokers ${listFew([...racks.keys()])}`);
  return stop(cluster, brokers);
}

export function stopRack(cluster: ListedCluster, rack: string): Answer {
  const all = [...cluster.brokers.racks];
  const inRack = (name: string | null): number[] => all.flatMap(([id, own]) => (own === name ? id : []));
  const [brokers, unplaced] = [inRack(rack), inRack(null)];
  const advice = "add the brokers' server.properties, or give --racks 1=a,2=b,3=c";
  const hasVoter = cluster.voters.all.some((voter) => voter.rack === rack);
  if (brokers.length === 0 && unplaced.length === 0 && all.length > 0 && !hasVoter) {
    const known = listFew([...new Set(all.flatMap(([, name]) => name ?? []))]);
    throw new InputError(`no broker is in rack ${rack}; the racks are ${known}`);
  }
  const message = `no input gives the rack of ${listBrokers(unplaced)}; ${advice}`;
  const obstacles: Obstacle[] = unplaced.length > 0 ? [{ status: "inconclusive", message }] : [];
  const answer = stop(cluster, brokers, rack);
  return { ...answer, obstacles: [...answer.obstacles, ...obstacles] };
}
