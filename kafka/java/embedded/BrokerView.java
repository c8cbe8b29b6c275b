import static scala.jdk.javaapi.CollectionConverters.asJava;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import kafka.cluster.Partition;
import org.apache.kafka.storage.internals.log.EpochEntry;
import org.apache.kafka.storage.internals.log.UnifiedLog;

/** What a broker holds in memory of its replica. A part is null when it has none. */
record BrokerView(
    int leaderEpoch, int partitionEpoch, Log log, Leadership leadership, Fetcher fetcher) {
  record Log(long logStart, long lso, long hw, long leo, List<EpochEntry> epochs) {}

  record Leadership(
      List<Integer> isr, boolean pending, long lowWatermark, Map<Integer, Follower> followers) {}

  record Follower(
      long leo,
      long logStart,
      long brokerEpoch,
      boolean recentlyCaughtUp,
      long caughtUpMsAgo,
      long fetchedMsAgo) {}

  record Fetcher(int leader, String state, long lag) {}

  static BrokerView of(Broker broker, Partition partition) {
    return new BrokerView(
        partition.getLeaderEpoch(),
        partition.getPartitionEpoch(),
        logOf(partition.localLogOrException()),
        partition.isLeader() ? leadershipOf(partition, broker.time.milliseconds()) : null,
        fetcherOf(broker, partition));
  }

  private static Log logOf(UnifiedLog log) {
    return new Log(
        log.logStartOffset(),
        log.lastStableOffset(),
        log.highWatermark(),
        log.logEndOffset(),
        log.leaderEpochCache().epochEntries());
  }

  private static Leadership leadershipOf(Partition partition, long now) {
    var followers = new TreeMap<Integer, Follower>();
    for (var replica : asJava(partition.remoteReplicas())) {
      var state = replica.stateSnapshot();
      long caughtUpMsAgo = now - state.lastCaughtUpTimeMs();
      followers.put(
          replica.brokerId(),
          new Follower(
              state.logEndOffset(),
              state.logStartOffset(),
              state.brokerEpoch().orElse(-1L),
              caughtUpMsAgo <= SharedParts.LAG_TIME_MS,
              caughtUpMsAgo,
              now - state.lastFetchTimeMs()));
    }
    var state = partition.partitionState();
    return new Leadership(
        state.isr().stream().sorted().toList(),
        state.isInflight(),
        partition.lowWatermarkIfLeader(),
        followers);
  }

  private static Fetcher fetcherOf(Broker broker, Partition partition) {
    if (!partition.isLeader()
        && broker.replicas.replicaFetcherManager().failedPartitions().contains(Broker.PARTITION))
      return new Fetcher((Integer) partition.leaderReplicaIdOpt().get(), "fenced", 0);
    return broker
        .fetcher()
        .map(
            fetcher ->
                new Fetcher(
                    fetcher.leaderId(),
                    fetcher.fetchState(Broker.PARTITION).get().isTruncating()
                        ? "truncating"
                        : "fetching",
                    Math.max(0, fetcher.fetcherLagStats().getAndMaybePut(Broker.PARTITION).lag())))
        .orElse(null);
  }
}
