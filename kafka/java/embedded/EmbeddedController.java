package org.apache.kafka.controller;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.kafka.clients.admin.AlterConfigOp.OpType;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.TopicIdPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.message.AlterPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.AlterPartitionReassignmentsRequestData.ReassignablePartition;
import org.apache.kafka.common.message.AlterPartitionReassignmentsRequestData.ReassignableTopic;
import org.apache.kafka.common.message.AlterPartitionRequestData;
import org.apache.kafka.common.message.AlterPartitionResponseData;
import org.apache.kafka.common.message.BrokerHeartbeatRequestData;
import org.apache.kafka.common.message.BrokerRegistrationRequestData;
import org.apache.kafka.common.message.ElectLeadersRequestData;
import org.apache.kafka.common.message.RequestHeaderData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.server.common.ApiMessageAndVersion;

/**
 * Does what QuorumController does, with no thread: asks a manager for records, replays them and
 * appends them.
 */
public final class EmbeddedController {
  public static final TopicIdPartition PARTITION = new TopicIdPartition(new Uuid(1, 1), 0, "t");

  public final MetadataLog log = new MetadataLog();
  private final Time time;
  private final List<ControllerView> unseen = new ArrayList<>();
  private ControllerManagers active;
  private boolean hasTopic;

  /** Every broker is registered and unfenced, and broker 1 leads. */
  public EmbeddedController(
      Time time, int brokers, int replicationFactor, boolean elr, Map<String, String> configs) {
    this.time = time;
    failOver();
    append(FirstRecords.features(elr));
    for (int id = 1; id <= brokers; id++) heartbeat(id, register(id, -1), Long.MAX_VALUE, false);
    hasTopic = true;
    append(FirstRecords.topics(brokers, replicationFactor, configs));
  }

  /** The state after each batch since the last call. */
  public List<ControllerView> takeViews() {
    var views = List.copyOf(unseen);
    unseen.clear();
    return views;
  }

  /** The next active controller knows the log, and nothing of sessions. */
  public void failOver() {
    active = new ControllerManagers(time);
    for (int offset = 0; offset < log.records.size(); offset++)
      active.replay(log.records.get(offset).message(), offset);
    active.cluster.activate();
  }

  /**
   * Returns the new broker epoch. Kafka takes the log's end for it; counting from 1 keeps the same
   * order.
   */
  public long register(int id, long cleanShutdownEpoch) {
    var previous = active.cluster.registration(id);
    // A new process is refused, and tries again, until its predecessor's session has run out.
    if (previous != null) endSession(id);
    long epoch = previous == null ? 1 : previous.epoch() + 1;
    var request =
        new BrokerRegistrationRequestData()
            .setBrokerId(id)
            .setClusterId(ControllerManagers.CLUSTER_ID)
            .setIncarnationId(new Uuid(id, epoch))
            .setPreviousBrokerEpoch(cleanShutdownEpoch)
            .setLogDirs(List.of(FirstRecords.directoryOf(id)));
    request
        .listeners()
        .add(
            new BrokerRegistrationRequestData.Listener()
                .setName("PLAINTEXT")
                .setHost("broker.invalid")
                .setPort(id));
    QuorumFeatures.defaultSupportedFeatureMap(false)
        .forEach(
            (name, range) ->
                request
                    .features()
                    .add(
                        new BrokerRegistrationRequestData.Feature()
                            .setName(name)
                            .setMinSupportedVersion(range.min())
                            .setMaxSupportedVersion(range.max())));
    return commit(
            active.cluster.registerBroker(
                request, epoch, active.features.finalizedFeatures(Long.MAX_VALUE), true))
        .epoch();
  }

  /** How Kafka judged the predecessor of the process that registered last. */
  public boolean lastShutdownWasClean() {
    return active.lastShutdownWasClean;
  }

  public void heartbeat(int id, long epoch, long metadataOffset, boolean wantShutDown) {
    active.cluster.trackBrokerHeartbeat(id, epoch);
    var request =
        new BrokerHeartbeatRequestData()
            .setBrokerId(id)
            .setBrokerEpoch(epoch)
            .setCurrentMetadataOffset(metadataOffset)
            .setWantShutDown(wantShutDown);
    var reply =
        commit(
            active.replication.processBrokerHeartbeat(
                request, active.cluster.registerBrokerRecordOffset(id).getAsLong()));
    if (reply.inControlledShutdown())
      active
          .cluster
          .heartbeatManager()
          .maybeUpdateControlledShutdownOffset(id, log.records.size() - 1);
  }

  /** Lets the broker's session run out, unless it is fenced already. */
  public void fence(int id) {
    if (active.cluster.registration(id).fenced()) return;
    endSession(id);
    while (commit(active.replication.maybeFenceOneStaleBroker())) continue;
  }

  public AlterPartitionResponseData alterPartition(AlterPartitionRequestData request) {
    var header =
        new RequestHeaderData().setRequestApiVersion(ApiKeys.ALTER_PARTITION.latestVersion());
    var context =
        new ControllerRequestContext(header, KafkaPrincipal.ANONYMOUS, OptionalLong.empty());
    try {
      return commit(active.replication.alterPartition(context, request));
    } catch (ApiException refusal) {
      return new AlterPartitionResponseData().setErrorCode(Errors.forException(refusal).code());
    }
  }

  public boolean wouldElect(ElectionType type) {
    return !planElection(type).records().isEmpty();
  }

  public void elect(ElectionType type) {
    commit(planElection(type));
  }

  public void scanForUncleanElections() {
    commit(active.replication.maybeElectUncleanLeaders());
  }

  public void reassign(List<Integer> replicas) {
    var topic =
        new ReassignableTopic()
            .setName(PARTITION.topic())
            .setPartitions(List.of(new ReassignablePartition().setReplicas(replicas)));
    commit(
        active.replication.alterPartitionReassignments(
            new AlterPartitionReassignmentsRequestData().setTopics(List.of(topic))));
  }

  public void alterConfig(String key, String value) {
    var topic = new ConfigResource(ConfigResource.Type.TOPIC, PARTITION.topic());
    commit(Release.alterConfig(active.configs, topic, Map.of(key, Map.entry(OpType.SET, value))));
  }

  private ControllerResult<?> planElection(ElectionType type) {
    var request = new ElectLeadersRequestData().setElectionType(type.value);
    request
        .topicPartitions()
        .add(
            new ElectLeadersRequestData.TopicPartitions()
                .setTopic(PARTITION.topic())
                .setPartitions(List.of(0)));
    return active.replication.electLeaders(request);
  }

  /**
   * Moving the clock would end every session, so this one's last heartbeat is moved back instead.
   */
  private void endSession(int id) {
    var session = new BrokerIdAndEpoch(id, active.cluster.registration(id).epoch());
    active.cluster.heartbeatManager().tracker().updateContactTime(session, 0);
  }

  private <T> T commit(ControllerResult<T> result) {
    append(result.records());
    return result.response();
  }

  private void append(List<ApiMessageAndVersion> batch) {
    int offset = log.records.size();
    for (var record : batch) active.replay(record.message(), offset++);
    if (log.append(batch) && hasTopic) unseen.add(ControllerView.of(active));
  }
}
