import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.controller.MetadataLog;

/** One broker's machine: a disk, and a process while it is up. */
final class Machine {
  final Disk disk;
  private final int id;
  private Broker process;

  /** The offsets and size of its log when the files were last read. */
  private List<Long> lastRead;

  Machine(int id, Path root) {
    this.id = id;
    disk = new Disk(root.resolve("broker-" + id));
  }

  Broker process() {
    if (process == null) throw new IllegalStateException("broker " + id + " is down");
    return process;
  }

  void start(Time time, Consumer<Exchange> outbox) {
    process = new Broker(id, disk, time, outbox);
  }

  void catchUp(MetadataLog log, int batches) throws IOException {
    if (process().publisher.offset < 0) disk.checkpointRecoveryPoint();
    process.publisher.catchUp(log, batches);
  }

  void exit() throws Exception {
    process().shutDown();
    process = null;
    disk.flush();
  }

  void kill() throws Exception {
    if (process != null) disk.keepDuring(process::shutDown);
    process = null;
  }

  void wipe() throws Exception {
    if (process != null) process.shutDown();
    process = null;
    disk.wipe();
  }

  /**
   * Adds its state to an answer. Reading files is slow, so a call that can only move the log's
   * offsets says so.
   */
  void report(Map<String, Object> answer, boolean onlyMovesOffsets) throws Exception {
    List<Long> offsets = null;
    if (process != null) {
      process.finishCall();
      answer.put("answers", process.writes.takeAnswers());
      answer.put("loaded", process.publisher.offset >= 0);
      process
          .partition()
          .ifPresent(partition -> answer.put("replica", BrokerView.of(process, partition)));
      var log = process.log().orElse(null);
      if (log != null)
        offsets =
            List.of(
                log.logStartOffset(),
                log.logEndOffset(),
                log.size(),
                (long) log.numberOfSegments());
      // A log that starts over at a higher offset has nothing before it to flush.
      if (log != null) log.flushUptoOffsetExclusive(log.logStartOffset());
      if (process.publisher.offset >= 0) disk.flushed = log == null ? 0 : log.recoveryPoint();
    }
    if (!onlyMovesOffsets || offsets == null || !offsets.equals(lastRead))
      answer.put("disk", disk.read());
    answer.put("flushed", disk.flushed);
    lastRead = offsets;
  }
}
