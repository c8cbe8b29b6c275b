import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.LogDirDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.config.ConfigResource;

/** What Kafka's Admin client can tell, as plain data. */
final class AdminReads {
  record Broker(int id, String rack) {}

  record Partition(
      int id,
      Integer leader,
      List<Integer> replicas,
      List<Integer> isr,
      List<Integer> elr,
      List<Integer> lastKnownElr) {}

  record Topic(String id, List<Partition> partitions) {}

  record Move(String topic, int partition, List<Integer> adding, List<Integer> removing) {}

  record Voter(int id, Long lastFetchMs) {}

  record Setting(String text, String source) {}

  /** The addresses of the brokers that have been listed. */
  final Map<Integer, Node> nodes = new ConcurrentHashMap<>();

  private final Admin admin;

  AdminReads(Admin admin) {
    this.admin = admin;
  }

  List<Broker> brokers(boolean withFenced) throws Exception {
    var options = new DescribeClusterOptions();
    // The client has this option from 4.0.
    if (withFenced)
      DescribeClusterOptions.class
          .getMethod("includeFencedBrokers", boolean.class)
          .invoke(options, true);
    var listed = admin.describeCluster(options).nodes().get();
    for (var node : listed) nodes.put(node.id(), node);
    return listed.stream().map(node -> new Broker(node.id(), node.rack())).toList();
  }

  Object features() throws Exception {
    var features = admin.describeFeatures().featureMetadata().get();
    var finalized = new TreeMap<String, Short>();
    var supported = new TreeMap<String, Short>();
    features
        .finalizedFeatures()
        .forEach((name, range) -> finalized.put(name, range.maxVersionLevel()));
    features.supportedFeatures().forEach((name, range) -> supported.put(name, range.maxVersion()));
    return Map.of("finalized", finalized, "supported", supported);
  }

  Object voters() throws Exception {
    var quorum = admin.describeMetadataQuorum().quorumInfo().get();
    var voters = new ArrayList<Voter>();
    for (var voter : quorum.voters()) {
      var fetched = voter.lastFetchTimestamp();
      voters.add(
          new Voter(
              voter.replicaId(), fetched.isPresent() ? Long.valueOf(fetched.getAsLong()) : null));
    }
    return Map.of("leader", quorum.leaderId(), "voters", voters);
  }

  List<Move> moves() throws Exception {
    var moves = new ArrayList<Move>();
    admin
        .listPartitionReassignments()
        .reassignments()
        .get()
        .forEach(
            (at, move) ->
                moves.add(
                    new Move(
                        at.topic(),
                        at.partition(),
                        move.addingReplicas(),
                        move.removingReplicas())));
    return moves;
  }

  Collection<String> topicNames() throws Exception {
    return new TreeSet<>(
        admin.listTopics(new ListTopicsOptions().listInternal(true)).names().get());
  }

  /** Unlike a listing, this is not filtered by what the user may describe. */
  Object storedTopics(JsonNode brokers) {
    var ids = texts(brokers).stream().map(Integer::valueOf).toList();
    return each(
        admin.describeLogDirs(ids).descriptions(),
        String::valueOf,
        folders -> {
          var names = new TreeSet<String>();
          for (LogDirDescription folder : folders.values())
            folder.replicaInfos().keySet().forEach(log -> names.add(log.topic()));
          return names;
        });
  }

  Object topics(JsonNode names) {
    return each(
        admin.describeTopics(texts(names)).topicNameValues(),
        name -> name,
        topic -> {
          var partitions = new ArrayList<Partition>();
          for (var one : topic.partitions()) {
            var leader =
                one.leader() == null || one.leader().id() < 0
                    ? null
                    : Integer.valueOf(one.leader().id());
            partitions.add(
                new Partition(
                    one.partition(),
                    leader,
                    ids(one.replicas()),
                    ids(one.isr()),
                    ids(one.elr()),
                    ids(one.lastKnownElr())));
          }
          return new Topic(String.valueOf(topic.topicId()), partitions);
        });
  }

  /**
   * Only the keys that are asked for, since others can hold secrets that Kafka does not know to be
   * such.
   */
  Object settings(String type, JsonNode names, JsonNode keys) {
    var resources =
        texts(names).stream()
            .map(name -> new ConfigResource(ConfigResource.Type.valueOf(type), name))
            .toList();
    var wanted = texts(keys);
    return each(
        admin.describeConfigs(resources).values(),
        ConfigResource::name,
        (Config config) -> {
          var settings = new TreeMap<String, Setting>();
          for (var key : wanted) {
            var entry = config.get(key);
            if (entry != null && entry.value() != null && !entry.isSensitive())
              settings.put(key, new Setting(entry.value(), entry.source().name()));
          }
          return settings;
        });
  }

  /** One that fails does not spoil the others. */
  private static <K, V> Map<String, Object> each(
      Map<K, KafkaFuture<V>> futures, Function<K, String> nameOf, Function<V, ?> plain) {
    var results = new TreeMap<String, Object>();
    futures.forEach(
        (key, future) ->
            results.put(nameOf.apply(key), Failures.attempt(() -> plain.apply(future.get()))));
    return results;
  }

  private static List<Integer> ids(List<Node> nodes) {
    return nodes == null ? null : nodes.stream().map(Node::id).toList();
  }

  private static List<String> texts(JsonNode array) {
    var texts = new ArrayList<String>();
    for (var item : array) texts.add(item.asText());
    return texts;
  }
}
