// Guards, snapshots and scenarios read the model's data types. On Kafka's classes those hold a copy of what Kafka
// reported after its last call, and the effects that observers are told follow from how the copy changed.

import { type Broker, type Effect, leo, NEVER_FETCHED, Purgatory, setOf, UNKNOWN } from "../../model/index.ts";
import { ClusterError } from "../cluster-error.ts";
import type { RecordValues } from "./record-values.ts";
import type { BrokerAnswer, DiskView, ReplicaView } from "./views.ts";

function skipTo(log: Broker["log"], offset: number): void {
  while (leo(log) < offset) log.records.push(NEVER_FETCHED);
}

/** The model keeps deleted records for the properties to see, and Kafka has none to give: those last seen stay. */
function copyDisk({ id, log }: Broker, disk: DiskView, values: RecordValues, effects: Effect[]): void {
  const [base = 0] = disk.segments;
  if (base > leo(log) || (base < log.segments[0] && disk.records.length > 0)) {
    log.records.length = 0;
    effects.push({ kind: "log-restarted", broker: id, offset: base });
  }
  skipTo(log, base);
  log.records.length = base;
  for (const stored of disk.records) {
    skipTo(log, stored.offset);
    log.records.push(values.recordOf(stored));
  }
  skipTo(log, disk.segments.at(-1) ?? 0);
  log.segments = disk.segments.length > 0 ? disk.segments : [0];
  log.hwCheckpoint = disk.hwCheckpoint;
  log.logStartCheckpoint = disk.logStartCheckpoint;
}

function copyLeadership(broker: Broker, view: ReplicaView["leadership"], isNewEpoch: boolean): void {
  const old = broker.leadership;
  broker.leadership = view
    ? {
        epochStartOffset: old && !isNewEpoch ? old.epochStartOffset : leo(broker.log),
        isr: setOf(view.isr),
        pending: view.pending ? old?.pending : undefined,
        confirmedMinIsr: 0,
        replicas: broker.metadata.brokerEpochs.map((_, id) => {
          const {
            leo = UNKNOWN,
            logStart = UNKNOWN,
            brokerEpoch = UNKNOWN,
            recentlyCaughtUp = false,
          } = view.followers[id] ?? {};
          return { leo, logStart, brokerEpoch, lastFetchLeaderLeo: UNKNOWN, recentlyCaughtUp };
        }),
        purgatory: old?.purgatory ?? new Purgatory(),
      }
    : undefined;
}

function copyReplica(broker: Broker, replica: ReplicaView | undefined, effects: Effect[]): void {
  const { id, log } = broker;
  const { leaderEpoch = UNKNOWN, partitionEpoch = UNKNOWN, leadership = null, fetcher = null } = replica ?? {};
  const { logStart = 0, hw = 0, epochs = [] } = replica?.log ?? {};
  // A truncation can leave the log's end beyond its last record. The reverse would go unseen in the copy.
  skipTo(log, replica?.log.leo ?? 0);
  if (replica && replica.log.leo < leo(log))
    throw new ClusterError(
      `broker ${id} says that its log ends at ${replica.log.leo}, but its files end at ${leo(log)}`,
    );
  const isNewEpoch = leaderEpoch !== broker.leaderEpoch;
  if (leadership && isNewEpoch) effects.push({ kind: "became-leader", broker: id });
  if (leadership && hw > log.hw) effects.push({ kind: "hw-advanced", broker: id });
  Object.assign(log, { logStart, hw, epochs });
  Object.assign(broker, { leaderEpoch, partitionEpoch, fetcher: fetcher ?? undefined });
  copyLeadership(broker, leadership, isNewEpoch);
}

export function copyBroker(
  broker: Broker,
  answer: BrokerAnswer<unknown>,
  values: RecordValues,
  effects: Effect[],
): void {
  const { id, log } = broker;
  const { disk, loaded, replica, flushed } = answer;
  const lost = disk ? log.records.slice((disk.records.at(-1)?.offset ?? (disk.segments[0] ?? 0) - 1) + 1) : [];
  const records = lost.filter((record) => record !== NEVER_FETCHED);
  if (records.length > 0 && loaded && !replica) effects.push({ kind: "log-dropped", broker: id });
  else if (records.length > 0) effects.push({ kind: loaded ? "truncated" : "storage-lost", broker: id, records });
  if (disk) copyDisk(broker, disk, values, effects);
  log.flushed = flushed;
  if (loaded) {
    copyReplica(broker, replica, effects);
    return;
  }
  // With no process to ask, the offsets last seen stay, as far as the log still reaches.
  log.hw = Math.min(log.hw, leo(log));
  log.logStart = Math.min(log.logStart, leo(log));
}
