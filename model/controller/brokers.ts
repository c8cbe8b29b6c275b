// The controller knows which brokers are up only by their heartbeats. One that falls silent is fenced: it leaves the
// ISR, and if it led, another is elected. Kafka: ClusterControlManager and ReplicationControlManager.

import { type BrokerId, has, NO_LEADER, only, without } from "../broker-set.ts";
import type { Heartbeat, Outbox, RegistrationRequest } from "../messages.ts";
import type { Metadata } from "../metadata.ts";
import { appendToMetadataLog, type Controller } from "./controller.ts";
import { automaticElection } from "./election.ts";

/** Neither min ISR nor being the last member holds a removal back. */
function removeFromIsr(controller: Controller, metadata: Metadata, id: BrokerId, outbox: Outbox): void {
  const { isr } = metadata.partition;
  const request = { proposal: { isr: without(isr, id) }, election: automaticElection(controller) };
  appendToMetadataLog(controller, metadata, has(isr, id) ? request : undefined, outbox);
}

export function fenceBroker(controller: Controller, id: BrokerId, outbox: Outbox): void {
  const { metadata } = controller;
  removeFromIsr(controller, { ...metadata, fenced: metadata.fenced | only(id) }, id, outbox);
}

/** Unfencing adds nobody to an ISR, except by electing it. */
function unfenceBroker(controller: Controller, id: BrokerId, outbox: Outbox): void {
  const { metadata } = controller;
  const { leader, isr } = metadata.partition;
  const request = { proposal: { isr }, election: automaticElection(controller) };
  const unfenced = { ...metadata, fenced: without(metadata.fenced, id) };
  appendToMetadataLog(controller, unfenced, leader === NO_LEADER ? request : undefined, outbox);
}

/** A broker that shuts down hands over before it goes, so that clients need not wait for its session to expire. */
export function handleHeartbeat(controller: Controller, { broker: id, wants }: Heartbeat, outbox: Outbox): void {
  const { rules, metadata } = controller;
  if (has(metadata.fenced, id)) {
    if (wants === "unfencing") unfenceBroker(controller, id, outbox);
    // It may go at once, which Kafka records by fencing it again.
    else if (wants === "controlled-shutdown" && rules.kraft && !rules.firstModel) fenceBroker(controller, id, outbox);
  } else if (wants === "controlled-shutdown") {
    removeFromIsr(controller, { ...metadata, shuttingDown: metadata.shuttingDown | only(id) }, id, outbox);
  } else if (wants === "exit") {
    fenceBroker(controller, id, outbox);
  }
}

/** A new process gets a new broker epoch, and begins fenced. */
export function registerBroker(
  controller: Controller,
  { broker: id, cleanShutdownEpoch }: RegistrationRequest,
  outbox: Outbox,
): void {
  const { rules, metadata: old } = controller;
  const metadata = {
    ...old,
    fenced: old.fenced | only(id),
    shuttingDown: without(old.shuttingDown, id),
    brokerEpochs: old.brokerEpochs.with(id, old.brokerEpochs[id] + 1),
  };
  // Only now does the controller find out how the broker went down; `kill -9` counts as unclean.
  const cleanShutdown = cleanShutdownEpoch === old.brokerEpochs[id];
  outbox.effects.push({ kind: "registered", broker: id, cleanShutdown });
  const { isr, elr } = old.partition;
  // Kafka writes the same change for each entry that its indexes have for this broker.
  const times = (has(isr | elr, id) ? 1 : 0) + controller.staleElrEntries.filter((entry) => entry === id).length;
  if (rules.elr && !cleanShutdown && times > 0) {
    // It may have lost records, so it can no longer be trusted to lead (KIP-966).
    const request = {
      proposal: { isr: without(isr, id) },
      election: automaticElection(controller),
      unclean: only(id),
      times,
    };
    appendToMetadataLog(controller, metadata, request, outbox);
  } else if (rules.registrationLeavesIsr) {
    removeFromIsr(controller, metadata, id, outbox);
  } else {
    appendToMetadataLog(controller, metadata, undefined, outbox);
  }
}
