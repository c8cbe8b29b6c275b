import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.message.ListOffsetsRequestData.ListOffsetsPartition;
import org.apache.kafka.common.message.ListOffsetsRequestData.ListOffsetsTopic;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.ListOffsetsRequest;
import org.apache.kafka.common.requests.ListOffsetsResponse;
import org.apache.kafka.common.requests.MetadataRequest;
import org.apache.kafka.common.requests.MetadataResponse;

/**
 * Asks chosen brokers about their own replicas. The Admin client cannot: it sends ListOffsets to
 * leaders only, and the offsetLag of DescribeLogDirs is how far a log ends below its own broker's
 * HW, which is 0 however far that broker lags. A question is {broker: {topic: [partition]}}, and
 * its answer {broker: {"topic-partition": value}}.
 */
final class ReplicaReads {
  record View(int leader, int epoch, List<Integer> replicas, List<Integer> isr) {}

  private final BrokerConnections connections;

  ReplicaReads(AdminClientConfig config) {
    connections = new BrokerConnections(config);
  }

  /**
   * A consumer's latest offset is the HW. A debugging tool is told the log end, by a follower too.
   */
  Object offsets(boolean logEnd, JsonNode asked, Map<Integer, Node> nodes) throws Exception {
    int caller =
        logEnd ? ListOffsetsRequest.DEBUGGING_REPLICA_ID : ListOffsetsRequest.CONSUMER_REPLICA_ID;
    return ask(
        asked,
        nodes,
        partitions -> {
          var topics = new ArrayList<ListOffsetsTopic>();
          partitions
              .fieldNames()
              .forEachRemaining(
                  name -> {
                    var topic = new ListOffsetsTopic().setName(name);
                    for (var index : partitions.get(name))
                      topic
                          .partitions()
                          .add(
                              new ListOffsetsPartition()
                                  .setPartitionIndex(index.asInt())
                                  .setTimestamp(ListOffsetsRequest.LATEST_TIMESTAMP));
                    topics.add(topic);
                  });
          return ListOffsetsRequest.Builder.forReplica(
                  ApiKeys.LIST_OFFSETS.latestVersion(false), caller)
              .setTargetTimes(topics);
        },
        response -> {
          var offsets = new TreeMap<String, Object>();
          for (var topic : ((ListOffsetsResponse) response).topics())
            for (var one : topic.partitions())
              offsets.put(
                  topic.name() + "-" + one.partitionIndex(),
                  one.errorCode() == 0 ? one.offset() : Errors.forCode(one.errorCode()).name());
          return offsets;
        });
  }

  /** The leader and the ISR as these brokers know them. */
  Object views(JsonNode asked, Map<Integer, Node> nodes) throws Exception {
    return ask(
        asked,
        nodes,
        partitions -> {
          var names = new ArrayList<String>();
          partitions.fieldNames().forEachRemaining(names::add);
          boolean createsTopics = false;
          return new MetadataRequest.Builder(names, createsTopics);
        },
        response -> {
          var views = new TreeMap<String, View>();
          for (var topic : ((MetadataResponse) response).data().topics())
            for (var one : topic.partitions())
              views.put(
                  topic.name() + "-" + one.partitionIndex(),
                  new View(one.leaderId(), one.leaderEpoch(), one.replicaNodes(), one.isrNodes()));
          return views;
        });
  }

  private Object ask(
      JsonNode asked,
      Map<Integer, Node> nodes,
      Function<JsonNode, AbstractRequest.Builder<?>> request,
      Function<AbstractResponse, ?> plain)
      throws Exception {
    var requests = new HashMap<Node, AbstractRequest.Builder<?>>();
    asked
        .fieldNames()
        .forEachRemaining(
            id -> requests.put(nodes.get(Integer.valueOf(id)), request.apply(asked.get(id))));
    var answers = new TreeMap<Integer, Object>();
    connections
        .send(requests)
        .forEach(
            (node, answer) ->
                answers.put(node.id(), Failures.attempt(() -> plain.apply(answer.get()))));
    return answers;
  }
}
