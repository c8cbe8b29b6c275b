// Every kind of step that a message-level walk can take, with when it applies and how likely it is.

import type { BrokerEvent } from "../../model/index.ts";
import type { FaultKind } from "../../settings/budget.ts";
import type { Feature } from "../../settings/workload.ts";
import { below, pick } from "../random.ts";
import * as propose from "./proposals.ts";
import type { Situation } from "./situations.ts";

export interface Move {
  readonly when: Situation;
  readonly weight: number;
  readonly propose: propose.Propose;
  readonly fault?: FaultKind;
  readonly feature?: Feature;
}

/** The events that need nothing but a broker. */
type Bare<E = BrokerEvent> = E extends BrokerEvent ? (Pick<E, "type" | "broker"> extends E ? E["type"] : never) : never;

function at(type: Bare): propose.Propose {
  return (_, broker) => ({ type, broker: broker.id }) as BrokerEvent;
}

function routine(when: Situation, weight: number, proposal: propose.Propose): Move {
  return { when, weight, propose: proposal, fault: undefined, feature: undefined };
}

function client(feature: Feature, when: Situation, weight: number, proposal: propose.Propose): Move {
  return { ...routine(when, weight, proposal), feature };
}

function fault(kind: FaultKind, when: Situation, weight: number, proposal: propose.Propose): Move {
  return { ...routine(when, weight, proposal), fault: kind };
}

const mixedAcks = propose.writeWith((random) => ({ acks: pick(random, ["0", "1", "1", "all"]) }));
const idempotent = propose.writeWith(() => ({ producer: "idempotent" }));
const transactional = propose.writeWith(() => ({ producer: "transactional" }));

/** Weights are per broker. This one table serves every search, whichever safeguard is off. */
export const MOVES: readonly Move[] = [
  routine("fetch-due", 10, propose.fetch),
  routine("fetch-answered", 10, propose.fetch),
  routine("fetch-resting", 3, propose.poll),
  routine("leftovers", 2, propose.leftover),
  routine("alter-partition", 8, at("alter-partition")),
  routine("alter-partition-response", 8, at("alter-partition-response")),
  routine("produce-response", 8, at("produce-response")),
  routine("metadata", 8, propose.metadata),
  routine("fence", 6, at("fence")),
  routine("fence", 3, at("load-metadata")),
  routine("fence", 1, (_, { id }) => ({ type: "register", broker: id, early: true })),
  routine("register", 1, at("load-metadata")),
  routine("exit", 8, at("exit")),
  routine("register", 8, at("register")),
  routine("unfence", 8, at("unfence")),
  routine("follower-late", 4, propose.shrinkIsr),
  routine("follower-in-grace", 10, propose.graceEnd),
  routine("down", 5, at("start")),
  routine("voter-down", 3, () => ({ type: "controller-start" })),
  routine("impaired", 2, (_, { id }) => ({ type: "heal", broker: id })),
  routine("electable", 0.5, () => ({ type: "election-scan" })),
  routine("leading", 0.3, at("produce-timeout")),
  routine("always", 0.05, at("flush")),
  routine("always", 0.2, at("checkpoint-hw")),

  routine("leading", 1.8, propose.write),
  // A client whose metadata is stale.
  routine("always", 0.05, propose.write),
  client("mixed-acks", "leading", 1, mixedAcks),
  client("retries", "leading", 4, propose.send),
  client("retries", "leading", 6, at("resend")),
  // To a leader that has not heard of its election.
  client("retries", "metadata", 1, propose.send),
  client("retries", "metadata", 1, at("resend")),
  client("retries", "produce-travelling", 10, at("produce-request")),
  client("retries", "produce-travelling", 4, at("produce-answer")),
  client("retries", "produce-travelling", 0.5, at("request-timeout")),
  client("retries", "leading", 0.1, () => ({ type: "delivery-timeout" })),
  routine("produce-travelling", 0.7, (_, { id }) => ({ type: "produce-request", broker: id, stray: true })),
  client("late-copies", "leading", 2, idempotent),
  client("late-copies", "leading", 1, propose.retry),
  client(
    "transactions",
    "leading",
    0.3,
    propose.writeWith(() => ({ producer: "transactional", delayed: true })),
  ),
  client("transactions", "leading", 2, transactional),
  client("transactions", "leading", 1.5, ({ random }, { id }) => ({
    type: "end-txn",
    broker: id,
    outcome: pick(random, ["commit", "abort"]),
  })),
  client("reads", "always", 0.7, ({ random }, { id, log }) => ({
    type: "consume",
    broker: id,
    offset: Math.max(0, log.hw - below(random, 8)),
    isolation: pick(random, ["read_uncommitted", "read_committed"]),
  })),
  client("reads", "leading", 1.8, at("list-offsets")),
  client("deletion", "leading", 0.7, propose.deleteRecords),
  client("deletion", "always", 0.2, at("roll")),
  client("deletion", "always", 0.3, propose.retention),
  client("deletion", "always", 0.2, at("checkpoint-log-start")),
  client("alter-min-isr", "always", 0.05, (context) => ({ type: "alter-min-isr", value: propose.anyBroker(context) })),
  client("alter-unclean", "always", 0.05, ({ random }) => ({ type: "alter-unclean", value: random() < 0.5 })),

  // Faults are rare enough that replication gets on between them: a cluster that is always broken commits nothing.
  fault("stop", "always", 0.1, at("stop")),
  fault("stop", "leading", 0.12, at("stop")),
  fault("crash", "always", 0.1, at("crash")),
  fault("crash", "leading", 0.08, at("crash")),
  fault("power-loss", "always", 0.08, propose.powerLoss),
  fault("power-loss", "leading", 0.05, propose.powerLoss),
  fault("disk-loss", "always", 0.08, at("disk-loss")),
  fault("crash", "joining", 0.15, at("crash")),
  fault("power-loss", "joining", 0.5, propose.powerLoss),
  fault("disk-loss", "joining", 0.5, at("disk-loss")),
  fault("partition", "joining", 0.08, propose.cut),
  fault("destroy", "always", 0.02, at("destroy")),
  fault("destroy", "leading", 0.02, at("destroy")),
  fault("destroy-rack", "always", 0.02, at("destroy-rack")),
  fault("lag", "always", 0.05, at("lag")),
  fault("partition", "always", 0.08, propose.cut),
  fault("partition", "always", 0.03, propose.isolate),
  fault("elect", "electable", 6, () => ({ type: "elect" })),
  fault("elect-unclean", "electable", 0.5, () => ({ type: "elect-unclean" })),
  fault("reassign", "always", 0.25, propose.reassign),
  fault("controller-crash", "always", 0.1, propose.controllerCrash),
  fault("controller-crash", "joining", 0.6, propose.controllerCrash),
];
