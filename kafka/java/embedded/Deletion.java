import static scala.jdk.javaapi.CollectionConverters.asScala;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.storage.internals.log.LogStartOffsetIncrementReason;
import org.apache.kafka.storage.internals.log.UnifiedLog;
import scala.runtime.BoxedUnit;

/** The two ways in which old records leave a log. */
final class Deletion {
  static Errors deleteRecords(Broker broker, long offset) {
    var errors = new ArrayList<Errors>();
    broker.replicas.deleteRecords(
        0,
        asScala(Map.<TopicPartition, Object>of(Broker.PARTITION, offset)),
        results -> {
          errors.add(Errors.forCode(results.head()._2().errorCode()));
          return BoxedUnit.UNIT;
        },
        false);
    // With no answer yet, it has deleted and waits for the followers.
    return errors.isEmpty() ? Errors.NONE : errors.get(0);
  }

  /**
   * The event says which segments are too old. Kafka would go by their timestamps, and then do the
   * same.
   */
  static void expireSegments(UnifiedLog log, long offset) throws IOException {
    if (log.activeSegment().baseOffset() < offset) log.roll();
    log.maybeIncrementLogStartOffset(offset, LogStartOffsetIncrementReason.SegmentDeletion);
    log.deleteOldSegments();
  }
}
