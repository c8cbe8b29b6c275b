// Followers pull. A fetch does two jobs: it gets the next records, and its offset tells the leader how much the
// follower has. There is no other acknowledgement.

import type { Rules } from "../../settings/rules.ts";
import type { Broker } from "../broker/broker.ts";
import { has } from "../broker-set.ts";
import type { CaughtUp } from "../effects.ts";
import { endOffsetFor, NO_EPOCH } from "../log/epoch-cache.ts";
import { endOfSegment, leo, locate, resolveHighWatermark, splitsBatch } from "../log/log.ts";
import { type LogRecord, NEVER_FETCHED } from "../log/records.ts";
import {
  type FetchError,
  type FetchRequest,
  type FetchResponse,
  type FetchResponseOf,
  type Outbox,
  UNKNOWN,
} from "../messages.ts";
import { maximalIsr, maybeIncrementHighWatermark } from "./high-watermark.ts";
import { maybeExpandIsr } from "./isr.ts";
import { isLeader, type Leader, type ReplicaState } from "./leadership.ts";

/** Leader and follower must agree on the leader epoch before anything is read. Kafka: Partition.fetchRecords. */
function findError(broker: Broker, request: FetchRequest): FetchError | undefined {
  const { fetchFencing } = broker.rules;
  if (broker.leaderEpoch === UNKNOWN) return "NOT_LEADER_OR_FOLLOWER";
  if (fetchFencing && request.leaderEpoch < broker.leaderEpoch) return "FENCED_LEADER_EPOCH";
  if (fetchFencing && request.leaderEpoch > broker.leaderEpoch) return "UNKNOWN_LEADER_EPOCH";
  if (!broker.leadership) return "NOT_LEADER_OR_FOLLOWER";
  if (!has(broker.metadata.partition.assigned, request.follower)) return "UNKNOWN_LEADER_EPOCH";
  return undefined;
}

function deletedBefore({ rules, log }: Broker, offset: number): LogRecord[] {
  return rules.restartKeepsProducerState ? log.records.slice(0, offset) : [];
}

function outOfRange(broker: Broker): FetchResponse {
  const { log } = broker;
  return { kind: "out-of-range", leo: leo(log), logStart: log.logStart, deleted: deletedBefore(broker, log.logStart) };
}

/** Before KIP-279 the answer was an offset alone, which the follower took to be about the epoch that it asked for. */
function findEpochEnd({ rules, log }: Broker, asked: number): FetchResponseOf<"epoch-end"> | undefined {
  const end = endOffsetFor(log.epochs, asked, leo(log));
  return end && { kind: "epoch-end", epoch: rules.epochInReply ? end.epoch : NO_EPOCH, endOffset: end.endOffset };
}

/**
 * A follower whose last epoch the leader never had, or runs further than it does here, holds records from a deposed
 * leader. It gets no records, but the place to cut. Kafka: Partition.readRecords.
 */
function read(broker: Broker, request: FetchRequest, limit: number): FetchResponse {
  const { log } = broker;
  const { offset, lastFetchedEpoch } = request;
  if (lastFetchedEpoch !== NO_EPOCH) {
    const end = findEpochEnd(broker, lastFetchedEpoch);
    if (request.asksEpochEnd) return end ?? { kind: "epoch-end", epoch: NO_EPOCH, endOffset: UNKNOWN };
    if (!end || offset < log.logStart) return outOfRange(broker);
    if ((end.epoch !== NO_EPOCH && end.epoch < lastFetchedEpoch) || end.endOffset < offset) return end;
  }
  if (offset < log.logStart || offset > leo(log)) return outOfRange(broker);
  const baseOffset = locate(log, offset);
  let end = Math.min(offset + limit, endOfSegment(log, baseOffset));
  while (splitsBatch(log, end)) end++;
  while (end > baseOffset && log.records[end - 1] === NEVER_FETCHED) end--;
  const records = log.records.slice(baseOffset, end);
  return { kind: "records", baseOffset, records, hw: log.hw, logStart: log.logStart };
}

/**
 * Once every epoch up to the follower's last is deleted, the leader cannot tell whether their logs ever diverged. Kafka
 * lets the follower go on, with producer state that may come from records that were never committed.
 */
function askToRestart(broker: Broker, request: FetchRequest): FetchResponse | undefined {
  if (!broker.rules.unverifiedLogDropped || !isLeader(broker)) return undefined;
  const oldest = broker.log.epochs.at(0);
  if (!oldest || oldest.startOffset === 0) return undefined;
  if (request.lastFetchedEpoch === NO_EPOCH || request.lastFetchedEpoch >= oldest.epoch) return undefined;
  // What is deleted was committed, so an ISR member has the right records.
  if (has(maximalIsr(broker), request.follower)) return undefined;
  return { kind: "restart", offset: oldest.startOffset, deleted: deletedBefore(broker, oldest.startOffset) };
}

