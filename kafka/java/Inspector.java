import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;

/**
 * Reads a running cluster for isrcheck. These are all the calls there are, and none of them changes
 * anything.
 */
public final class Inspector {
  private volatile AdminReads admin;
  private volatile ReplicaReads replicas;

  public static void main(String[] args) {
    var inspector = new Inspector();
    new Calls(call -> Failures.attempt(() -> inspector.carryOut(call))).listen();
  }

  private Object carryOut(JsonNode call) throws Exception {
    return switch (call.get("op").asText()) {
      case "connect" -> connect(call.get("properties"));
      case "brokers" -> admin.brokers(call.get("withFenced").asBoolean());
      case "features" -> admin.features();
      case "voters" -> admin.voters();
      case "moves" -> admin.moves();
      case "topic-names" -> admin.topicNames();
      case "stored-topics" -> admin.storedTopics(call.get("brokers"));
      case "topics" -> admin.topics(call.get("names"));
      case "settings" ->
          admin.settings(call.get("of").asText(), call.get("names"), call.get("keys"));
      case "offsets" ->
          replicas.offsets(
              call.get("of").asText().equals("log-end"), call.get("asked"), admin.nodes);
      case "views" -> replicas.views(call.get("asked"), admin.nodes);
      default -> throw new IllegalArgumentException();
    };
  }

  private boolean connect(JsonNode given) {
    var properties = new HashMap<String, Object>();
    given.fieldNames().forEachRemaining(key -> properties.put(key, given.get(key).asText()));
    admin = new AdminReads(Admin.create(properties));
    replicas = new ReplicaReads(new AdminClientConfig(properties));
    return true;
  }
}
