import java.util.OptionalInt;
import java.util.function.Consumer;
import kafka.server.ConfigHandler;
import kafka.server.ReplicaManager;
import kafka.server.TopicConfigHandler;
import kafka.server.metadata.DynamicConfigPublisher;
import org.apache.kafka.controller.MetadataLog;
import org.apache.kafka.controller.Release;
import org.apache.kafka.image.MetadataDelta;
import org.apache.kafka.image.MetadataImage;
import org.apache.kafka.image.loader.MetadataBatchLoader;
import org.apache.kafka.metadata.SupportedConfigChecker;
import org.apache.kafka.raft.LeaderAndEpoch;
import org.apache.kafka.server.config.ConfigType;
import org.apache.kafka.server.fault.FaultHandler;
import scala.collection.immutable.Map.Map1;

/**
 * Feeds Kafka's batch loader, and hands what it builds to the broker in the order that
 * BrokerMetadataPublisher keeps.
 */
final class Publisher {
  private static final LeaderAndEpoch CONTROLLER = new LeaderAndEpoch(OptionalInt.of(0), 1);
  private static final FaultHandler FAULTS =
      (message, cause) -> {
        throw new IllegalStateException(message, cause);
      };

  private final ReplicaManager replicas;
  private final Consumer<MetadataImage> cache;
  private final MetadataBatchLoader loader;
  private final DynamicConfigPublisher configs;
  private int batchesRead;

  /** The offset of the last record that was published; -1 until the logs are loaded. */
  long offset = -1;

  Publisher(Broker broker, Consumer<MetadataImage> cache) {
    this.cache = cache;
    replicas = broker.replicas;
    loader =
        new MetadataBatchLoader(
            Release.logContext(),
            broker.time,
            FAULTS,
            (delta, image, manifest) -> publish(delta, image),
            SupportedConfigChecker.TRUE);
    ConfigHandler topics = new TopicConfigHandler(replicas, replicas.config(), SharedParts.QUOTAS);
    configs =
        new DynamicConfigPublisher(
            replicas.config(), FAULTS, new Map1<>(ConfigType.TOPIC, topics), "broker");
  }

  /** Reads the log's first `batches`, less those already read, as one commit. */
  void catchUp(MetadataLog log, int batches) {
    while (batchesRead < batches) loader.loadBatch(log.batches().get(batchesRead++), CONTROLLER);
    loader.maybeFlushBatches(CONTROLLER, true);
  }

  private void publish(MetadataDelta delta, MetadataImage image) {
    boolean first = offset < 0;
    offset = image.offset();
    cache.accept(image);
    if (first) loadLogs(image);
    if (delta.topicsDelta() != null) replicas.applyDelta(delta.topicsDelta(), image);
    // A log that was set aside as stray stays in this checkpoint until it is next written, which is
    // taken to be now.
    if (first && replicas.onlinePartition(Broker.PARTITION).isEmpty())
      replicas.logManager().checkpointLogStartOffsets();
    configs.onMetadataUpdate(delta, image);
  }

  private void loadLogs(MetadataImage image) {
    try {
      Release.loadLogs(replicas.logManager(), image, replicas.config().brokerId());
    } catch (Exception error) {
      throw FAULTS.handleFault("the logs could not be loaded", error);
    }
  }
}
