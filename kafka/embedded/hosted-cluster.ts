import {
  type AlterPartitionRequest,
  type Broker,
  type BrokerId,
  type FetchRequest,
  type Outbox,
  only,
  setOf,
  UNKNOWN,
} from "../../model/index.ts";
import type { Driver } from "./driver.ts";
import { copyBroker } from "./mirror.ts";
import { RecordValues } from "./record-values.ts";
import type { BrokerAnswer, ReplicaView, SentMessage } from "./views.ts";
import { Writes } from "./writes.ts";

type Request = FetchRequest | AlterPartitionRequest;

/**
 * Lets a call end with the broker's next fetch. As in the model, a follower has one out to each leader. Kafka may have
 * replaced that fetcher meanwhile; its successor is then slow to begin.
 */
export function thenFetch({ awaitsFetchFrom }: Broker): object {
  return { fetchUnlessFrom: awaitsFetchFrom };
}

function toRequest({ id, metadata }: Broker, sent: SentMessage, refused: FetchRequest | undefined): Request {
  if (sent.kind === "fetch") {
    const backedOff = sent.offset === refused?.offset && sent.leaderEpoch === refused.leaderEpoch;
    return { ...sent, follower: id, asksEpochEnd: false, backedOff };
  }
  const { members, ...epochs } = sent;
  const brokerEpochs = metadata.brokerEpochs.map((_, member) => members[member] ?? UNKNOWN);
  return { ...epochs, leader: id, isr: setOf(Object.keys(members).map(Number)), brokerEpochs };
}

/** Our end of one run on Kafka's classes. */
export class HostedCluster {
  readonly driver: Driver;
  readonly values = new RecordValues();
  readonly writes = new Writes(this.values);
  /** The numbers by which the JVM knows the messages that it holds. */
  readonly messages = new WeakMap<Request, number>();
  /** By broker id, as last reported. */
  readonly replicas = new Map<BrokerId, ReplicaView | undefined>();
  wouldElect = { preferred: false, unclean: false };

  constructor(driver: Driver) {
    this.driver = driver;
  }

  /** Makes a call at a broker, copies its state, and posts whatever it sent or answered. `refused` is its fetch that has just failed. */
  at<Result>(
    broker: Broker,
    op: string,
    fields: object,
    outbox: Outbox = { messages: [], effects: [] },
    refused?: FetchRequest,
  ): Result {
    const answer = this.driver.call<BrokerAnswer<Result>>({ op, broker: broker.id, ...fields });
    copyBroker(broker, answer, this.values, outbox.effects);
    if (answer.loaded) this.replicas.set(broker.id, answer.replica);
    for (const [index, sent] of answer.sent.entries())
      this.post(broker, toRequest(broker, sent, refused), answer.firstSent + index, outbox);
    this.writes.hear(answer.answers ?? []);
    if (op !== "produce") this.writes.answer(broker, outbox);
    return answer.result;
  }

  private post(broker: Broker, request: Request, number: number, outbox: Outbox): void {
    this.messages.set(request, number);
    outbox.messages.push(request);
    if (request.kind === "fetch") {
      broker.awaitsFetchFrom |= only(request.leader);
    } else if (broker.leadership) {
      broker.awaitsAlterPartition = true;
      broker.leadership.pending = request;
      outbox.effects.push({ kind: "isr-proposed", broker: broker.id, from: broker.leadership.isr, to: request.isr });
    }
  }
}
