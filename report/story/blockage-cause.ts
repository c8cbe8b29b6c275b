// Why writes are blocked, in one sentence, from the state in which the cluster comes to rest.

import type { ClusterView } from "./cluster-view.ts";
import { brokersNamed } from "./events.ts";

export function describeBlockageCause({ controller, brokers, quorum, minIsr }: ClusterView): string {
  const { leader, replicas, isr, elr } = controller;
  if (quorum?.active === null) {
    const lost =
      quorum.voters === 1
        ? "The controller is down"
        : `With ${quorum.up.length} of ${quorum.voters} controllers up there is no majority`;
    return `${lost}, so nobody can elect a leader or take a broker out of the ISR.`;
  }
  const out = brokers.filter(({ id }) => replicas.includes(id) && (leader === null || !isr.includes(id)));
  const down = out.filter(({ status }) => status !== "running").map(({ id }) => id);
  const behind = out.filter(({ status }) => status === "running").map(({ id }) => id);
  if (leader === null) {
    if (behind.length === 0) return "No replica is running, so nobody can lead.";
    const trusted = [...isr, ...elr];
    const waits = trusted.length > 0 ? `, and the controller trusts only ${brokersNamed(trusted)}` : "";
    return `No replica that runs is known to have every record${waits}.`;
  }
  const missing = [
    down.length > 0 && `${brokersNamed(down)} down`,
    behind.length > 0 && `${brokersNamed(behind)} behind`,
  ];
  const given = `With ${missing.filter(Boolean).join(" and ") || "every replica up"}`;
  const inSync = `${isr.length} ${isr.length === 1 ? "replica is" : "replicas are"} in sync`;
  if (isr.length >= minIsr) return `${given}, ${inSync}, and yet the leader cannot commit a write.`;
  return `${given}, only ${inSync}, and min.insync.replicas asks for ${minIsr}.`;
}
