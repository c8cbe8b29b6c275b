import com.fasterxml.jackson.databind.JsonNode;
import java.io.FileOutputStream;
import java.io.IOException;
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
  private final Path root;
  private Warnings warnings;
  private Cluster cluster;

  private Embedded(Path root) {
    this.root = root;
  }

  public static void main(String[] args) throws IOException {
    var embedded = new Embedded(Path.of(args[0]));
    // Standard output would also carry whatever the JVM or an agent prints.
    var calls =
        new Calls(
            embedded::carryOut, new FileOutputStream(embedded.root.resolve("answers").toFile()));
    embedded.warnings = new Warnings();
    // Registering each run's gauges with JMX would take longer than the run.
    KafkaYammerMetrics.INSTANCE.configure(Map.of("metrics.jmx.exclude", ".*"));
    // Kafka's own switch for calling ReplicaManager from a thread that is not one of its request
    // handlers.
    KafkaRequestHandler.setBypassThreadCheck(true);
    calls.listenInTurn();
    Utils.delete(embedded.root.toFile());
    Runtime.getRuntime().halt(0);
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
