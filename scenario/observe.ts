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
import { brokerId, brokerWithId, hasOwnIds, sortedIds } from "../settings/broker-ids.ts";
import type { Settings } from "../settings/settings.ts";
import { earlierRecords } from "../settings/starting-state.ts";
import { listValue, type Observation } from "./scenario.ts";

type Wanted = (key: string) => boolean;

function atLeader({ cluster, snapshot }: Execution, id: BrokerId, wanted: Wanted): Observation {
  const replica = snapshot.brokers[id - 1];
  if (id === NO_LEADER || !replica.leads)
    return { hw: "none", lw: "none", lso: "none", visible: "none", committed: "none" };
  const leader = brokerOf(cluster, id);
  const read = (key: string, isolation: Isolation): Observation => {
    // Any read makes the leader look up its HW, so what happens next must not depend on which keys are wanted.
    const seen = cluster.nodes.readable(leader, isolation, wanted(key) ? 0 : "tail");
    return wanted(key) ? { [key]: listValue(seen.map(({ record }) => record.send.name)) } : {};
  };
  return {
    hw: `${replica.hw}`,
    lw: `${replica.lowWatermark}`,
    lso: `${replica.lso}`,
    ...read("visible", "read_uncommitted"),
    ...read("committed", "read_committed"),
  };
}

function logEntries({ id, log }: Broker, wanted: Wanted): [string, string][] {
  const end: [string, string] = [`leo.${id}`, `${leo(log)}`];
  if (!wanted(`log.${id}`)) return [end];
  const names = log.records.slice(log.logStart).flatMap(({ send }) => (send.marker ? [] : [send.name]));
  return [end, [`log.${id}`, listValue(names)]];
}

/** Every expect key, as the model has it now. With `keys`, those that grow with the log are there only if named. */
export function observeModel(
  execution: Execution,
  results: ReadonlyMap<string, string>,
  keys?: readonly string[],
): Observation {
  const wanted: Wanted = (key) => keys?.includes(key) ?? true;
  const written = keys?.map((key) => key.replace(/^result\./, "")).filter((name) => results.has(name)) ?? [
    ...results.keys(),
  ];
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
    ...atLeader(execution, leader, wanted),
    ...Object.fromEntries(cluster.brokers.flatMap((broker) => logEntries(broker, wanted))),
    ...Object.fromEntries(earlierRecords(cluster.settings).map((name) => [`result.${name}`, "ok"])),
    ...Object.fromEntries(written.map((name) => [`result.${name}`, results.get(name)])),
    ...(wanted("lost") && { lost: listValue(lostRecords(snapshot, history).sort()) }),
    "under-replicated": `${metrics.underReplicated}`,
    "under-min-isr": `${metrics.underMinIsr}`,
    offline: `${metrics.offline}`,
    "max-lag": `${metrics.maxLag}`,
    "isr-shrinks": `${metrics.isrShrinks}`,
    "isr-expands": `${metrics.isrExpands}`,
  };
}

/** An expect key as a target would spell it. */
export function inTargetIds(key: string, settings: Settings): string {
  const [name, id] = key.split(".");
  return name === "leo" || name === "log" ? `${name}.${brokerWithId(settings, Number(id))}` : key;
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
