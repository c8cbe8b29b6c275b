package org.apache.kafka.controller;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.metadata.ConfigRecord;
import org.apache.kafka.common.metadata.FeatureLevelRecord;
import org.apache.kafka.common.metadata.PartitionRecord;
import org.apache.kafka.common.metadata.TopicRecord;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.server.common.ApiMessageAndVersion;
import org.apache.kafka.server.common.EligibleLeaderReplicasVersion;
import org.apache.kafka.server.common.MetadataVersion;

/** What a new cluster's metadata log begins with. CreateTopics would draw random ids. */
final class FirstRecords {
  static List<ApiMessageAndVersion> features(boolean elr) {
    var records = new ArrayList<ApiMessage>();
    records.add(
        new FeatureLevelRecord()
            .setName(MetadataVersion.FEATURE_NAME)
            .setFeatureLevel(MetadataVersion.LATEST_PRODUCTION.featureLevel()));
    if (elr)
      records.add(
          new FeatureLevelRecord()
              .setName(EligibleLeaderReplicasVersion.FEATURE_NAME)
              .setFeatureLevel((short) 1));
    return versioned(records);
  }

  static List<ApiMessageAndVersion> topics(
      int brokers, int replicationFactor, Map<String, String> configs) {
    var topic = EmbeddedController.PARTITION;
    var records = new ArrayList<ApiMessage>();
    records.add(new TopicRecord().setName(topic.topic()).setTopicId(topic.topicId()));
    configs.forEach(
        (key, value) ->
            records.add(
                new ConfigRecord()
                    .setResourceType(ConfigResource.Type.TOPIC.id())
                    .setResourceName(topic.topic())
                    .setName(key)
                    .setValue(value)));
    records.add(
        partition(
            topic.topicId(), 0, IntStream.rangeClosed(1, replicationFactor).boxed().toList()));
    records.add(new TopicRecord().setName("other").setTopicId(MetadataLog.OTHER_TOPIC));
    for (int id = 1; id <= brokers; id++)
      records.add(partition(MetadataLog.OTHER_TOPIC, id - 1, List.of(id)));
    return versioned(records);
  }

  /** A replaced disk keeps its id, since brokers here do not reassign replicas to directories. */
  static Uuid directoryOf(int broker) {
    return new Uuid(2, broker);
  }

  private static PartitionRecord partition(Uuid topic, int index, List<Integer> replicas) {
    return new PartitionRecord()
        .setTopicId(topic)
        .setPartitionId(index)
        .setReplicas(replicas)
        .setIsr(replicas)
        .setDirectories(replicas.stream().map(FirstRecords::directoryOf).toList())
        .setLeader(replicas.get(0))
        .setLeaderEpoch(0)
        .setPartitionEpoch(0);
  }

  private static List<ApiMessageAndVersion> versioned(List<ApiMessage> records) {
    return records.stream()
        .map(record -> new ApiMessageAndVersion(record, record.highestSupportedVersion()))
        .toList();
  }
}
