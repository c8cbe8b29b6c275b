package org.apache.kafka.controller;

import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import kafka.log.LogManager;
import kafka.server.AlterPartitionManager;
import kafka.server.DefaultAlterPartitionManager;
import kafka.server.KafkaConfig;
import kafka.server.metadata.KRaftMetadataCache;
import org.apache.kafka.clients.admin.AlterConfigOp.OpType;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.requests.ApiError;
import org.apache.kafka.common.utils.LogContext;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.image.MetadataImage;
import org.apache.kafka.metadata.ConfigRepository;
import org.apache.kafka.server.common.KRaftVersion;
import org.apache.kafka.server.common.NodeToControllerChannelManager;
import org.apache.kafka.server.util.Scheduler;
import org.apache.kafka.storage.internals.log.LogDirFailureChannel;
import org.apache.kafka.storage.log.metrics.BrokerTopicStats;
import scala.jdk.javaapi.CollectionConverters;

/** Every call that differs between releases, for 4.2. One of them is private to this package. */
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
    var offline = CollectionConverters.asScala(List.<String>of());
    return LogManager.apply(config, offline, configs, scheduler, time, stats, failures);
  }

  public static void loadLogs(LogManager logs, MetadataImage image, int broker) throws Exception {
    logs.startup(
        CollectionConverters.asScala(image.topics().topicsByName().keySet()),
        log ->
            org.apache.kafka.storage.internals.log.LogManager.isStrayKraftReplica(
                broker, image.topics(), log));
  }

  public static AlterPartitionManager alterPartitionManager(
      NodeToControllerChannelManager channel,
      Scheduler scheduler,
      Time time,
      int broker,
      LongSupplier epoch) {
    return new DefaultAlterPartitionManager(channel, scheduler, time, broker, epoch::getAsLong);
  }

  public static <T> T markerResponse(scala.collection.Map<?, T> responses) {
    return responses.head()._2();
  }

  static ControllerResult<ApiError> alterConfig(
      ConfigurationControlManager configs,
      ConfigResource topic,
      Map<String, Map.Entry<OpType, String>> changes) {
    return configs.incrementalAlterConfig(topic, changes, false);
  }
}
