import java.util.Map;
import org.apache.kafka.clients.ClientResponse;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.RequestHeader;

/**
 * A request that a broker has sent, and later its answer. Kafka's objects stay here; the caller
 * routes a description.
 */
interface Exchange {
  Map<String, Object> describe();

  static ClientResponse received(AbstractResponse body, ApiKeys key, short version) {
    return new ClientResponse(
        new RequestHeader(key, version, "", 0), null, "", 0, 0, false, null, null, body);
  }
}
