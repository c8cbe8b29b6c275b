// The one definition of "lost", for the properties, scenarios, stories and real brokers alike.

import { type BrokerId, NOBODY, type Snapshot } from "../model/index.ts";
import { type Acknowledgement, brokersIn, type History } from "./history.ts";
import { LossWatch } from "./loss-watch.ts";
import { idOf } from "./naming.ts";
import type { Evidence } from "./property.ts";
import { actingLeader, holds } from "./trace.ts";

/** Where an acknowledged record is now. */
export interface Whereabouts {
  /** Somebody asked for it to be deleted. */
  readonly deleted: boolean;
  /** The brokers whose logs hold it, running or not. */
  readonly holders: readonly BrokerId[];
  /** The controller's leader, once it acts as one. */
  readonly leader: BrokerId | undefined;
}

/** A record is lost when no broker has it, or when the leader lacks it, since the others will then cut it off. */
export function whyLost({ deleted, holders, leader }: Whereabouts): "no-copy" | "leader-lacks-it" | undefined {
  if (deleted) return undefined;
  if (holders.length === 0) return "no-copy";
  return leader === undefined || holders.includes(leader) ? undefined : "leader-lacks-it";
}

export function describeLoss(now: Snapshot, history: History, { send, stored }: Acknowledgement): Evidence | undefined {
  const leader = actingLeader(now);
  // Nearly always so, and this runs at every step.
  if (leader && stored && holds(leader, stored)) return undefined;
  const why = whyLost({
    deleted: stored !== undefined && brokersIn(history.deletions, stored) !== NOBODY,
    holders: now.brokers.filter((broker) => stored && holds(broker, stored)).map(({ id }) => id),
    leader: leader?.id,
  });
  if (!why) return undefined;
  const record = send.name;
  const acknowledged = `${record} was ${send.acks === "0" ? "sent with acks=0" : "acknowledged"}`;
  if (why === "no-copy") return { record, message: `${acknowledged}, but no broker has it.` };
  return {
    record,
    broker: leader?.id,
    message: `${acknowledged}, but broker ${leader && idOf(history, leader.id)} now leads without it.`,
  };
}

/** A search's runs are shorter than this, and a scan of so few costs less than the watch. */
const MOST_SCANNED = 64;

/** The first answer that `judge` gives for a lost record, among the acknowledgements from `from` on. */
export function findLoss<T>(
  now: Snapshot,
  history: History,
  from: number,
  judge: (evidence: Evidence, index: number) => T | undefined,
): T | undefined {
  const { acknowledged } = history;
  let suspects: number[] | undefined;
  if (acknowledged.length - from > MOST_SCANNED) {
    history.lossWatch ??= new LossWatch(now);
    suspects = history.lossWatch.suspects(now, history).filter((index) => index >= from);
  }
  for (let at = 0; at < (suspects?.length ?? acknowledged.length - from); at++) {
    const index = suspects ? suspects[at] : from + at;
    const evidence = describeLoss(now, history, acknowledged[index]);
    const answer = evidence && judge(evidence, index);
    if (answer) return answer;
  }
  return undefined;
}

/** The names of the acknowledged records that are lost now. */
export function lostRecords(now: Snapshot, history: History): string[] {
  const lost = new Set<string>();
  findLoss(now, history, 0, (_, index) => void lost.add(history.acknowledged[index].send.name));
  return [...lost];
}

/** Shown every step, it names each record that is ever lost, even one that a later leader brings back. */
export function collectLosses(names: Set<string>, start: Snapshot): (now: Snapshot, history: History) => void {
  const watch = new LossWatch(start);
  return (now, history) => {
    watch.follow(now);
    for (const index of watch.suspects(now, history)) {
      const acknowledgement = history.acknowledged[index];
      if (!describeLoss(now, history, acknowledgement)) continue;
      names.add(acknowledgement.send.name);
      watch.dismissed.add(index);
    }
  };
}
