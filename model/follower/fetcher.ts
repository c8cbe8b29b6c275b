// A follower copies its leader's log in a loop: ask from its own log end, append what comes, ask again.
// Kafka: ReplicaFetcherThread.

import type { Broker } from "../broker/broker.ts";
import { type BrokerId, has, NO_LEADER, only, without } from "../broker-set.ts";
import { stopLeading } from "../leader/leadership.ts";
import { latestEpoch, NO_EPOCH } from "../log/epoch-cache.ts";
import { append, flushIfDue, leo, raiseLogStart, setHighWatermark } from "../log/log.ts";
import { NEVER_FETCHED } from "../log/records.ts";
import type { FetchRequest, FetchResponse, FetchResponseOf, Outbox } from "../messages.ts";
import { assert } from "../support.ts";
import {
  dropUnfetchedLog,
  moveIntoRange,
  restartLog,
  restoreDeletedEpochs,
  truncate,
  truncateBeforeFetching,
  truncateToEpochEnd,
} from "./truncation.ts";

export interface Fetcher {
  readonly leader: BrokerId;
  /** `truncating` has yet to find where to cut the log; `fenced` has failed, and rests until a newer leader epoch arrives. */
  state: "truncating" | "fetching" | "fenced";
  /** The MaxLag metric: measured against the HW of the last response. */
  lag: number;
}

/** The fetcher starts over only in a new leader epoch. Kafka: Partition.makeFollower. */
export function makeFollower(broker: Broker, outbox: Outbox): void {
  const { leader, leaderEpoch, isr } = broker.metadata.partition;
  stopLeading(broker, "NOT_LEADER_OR_FOLLOWER", outbox);
  const leaves = broker.rules.shutdownStopsFetcher && broker.status === "stopping" && !has(isr, broker.id);
  if (leaves) broker.fetcher = undefined;
  if (leaderEpoch <= broker.leaderEpoch) return;
  broker.leaderEpoch = leaderEpoch;
  const leaderChanged = leader !== broker.fetcher?.leader;
  broker.fetcher = undefined;
  if (leader === NO_LEADER || leaves) return;
  dropUnfetchedLog(broker, outbox);
  const { rules, log } = broker;
  const asksFirst = rules.truncation === "handshake" && log.epochs.length > 0;
  // The fetcher's own thread makes this cut, once it is free.
  const cutsLater = rules.truncation === "on-fetch" && log.epochs.length === 0 && !rules.firstModel;
  if (!cutsLater) truncateBeforeFetching(broker, leaderChanged, outbox);
  broker.fetcher = { leader, state: asksFirst || cutsLater ? "truncating" : "fetching", lag: 0 };
}

/** Sends the next fetch, unless the thread for this leader is still waiting for an answer. */
export function sendFetch(broker: Broker, backedOff: boolean, outbox: Outbox): void {
  const { fetcher, log } = broker;
  if (!fetcher || fetcher.state === "fenced" || has(broker.awaitsFetchFrom, fetcher.leader)) return;
  if (fetcher.state === "truncating" && broker.rules.truncation === "on-fetch") {
    truncateBeforeFetching(broker, true, outbox);
    fetcher.state = "fetching";
  }
  const asksEpochEnd = fetcher.state === "truncating";
  restoreDeletedEpochs(broker);
  broker.awaitsFetchFrom |= only(fetcher.leader);
  outbox.messages.push({
    kind: "fetch",
    follower: broker.id,
    leader: fetcher.leader,
    brokerEpoch: broker.epoch,
    leaderEpoch: broker.leaderEpoch,
    offset: leo(log),
    logStart: log.logStart,
    lastFetchedEpoch: asksEpochEnd || broker.rules.truncation === "on-fetch" ? latestEpoch(log.epochs) : NO_EPOCH,
    asksEpochEnd,
    backedOff,
  });
}

/** Only an empty log can take a batch that begins before its end. Kafka: Partition.appendRecordsToFollowerOrFutureReplica. */
function makeRoomFor(broker: Broker, baseOffset: number, outbox: Outbox): boolean {
  const { log, rules } = broker;
  if (rules.cutToBatchStart && baseOffset < leo(log)) truncate(broker, baseOffset, outbox);
  if (baseOffset < leo(log) && log.logStart === leo(log)) restartLog(broker, baseOffset, [], outbox);
  while (leo(log) < baseOffset) log.records.push(NEVER_FETCHED);
  return baseOffset === leo(log);
}

/** The follower learns what is committed only here, from the HW that comes with the records. */
function appendFetched({ rules, settings, log }: Broker, fetcher: Fetcher, response: FetchResponseOf<"records">): void {
  for (const record of response.records) append(log, record, rules.firstModel ? settings.flushMessages : null);
  if (response.records.length > 0) flushIfDue(log, settings.flushMessages);
  setHighWatermark(log, response.hw);
  if (rules.transactionsAndDeletion) raiseLogStart(log, response.logStart);
  fetcher.lag = Math.max(0, response.hw - leo(log));
}

/** Returns whether the next fetch may follow at once. */
function processResponse(broker: Broker, fetcher: Fetcher, response: FetchResponse, outbox: Outbox): boolean {
  switch (response.kind) {
    case "records":
      if (response.records.length === 0 || makeRoomFor(broker, response.baseOffset, outbox))
        appendFetched(broker, fetcher, response);
      else fetcher.state = "fenced";
      return true;
    case "epoch-end":
      if (truncateToEpochEnd(broker, response, outbox)) fetcher.state = "fetching";
      return true;
    case "out-of-range":
      return moveIntoRange(broker, response, outbox);
    case "restart":
      restartLog(broker, response.offset, response.deleted, outbox);
      fetcher.state = "fetching";
      return true;
    case "error":
      if (response.error === "FENCED_LEADER_EPOCH") fetcher.state = "fenced";
      return false;
  }
}

/**
 * An answer is of use only if the question still stands: the same offset, in the same leader epoch. Until KAFKA-18991
 * the epoch was compared only for a refusal, and for the answer to where an epoch ends.
 */
function isStillWanted(broker: Broker, fetcher: Fetcher, request: FetchRequest, response: FetchResponse): boolean {
  if (request.offset !== leo(broker.log) || request.asksEpochEnd !== (fetcher.state === "truncating")) return false;
  const { fetchFencing, fetchResponseEpoch } = broker.rules;
  const comparesEpoch = fetchResponseEpoch || (fetchFencing && (request.asksEpochEnd || response.kind === "error"));
  return !comparesEpoch || request.leaderEpoch === broker.leaderEpoch;
}

/** `response` is undefined when the connection closed instead. */
export function handleFetchResponse(
  broker: Broker,
  request: FetchRequest,
  response: FetchResponse | undefined,
  outbox: Outbox,
): void {
  assert(has(broker.awaitsFetchFrom, request.leader), "only a fetch that was sent is answered");
  broker.awaitsFetchFrom = without(broker.awaitsFetchFrom, request.leader);
  const { fetcher } = broker;
  if (response && fetcher?.leader === request.leader && isStillWanted(broker, fetcher, request, response)) {
    sendFetch(broker, !processResponse(broker, fetcher, response, outbox), outbox);
  } else {
    if (response) outbox.effects.push({ kind: "fetch-ignored", broker: broker.id });
    sendFetch(broker, false, outbox);
  }
}
