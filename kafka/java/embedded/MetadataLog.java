package org.apache.kafka.controller;

import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.metadata.PartitionChangeRecord;
import org.apache.kafka.common.metadata.PartitionRecord;
import org.apache.kafka.common.metadata.TopicRecord;
import org.apache.kafka.raft.Batch;
import org.apache.kafka.server.common.ApiMessageAndVersion;

/** Stands in for Raft: a list of batches, each committed as it is written. */
public final class MetadataLog {
  /**
   * A broker that leads nothing may stop at once, with no controlled shutdown. Real ones lead other
   * partitions, so each has one of this topic. Only the controller hears of it.
   */
  static final Uuid OTHER_TOPIC = new Uuid(1, 2);

  final List<ApiMessageAndVersion> records = new ArrayList<>();
  private final List<Batch<ApiMessageAndVersion>> forBrokers = new ArrayList<>();

  public List<Batch<ApiMessageAndVersion>> batches() {
    return forBrokers;
  }

  /** Returns whether brokers have anything to read in it. */
  boolean append(List<ApiMessageAndVersion> batch) {
    records.addAll(batch);
    var shown = batch.stream().filter(record -> !OTHER_TOPIC.equals(topicOf(record))).toList();
    if (shown.isEmpty()) return false;
    return forBrokers.add(Batch.data(records.size() - shown.size(), 1, 0, 0, shown));
  }

  private static Uuid topicOf(ApiMessageAndVersion record) {
    if (record.message() instanceof TopicRecord topic) return topic.topicId();
    if (record.message() instanceof PartitionRecord partition) return partition.topicId();
    return record.message() instanceof PartitionChangeRecord change ? change.topicId() : null;
  }
}
