import java.util.Collection;
import java.util.Map;
import kafka.server.KafkaConfig;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.server.transaction.AddPartitionsToTxnManager;

/**
 * Stands in for the transaction coordinator: the caller says whether a write's transaction is
 * ongoing.
 */
final class Coordinator extends AddPartitionsToTxnManager {
  boolean ongoing;

  Coordinator(KafkaConfig config, Time time) {
    super(config, null, null, null, time);
  }

  @Override
  public void addOrVerifyTransaction(
      String id,
      long producer,
      short epoch,
      Collection<TopicPartition> partitions,
      AppendCallback callback,
      TransactionSupportedOperation operation) {
    callback.complete(ongoing ? Map.of() : Map.of(Broker.PARTITION, Errors.INVALID_TXN_STATE));
  }

  @Override
  public void shutdown() {}
}
