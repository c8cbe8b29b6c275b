// Takes replicas, or a rack, down in every way, lets the cluster settle, and tries a write.

import type { Quorum } from "../../config/configuration.ts";
import { withoutVoters, withVoters } from "../../config/resolve/modelled-voters.ts";
import { hasRacks } from "../../config/resolve/quorum.ts";
import { hasQuorum } from "../../model/index.ts";
import { ANY_LOSS, type CheckPlan } from "../../properties/checker.ts";
import { Execution, SETTLE } from "../../properties/execution.ts";
import { applyLeniently, type Run, toRun } from "../../properties/run.ts";
import { enabledOperations } from "../../scenario/operations.ts";
import { beginSimulation } from "../../search/operations/operator-run.ts";
import { completeSettings, type Settings } from "../../settings/settings.ts";
import { votersOf } from "../../settings/voters.ts";

export const UNKNOWN_RACKS = "the brokers' racks are unknown; give them with --racks";
const UNKNOWN_VOTER_RACKS =
  "the racks of the quorum's voters are unknown; add the controllers' files with broker.rack, or give them with --controllers";

export const WRITABLE: CheckPlan = { properties: ["writable"], anyLoss: false };

/** A partition, and the quorum that it depends on. */
export interface Deployed {
  readonly settings: Settings;
  /** Where there is one, its voters replace those of `settings`. */
  readonly quorum: Quorum | undefined;
  /** A rack that is trusted to stay up. */
  readonly sparedRack?: string;
}

export type OutageEvent =
  | { readonly type: "stop" | "crash"; readonly broker: number }
  | { readonly type: "controller-crash"; readonly voter: number };

/** An outage that left the voters without a majority. */
export interface LostQuorum {
  readonly voters: number;
  readonly down: number;
  readonly rack?: string;
}

interface Blockage {
  readonly runs: number;
  readonly blocked?: Run;
  /** In the blocked run, or else in any. Writes outlast the quorum as long as no replica fails. */
  readonly lostQuorum?: LostQuorum;
  /** Why nothing can be said, when no run is blocked. */
  readonly open?: string;
}

interface Outage {
  readonly rack?: string;
  readonly replicas: readonly number[];
}

export function executeOutage(settings: Settings, events: Run["events"], rack?: string): Omit<Blockage, "runs"> {
  const execution = applyLeniently(Execution.start(settings, WRITABLE), [...events, SETTLE]);
  const { voters, down } = execution.cluster.quorum;
  return {
    blocked: execution.violation && toRun(execution),
    lostQuorum: hasQuorum(execution.cluster) ? undefined : { voters: voters.length, down: down.length, rack },
  };
}

export function findBlockage(deployed: Deployed, down: number | "rack"): Blockage {
  const { settings, sparedRack } = deployed;
  const found = tryOutages(deployed, down);
  if (found.blocked || sparedRack === undefined || !settings.racks) return found;
  // The next partition may have in another rack the replicas that this one has in the spared one.
  const others = [...new Set(settings.racks)].filter((rack) => rack !== sparedRack);
  if (others.length === 0) return tryOutages({ ...deployed, sparedRack: undefined }, down);
  const swapped = others.map((other) => {
    const racks = settings.racks?.map((rack) => (rack === other ? sparedRack : rack === sparedRack ? other : rack));
    return tryOutages({ ...deployed, settings: completeSettings({ ...settings, racks }) }, down);
  });
  return swapped.find(({ blocked }) => blocked) ?? found;
}

function tryOutages({ settings, quorum, sparedRack }: Deployed, down: number | "rack"): Blockage {
  if (down === "rack" && !settings.racks) return { runs: 0, open: UNKNOWN_RACKS };
  const isPlaced = down !== "rack" || !quorum || hasRacks(quorum);
  const alone = withoutVoters(settings);
  const whole = isPlaced ? withVoters(settings, quorum) : alone;
  const all = outages(whole, down).filter(({ rack }) => rack === undefined || rack !== sparedRack);
  const stopped = firstBlocked(alone, all, cleanStops);
  // Where the quorum's loss is one of two causes, a rack's story tells that one, which is the harder to see.
  const killed = stopped.blocked && down !== "rack" ? { runs: 0 } : firstBlocked(whole, all, kills);
  const runs = stopped.runs + killed.runs;
  if (stopped.blocked && !(killed.blocked && killed.lostQuorum && !quorum?.doubt)) return { ...stopped, runs };
  if (killed.blocked && quorum?.doubt) return { runs, open: quorum.doubt };
  return { ...killed, runs, open: isPlaced ? undefined : UNKNOWN_VOTER_RACKS };
}

type Schedule = (settings: Settings, outage: Outage) => OutageEvent[] | undefined;

const cleanStops: Schedule = (_, { replicas }) => replicas.map((broker) => ({ type: "stop", broker }));

/**
 * For outages that take voters. A broker that stops cleanly has the quorum remove it first, so stops one after another
 * would hide what happens when the voters and the replicas go at once.
 */
const kills: Schedule = (settings, { rack, replicas }) => {
  const lost = [...votersOf(settings).entries()].filter(([, voter]) => {
    const { broker, down } = voter;
    if (broker === undefined) return down || (rack !== undefined && voter.rack === rack);
    return replicas.includes(broker) || (rack !== undefined && settings.racks?.[broker - 1] === rack);
  });
  if (lost.length === 0) return undefined;
  const others = lost.filter(([, { broker = 0, down }]) => !down && !replicas.includes(broker));
  return [
    ...others.map(([index]): OutageEvent => ({ type: "controller-crash", voter: index + 1 })),
    ...replicas.map((broker): OutageEvent => ({ type: "crash", broker })),
  ];
};

/** Prefers a blockage with a lost quorum, if the settings have voters to lose. */
function firstBlocked(settings: Settings, all: readonly Outage[], schedule: Schedule): Blockage {
  let [runs, found]: [number, Omit<Blockage, "runs">] = [0, {}];
  for (const outage of all) {
    const events = schedule(settings, outage);
    if (!events) continue;
    runs++;
    const result = executeOutage(settings, events, outage.rack);
    if (result.blocked && (result.lostQuorum || !settings.controllers)) return { runs, ...result };
    if (!found.blocked && (result.blocked || result.lostQuorum)) found = result;
  }
  return { runs, ...found };
}

/** Every set of this many replicas, or every rack that holds a broker or a voter. */
function outages(settings: Settings, down: number | "rack"): Outage[] {
  const { replicationFactor, racks } = settings;
  const running = enabledOperations(beginSimulation(withoutVoters(settings), ANY_LOSS), ["stop"])
    .map(({ broker }) => broker)
    .filter((broker) => broker <= replicationFactor);
  if (down === "rack") {
    const names = new Set([...(racks ?? []), ...votersOf(settings).flatMap(({ rack }) => rack ?? [])]);
    return [...names].map((rack) => ({ rack, replicas: running.filter((broker) => racks?.[broker - 1] === rack) }));
  }
  return Array.from({ length: 1 << running.length }, (_, bits) => running.filter((_, index) => (bits >> index) & 1))
    .filter((set) => set.length === Math.min(down, running.length))
    .map((replicas) => ({ replicas }));
}
