import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.ApiVersions;
import org.apache.kafka.clients.ClientResponse;
import org.apache.kafka.clients.ClientUtils;
import org.apache.kafka.clients.DefaultHostResolver;
import org.apache.kafka.clients.ManualMetadataUpdater;
import org.apache.kafka.clients.NetworkClient;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.errors.DisconnectException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.utils.Time;

/**
 * Sends one request to each of some brokers at once, through the network client that Kafka's Admin
 * client is built on.
 */
final class BrokerConnections {
  private static final int POLL_MS = 20;
  private final AdminClientConfig config;
  private final int timeoutMs;
  private NetworkClient client;

  BrokerConnections(AdminClientConfig config) {
    this.config = config;
    timeoutMs = config.getInt(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG);
  }

  synchronized Map<Node, CompletableFuture<AbstractResponse>> send(
      Map<Node, AbstractRequest.Builder<?>> requests) throws Exception {
    if (client == null) client = createClient();
    var answers = new HashMap<Node, CompletableFuture<AbstractResponse>>();
    for (var node : requests.keySet()) answers.put(node, new CompletableFuture<>());
    var unsent = new HashMap<>(requests);
    long deadline = now() + timeoutMs;
    while (now() < deadline && !answers.values().stream().allMatch(CompletableFuture::isDone)) {
      for (var node : List.copyOf(unsent.keySet())) {
        var answer = answers.get(node);
        var refusal = client.authenticationException(node);
        if (refusal != null) answer.completeExceptionally(refusal);
        else if (client.ready(node, now()))
          client.send(
              client.newClientRequest(
                  node.idString(),
                  unsent.remove(node),
                  now(),
                  true,
                  timeoutMs,
                  response -> settle(answer, response)),
              now());
      }
      client.poll(POLL_MS, now());
    }
    for (var answer : answers.values()) answer.completeExceptionally(new TimeoutException());
    return answers;
  }

  private static void settle(CompletableFuture<AbstractResponse> answer, ClientResponse response) {
    if (response.hasResponse()) answer.complete(response.responseBody());
    else
      answer.completeExceptionally(
          response.versionMismatch() != null
              ? response.versionMismatch()
              : DisconnectException.INSTANCE);
  }

  /**
   * By reflection, since releases differ in the factory's parameters and in the package of its log
   * context.
   */
  private NetworkClient createClient() throws Exception {
    var factory =
        Arrays.stream(ClientUtils.class.getMethods())
            .filter(method -> method.getName().equals("createNetworkClient"))
            .max(Comparator.comparing(method -> method.getParameterCount()))
            .orElseThrow();
    var types = factory.getParameterTypes();
    boolean takesServers = types[1] == List.class;
    var logContext = types[takesServers ? 5 : 4].getConstructor().newInstance();
    var arguments =
        new ArrayList<Object>(
            Arrays.asList(
                config,
                config.getString(AdminClientConfig.CLIENT_ID_CONFIG),
                new Metrics(),
                "isrcheck",
                logContext,
                new ApiVersions(),
                Time.SYSTEM,
                1,
                timeoutMs,
                null,
                new ManualMetadataUpdater(),
                new DefaultHostResolver(),
                null,
                null));
    if (takesServers) arguments.add(1, config.getList(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG));
    return (NetworkClient) factory.invoke(null, arguments.toArray());
  }

  private static long now() {
    return Time.SYSTEM.milliseconds();
  }
}
