import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.message.AlterPartitionRequestData;
import org.apache.kafka.common.message.AlterPartitionResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AlterPartitionResponse;
import org.apache.kafka.controller.EmbeddedController;
import org.apache.kafka.server.common.ControllerRequestCompletionHandler;

/** A leader's request to change the ISR. */
final class AlterPartitionExchange implements Exchange {
  private final AlterPartitionRequestData request;
  private final ControllerRequestCompletionHandler handler;
  private AlterPartitionResponseData response;

  AlterPartitionExchange(
      AlterPartitionRequestData request, ControllerRequestCompletionHandler handler) {
    this.request = request;
    this.handler = handler;
  }

  @Override
  public Map<String, Object> describe() {
    var partition = request.topics().get(0).partitions().get(0);
    var members = new TreeMap<Integer, Long>();
    for (var member : partition.newIsrWithEpochs())
      members.put(member.brokerId(), member.brokerEpoch());
    return Map.of(
        "kind",
        "alter-partition",
        "leaderEpoch",
        partition.leaderEpoch(),
        "partitionEpoch",
        partition.partitionEpoch(),
        "members",
        members);
  }

  /** It arrives again if its answer is lost. */
  Errors arriveAt(EmbeddedController controller) {
    response = controller.alterPartition(request);
    return Errors.forCode(
        response.topics().isEmpty()
            ? response.errorCode()
            : response.topics().get(0).partitions().get(0).errorCode());
  }

  void deliverResponse() {
    handler.onComplete(
        Exchange.received(
            new AlterPartitionResponse(response),
            ApiKeys.ALTER_PARTITION,
            ApiKeys.ALTER_PARTITION.latestVersion()));
  }
}
