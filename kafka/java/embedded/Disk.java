import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.kafka.common.record.*;
import org.apache.kafka.common.record.internal.*;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.storage.internals.checkpoint.OffsetCheckpointFile;
import org.apache.kafka.storage.internals.log.LogFileUtils;

/** One broker's log directory, and what faults do to it. */
final class Disk {
  /** `segments` has each one's first offset. A checkpoint that lacks the partition counts as 0. */
  record View(
      List<Long> segments,
      List<RecordBatches.Stored> records,
      long hwCheckpoint,
      long logStartCheckpoint) {}

  final Path directory;

  /** Records from here on are only in the page cache. */
  long flushed;

  Disk(Path directory) {
    this.directory = directory;
  }

  View read() throws IOException {
    var bases = new ArrayList<Long>();
    var records = new ArrayList<RecordBatches.Stored>();
    for (var segment : segments()) {
      bases.add(LogFileUtils.offsetFromFile(segment.toFile()));
      records.addAll(RecordBatches.list(batchesOf(segment)));
    }
    return new View(
        bases,
        records,
        checkpoint("replication-offset-checkpoint"),
        checkpoint("log-start-offset-checkpoint"));
  }

  /** Keeps the files as they stand, whatever `shutdown` writes while it releases them. */
  void keepDuring(Callable<?> shutdown) throws Exception {
    var copy = directory.resolveSibling("copy");
    try (var files = Files.walk(directory)) {
      for (var file : files.toList()) Files.copy(file, copy.resolve(directory.relativize(file)));
    }
    shutdown.call();
    Utils.delete(directory.toFile());
    Files.move(copy, directory);
  }

  /**
   * Kafka's recovery point becomes what is truly on the disk, as if its checkpoint had just been
   * written.
   */
  void checkpointRecoveryPoint() throws IOException {
    if (segments().isEmpty()) return;
    checkpointFile("recovery-point-offset-checkpoint").write(Map.of(Broker.PARTITION, flushed));
  }

  void flush() throws IOException {
    losePower(Integer.MAX_VALUE);
  }

  /** Only whole batches among the next `keep` unflushed records stay. */
  void losePower(int keep) throws IOException {
    long limit = flushed + keep;
    for (var segment : segments()) {
      long size = 0;
      for (var batch : batchesOf(segment).batches()) {
        if (batch.lastOffset() >= limit) break;
        size += batch.sizeInBytes();
        flushed = batch.nextOffset();
      }
      try (var file = FileChannel.open(segment, StandardOpenOption.WRITE)) {
        file.truncate(size);
      }
    }
  }

  void wipe() throws IOException {
    Utils.delete(directory.toFile());
    flushed = 0;
  }

  private List<Path> segments() throws IOException {
    var folder = directory.resolve(Broker.PARTITION.toString());
    if (!Files.exists(folder)) return List.of();
    try (var files = Files.list(folder)) {
      return files
          .filter(file -> file.toString().endsWith(LogFileUtils.LOG_FILE_SUFFIX))
          .sorted()
          .toList();
    }
  }

  private static MemoryRecords batchesOf(Path segment) throws IOException {
    return MemoryRecords.readableRecords(ByteBuffer.wrap(Files.readAllBytes(segment)));
  }

  private long checkpoint(String name) throws IOException {
    return Files.exists(directory.resolve(name))
        ? checkpointFile(name).read().getOrDefault(Broker.PARTITION, 0L)
        : 0;
  }

  private OffsetCheckpointFile checkpointFile(String name) throws IOException {
    return new OffsetCheckpointFile(directory.resolve(name).toFile(), null);
  }
}
