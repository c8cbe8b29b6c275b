// One broker, with its copy of the partition. At any time it leads, follows or does neither, by what it last heard
// from the controller.

import type { Rules } from "../../settings/rules.ts";
import type { Settings } from "../../settings/settings.ts";
import { type BrokerId, type BrokerSet, has, NOBODY } from "../broker-set.ts";
import type { Fetcher } from "../follower/fetcher.ts";
import { cloneLeadership, type Leadership } from "../leader/leadership.ts";
import { cloneLog, emptyLog, type Log } from "../log/log.ts";
import { UNKNOWN } from "../messages.ts";
import type { Metadata } from "../metadata.ts";

/** A broker serves requests only from `running` on. */
export type BrokerStatus = "starting" | "registered" | "running" | "stopping" | "down" | "destroyed";

export interface Broker {
  readonly id: BrokerId;
  readonly settings: Settings;
  readonly rules: Rules;
  status: BrokerStatus;
  /** The broker epoch that the controller gave this process; UNKNOWN until it has registered. */
  epoch: number;
  log: Log;
  /** The broker epoch in the file `.kafka_cleanshutdown`, or UNKNOWN. */
  cleanShutdownEpoch: number;
  /** The last metadata that it applied. */
  metadata: Metadata;
  /** The epochs that it acts in. A leader's partition epoch can be ahead of its metadata. */
  leaderEpoch: number;
  partitionEpoch: number;
  /** Set while it believes that it leads. */
  leadership: Leadership | undefined;
  /** Set while it believes that another broker does. */
  fetcher: Fetcher | undefined;
  /** The brokers that owe it the answer to a fetch. It has one blocking thread for each. */
  awaitsFetchFrom: BrokerSet;
  /** The controller owes it the answer to an ISR change, perhaps from an earlier time as leader. */
  awaitsAlterPartition: boolean;
  /** Metrics, counted over all its restarts. */
  isrShrinks: number;
  isrExpands: number;
}

export function newBroker(id: BrokerId, settings: Settings, rules: Rules, metadata: Metadata): Broker {
  return {
    id,
    settings,
    rules,
    status: "running",
    epoch: metadata.brokerEpochs[id],
    log: emptyLog(),
    cleanShutdownEpoch: UNKNOWN,
    metadata,
    leaderEpoch: UNKNOWN,
    partitionEpoch: UNKNOWN,
    leadership: undefined,
    fetcher: undefined,
    awaitsFetchFrom: NOBODY,
    awaitsAlterPartition: false,
    isrShrinks: 0,
    isrExpands: 0,
  };
}

export function cloneBroker(broker: Broker): Broker {
  const { log, leadership, fetcher } = broker;
  return {
    id: broker.id,
    settings: broker.settings,
    rules: broker.rules,
    status: broker.status,
    epoch: broker.epoch,
    log: cloneLog(log),
    cleanShutdownEpoch: broker.cleanShutdownEpoch,
    metadata: broker.metadata,
    leaderEpoch: broker.leaderEpoch,
    partitionEpoch: broker.partitionEpoch,
    leadership: leadership && cloneLeadership(leadership),
    fetcher: fetcher && { leader: fetcher.leader, state: fetcher.state, lag: fetcher.lag },
    awaitsFetchFrom: broker.awaitsFetchFrom,
    awaitsAlterPartition: broker.awaitsAlterPartition,
    isrShrinks: broker.isrShrinks,
    isrExpands: broker.isrExpands,
  };
}

/** By the metadata that it last applied. */
export function holdsReplica({ id, metadata }: Broker): boolean {
  return has(metadata.partition.assigned, id);
}

export function isServing({ status }: Pick<Broker, "status">): boolean {
  return status === "running" || status === "stopping";
}

export function isRegistered({ status }: Pick<Broker, "status">): boolean {
  return status === "running" || status === "stopping" || status === "registered";
}

export function isAlive({ status }: Pick<Broker, "status">): boolean {
  return status !== "down" && status !== "destroyed";
}
