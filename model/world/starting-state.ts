// Puts a new cluster into the state that somebody observed, before any broker has taken its role.

import { EARLIER_RECORD, type StartingState } from "../../settings/starting-state.ts";
import { exit } from "../broker/lifecycle.ts";
import { NO_LEADER, only, setOf } from "../broker-set.ts";
import { append, setHighWatermark } from "../log/log.ts";
import { plainSend } from "../log/records.ts";
import { copyMetadata, copyPartition } from "../metadata.ts";
import { brokerOf, type Cluster, linksOf } from "./cluster.ts";

export function enterStartingState(cluster: Cluster, start: StartingState): void {
  const { controller, settings, rules, clients } = cluster;
  const { leader = NO_LEADER, lastLeader, holders, down } = start;
  const partition = copyPartition({
    ...controller.metadata.partition,
    isr: setOf(start.isr),
    elr: setOf(start.elr),
    lastKnownLeader: rules.elr && leader === NO_LEADER ? lastLeader : NO_LEADER,
    leader,
    // The earlier record is of epoch 0.
    leaderEpoch: holders.length > 0 ? 1 : 0,
  });
  controller.metadata = copyMetadata({ ...controller.metadata, fenced: setOf(down) }, 0, partition);
  controller.log[0] = controller.metadata;
  for (const broker of cluster.brokers) broker.metadata = controller.metadata;
  clients.pastLeaders = only(lastLeader);
  const record = { epoch: 0, send: plainSend(EARLIER_RECORD, "all") };
  for (const id of holders) {
    const { log } = brokerOf(cluster, id);
    append(log, record, settings.flushMessages);
    setHighWatermark(log, 1);
  }
  // No listing says how a broker went down. It is taken to have been stopped, with its log intact.
  for (const id of down) exit(brokerOf(cluster, id), { messages: [], effects: [] });
  for (const id of start.behind) linksOf(cluster, id).lagging = true;
  for (const id of [...start.behind, ...down]) linksOf(cluster, id).behind = true;
}
