// How each move in moves.ts draws the details of its event.

import {
  type Broker,
  type BrokerId,
  brokerOf,
  type Cluster,
  CONTROLLER,
  controllerView,
  EVENT_OF_STAGE,
  type Event,
  firstBrokers,
  has,
  isEvictable,
  isInGrace,
  leo,
  linksOf,
  members,
  type ProduceFields,
} from "../../model/index.ts";
import { MAX_REPLICAS } from "../../settings/table.ts";
import { below, pick, type Random, shuffled } from "../random.ts";

export interface ProposalContext {
  readonly cluster: Cluster;
  readonly random: Random;
  /** The number in the name of the next record. */
  readonly nextRecord: number;
}

/** Fills in the details of an event at random. Whether it can happen is for the model's guards to say. */
export type Propose = (context: ProposalContext, broker: Broker) => Event | undefined;

export function anyBroker({ cluster, random }: ProposalContext): BrokerId {
  return 1 + below(random, cluster.brokers.length);
}

function advanceFetch({ cluster, random }: ProposalContext, broker: BrokerId, leader: BrokerId): Event | undefined {
  const fetch = linksOf(cluster, broker).fetches[leader];
  if (!fetch) return undefined;
  const type = EVENT_OF_STAGE[fetch.stage];
  const available = leo(brokerOf(cluster, leader).log) - fetch.request.offset;
  if (type === "fetch-response" || available < 2 || random() > 0.25) return { type, broker, leader };
  return { type, broker, leader, limit: 1 + below(random, available - 1) };
}

export const fetch: Propose = (context, { id, fetcher }) => fetcher && advanceFetch(context, id, fetcher.leader);

/** An idle poll changes little, unless it can bring the follower back into the ISR. */
export const poll: Propose = (context, broker) => {
  const leadership = broker.fetcher && brokerOf(context.cluster, broker.fetcher.leader).leadership;
  return leadership && has(leadership.isr, broker.id) && context.random() > 0.1 ? undefined : fetch(context, broker);
};

export const leftover: Propose = (context, { id: broker, fetcher }) => {
  const { strayFetches, strayAlterPartition } = linksOf(context.cluster, broker);
  const leader = anyBroker(context);
  if (leader === broker) return strayAlterPartition && { type: "alter-partition", broker, stray: true };
  if (strayFetches[leader] && context.random() < 0.5) return { type: "fetch", broker, leader, stray: true };
  return leader === fetcher?.leader ? undefined : advanceFetch(context, broker, leader);
};

export const metadata: Propose = ({ cluster, random }, { id: broker, metadata }) => {
  const behind = controllerView(cluster).offset - metadata.offset;
  if (behind === 1) return { type: "metadata", broker };
  const limit = random() < 0.5 ? behind : 1 + below(random, behind - 1);
  const merged = limit > 1 && cluster.rules.kraft && random() < 0.6;
  return { type: "metadata", broker, ...(limit < behind && { limit }), ...(merged && { merged }) };
};

export const shrinkIsr: Propose = ({ cluster, random }, broker) => {
  const late = broker.metadata.partition.replicas.filter((id) => isEvictable(cluster, broker, id));
  return { type: "shrink-isr", broker: broker.id, followers: random() < 0.5 ? [pick(random, late)] : late };
};

export const graceEnd: Propose = ({ random }, broker) => {
  const inGrace = broker.metadata.partition.replicas.filter((id) => isInGrace(broker, id));
  return { type: "grace-end", broker: broker.id, follower: pick(random, inGrace) };
};

export const write: Propose = ({ nextRecord }, { id }) => ({ type: "produce", broker: id, record: `m${nextRecord}` });

export function writeWith(fields: (random: Random) => Omit<ProduceFields, "record">): Propose {
  return ({ nextRecord, random }, { id }) => ({
    type: "produce",
    broker: id,
    record: `m${nextRecord}`,
    ...fields(random),
  });
}

export const send: Propose = ({ nextRecord, random }, { id }) => ({
  type: "send",
  broker: id,
  record: `m${nextRecord}`,
  ...(random() < 0.25 && { size: 2 + below(random, 2) }),
});

export const retry: Propose = ({ cluster, random }, { id }) => {
  const { retriable, unacknowledged } = cluster.clients;
  const send = unacknowledged && random() < 0.7 ? unacknowledged : retriable.at(below(random, retriable.length));
  return send && { type: "retry", broker: id, record: send.name };
};

export const deleteRecords: Propose = ({ random }, { id: broker, log }) => ({
  type: "delete-records",
  broker,
  offset: log.logStart + 1 + below(random, log.hw - log.logStart),
});

export const retention: Propose = ({ random }, { id: broker, log }) => {
  const ends = [...log.segments.slice(1), leo(log)].filter((offset) => offset <= log.hw);
  return ends.length === 0 ? undefined : { type: "retention", broker, offset: pick(random, ends) };
};

export const powerLoss: Propose = ({ random }, { id: broker, log }) => {
  const keep = random() < 0.6 ? 0 : below(random, leo(log) - log.flushed + 1);
  return keep === 0 ? { type: "power-loss", broker } : { type: "power-loss", broker, keep };
};

export const cut: Propose = (context, { id: broker }) => {
  const peer = context.random() < 0.5 ? CONTROLLER : anyBroker(context);
  return context.random() < 0.5 ? { type: "cut", broker, peer } : { type: "cut", broker, peer, drop: true };
};

export const isolate: Propose = ({ random }, { id: broker }) =>
  random() < 0.5 ? { type: "isolate", broker } : { type: "isolate", broker, drop: true };

export const reassign: Propose = ({ cluster, random }) => {
  // Reordering alone is how operators move leadership.
  if (random() < 0.6)
    return { type: "reassign", replicas: shuffled(random, members(controllerView(cluster).partition.assigned)) };
  const count = Math.min(
    Math.max(1, cluster.settings.replicationFactor + pick(random, [-1, 0, 0, 0, 1])),
    MAX_REPLICAS,
  );
  return { type: "reassign", replicas: shuffled(random, firstBrokers(cluster.brokers.length)).slice(0, count) };
};

/** Mostly the active one: a standby's crash shows only once another follows. */
export const controllerCrash: Propose = ({ cluster: { quorum }, random }) =>
  quorum.voters.length > 1 && random() < 0.25
    ? { type: "controller-crash", voter: 1 + below(random, quorum.voters.length) }
    : { type: "controller-crash" };
