import java.util.Map;
import kafka.server.*;
import org.apache.kafka.clients.ClientResponse;
import org.apache.kafka.clients.FetchSessionHandler;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.FetchRequest;
import org.apache.kafka.controller.Release;
import org.apache.kafka.server.network.BrokerEndPoint;
import org.apache.kafka.server.quota.*;

/**
 * Kafka's fetcher, never started. Its loop is cut in two, where it would block for the leader's
 * answer.
 */
final class SteppedFetcher extends ReplicaFetcherThread {
  private static final class Connection implements BlockingSend {
    private final BrokerEndPoint leader;
    private FetchExchange answered;

    Connection(BrokerEndPoint leader) {
      this.leader = leader;
    }

    @Override
    public ClientResponse sendRequest(AbstractRequest.Builder<? extends AbstractRequest> request) {
      return answered.responseTo(request.build());
    }

    @Override
    public BrokerEndPoint brokerEndPoint() {
      return leader;
    }

    @Override
    public void initiateClose() {}

    @Override
    public void close() {}
  }

  private final Connection connection;
  private FetchExchange built;

  static SteppedFetcher create(
      ReplicaManager replicas, FailedPartitions failed, ReplicaQuota quota, BrokerEndPoint leader) {
    return new SteppedFetcher(replicas, failed, quota, new Connection(leader));
  }

  private SteppedFetcher(
      ReplicaManager replicas, FailedPartitions failed, ReplicaQuota quota, Connection connection) {
    super(
        "fetcher-" + replicas.config().brokerId(),
        new RemoteLeaderEndPoint(
            "",
            connection,
            new FetchSessionHandler(Release.logContext(), connection.leader.id()),
            replicas.config(),
            replicas,
            quota,
            () -> replicas.metadataCache().metadataVersion(),
            replicas.brokerEpochSupplier()),
        replicas.config(),
        failed,
        replicas,
        quota,
        "");
    this.connection = connection;
  }

  int leaderId() {
    return connection.leader.id();
  }

  /** Truncates if it has to, and builds the next request. Null if it has nothing to ask. */
  FetchExchange nextFetch() {
    built = null;
    doWork();
    return built;
  }

  @Override
  public void processFetchRequest(
      Map<TopicPartition, FetchRequest.PartitionData> partitions, FetchRequest.Builder request) {
    built = new FetchExchange(this, partitions, request);
  }

  void process(FetchExchange exchange) {
    connection.answered = exchange;
    super.processFetchRequest(exchange.partitions, exchange.builder);
  }

  @Override
  public void start() {}
}
