import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import kafka.server.*;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.server.config.ReplicationQuotaManagerConfig;
import org.apache.kafka.server.quota.*;
import org.apache.kafka.storage.log.metrics.BrokerTopicStats;

/** What is slow to build and holds no state that replication reads, and so serves every run. */
final class SharedParts {
  /** Longer than any run, so that a follower falls behind only when an event says so. */
  static final long LAG_TIME_MS = TimeUnit.DAYS.toMillis(1);

  static final Metrics METRICS = new Metrics();
  static final BrokerTopicStats STATS = new BrokerTopicStats();
  static final ReplicationQuotaManager QUOTA =
      new ReplicationQuotaManager(
          new ReplicationQuotaManagerConfig(), METRICS, QuotaType.LEADER_REPLICATION, Time.SYSTEM);
  static final QuotaFactory.QuotaManagers QUOTAS =
      new QuotaFactory.QuotaManagers(null, null, null, null, QUOTA, QUOTA, QUOTA, Optional.empty());

  private static final Map<Path, KafkaConfig> CONFIGS = new HashMap<>();

  static KafkaConfig config(int id, Path directory) {
    return CONFIGS.computeIfAbsent(
        directory,
        absent -> {
          var properties = new Properties();
          properties.put("process.roles", "broker");
          properties.put("node.id", "" + id);
          properties.put("controller.quorum.voters", "0@controller.invalid:1");
          properties.put("controller.listener.names", "CONTROLLER");
          properties.put("listeners", "PLAINTEXT://broker.invalid:" + id);
          properties.put("log.dirs", directory.toString());
          properties.put("replica.lag.time.max.ms", "" + LAG_TIME_MS);
          // The fetcher's backoff goes by the real clock, and the cleaner has a thread.
          properties.put("replica.fetch.backoff.ms", "0");
          properties.put("log.cleaner.enable", "false");
          properties.put("log.retention.ms", "-1");
          properties.put("log.segment.delete.delay.ms", "0");
          // A crash copies the indexes, which are made at their full size.
          properties.put("log.index.size.max.bytes", "4096");
          return KafkaConfig.fromProps(properties, false);
        });
  }
}
