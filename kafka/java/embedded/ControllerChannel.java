import java.util.Optional;
import java.util.function.Consumer;
import org.apache.kafka.clients.NodeApiVersions;
import org.apache.kafka.common.message.AlterPartitionRequestData;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.server.common.ControllerRequestCompletionHandler;
import org.apache.kafka.server.common.NodeToControllerChannelManager;

/** A leader's connection to the controller. It only keeps what is sent. */
record ControllerChannel(Consumer<Exchange> outbox) implements NodeToControllerChannelManager {
  @Override
  public void sendRequest(
      AbstractRequest.Builder<? extends AbstractRequest> request,
      ControllerRequestCompletionHandler handler) {
    outbox.accept(
        new AlterPartitionExchange((AlterPartitionRequestData) request.build().data(), handler));
  }

  @Override
  public Optional<NodeApiVersions> controllerApiVersions() {
    return Optional.empty();
  }

  @Override
  public long getTimeoutMs() {
    return Long.MAX_VALUE;
  }

  @Override
  public void start() {}

  @Override
  public void shutdown() {}
}
