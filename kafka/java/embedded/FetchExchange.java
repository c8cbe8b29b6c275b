import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.ClientResponse;
import org.apache.kafka.common.TopicIdPartition;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.apache.kafka.common.message.ListOffsetsResponseData.ListOffsetsPartitionResponse;
import org.apache.kafka.common.message.ListOffsetsResponseData.ListOffsetsTopicResponse;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.FetchRequest;
import org.apache.kafka.common.requests.FetchResponse;
import org.apache.kafka.common.requests.ListOffsetsRequest;
import org.apache.kafka.common.requests.ListOffsetsResponse;
import org.apache.kafka.controller.EmbeddedController;
import org.apache.kafka.server.purgatory.DelayedOperation;
import org.apache.kafka.server.storage.log.FetchIsolation;
import org.apache.kafka.server.storage.log.FetchParams;
import org.apache.kafka.server.storage.log.FetchPartitionData;

/**
 * A follower's fetch, and the part of KafkaApis that serves it. Every fetch is a full one, with no
 * session.
 */
final class FetchExchange implements Exchange {
  final SteppedFetcher fetcher;
  final Map<TopicPartition, FetchRequest.PartitionData> partitions;
  final FetchRequest.Builder builder;
  private final FetchRequest request;
  private final FetchRequest.PartitionData wanted;
  private final Map<Long, ListOffsetsPartitionResponse> offsets = new HashMap<>();
  private DelayedOperation parked;
  private FetchPartitionData read;
  private FetchResponseData.PartitionData response;

  FetchExchange(
      SteppedFetcher fetcher,
      Map<TopicPartition, FetchRequest.PartitionData> partitions,
      FetchRequest.Builder builder) {
    this.fetcher = fetcher;
    this.partitions = partitions;
    this.builder = builder;
    request = builder.build();
    wanted =
        request
            .fetchData(Map.of(EmbeddedController.PARTITION.topicId(), Broker.PARTITION.topic()))
            .get(EmbeddedController.PARTITION);
  }

  @Override
  public Map<String, Object> describe() {
    return Map.of(
        "kind",
        "fetch",
        "leader",
        fetcher.leaderId(),
        "brokerEpoch",
        request.replicaEpoch(),
        "leaderEpoch",
        wanted.currentLeaderEpoch.get(),
        "offset",
        wanted.fetchOffset,
        "logStart",
        wanted.logStartOffset,
        "lastFetchedEpoch",
        wanted.lastFetchedEpoch.orElse(-1));
  }

  /**
   * Returns the answer, with at most `limit` records unless a batch has more, or null if the fetch
   * is parked.
   */
  Map<String, Object> arriveAt(Broker leader, int limit) {
    var params =
        new FetchParams(
            request.replicaId(),
            request.replicaEpoch(),
            request.maxWait(),
            request.minBytes(),
            request.maxBytes(),
            FetchIsolation.LOG_END,
            Optional.empty());
    Reads.fetch(leader, params, wanted, data -> read = data);
    parked = Purgatories.FETCH.take();
    return parked == null || parked.tryComplete() ? respond(leader, limit) : null;
  }

  Map<String, Object> wakeAt(Broker leader, int limit) {
    if (!parked.tryComplete()) parked.run();
    return respond(leader, limit);
  }

  void deliverResponse() {
    fetcher.process(this);
  }

  private AbstractResponse responseBody(AbstractRequest asked) {
    if (asked instanceof ListOffsetsRequest list) {
      var answer = offsets.get(list.topics().get(0).partitions().get(0).timestamp());
      var topic =
          new ListOffsetsTopicResponse()
              .setName(Broker.PARTITION.topic())
              .setPartitions(List.of(answer));
      return new ListOffsetsResponse(new ListOffsetsResponseData().setTopics(List.of(topic)));
    }
    if (!(asked instanceof FetchRequest))
      throw new IllegalStateException("nobody answers " + asked.apiKey());
    var byPartition =
        new LinkedHashMap<TopicIdPartition, FetchResponseData.PartitionData>(
            Map.of(EmbeddedController.PARTITION, response));
    return FetchResponse.of(Errors.NONE, 0, 0, byPartition, List.of());
  }

  ClientResponse responseTo(AbstractRequest asked) {
    return Exchange.received(responseBody(asked), asked.apiKey(), asked.version());
  }

  private Map<String, Object> respond(Broker leader, int limit) {
    var records = RecordBatches.copyBefore(read.records, wanted.fetchOffset + limit);
    response =
        new FetchResponseData.PartitionData()
            .setErrorCode(read.error.code())
            .setHighWatermark(read.highWatermark)
            .setLogStartOffset(read.logStartOffset)
            .setRecords(records);
    read.divergingEpoch.ifPresent(response::setDivergingEpoch);
    if (read.error == Errors.OFFSET_OUT_OF_RANGE)
      return Map.of(
          "kind",
          "out-of-range",
          "leo",
          listAhead(leader, ListOffsetsRequest.LATEST_TIMESTAMP),
          "logStart",
          listAhead(leader, ListOffsetsRequest.EARLIEST_TIMESTAMP));
    if (read.error != Errors.NONE) return Map.of("kind", "error", "error", read.error.name());
    if (read.divergingEpoch.isPresent())
      return Map.of(
          "kind",
          "epoch-end",
          "epoch",
          response.divergingEpoch().epoch(),
          "endOffset",
          response.divergingEpoch().endOffset());
    return Map.of(
        "kind",
        "records",
        "records",
        RecordBatches.list(records),
        "hw",
        read.highWatermark,
        "logStart",
        read.logStartOffset);
  }

  /**
   * The follower will ask this next, while it holds a lock, so the answer has to travel with the
   * fetch's.
   */
  private long listAhead(Broker leader, long timestamp) {
    offsets.put(
        timestamp,
        Reads.listOffset(leader, request.replicaId(), wanted.currentLeaderEpoch.get(), timestamp));
    return offsets.get(timestamp).offset();
  }
}
