import com.fasterxml.jackson.databind.JsonNode;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Map;
import kafka.server.KafkaRequestHandler;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.server.metrics.KafkaYammerMetrics;

/**
 * Hosts one cluster of Kafka's classes after another, on one thread, in the folder that its
 * argument names.
 */
public final class Embedded {
  /** Generous, since the first call loads the classes, perhaps on a busy machine. */
  private static final int PATIENCE_SECONDS = 120;

  /** The real one, before Warnings replaces it. */
  private static final PrintStream STANDARD_ERROR = System.err;

  private final Path root;
  private final Watchdog watchdog = new Watchdog(Embedded::halt);
  private final Warnings warnings = new Warnings();
  private Cluster cluster;

  private Embedded(Path root) {
    this.root = root;
  }

  public static void main(String[] args) throws IOException {
    // Other threads would keep the JVM alive after an Error, and the caller waiting.
    Thread.setDefaultUncaughtExceptionHandler((thread, error) -> halt(error.toString()));
    var embedded = new Embedded(Path.of(args[0]));
    // Standard output would also carry whatever the JVM or an agent prints.
    var calls = new Calls(embedded::answer, openPipe(embedded.root.resolve("answers").toFile()));
    // Registering each run's gauges with JMX would take longer than the run.
    KafkaYammerMetrics.INSTANCE.configure(Map.of("metrics.jmx.exclude", ".*"));
    // Kafka's own switch for calling ReplicaManager from a thread that is not one of its request
    // handlers.
    KafkaRequestHandler.setBypassThreadCheck(true);
    calls.listenInTurn();
    Utils.delete(embedded.root.toFile());
    Runtime.getRuntime().halt(0);
  }

  /** Opening a pipe that nobody reads would block for ever, and the caller may be gone already. */
  private static OutputStream openPipe(File pipe) throws IOException {
    var reader = new RandomAccessFile(pipe, "rw");
    try (reader) {
      return new FileOutputStream(pipe);
    }
  }

  /** The caller reads the cause, and removes the folder. */
  private static void halt(String cause) {
    try {
      STANDARD_ERROR.println(cause);
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }

  private Object answer(JsonNode call) throws Exception {
    return watchdog.within(
        call.path("patienceSeconds").asInt(PATIENCE_SECONDS), () -> carryOut(call));
  }

  private Object carryOut(JsonNode call) throws Exception {
    var op = call.get("op").asText();
    if (op.equals("memory")) return usedMemory();
    if (op.equals("begin")) {
      if (cluster != null) cluster.close();
      cluster = new Cluster(Calls.convert(call.get("setup"), Cluster.Setup.class), root);
    }
    var answer = cluster.carryOut(op, call);
    warnings.check();
    return answer;
  }

  private static long usedMemory() {
    System.gc();
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
