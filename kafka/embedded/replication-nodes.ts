// Fetches and ISR changes, on Kafka's classes.

import {
  type Broker,
  containsAll,
  type FetchRequest,
  type FetchResponse,
  hasLoadedLogs,
  type Nodes,
  type Outbox,
  without,
} from "../../model/index.ts";
import { type HostedCluster, thenFetch } from "./hosted-cluster.ts";
import type { FetchResponseView } from "./views.ts";

function toResponse({ values }: HostedCluster, { offset }: FetchRequest, view: FetchResponseView): FetchResponse {
  if (view.kind === "records")
    return {
      ...view,
      baseOffset: view.records[0]?.offset ?? offset,
      records: view.records.map((stored) => values.recordOf(stored)),
    };
  return view.kind === "out-of-range" ? { ...view, deleted: [] } : view;
}

function serve(
  kafka: HostedCluster,
  leader: Broker,
  request: FetchRequest,
  limit: number | undefined,
  outbox: Outbox,
): FetchResponse | undefined {
  const view = kafka.at<FetchResponseView | null>(
    leader,
    "fetch",
    { message: kafka.messages.get(request), limit },
    outbox,
  );
  const { id: broker } = leader;
  const { follower } = request;
  const state = kafka.replicas.get(broker)?.leadership?.followers[follower];
  if (view?.kind === "error") outbox.effects.push({ kind: "fetch-refused", broker, error: view.error });
  if (state?.fetchedMsAgo === 0)
    outbox.effects.push({
      kind: "fetch-counted",
      broker,
      follower,
      caughtUp: state.caughtUpMsAgo === 0 ? "now" : "no",
    });
  return view ? toResponse(kafka, request, view) : undefined;
}

type Calls =
  | "handleFetch"
  | "handleStrayFetch"
  | "answerFetch"
  | "handleFetchResponse"
  | "shrinkIsr"
  | "runOutLagTimer"
  | "handleAlterPartitionResponse";

export function replicationNodes(current: () => HostedCluster): Pick<Nodes, Calls> {
  return {
    handleFetch: (leader, request, limit, outbox) => serve(current(), leader, request, limit, outbox),
    handleStrayFetch: (leader, request, outbox) => void serve(current(), leader, request, undefined, outbox),
    answerFetch(leader, request, limit) {
      const kafka = current();
      return toResponse(
        kafka,
        request,
        kafka.at(leader, "fetch-wakeup", { message: kafka.messages.get(request), limit }),
      );
    },
    // The fetcher is not told of a closed connection. It would only wait and ask again, and log as it does for a fault of ours.
    handleFetchResponse(broker, request, response, outbox) {
      const kafka = current();
      broker.awaitsFetchFrom = without(broker.awaitsFetchFrom, request.leader);
      const refused = response?.kind === "error" || response?.kind === "out-of-range" ? request : undefined;
      const fields = { message: kafka.messages.get(request), ...thenFetch(broker) };
      if (hasLoadedLogs(broker)) kafka.at(broker, response ? "fetch-response" : "fetch-lost", fields, outbox, refused);
    },
    shrinkIsr: (leader, followers, outbox) => current().at(leader, "shrink-isr", { followers }, outbox),
    runOutLagTimer: (leader, follower) => current().at(leader, "grace-end", { follower }),
    handleAlterPartitionResponse(broker, request, _, outbox) {
      const kafka = current();
      const { leadership, partitionEpoch } = broker;
      broker.awaitsAlterPartition = false;
      kafka.at(broker, "alter-partition-response", { message: kafka.messages.get(request) }, outbox);
      if (!leadership || broker.partitionEpoch === partitionEpoch) return;
      const change = containsAll(request.isr, leadership.isr) ? "expand" : "shrink";
      broker[change === "expand" ? "isrExpands" : "isrShrinks"]++;
      outbox.effects.push({ kind: "isr-confirmed", broker: broker.id, change });
    },
  };
}
