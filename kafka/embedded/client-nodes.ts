// Serving producers, consumers and deletions, on Kafka's classes.

import {
  type Broker,
  hasLoadedLogs,
  isServing,
  leo,
  MODEL_NODES,
  type Nodes,
  type Outbox,
  type ProduceRequest,
  type Send,
  TAIL_OFFSETS,
  UNKNOWN,
} from "../../model/index.ts";
import { ClusterError } from "../cluster-error.ts";
import type { HostedCluster } from "./hosted-cluster.ts";
import type { StoredRecord } from "./views.ts";

function produce(
  kafka: HostedCluster,
  broker: Broker,
  send: Send,
  outbox: Outbox,
  request?: ProduceRequest,
  verified = true,
): void {
  const { id, log } = broker;
  const end = leo(log);
  const write = kafka.writes.add(send, request, verified);
  outbox.effects.push({ kind: "sent", broker: id, send });
  const original = kafka.at<number>(broker, "produce", { request: write }, outbox);
  for (let offset = end; offset < leo(log); offset++)
    outbox.effects.push({ kind: "appended", broker: id, stored: { record: log.records[offset], offset } });
  const offset = leo(log) > end ? leo(log) - 1 : original;
  const stored = { record: log.records[offset], offset, request };
  // Only an acks=all write can be a copy, and such a write waits unless it is refused.
  const waits = kafka.writes.isWaiting(write.id);
  if (waits || leo(log) > end) kafka.writes.place(write.id, stored);
  if (waits && leo(log) === end) outbox.effects.push({ kind: "deduplicated", broker: id, stored });
  if (waits) outbox.effects.push({ kind: "waiting", broker: id, send });
  if (waits) broker.leadership?.purgatory.add(stored);
  kafka.writes.answer(broker, outbox);
}

function deleteBy<Result>(kafka: HostedCluster, broker: Broker, op: string, offset: number, outbox: Outbox): Result {
  const from = broker.log.logStart;
  const result = kafka.at<Result>(broker, op, { offset }, outbox);
  if (broker.log.logStart > from)
    outbox.effects.push({ kind: "deleted", broker: broker.id, from, to: broker.log.logStart });
  return result;
}

type Calls =
  | "handleProduce"
  | "answerReplicatedWrite"
  | "timeOutWrite"
  | "readable"
  | "listLatestOffset"
  | "deleteRecords"
  | "expireSegments"
  | "lastStableOffset"
  | "lowWatermark";

export function clientNodes(current: () => HostedCluster): Pick<Nodes, Calls> {
  function lastStableOffset(broker: Broker): number {
    const { logStart, hw } = broker.log;
    const lso = current().replicas.get(broker.id)?.log.lso ?? 0;
    // With no process to ask, the offset last seen stays, as far as the log still reaches.
    return hasLoadedLogs(broker) ? lso : Math.max(logStart, Math.min(lso, hw));
  }
  return {
    // A broker that does not listen is a matter of the network.
    handleProduce: (broker, ...rest) =>
      isServing(broker) ? produce(current(), broker, ...rest) : MODEL_NODES.handleProduce(broker, ...rest),
    answerReplicatedWrite(leader, outbox) {
      const kafka = current();
      const passed = leader.leadership.purgatory.list().filter(({ offset }) => offset < leader.log.hw);
      kafka.at(leader, "produce-response", { write: kafka.writes.idOf(passed[0]) }, outbox);
    },
    timeOutWrite(leader, outbox) {
      const kafka = current();
      kafka.at(leader, "produce-timeout", { write: kafka.writes.idOf(leader.leadership.purgatory.list()[0]) }, outbox);
    },
    readable(broker, isolation, from) {
      const kafka = current();
      const committedOnly = isolation === "read_committed";
      const end = committedOnly ? lastStableOffset(broker) : broker.log.hw;
      const offset = Math.max(broker.log.logStart, from === "tail" ? end - TAIL_OFFSETS : from);
      const seen = kafka.at<StoredRecord[]>(broker, "consume", { offset, committedOnly });
      return seen.map((stored) => ({ record: kafka.values.recordOf(stored), offset: stored.offset }));
    },
    listLatestOffset(leader, outbox) {
      const { error, offset } = current().at<{ error: string; offset: number }>(leader, "list-offsets", {}, outbox);
      const broker = leader.id;
      if (error !== "NONE" && error !== "OFFSET_NOT_AVAILABLE")
        throw new ClusterError(`broker ${broker} leads, but answered ListOffsets with ${error}`);
      outbox.effects.push(
        error === "OFFSET_NOT_AVAILABLE"
          ? { kind: "offset-not-available", broker }
          : { kind: "offset-listed", broker, offset },
      );
    },
    deleteRecords(broker, offset, outbox) {
      const error = deleteBy<string>(current(), broker, "delete-records", offset, outbox);
      if (error !== "NONE") outbox.effects.push({ kind: "delete-refused", broker: broker.id, error });
    },
    expireSegments: (broker, offset, outbox) => deleteBy(current(), broker, "retention", offset, outbox),
    lastStableOffset,
    lowWatermark: ({ id }) => current().replicas.get(id)?.leadership?.lowWatermark ?? UNKNOWN,
  };
}