/** The answer as it stands now. A fetch that has waited for records is answered by this alone, and not counted again. */
export function answerFetch(broker: Broker, request: FetchRequest, limit = Infinity): FetchResponse {
  const error = findError(broker, request);
  if (error) return { kind: "error", error };
  return askToRestart(broker, request) ?? read(broker, request, limit);
}

/** Under steady writes a follower is never at the log end, so reaching the end as of its previous fetch counts too. */
function caughtUpAsOf(rules: Rules, replica: ReplicaState, offset: number, leaderLeo: number): CaughtUp {
  if (offset >= leaderLeo || rules.caughtUpBy === "fetching") return "now";
  const reachedPrevious = replica.lastFetchLeaderLeo !== UNKNOWN && offset >= replica.lastFetchLeaderLeo;
  return rules.caughtUpBy === "previous-leo" && reachedPrevious ? "at-previous-fetch" : "no";
}

/** Notes the follower's progress, which may admit it to the ISR and raise the HW. Kafka: Partition.updateFollowerFetchState. */
function countFetch(leader: Leader, request: FetchRequest, offset: number, outbox: Outbox): void {
  const replica = leader.leadership.replicas[request.follower];
  const caughtUp = caughtUpAsOf(leader.rules, replica, offset, leo(leader.log));
  const moved = replica.leo !== offset;
  if (caughtUp !== "no") replica.recentlyCaughtUp = true;
  replica.leo = offset;
  replica.logStart = request.logStart;
  replica.brokerEpoch = request.brokerEpoch;
  replica.lastFetchLeaderLeo = Math.max(replica.lastFetchLeaderLeo, leo(leader.log));
  outbox.effects.push({ kind: "fetch-counted", broker: leader.id, follower: request.follower, caughtUp });
  maybeExpandIsr(leader, request.follower, outbox);
  if (moved) maybeIncrementHighWatermark(leader, outbox);
}

/** The leader knows a broker's current epoch only while its metadata shows that broker unfenced. */
function isFromEarlierProcess({ rules, metadata }: Broker, { follower, brokerEpoch }: FetchRequest): boolean {
  if (brokerEpoch === UNKNOWN || brokerEpoch >= metadata.brokerEpochs[follower]) return false;
  return (
    rules.staleFetchRefused === "anybody" || (rules.staleFetchRefused === "unfenced" && !has(metadata.fenced, follower))
  );
}

/** The response carries the HW from before this fetch was counted, so a follower's HW trails by a round trip. */
function serve(broker: Broker, request: FetchRequest, limit: number | undefined, outbox: Outbox): FetchResponse {
  const response = answerFetch(broker, request, limit);
  if (response.kind !== "records" || !isLeader(broker)) return response;
  if (isFromEarlierProcess(broker, request)) return { kind: "error", error: "NOT_LEADER_OR_FOLLOWER" };
  countFetch(broker, request, response.baseOffset, outbox);
  return response;
}

/** Returns undefined when there is nothing to send yet: the fetch is then parked. Kafka: DelayedFetch. */
export function handleFetch(
  broker: Broker,
  request: FetchRequest,
  limit: number | undefined,
  outbox: Outbox,
): FetchResponse | undefined {
  const response = serve(broker, request, limit, outbox);
  if (response.kind === "error")
    outbox.effects.push({ kind: "fetch-refused", broker: broker.id, error: response.error });
  if (response.kind !== "records" || response.records.length > 0) return response;
  resolveHighWatermark(broker.log, broker.rules);
  return undefined;
}

/**
 * Without an epoch, a fetch past the start of the leader's epoch may speak of another leader's records. Kafka counts it
 * even when it comes from a closed connection, and the follower may have truncated since.
 */
export function handleStrayFetch(broker: Broker, request: FetchRequest, outbox: Outbox): void {
  const { rules, leadership } = broker;
  const unverified =
    request.lastFetchedEpoch === NO_EPOCH && leadership && request.offset > leadership.epochStartOffset;
  if (unverified && rules.unverifiedFetchIgnored && rules.truncation === "on-fetch") return;
  handleFetch(broker, request, undefined, outbox);
}

/** New records or an error end a parked fetch's wait. A new HW alone does not. */
export function hasReasonToWake(broker: Broker, request: FetchRequest): boolean {
  return leo(broker.log) !== request.offset || findError(broker, request) !== undefined;
}
