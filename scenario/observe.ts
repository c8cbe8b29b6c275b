import {
  type Broker,
  type BrokerId,
  brokerOf,
  controllerView,
  hasQuorum,
  type Isolation,
  leo,
  members,
  NO_LEADER,
  readMetrics,
} from "../model/index.ts";
import type { Execution } from "../properties/execution.ts";
import { lostRecords } from "../properties/loss.ts";
import { brokerId, hasOwnIds, sortedIds } from "../settings/broker-ids.ts";
import type { Settings } from "../settings/settings.ts";
import { earlierRecords } from "../settings/starting-state.ts";
import { listValue, type Observation } from "./scenario.ts";

function atLeader({ cluster, snapshot }: Execution, id: BrokerId): Observation {
  const replica = snapshot.brokers[id - 1];
  if (id === NO_LEADER || !replica.leads)
    return { hw: "none", lw: "none", lso: "none", visible: "none", committed: "none" };
  const leader = brokerOf(cluster, id);
  const names = (isolation: Isolation): string =>
    listValue(cluster.nodes.readable(leader, isolation, 0).map(({ record }) => record.send.name));
  return {
    hw: `${replica.hw}`,
    lw: `${replica.lowWatermark}`,
    lso: `${replica.lso}`,
    visible: names("read_uncommitted"),
    committed: names("read_committed"),
  };
}

function logEntries({ id, log }: Broker): [string, string][] {
  const names = log.records.slice(log.logStart).flatMap(({ send }) => (send.marker ? [] : [send.name]));
  return [
    [`leo.${id}`, `${leo(log)}`],
    [`log.${id}`, listValue(names)],
  ];
}

/** Every expect key, as the model has it now. */
export function observeModel(execution: Execution, results: ReadonlyMap<string, string>): Observation {
  const { cluster, snapshot, history } = execution;
  const { leader, replicas, assigned, isr, elr } = controllerView(cluster).partition;
  const metrics = readMetrics(cluster);
  return {
    leader: leader === NO_LEADER ? "none" : `${leader}`,
    replicas: listValue(replicas),
    isr: listValue(members(isr)),
    osr: listValue(members(assigned & ~isr)),
    elr: listValue(members(elr)),
    quorum: hasQuorum(cluster) ? "up" : "down",
    ...atLeader(execution, leader),
    ...Object.fromEntries(cluster.brokers.flatMap(logEntries)),
    ...Object.fromEntries(earlierRecords(cluster.settings).map((name) => [`result.${name}`, "ok"])),
    ...Object.fromEntries([...results].map(([name, result]) => [`result.${name}`, result])),
    lost: listValue(lostRecords(snapshot, history).sort()),
    "under-replicated": `${metrics.underReplicated}`,
    "under-min-isr": `${metrics.underMinIsr}`,
    offline: `${metrics.offline}`,
    "max-lag": `${metrics.maxLag}`,
    "isr-shrinks": `${metrics.isrShrinks}`,
    "isr-expands": `${metrics.isrExpands}`,
  };
}

const BROKER_KEYS = ["leader", "replicas", "isr", "osr", "elr"];

/** A target counts its brokers from 1, as the model does. People expect, and are shown, their own ids. */
export function inUserIds(seen: Observation, settings: Settings): Observation {
  if (!hasOwnIds(settings)) return seen;
  const entries = Object.entries(seen).map(([key, value]) => {
    const [name, broker] = key.split(".");
    if (name === "leo" || name === "log") return [`${name}.${brokerId(settings, Number(broker))}`, value];
    if (value === "none" || !BROKER_KEYS.includes(key)) return [key, value];
    const brokers = value.split(",").map(Number);
    return [
      key,
      listValue(key === "replicas" ? brokers.map((one) => brokerId(settings, one)) : sortedIds(settings, brokers)),
    ];
  });
  return Object.fromEntries(entries);
}
