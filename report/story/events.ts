// How each event is told: one sentence, and one arrow in a sequence diagram.

import type { BrokerId, Effect } from "../../model/index.ts";
import type { RunEvent } from "../../properties/execution.ts";
import type { ClusterView } from "./cluster-view.ts";
import { tellVoter } from "./quorum.ts";

/** One step, with the states around it. */
export interface Transition {
  readonly event: RunEvent;
  readonly effects: readonly Effect[];
  readonly before: ClusterView;
  readonly after: ClusterView;
  /** Events, effects and lanes count brokers from 1. Words, like the views, have the user's ids. */
  readonly id: (broker: BrokerId) => number;
  /** The faults have ended, and the only write from here on is the one that tests the cluster. */
  readonly settling: boolean;
}

export function braces(ids: readonly BrokerId[]): string {
  return `{${ids.toSorted((a, b) => a - b)}}`;
}

/** "1", or "1, 2 and 3". */
export function listed(numbers: readonly number[]): string {
  return new Intl.ListFormat("en-GB").format(numbers.toSorted((a, b) => a - b).map(String));
}

export function brokersNamed(ids: readonly BrokerId[]): string {
  return `broker${ids.length > 1 ? "s" : ""} ${listed(ids)}`;
}

export function nameList(names: readonly string[]): string {
  return names.length > 5 ? `${names[0]} to ${names.at(-1)}` : names.join(", ");
}

/** The records that a fetch response brought. */
export function fetched({ event, before, after }: Transition): string {
  if (event.type !== "fetch-response") return "";
  const { records, leo } = after.brokers[event.broker - 1];
  const gained = leo - before.brokers[event.broker - 1].leo;
  return gained > 0 ? nameList(records.slice(-gained).map((record) => record.name)) : "";
}

/** A broker's place, counted from 1, or one of the two other parties. */
export type Lane = number | "client" | "controller";

/** An arrow between two lanes, or a mark on one when both ends are the same. */
export interface Arrow {
  readonly from: Lane;
  readonly to: Lane;
  readonly label: string;
}

export function arrow(from: Lane, to: Lane, label: string): Arrow {
  return { from, to, label };
}

export function mark(lane: Lane, label: string): Arrow {
  return arrow(lane, lane, label);
}

type Action = readonly [sentence: string, arrow?: Arrow];

/** Something that one broker does or suffers. A # in the sentence stands for its id. */
function atBroker(
  sentence: string,
  label: string,
): (event: { readonly broker: BrokerId }, transition: Transition) => Action {
  return ({ broker }, { id }) => [sentence.replace("#", `${id(broker)}`), mark(broker, label)];
}

function batchOf({ effects }: Transition): string {
  return nameList(effects.find((effect) => effect.kind === "batch")?.sends.map(({ name }) => name) ?? []);
}

function lostAnswers(drop: boolean | undefined): string {
  return drop ? ", and answers on their way are lost" : "";
}

/** How many changes a metadata update merged into one, or 0 if it merged none. */
export function changesMerged({ event, before, after }: Transition): number {
  if (event.type !== "metadata" || !event.merged) return 0;
  const changes = after.brokers[event.broker - 1].metadataOffset - before.brokers[event.broker - 1].metadataOffset;
  return changes > 1 ? changes : 0;
}

/** The ISR that a leader had asked for, if a metadata update made it stop waiting for the answer. */
export function pendingIsrCleared({ event, before, after }: Transition): readonly BrokerId[] | undefined {
  if (event.type !== "metadata") return undefined;
  const { leads, pendingIsr } = after.brokers[event.broker - 1];
  return leads && !pendingIsr ? before.brokers[event.broker - 1].pendingIsr : undefined;
}

function metadataArrives({ broker }: { readonly broker: BrokerId }, transition: Transition): Action {
  const { before, after, id } = transition;
  const [was, { leader, isr }] = [before, after].map(({ brokers }) => brokers[broker - 1].believes);
  const leads = leader === null ? "nobody leads" : leader === id(broker) ? "it leads" : `broker ${leader} leads`;
  const [news, label] =
    leader === was.leader
      ? [`the ISR is ${braces(isr)}`, `ISR ${braces(isr)}`]
      : [leads, `leader: ${leader ?? "none"}`];
  const [merged, asked] = [changesMerged(transition), pendingIsrCleared(transition)];
  const hears = merged > 0 ? `applies ${merged} changes as one, and learns` : "learns";
  const forgets = asked && braces(asked) !== braces(isr) ? `; it forgets that it asked for ISR ${braces(asked)}` : "";
  return [`Broker ${id(broker)} ${hears} that ${news}${forgets}`, arrow("controller", broker, label)];
}

