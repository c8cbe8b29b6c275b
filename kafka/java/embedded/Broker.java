import java.util.Optional;
import java.util.function.Consumer;
import kafka.cluster.Partition;
import kafka.server.*;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.controller.EmbeddedController;
import org.apache.kafka.controller.Release;
import org.apache.kafka.server.DelayedActionQueue;
import org.apache.kafka.server.common.DirectoryEventHandler;
import org.apache.kafka.server.network.BrokerEndPoint;
import org.apache.kafka.server.quota.*;
import org.apache.kafka.storage.internals.log.LogDirFailureChannel;
import org.apache.kafka.storage.internals.log.UnifiedLog;
import scala.Option;
import scala.jdk.javaapi.OptionConverters;

/**
 * One process of one broker: Kafka's parts, wired as BrokerServer wires them, and moved only by
 * calls.
 */
final class Broker {
  static final TopicPartition PARTITION = EmbeddedController.PARTITION.topicPartition();

  final Time time;
  final ReplicaManager replicas;
  final Coordinator coordinator;
  final Publisher publisher;
  final Writes writes = new Writes(this);
  final long cleanShutdownEpoch;
  private final ManualScheduler scheduler = new ManualScheduler();
  long epoch = -1;

  Broker(int id, Disk disk, Time time, Consumer<Exchange> outbox) {
    this.time = time;
    var config = SharedParts.config(id, disk.directory);
    var cache = Release.metadataCache(id);
    var failures = new LogDirFailureChannel(1);
    var logs = Release.logManager(config, cache, scheduler, time, SharedParts.STATS, failures);
    var isrChanges =
        Release.alterPartitionManager(
            new ControllerChannel(outbox), scheduler, time, id, () -> epoch);
    cleanShutdownEpoch = logs.readBrokerEpochFromCleanShutdownFiles().orElse(-1);
    coordinator = new Coordinator(config, time);
    replicas =
        new ReplicaManager(
            config,
            SharedParts.METRICS,
            time,
            scheduler,
            logs,
            Option.empty(),
            SharedParts.QUOTAS,
            cache,
            failures,
            isrChanges,
            SharedParts.STATS,
            Purgatories.forKafka(Purgatories.PRODUCE),
            Purgatories.forKafka(Purgatories.FETCH),
            Purgatories.forKafka(Purgatories.OTHER),
            Purgatories.forKafka(Purgatories.OTHER),
            Purgatories.forKafka(Purgatories.OTHER),
            Purgatories.forKafka(Purgatories.OTHER),
            () -> epoch,
            Option.apply(coordinator),
            DirectoryEventHandler.NOOP,
            new DelayedActionQueue()) {
          @Override
          public ReplicaFetcherManager createReplicaFetcherManager(
              Metrics metrics, Time clock, ReplicationQuotaManager quota) {
            return new ReplicaFetcherManager(config(), this, metrics, clock, quota, null, null) {
              @Override
              public ReplicaFetcherThread createFetcherThread(int number, BrokerEndPoint leader) {
                return SteppedFetcher.create(replicaManager(), failedPartitions(), quota, leader);
              }
            };
          }
        };
    publisher = new Publisher(this, cache::setImage);
  }

  Optional<Partition> partition() {
    return OptionConverters.toJava(replicas.onlinePartition(PARTITION));
  }

  Optional<UnifiedLog> log() {
    return partition().map(Partition::localLogOrException);
  }

  Optional<SteppedFetcher> fetcher() {
    return OptionConverters.toJava(replicas.replicaFetcherManager().getFetcher(PARTITION))
        .map(SteppedFetcher.class::cast);
  }

  /**
   * Moving the clock would run out every follower's lag timer, so this one's last fetch is moved
   * back instead.
   */
  void runOutLagTimer(int follower) {
    var replica = partition().get().getReplica(follower).get();
    replica.resetReplicaState(
        0, replica.stateSnapshot().lastFetchLeaderLogEndOffset(), false, false);
  }

  /** What other threads would do right after a request. */
  void finishCall() throws Exception {
    replicas.tryCompleteActions();
    writes.tryCompleteUncommitted();
    scheduler.runDue();
  }

  Void shutDown() throws Exception {
    replicas.shutdown(true);
    replicas.logManager().shutdown(epoch);
    return null;
  }
}
