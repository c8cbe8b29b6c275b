import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.net.Socket;
import java.nio.ByteBuffer;
import org.apache.kafka.common.message.ApiMessageType;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.RequestHeaderData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.RequestUtils;
import org.apache.kafka.common.requests.ResponseHeader;

/**
 * Sends a request, given as JSON, in one attempt to one node: a producer or admin client would
 * retry, and hide the answer.
 */
final class Requests {
  static JsonNode send(JsonNode call) throws Exception {
    var api = ApiMessageType.valueOf(call.get("api").asText());
    short version = call.get("version").shortValue();
    var read = converterOf(api.newRequest()).getMethod("read", JsonNode.class, short.class);
    var header =
        new RequestHeaderData()
            .setRequestApiKey(api.apiKey())
            .setRequestApiVersion(version)
            .setClientId("isrcheck");
    var bytes =
        RequestUtils.serialize(
            header,
            api.requestHeaderVersion(version),
            (ApiMessage) read.invoke(null, call.get("body"), version),
            version);
    try (var socket = new Socket("127.0.0.1", call.get("port").asInt())) {
      socket.setTcpNoDelay(true);
      var out = new DataOutputStream(socket.getOutputStream());
      out.writeInt(bytes.remaining());
      out.write(bytes.array(), bytes.arrayOffset(), bytes.remaining());
      if (call.path("oneWay").asBoolean()) return KafkaNode.JSON.createObjectNode();
      var in = new DataInputStream(socket.getInputStream());
      var frame = ByteBuffer.allocate(in.readInt());
      in.readFully(frame.array());
      ResponseHeader.parse(frame, api.responseHeaderVersion(version));
      var response = api.newResponse();
      response.read(new ByteBufferAccessor(frame), version);
      return toJson(response, version);
    }
  }

  /**
   * Adds what Kafka's converter leaves out: a name beside each error code, and a fetch's records.
   */
  private static JsonNode toJson(ApiMessage response, short version) throws Exception {
    var json =
        (ObjectNode)
            converterOf(response)
                .getMethod("write", response.getClass(), short.class)
                .invoke(null, response, version);
    for (var part : json.findParents("errorCode"))
      ((ObjectNode) part).put("error", Errors.forCode(part.get("errorCode").shortValue()).name());
    return response instanceof FetchResponseData fetch
        ? json.putPOJO("batches", Batches.fetched(fetch))
        : json;
  }

  private static Class<?> converterOf(ApiMessage message) throws ClassNotFoundException {
    return Class.forName(message.getClass().getName() + "JsonConverter");
  }
}
