import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.*;
import org.apache.kafka.common.record.internal.*;

/**
 * Builds and reads Kafka's record batches. A record's value is the number that the caller gave it.
 */
final class RecordBatches {
  /**
   * A marker has no value of ours: it is COMMIT or ABORT, and its producer epoch tells its
   * transaction.
   */
  record Stored(long offset, int epoch, int value, int producerEpoch, boolean transactional) {}

  static final int COMMIT = -1;
  static final int ABORT = -2;
  static final long IDEMPOTENT_PRODUCER = 1;
  static final long TRANSACTIONAL_PRODUCER = 2;

  static MemoryRecords build(
      List<Integer> values, long producer, short epoch, int sequence, long now) {
    var records =
        values.stream()
            .map(value -> new SimpleRecord(now, ByteBuffer.allocate(4).putInt(value).array()))
            .toArray(SimpleRecord[]::new);
    if (producer == TRANSACTIONAL_PRODUCER)
      return MemoryRecords.withTransactionalRecords(
          Compression.NONE, producer, epoch, sequence, records);
    if (sequence == RecordBatch.NO_SEQUENCE)
      return MemoryRecords.withRecords(Compression.NONE, records);
    return MemoryRecords.withIdempotentRecords(
        Compression.NONE, producer, epoch, sequence, records);
  }

  static MemoryRecords marker(int value, short epoch, long now) {
    var marker =
        new EndTransactionMarker(
            value == COMMIT ? ControlRecordType.COMMIT : ControlRecordType.ABORT, 0);
    return MemoryRecords.withEndTransactionMarker(now, TRANSACTIONAL_PRODUCER, epoch, marker);
  }

  static List<Stored> list(Records records) {
    var stored = new ArrayList<Stored>();
    for (var batch : records.batches()) {
      for (var record : batch) {
        int value =
            !batch.isControlBatch()
                ? record.value().getInt()
                : ControlRecordType.parse(record.key()) == ControlRecordType.COMMIT
                    ? COMMIT
                    : ABORT;
        stored.add(
            new Stored(
                record.offset(),
                batch.partitionLeaderEpoch(),
                value,
                batch.producerEpoch(),
                batch.isTransactional()));
      }
    }
    return stored;
  }

  /**
   * Copies the batches that begin before `end`. A file's may be truncated while the response
   * travels.
   */
  static MemoryRecords copyBefore(Records records, long end) {
    if (!(records instanceof FileRecords file)) return (MemoryRecords) records;
    var bytes = ByteBuffer.allocate(file.sizeInBytes());
    try {
      file.readInto(bytes, 0);
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
    int size = 0;
    for (var batch : MemoryRecords.readableRecords(bytes).batches())
      if (batch.baseOffset() < end) size += batch.sizeInBytes();
    return MemoryRecords.readableRecords(bytes.limit(size));
  }
}
