import static scala.jdk.javaapi.CollectionConverters.asScala;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import kafka.cluster.Partition;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.record.*;
import org.apache.kafka.common.record.internal.*;
import org.apache.kafka.common.requests.ProduceResponse.PartitionResponse;
import org.apache.kafka.controller.EmbeddedController;
import org.apache.kafka.controller.Release;
import org.apache.kafka.server.common.RequestLocal;
import org.apache.kafka.server.purgatory.DelayedOperation;
import org.apache.kafka.server.transaction.AddPartitionsToTxnManager.TransactionSupportedOperation;
import org.apache.kafka.storage.internals.log.AppendOrigin;
import org.apache.kafka.storage.internals.log.BatchMetadata;
import org.apache.kafka.storage.internals.log.VerificationGuard;
import scala.runtime.BoxedUnit;

/**
 * The parts of KafkaApis that take a batch or a transaction marker, and the writes that wait for an
 * answer.
 */
final class Writes {
  /**
   * `transaction` is 0 outside one. Each has its own producer epoch, which its marker raises
   * (KIP-890).
   */
  record Request(
      int id,
      List<Integer> values,
      short acks,
      short producerEpoch,
      int sequence,
      short transaction,
      boolean ongoing) {}

  record Answer(int id, String error, long baseOffset) {}

  private record Waiting(DelayedOperation operation, long lastOffset) {}

  private static final short TRANSACTION_VERSION = 2;

  private final Broker broker;
  private final Map<Integer, Waiting> waiting = new LinkedHashMap<>();
  private final List<Answer> answers = new ArrayList<>();

  Writes(Broker broker) {
    this.broker = broker;
  }

  /** Returns the last offset of the batch that this one repeats, or -1. */
  long produce(Request request) {
    int first = request.values.get(0);
    long now = broker.time.milliseconds();
    var records =
        first < 0
            ? RecordBatches.marker(first, (short) (request.transaction + 1), now)
            : request.transaction > 0
                ? RecordBatches.build(
                    request.values,
                    RecordBatches.TRANSACTIONAL_PRODUCER,
                    request.transaction,
                    nextSequence(request.transaction),
                    now)
                : RecordBatches.build(
                    request.values,
                    RecordBatches.IDEMPOTENT_PRODUCER,
                    request.producerEpoch,
                    request.sequence,
                    now);
    long original = findOriginal(records.firstBatch());
    var batches = asScala(Map.of(EmbeddedController.PARTITION, records));
    broker.coordinator.ongoing = request.ongoing;
    if (first < 0) {
      var guards = asScala(Map.<TopicPartition, VerificationGuard>of());
      broker.replicas.appendRecords(
          0,
          request.acks,
          true,
          AppendOrigin.COORDINATOR,
          batches,
          responses -> answer(request, Release.markerResponse(responses)),
          stats -> BoxedUnit.UNIT,
          RequestLocal.noCaching(),
          guards,
          TRANSACTION_VERSION);
    } else {
      broker.replicas.handleProduceAppend(
          0,
          request.acks,
          false,
          "transactional",
          batches,
          responses -> answer(request, responses.head()._2()),
          stats -> BoxedUnit.UNIT,
          RequestLocal.noCaching(),
          TransactionSupportedOperation.ADD_PARTITION);
    }
    var delayed = Purgatories.PRODUCE.take();
    if (delayed != null)
      waiting.put(
          request.id,
          new Waiting(delayed, original >= 0 ? original : broker.log().get().logEndOffset() - 1));
    return original;
  }

  void tryComplete(int id) {
    if (waiting.get(id).operation.tryComplete()) waiting.remove(id);
  }

  void timeOut(int id) {
    waiting.remove(id).operation.run();
  }

  /**
   * A write that the high watermark has passed is answered by an event of its own. Kafka is asked
   * about every other, or it could never answer too early. A broker that has stopped leading is
   * asked about all.
   */
  void tryCompleteUncommitted() {
    if (waiting.isEmpty()) return;
    long committed =
        broker
            .partition()
            .filter(Partition::isLeader)
            .map(leader -> leader.localLogOrException().highWatermark())
            .orElse(-1L);
    waiting
        .values()
        .removeIf(write -> write.lastOffset >= committed && write.operation.tryComplete());
  }

  List<Answer> takeAnswers() {
    var taken = List.copyOf(answers);
    answers.clear();
    return taken;
  }

  private BoxedUnit answer(Request request, PartitionResponse response) {
    answers.add(new Answer(request.id, response.error.name(), response.baseOffset));
    return BoxedUnit.UNIT;
  }

  /**
   * The model gives transactional writes no numbers, so each gets the one that this log expects.
   */
  private int nextSequence(short epoch) {
    return remembered(RecordBatches.TRANSACTIONAL_PRODUCER, epoch)
        .mapToInt(batch -> batch.lastSeq() + 1)
        .reduce((earlier, later) -> later)
        .orElse(0);
  }

  /** Kafka says where a repeated batch lies only with its answer, which may be long in coming. */
  private long findOriginal(RecordBatch copy) {
    return remembered(copy.producerId(), copy.producerEpoch())
        .filter(
            batch ->
                batch.firstSeq() == copy.baseSequence() && batch.lastSeq() == copy.lastSequence())
        .mapToLong(BatchMetadata::lastOffset)
        .findFirst()
        .orElse(-1);
  }

  private Stream<BatchMetadata> remembered(long producer, short epoch) {
    return broker
        .log()
        .flatMap(log -> log.producerStateManager().lastEntry(producer))
        .filter(entry -> entry.producerEpoch() == epoch)
        .stream()
        .flatMap(entry -> entry.batchMetadata().stream());
  }
}
