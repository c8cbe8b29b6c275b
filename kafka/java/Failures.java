import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.common.config.ConfigException;

/**
 * An exception's message can quote a password, so only the names of classes and of Kafka's own
 * settings leave this process.
 */
final class Failures {
  static Object attempt(Callable<?> read) {
    try {
      return read.call();
    } catch (Throwable error) {
      return of(error);
    }
  }

  static Map<String, List<String>> of(Throwable error) {
    var classes = new ArrayList<String>();
    var keys = new ArrayList<String>();
    for (var cause = error; cause != null && classes.size() < 20; cause = cause.getCause()) {
      classes.add(cause.getClass().getSimpleName());
      if (!(cause instanceof ConfigException)) continue;
      var words = Arrays.asList(String.valueOf(cause.getMessage()).split("[^\\w.]+"));
      AdminClientConfig.configNames().stream().filter(words::contains).sorted().forEach(keys::add);
    }
    return Map.of("failure", classes, "keys", keys);
  }
}
