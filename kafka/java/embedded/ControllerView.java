package org.apache.kafka.controller;

import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.metadata.BrokerRegistration;

/** The controller's state after one batch. */
public record ControllerView(
    int[] replicas,
    int[] adding,
    int[] removing,
    int[] isr,
    int[] elr,
    int[] lastKnownElr,
    int leader,
    int leaderEpoch,
    int partitionEpoch,
    List<Integer> fenced,
    List<Integer> shuttingDown,
    long[] brokerEpochs,
    int minInsyncReplicas,
    boolean uncleanLeaderElection) {

  static ControllerView of(ControllerManagers managers) {
    var topic = EmbeddedController.PARTITION;
    var partition = managers.replication.getPartition(topic.topicId(), 0);
    var brokers = managers.cluster.brokerRegistrations();
    var epochs = new long[brokers.size()];
    Arrays.setAll(epochs, index -> brokers.get(index + 1).epoch());
    var minIsr =
        managers.configs.getTopicConfig(topic.topic(), TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG);
    return new ControllerView(
        partition.replicas,
        partition.addingReplicas,
        partition.removingReplicas,
        partition.isr,
        partition.elr,
        partition.lastKnownElr,
        partition.leader,
        partition.leaderEpoch,
        partition.partitionEpoch,
        brokersThat(managers, BrokerRegistration::fenced),
        brokersThat(managers, BrokerRegistration::inControlledShutdown),
        epochs,
        Integer.parseInt(minIsr.value()),
        managers.configs.uncleanLeaderElectionEnabledForTopic(topic.topic()));
  }

  private static List<Integer> brokersThat(
      ControllerManagers managers, Predicate<BrokerRegistration> are) {
    return managers.cluster.brokerRegistrations().values().stream()
        .filter(are)
        .map(BrokerRegistration::id)
        .sorted()
        .toList();
  }
}
