package org.apache.kafka.controller;

import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import kafka.server.KafkaConfig;
import org.apache.kafka.clients.admin.AlterConfigOp.OpType;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.requests.ApiError;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.internals.LogContext;
import org.apache.kafka.image.MetadataImage;
import org.apache.kafka.metadata.ConfigRepository;
import org.apache.kafka.metadata.KRaftMetadataCache;
import org.apache.kafka.server.common.KRaftVersion;
import org.apache.kafka.server.common.NodeToControllerChannelManager;
import org.apache.kafka.server.partition.AlterPartitionManager;
import org.apache.kafka.server.partition.DefaultAlterPartitionManager;
import org.apache.kafka.server.util.Scheduler;
import org.apache.kafka.storage.internals.log.LogDirFailureChannel;
import org.apache.kafka.storage.internals.log.LogManager;
import org.apache.kafka.storage.log.metrics.BrokerTopicStats;

/** Every call that differs between releases, for 4.4. One of them is private to this package. */
public final class Release {
  public static LogContext logContext() {
    return new LogContext();
  }

  public static KRaftMetadataCache metadataCache(int broker) {
    return new KRaftMetadataCache(broker, () -> KRaftVersion.KRAFT_VERSION_0);
  }

  public static LogManager logManager(
      KafkaConfig config,
      ConfigRepository configs,
      Scheduler scheduler,
      Time time,
      BrokerTopicStats stats,
      LogDirFailureChannel failures) {
    return kafka.log.LogManager.apply(config, Set.of(), configs, scheduler, time, stats, failures);
  }

  public static void loadLogs(LogManager logs, MetadataImage image, int broker) throws Exception {
    logs.startup(
        image.topics().topicsByName().keySet(),
        log ->
            LogManager.isStrayReplica(
                image.topics().partitionReplicas(log.topicId().get(), 0), broker, log));
  }

  public static AlterPartitionManager alterPartitionManager(
      NodeToControllerChannelManager channel,
      Scheduler scheduler,
      Time time,
      int broker,
      LongSupplier epoch) {
    return new DefaultAlterPartitionManager(channel, scheduler, broker, epoch::getAsLong);
  }

  public static <T> T markerResponse(Map<?, T> responses) {
    return responses.values().iterator().next();
  }

  static ControllerResult<ApiError> alterConfig(
      ConfigurationControlManager configs,
      ConfigResource topic,
      Map<String, Map.Entry<OpType, String>> changes) {
    return configs.incrementalAlterConfig(topic, changes, false, false);
  }
}