const ACTIONS: {
  readonly [Type in RunEvent["type"]]: (event: RunEvent & { type: Type }, transition: Transition) => Action;
} = {
  produce: ({ broker, record, producer, delayed }, { effects, id, settling }) => {
    if (delayed)
      return [
        `A transactional producer sends ${record} to broker ${id(broker)}, and it is delayed`,
        mark("client", `${record} delayed`),
      ];
    const acks = effects.find((effect) => effect.kind === "sent")?.send.acks;
    const who = producer ? `${producer.startsWith("i") ? "An" : "A"} ${producer}` : "A";
    const what = settling ? `a new write, ${record},` : record;
    return [`${who} producer sends ${what} to broker ${id(broker)} (acks=${acks})`, arrow("client", broker, record)];
  },
  retry: ({ broker, record }, { id }) => [
    `The producer sends ${record} again, to broker ${id(broker)}`,
    arrow("client", broker, `${record} again`),
  ],
  send: ({ broker }, transition) => [
    `The producer sends ${batchOf(transition)} to broker ${transition.id(broker)}`,
    mark("client", `sends ${batchOf(transition)}`),
  ],
  resend: ({ broker }, transition) => [
    `The producer sends ${batchOf(transition)} again, to broker ${transition.id(broker)}`,
    mark("client", `${batchOf(transition)} again`),
  ],
  "produce-request": ({ broker, stray }, { effects, id }) => {
    const name = effects.find((effect) => effect.kind === "sent")?.send.name ?? "";
    return [
      `The ${stray ? "delayed " : ""}request with ${name} reaches broker ${id(broker)}`,
      arrow("client", broker, name),
    ];
  },
  "produce-answer": ({ broker }, { id }) => [
    `The producer gets an answer from broker ${id(broker)}`,
    arrow(broker, "client", "answer"),
  ],
  "request-timeout": ({ broker }, { id }) => [
    `The producer hears nothing from broker ${id(broker)} in time, and closes the connection`,
    mark("client", "timeout"),
  ],
  "delivery-timeout": () => ["The producer's delivery timeout runs out", mark("client", "gives up")],
  "end-txn": ({ broker, outcome }, { id }) => [
    `The transaction's ${outcome} marker goes to broker ${id(broker)}`,
    arrow("client", broker, outcome),
  ],
  // The answer's arrow comes from the step's effects.
  "produce-response": ({ broker }, { id }) => [`Broker ${id(broker)} answers the producer`],
  "produce-timeout": atBroker("A write times out on broker #", "timeout"),
  consume: ({ broker, isolation }, { id }) => [
    `A ${isolation} consumer polls broker ${id(broker)}`,
    arrow("client", broker, "poll"),
  ],
  "list-offsets": ({ broker }, { id }) => [
    `A client asks broker ${id(broker)} for the latest offset`,
    arrow("client", broker, "latest offset?"),
  ],
  "delete-records": ({ broker, offset }, { id }) => [
    `DeleteRecords up to offset ${offset} reaches broker ${id(broker)}`,
    arrow("client", broker, `delete to ${offset}`),
  ],
  retention: atBroker("Retention runs on broker #", "retention"),
  fetch: ({ broker, leader, stray }, { id }) => [
    `${stray ? "An old fetch from a closed connection of" : "A fetch from"} broker ${id(broker)} reaches broker ${id(leader)}`,
    arrow(broker, leader, stray ? "old fetch" : "fetch"),
  ],
  "fetch-wakeup": ({ broker, leader }, { id }) => [
    `Broker ${id(leader)} answers the waiting fetch of broker ${id(broker)}`,
    mark(leader, "answers"),
  ],
  "fetch-response": ({ broker, leader }, transition) => [
    `Broker ${transition.id(broker)} gets ${fetched(transition) || "an answer"} from broker ${transition.id(leader)}`,
    arrow(leader, broker, fetched(transition) || "answer"),
  ],
  metadata: metadataArrives,
  "alter-partition": ({ broker }, { id }) => [
    `The ISR change that broker ${id(broker)} asked for reaches the controller`,
    arrow(broker, "controller", "change ISR"),
  ],
  "alter-partition-response": ({ broker }, { id }) => [
    `Broker ${id(broker)} gets the controller's answer`,
    arrow("controller", broker, "answer"),
  ],
  "shrink-isr": ({ broker, followers }, { id }) => [
    `Broker ${id(broker)} finds that ${braces(followers.map(id))} lagged for too long`,
    mark(broker, "sees lag"),
  ],
  "grace-end": ({ broker, follower }, { id }) => [
    `Broker ${id(broker)} stops waiting for broker ${id(follower)}, which is not in its ISR`,
    mark(broker, "stops waiting"),
  ],
  "load-metadata": ({ broker }, { id }) => [
    `Broker ${id(broker)} reads the metadata log, though it is not registered yet`,
    arrow("controller", broker, "metadata"),
  ],
  register: ({ broker, early }, { id }) => [
    `Broker ${id(broker)} registers${early ? ", just before it would have been fenced" : ""}`,
    arrow(broker, "controller", "register"),
  ],
  unfence: ({ broker }, { id }) => [`Broker ${id(broker)} is unfenced`, arrow(broker, "controller", "heartbeat")],
  fence: ({ broker }, { id }) => [
    `The session of broker ${id(broker)} expires`,
    mark("controller", `fences ${id(broker)}`),
  ],
  flush: atBroker("Broker # flushes its log", "flush"),
  roll: atBroker("Broker # begins a new segment file", "roll"),
  "checkpoint-hw": atBroker("Broker # checkpoints its high watermark", "checkpoint"),
  "checkpoint-log-start": atBroker("Broker # checkpoints its log start", "checkpoint"),
  stop: atBroker("Broker # is stopped cleanly", "stopped"),
  exit: atBroker("Broker # exits", "exits"),
  start: atBroker("Broker # starts", "starts"),
  crash: atBroker("Broker # is killed", "killed"),
  "power-loss": atBroker("Broker # loses power", "power loss"),
  "disk-loss": atBroker("Broker # goes down and its disk is wiped", "disk wiped"),
  destroy: atBroker("Broker # is gone for good, disk and all", "destroyed"),
  "destroy-rack": atBroker("The rack of broker # is gone for good", "rack destroyed"),
  lag: atBroker("The fetches of broker # stall", "stalls"),
  cut: ({ broker, peer, drop }, { id }) => [
    `Broker ${id(broker)} is cut off from ${peer === 0 ? "the controller" : `broker ${id(peer)}`}${lostAnswers(drop)}`,
    mark(broker, `cut from ${peer === 0 ? "controller" : id(peer)}`),
  ],
  isolate: ({ broker, drop }, { id }) => [
    `Broker ${id(broker)} is cut off from its peers and the controller${lostAnswers(drop)}`,
    mark(broker, "cut off"),
  ],
  heal: ({ broker, faultsOnly }, { id }) =>
    broker === undefined
      ? [
          `The network heals${faultsOnly ? ", though a replica that began behind stays so" : ""}`,
          mark("controller", "all healed"),
        ]
      : [`The links of broker ${id(broker)} heal`, mark(broker, "healed")],
  "controller-crash": (_, transition) => [tellVoter(transition), mark("controller", "killed")],
  "controller-start": (_, transition) => [tellVoter(transition), mark("controller", "starts")],
  elect: () => ["A preferred leader election runs", mark("controller", "election")],
  "elect-unclean": () => ["An operator forces an election", mark("controller", "forced election")],
  "election-scan": () => ["The controller scans for leaderless partitions", mark("controller", "election")],
  reassign: ({ replicas }, { id }) => [
    `An operator reassigns the partition to [${replicas.map(id)}]`,
    mark("controller", "reassign"),
  ],
  "alter-min-isr": ({ value }) => [
    `An operator sets min.insync.replicas to ${value}`,
    mark("controller", "new setting"),
  ],
  "alter-unclean": ({ value }) => [
    `An operator turns unclean election ${value ? "on" : "off"}`,
    mark("controller", "new setting"),
  ],
  settle: () => ["No more faults happen, and the cluster is left to settle", mark("controller", "settles")],
};

export function actionOf(transition: Transition): Action {
  // TypeScript cannot see that an event suits the row that its own type picks.
  const tell = ACTIONS[transition.event.type] as (event: RunEvent, transition: Transition) => Action;
  return tell(transition.event, transition);
}
