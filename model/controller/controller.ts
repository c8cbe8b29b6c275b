// The controller alone decides who leads and who is in the ISR. It never sees a log: it relies on leaders to keep the
// ISR truthful. Its whole state is the metadata log. Kafka: QuorumController.

import type { Rules } from "../../settings/rules.ts";
import type { Settings } from "../../settings/settings.ts";
import { type BrokerId, firstBrokers, NO_LEADER, NOBODY, setOf } from "../broker-set.ts";
import type { Outbox } from "../messages.ts";
import { copyMetadata, type Metadata } from "../metadata.ts";
import { denseMap } from "../support.ts";
import { buildChange, type ChangeRequest } from "./partition-change.ts";

const FIRST_BROKER_EPOCH = 1;

export interface Controller {
  readonly rules: Rules;
  /** The picture after each batch. */
  readonly log: Metadata[];
  /** The last of them. */
  metadata: Metadata;
  /** A broker is listed here once for each time that a change of min ISR emptied an ELR that it was in. */
  staleElrEntries: readonly BrokerId[];
}

/** A new partition: broker 1 leads, and all replicas are in sync. */
export function newController(settings: Settings, rules: Rules): Controller {
  const replicas = firstBrokers(settings.replicationFactor);
  const metadata: Metadata = {
    offset: 0,
    partition: {
      replicas,
      assigned: setOf(replicas),
      adding: NOBODY,
      removing: NOBODY,
      isr: setOf(replicas),
      elr: NOBODY,
      lastKnownLeader: NO_LEADER,
      leader: 1,
      leaderEpoch: 0,
      partitionEpoch: 0,
    },
    fenced: NOBODY,
    shuttingDown: NOBODY,
    brokerEpochs: denseMap([0, ...firstBrokers(settings.brokers)], () => FIRST_BROKER_EPOCH),
    minInsyncReplicas: settings.minInsyncReplicas,
    uncleanLeaderElection: settings.uncleanLeaderElection,
  };
  return { rules, log: [metadata], metadata, staleElrEntries: [] };
}

/** Appends one batch: `metadata`, with the partition change that `request` leads to. A batch that changes nothing is left out. */
export function appendToMetadataLog(
  controller: Controller,
  metadata: Metadata,
  request: ChangeRequest | undefined,
  outbox: Outbox,
): void {
  const change = request && buildChange(controller.rules, metadata, request);
  const partition = change?.partition ?? metadata.partition;
  if (change?.election) outbox.effects.push({ kind: "elected", broker: partition.leader, how: change.election });
  if (metadata === controller.metadata && partition === metadata.partition) return;
  controller.metadata = copyMetadata(metadata, controller.log.length, partition);
  controller.log.push(controller.metadata);
}
