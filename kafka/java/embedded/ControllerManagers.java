package org.apache.kafka.controller;

import java.util.List;
import java.util.concurrent.TimeUnit;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.metadata.BrokerRegistrationChangeRecord;
import org.apache.kafka.common.metadata.ClearElrRecord;
import org.apache.kafka.common.metadata.ConfigRecord;
import org.apache.kafka.common.metadata.FeatureLevelRecord;
import org.apache.kafka.common.metadata.PartitionChangeRecord;
import org.apache.kafka.common.metadata.PartitionRecord;
import org.apache.kafka.common.metadata.RegisterBrokerRecord;
import org.apache.kafka.common.metadata.TopicRecord;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.server.common.ApiMessageAndVersion;
import org.apache.kafka.timeline.SnapshotRegistry;

/**
 * One voter's state: the managers that QuorumController holds. Their builders are private to this
 * package.
 */
final class ControllerManagers {
  static final String CLUSTER_ID = "embedded";

  /** Longer than any run, so that a session ends only when an event says so. */
  private static final long SESSION_NS = TimeUnit.DAYS.toNanos(1);

  final FeatureControlManager features;
  final ClusterControlManager cluster;
  final ConfigurationControlManager configs;
  final ReplicationControlManager replication;
  boolean lastShutdownWasClean;

  ControllerManagers(Time time) {
    var registry = new SnapshotRegistry(Release.logContext());
    var supported =
        new QuorumFeatures(0, QuorumFeatures.defaultSupportedFeatureMap(false), List.of(0));
    features =
        new FeatureControlManager.Builder()
            .setSnapshotRegistry(registry)
            .setQuorumFeatures(supported)
            .build();
    cluster =
        new ClusterControlManager.Builder()
            .setClusterId(CLUSTER_ID)
            .setTime(time)
            .setSessionTimeoutNs(SESSION_NS)
            .setSnapshotRegistry(registry)
            .setFeatureControlManager(features)
            .setBrokerShutdownHandler(this::handleShutdown)
            .build();
    configs =
        new ConfigurationControlManager.Builder()
            .setSnapshotRegistry(registry)
            .setFeatureControl(features)
            .setKafkaConfigSchema(KafkaRaftServer.configSchema())
            .build();
    replication =
        new ReplicationControlManager.Builder()
            .setSnapshotRegistry(registry)
            .setConfigurationControl(configs)
            .setClusterControl(cluster)
            .setFeatureControl(features)
            .build();
  }

  private void handleShutdown(int broker, boolean clean, List<ApiMessageAndVersion> records) {
    lastShutdownWasClean = clean;
    replication.handleBrokerShutdown(broker, clean, records);
  }

  void replay(ApiMessage message, long offset) {
    if (message instanceof RegisterBrokerRecord record) cluster.replay(record, offset);
    else if (message instanceof BrokerRegistrationChangeRecord record) cluster.replay(record);
    else if (message instanceof FeatureLevelRecord record) features.replay(record);
    else if (message instanceof ConfigRecord record) configs.replay(record);
    else if (message instanceof TopicRecord record) replication.replay(record);
    else if (message instanceof PartitionRecord record) replication.replay(record);
    else if (message instanceof PartitionChangeRecord record) replication.replay(record);
    else if (message instanceof ClearElrRecord record) replication.replay(record);
    else throw new IllegalStateException("no manager takes " + message);
  }
}
