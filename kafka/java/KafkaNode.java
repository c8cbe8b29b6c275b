import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.Arrays;

/**
 * Runs an unmodified Kafka server, and beside it answers JSON lines on standard input with Kafka's
 * own codecs. Arguments: the properties file, then those of kafka-storage.sh if the folder needs
 * formatting. With no arguments it runs no server, and only answers.
 */
public final class KafkaNode {
  static final ObjectMapper JSON = new ObjectMapper();

  public static void main(String[] args) throws Exception {
    var listener = new Thread(new Calls(KafkaNode::carryOut)::listen);
    listener.setDaemon(args.length > 0);
    listener.start();
    if (args.length == 0) return;
    var format = Arrays.copyOfRange(args, 1, args.length);
    if (format.length > 0 && kafka.tools.StorageTool.execute(format, System.err) != 0)
      System.exit(1);
    kafka.Kafka.main(new String[] {args[0]});
  }

  private static Object carryOut(JsonNode call) throws Exception {
    return switch (call.get("op").asText()) {
      case "request" -> Requests.send(call);
      case "metrics" -> Metrics.read(call.get("metrics"));
      case "encode-batch" -> Batches.encode(call.get("values"), call.get("writer"));
      case "read-segments" -> Segments.read(call);
      default -> throw new IllegalArgumentException("unknown op");
    };
  }
}
