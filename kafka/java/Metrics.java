import com.fasterxml.jackson.databind.JsonNode;
import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * Reads JMX in this process, so that no JMX port is opened. A metric that does not exist is left
 * out.
 */
final class Metrics {
  static JsonNode read(JsonNode wanted) {
    var values = KafkaNode.JSON.createObjectNode();
    wanted
        .fieldNames()
        .forEachRemaining(
            key -> {
              var metric = wanted.get(key);
              try {
                var value =
                    ManagementFactory.getPlatformMBeanServer()
                        .getAttribute(
                            new ObjectName(metric.get(0).asText()), metric.get(1).asText());
                values.put(key, ((Number) value).doubleValue());
              } catch (JMException | RuntimeException absent) {
                values.remove(key);
              }
            });
    return values;
  }
}
