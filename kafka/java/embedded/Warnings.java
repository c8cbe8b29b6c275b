import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;
import org.slf4j.LoggerFactory;

/**
 * Kafka catches most exceptions and logs them, so a fault in this driver would pass for a network
 * fault.
 */
final class Warnings {
  /** What Kafka warns of in the ordinary course of failovers and restarts. */
  private static final Pattern ORDINARY =
      Pattern.compile(
          String.join(
              "|",
              "log\\.cleaner\\.enable",
              "below high watermark",
              "Non-monotonic update of high watermark",
              "marked as failed$",
              "Reset fetch offset",
              "Truncate fully and reset fetch offset",
              "below any replica's tracked epochs",
              "caused truncation of conflicting entries",
              "Deleting all segments because logEndOffset",
              "marked (as )?stray|Loaded stray log",
              "This is ok if the topic/partition is being deleted",
              "FileNotFoundException: \\S+leader-epoch-checkpoint",
              "to exist, but it was missing",
              // A follower copies what its leader has, even against what it knows of a producer.
              "Epoch of producer .* the last seen epoch",
              // A follower whose log ends within one of the leader's batches.
              "Unexpected error occurred while processing data",
              "UnexpectedAppendOffsetException",
              // An index file is made only once it is needed, so there may be none to delete.
              "Failed atomic move of \\S+index ",
              "NoSuchFileException: \\S+index ",
              // A refused write is logged with its exception, whose line must be one of these, and
              // its stack.
              "Error processing append operation",
              "errors\\.(NotEnoughReplicas|OutOfOrderSequence|InvalidProducerEpoch)Exception",
              "^\\s+at ",
              // Log4j 2, which an unpacked Kafka logs with, ends a stack with an empty line.
              "^$"));

  private final ByteArrayOutputStream logged = new ByteArrayOutputStream();

  /** Call this before Kafka first logs. */
  Warnings() {
    var stream = new PrintStream(logged, true, StandardCharsets.UTF_8);
    System.setErr(stream);
    System.setOut(stream);
    LoggerFactory.getLogger(Warnings.class).warn("listening");
    if (!take().contains("listening"))
      throw new IllegalStateException("Kafka's warnings cannot be read");
  }

  /** Throws the first unusual warning since the last call. */
  void check() {
    if (logged.size() == 0) return;
    var unusual = take().lines().filter(line -> !ORDINARY.matcher(line).find()).limit(2).toList();
    if (!unusual.isEmpty())
      throw new IllegalStateException("Kafka logged: " + String.join(" ", unusual));
  }

  private String take() {
    var text = logged.toString(StandardCharsets.UTF_8);
    logged.reset();
    return text;
  }
}
