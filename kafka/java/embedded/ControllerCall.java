import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.ElectionType;

/** One call to the controller, answered with its state after each batch that it appended. */
record ControllerCall(Cluster cluster, String op, JsonNode call) {
  Map<String, Object> answer() {
    var controller = cluster.controller;
    var answer = new HashMap<String, Object>();
    answer.put("result", carryOut());
    answer.put("batches", controller.takeViews());
    answer.put(
        "wouldElect",
        Map.of(
            "preferred",
            controller.wouldElect(ElectionType.PREFERRED),
            "unclean",
            controller.wouldElect(ElectionType.UNCLEAN)));
    return answer;
  }

  private Object carryOut() {
    var controller = cluster.controller;
    int id = call.path("from").asInt();
    switch (op) {
      case "begin" -> {}
      case "register" -> {
        processOf(id).epoch = controller.register(id, processOf(id).cleanShutdownEpoch);
        return controller.lastShutdownWasClean();
      }
      case "heartbeat" ->
          controller.heartbeat(
              id,
              processOf(id).epoch,
              processOf(id).publisher.offset,
              call.get("wantShutDown").asBoolean());
      case "fence" -> controller.fence(id);
      case "alter-partition" -> {
        return cluster.exchange(call, AlterPartitionExchange.class).arriveAt(controller).name();
      }
      case "elect" -> controller.elect(ElectionType.valueOf(call.get("type").asText()));
      case "election-scan" -> controller.scanForUncleanElections();
      case "reassign" ->
          controller.reassign(List.of(Calls.convert(call.get("replicas"), Integer[].class)));
      case "alter-config" ->
          controller.alterConfig(call.get("key").asText(), call.get("value").asText());
      case "fail-over" -> controller.failOver();
      default -> throw new IllegalArgumentException("the controller has no call " + op);
    }
    return null;
  }

  private Broker processOf(int id) {
    return cluster.machine(id).process();
  }
}
