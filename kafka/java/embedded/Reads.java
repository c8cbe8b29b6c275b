import static scala.jdk.javaapi.CollectionConverters.asScala;

import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.ListOffsetsRequestData.ListOffsetsPartition;
import org.apache.kafka.common.message.ListOffsetsRequestData.ListOffsetsTopic;
import org.apache.kafka.common.message.ListOffsetsResponseData.ListOffsetsPartitionResponse;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.replica.ClientMetadata;
import org.apache.kafka.common.requests.FetchRequest;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.controller.EmbeddedController;
import org.apache.kafka.server.storage.log.FetchIsolation;
import org.apache.kafka.server.storage.log.FetchParams;
import org.apache.kafka.server.storage.log.FetchPartitionData;
import scala.Tuple2;
import scala.runtime.BoxedUnit;

/** The parts of KafkaApis that read a log, and what a consumer makes of the answer. */
final class Reads {
  /** Only a consumer that says who it is may read from a follower. */
  private static final Optional<ClientMetadata> CONSUMER =
      Optional.of(
          new ClientMetadata.DefaultClientMetadata(
              "",
              "consumer",
              InetAddress.getLoopbackAddress(),
              KafkaPrincipal.ANONYMOUS,
              "PLAINTEXT"));

  /** A consumer may ask beyond the end. Any other refusal would pass for an empty log. */
  private static final Set<Errors> NOTHING_WRONG =
      Set.of(Errors.NONE, Errors.OFFSET_NOT_AVAILABLE, Errors.OFFSET_OUT_OF_RANGE);

  static void fetch(
      Broker broker,
      FetchParams params,
      FetchRequest.PartitionData wanted,
      Consumer<FetchPartitionData> answer) {
    var partitions = asScala(List.of(new Tuple2<>(EmbeddedController.PARTITION, wanted)));
    broker.replicas.fetchMessages(
        params,
        partitions,
        SharedParts.QUOTA,
        results -> {
          answer.accept(results.head()._2());
          return BoxedUnit.UNIT;
        });
  }

  static ListOffsetsPartitionResponse listOffset(
      Broker broker, int replicaId, int leaderEpoch, long timestamp) {
    var partition =
        new ListOffsetsPartition().setCurrentLeaderEpoch(leaderEpoch).setTimestamp(timestamp);
    var topic =
        new ListOffsetsTopic().setName(Broker.PARTITION.topic()).setPartitions(List.of(partition));
    var answers = new ArrayList<ListOffsetsPartitionResponse>();
    broker.replicas.fetchOffset(
        asScala(List.of(topic)),
        asScala(Set.<TopicPartition>of()),
        IsolationLevel.READ_UNCOMMITTED,
        replicaId,
        "",
        0,
        ApiKeys.LIST_OFFSETS.latestVersion(),
        (error, asked) -> new ListOffsetsPartitionResponse().setErrorCode(error.code()),
        topics -> answers.addAll(topics.iterator().next().partitions()),
        0);
    return answers.get(0);
  }

  /**
   * Polls from `from` until nothing more comes, and drops markers and aborted records as the client
   * does.
   */
  static List<RecordBatches.Stored> consume(Broker broker, long from, boolean committedOnly) {
    var seen = new ArrayList<RecordBatches.Stored>();
    for (long position = from, before = -1; position > before; ) {
      before = position;
      var data = poll(broker, position, committedOnly);
      var abortedFrom = new ArrayList<Long>();
      data.abortedTransactions.ifPresent(
          all -> all.forEach(one -> abortedFrom.add(one.firstOffset())));
      for (var record : RecordBatches.list(data.records)) {
        if (record.value() == RecordBatches.ABORT)
          abortedFrom.removeIf(first -> first <= record.offset());
        boolean aborted =
            record.transactional()
                && abortedFrom.stream().anyMatch(first -> first <= record.offset());
        if (record.offset() >= before && record.value() >= 0 && !aborted) seen.add(record);
        position = record.offset() + 1;
      }
    }
    return seen;
  }

  private static FetchPartitionData poll(Broker broker, long offset, boolean committedOnly) {
    var isolation = committedOnly ? FetchIsolation.TXN_COMMITTED : FetchIsolation.HIGH_WATERMARK;
    var params =
        new FetchParams(
            FetchRequest.CONSUMER_REPLICA_ID, -1, 0, 1, Integer.MAX_VALUE, isolation, CONSUMER);
    var wanted =
        new FetchRequest.PartitionData(
            EmbeddedController.PARTITION.topicId(),
            offset,
            -1,
            Integer.MAX_VALUE,
            Optional.empty());
    var answers = new ArrayList<FetchPartitionData>();
    fetch(broker, params, wanted, answers::add);
    var answer = answers.get(0);
    if (!NOTHING_WRONG.contains(answer.error))
      throw new IllegalStateException("a consumer was refused with " + answer.error.name());
    return answer;
  }
}
