import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.controller.EmbeddedController;

/** One run's brokers and controller. Each call moves one of them. */
final class Cluster {
  record Setup(int brokers, int replicationFactor, boolean elr, Map<String, String> configs) {}

  final ManualClock clock = new ManualClock();
  final EmbeddedController controller;

  /** All that was ever sent. A message is known by its place here. */
  final List<Exchange> exchanges = new ArrayList<>();

  /** How many batches set the cluster up. The caller takes the last of them for its offset 0. */
  final int firstBatches;

  private final List<Machine> machines = new ArrayList<>();

  Cluster(Setup setup, Path root) throws Exception {
    controller =
        new EmbeddedController(
            clock, setup.brokers, setup.replicationFactor, setup.elr, setup.configs);
    firstBatches = controller.log.batches().size();
    for (int id = 1; id <= setup.brokers; id++) {
      var machine = new Machine(id, root);
      machines.add(machine);
      machine.start(clock, exchanges::add);
      machine.process().epoch = 1;
    }
  }

  Map<String, Object> carryOut(String op, JsonNode call) throws Exception {
    clock.sleep(1);
    return call.has("broker")
        ? new BrokerCall(this, op, call).answer()
        : new ControllerCall(this, op, call).answer();
  }

  Machine machine(int id) {
    return machines.get(id - 1);
  }

  <T extends Exchange> T exchange(JsonNode call, Class<T> kind) {
    return kind.cast(exchanges.get(call.get("message").asInt()));
  }

  void close() throws Exception {
    for (var machine : machines) machine.wipe();
  }
}
