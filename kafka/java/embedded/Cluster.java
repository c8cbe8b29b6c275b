import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ListOffsetsRequest;
import org.apache.kafka.controller.EmbeddedController;

/**
 * One run's brokers and controller. Each call moves one of them, and is answered with all that it
 * changed or sent.
 */
final class Cluster {
  record Setup(int brokers, int replicationFactor, boolean elr, Map<String, String> configs) {}

  private static final Set<String> ONLY_MOVE_OFFSETS =
      Set.of(
          "metadata",
          "flush",
          "stop",
          "fetch-lost",
          "fetch",
          "fetch-wakeup",
          "fetch-response",
          "produce",
          "produce-response",
          "produce-timeout",
          "consume",
          "list-offsets",
          "shrink-isr",
          "grace-end",
          "alter-partition-response");

  private final ManualClock clock = new ManualClock();
  private final EmbeddedController controller;
  private final List<Machine> machines = new ArrayList<>();

  /** All that was ever sent. A message is known by its place here. */
  private final List<Exchange> exchanges = new ArrayList<>();

  /** Those that set the cluster up, and end in the model's first metadata. */
  private final int firstBatches;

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
    int sentBefore = exchanges.size();
    var answer = new HashMap<String, Object>();
    if (call.has("broker")) {
      var machine = machines.get(call.get("broker").asInt() - 1);
      answer.put("result", atMachine(machine, op, call));
      if (call.has("fetchUnlessFrom"))
        sendFetch(machine.process(), call.get("fetchUnlessFrom").asInt());
      machine.report(answer, ONLY_MOVE_OFFSETS.contains(op));
      answer.put("firstSent", sentBefore);
      answer.put(
          "sent",
          exchanges.subList(sentBefore, exchanges.size()).stream()
              .map(Exchange::describe)
              .toList());
    } else {
      answer.put("result", atController(op, call));
      answer.put("batches", controller.takeViews());
      answer.put(
          "wouldElect",
          Map.of(
              "preferred",
              controller.wouldElect(ElectionType.PREFERRED),
              "unclean",
              controller.wouldElect(ElectionType.UNCLEAN)));
    }
    return answer;
  }

  void close() throws Exception {
    for (var machine : machines) machine.wipe();
  }

  private Object atController(String op, JsonNode call) {
    int id = call.path("from").asInt();
    switch (op) {
      case "begin" -> {}
      case "register" ->
          processOf(id).epoch = controller.register(id, processOf(id).cleanShutdownEpoch);
      case "heartbeat" ->
          controller.heartbeat(
              id,
              processOf(id).epoch,
              processOf(id).publisher.offset,
              call.get("wantShutDown").asBoolean());
      case "fence" -> controller.fence(id);
      case "alter-partition" -> {
        return exchange(call, AlterPartitionExchange.class).arriveAt(controller).name();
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

  private Object atMachine(Machine machine, String op, JsonNode call) throws Exception {
    switch (op) {
      case "start" -> {
        machine.start(clock, exchanges::add);
        return machine.process().cleanShutdownEpoch;
      }
      case "metadata" -> machine.catchUp(controller.log, firstBatches + call.get("offset").asInt());
      case "exit" -> machine.exit();
      case "crash" -> machine.kill();
      case "power-loss" -> {
        machine.kill();
        machine.disk.losePower(call.get("keep").asInt());
      }
      case "disk-loss" -> machine.wipe();
      case "flush-disk" -> machine.disk.flush();
      default -> {
        return atProcess(machine.process(), op, call);
      }
    }
    return null;
  }

  private Object atProcess(Broker broker, String op, JsonNode call) throws Exception {
    int limit = call.path("limit").asInt(Integer.MAX_VALUE);
    long offset = call.path("offset").asLong();
    switch (op) {
      case "fetch-lost" -> {}
      case "fetch" -> {
        return exchange(call, FetchExchange.class).arriveAt(broker, limit);
      }
      case "fetch-wakeup" -> {
        return exchange(call, FetchExchange.class).wakeAt(broker, limit);
      }
      case "fetch-response" -> exchange(call, FetchExchange.class).deliverResponse();
      case "shrink-isr" -> {
        for (var follower : call.get("followers")) broker.runOutLagTimer(follower.asInt());
        broker.partition().get().maybeShrinkIsr();
      }
      case "grace-end" -> broker.runOutLagTimer(call.get("follower").asInt());
      case "alter-partition-response" ->
          exchange(call, AlterPartitionExchange.class).deliverResponse();
      case "produce" -> {
        return broker.writes.produce(Calls.convert(call.get("request"), Writes.Request.class));
      }
      case "produce-response" -> broker.writes.tryComplete(call.get("write").asInt());
      case "produce-timeout" -> broker.writes.timeOut(call.get("write").asInt());
      case "consume" -> {
        return Reads.consume(broker, offset, call.get("committedOnly").asBoolean());
      }
      case "list-offsets" -> {
        var listed =
            Reads.listOffset(
                broker,
                ListOffsetsRequest.CONSUMER_REPLICA_ID,
                -1,
                ListOffsetsRequest.LATEST_TIMESTAMP);
        return Map.of(
            "error", Errors.forCode(listed.errorCode()).name(), "offset", listed.offset());
      }
      case "delete-records" -> {
        return Deletion.deleteRecords(broker, offset).name();
      }
      case "retention" -> Deletion.expireSegments(broker.log().get(), offset);
      case "roll" -> broker.log().get().roll();
      case "flush" -> broker.log().get().flush(false);
      case "checkpoint-hw" -> broker.replicas.checkpointHighWatermarks();
      case "checkpoint-log-start" -> broker.replicas.logManager().checkpointLogStartOffsets();
      case "stop" -> broker.replicas.beginControlledShutdown();
      default -> throw new IllegalArgumentException("a broker has no call " + op);
    }
    return null;
  }

  /** `awaited` has a bit for each leader that owes this broker an answer. */
  private void sendFetch(Broker broker, int awaited) {
    broker
        .fetcher()
        .filter(fetcher -> (awaited >> fetcher.leaderId() & 1) == 0)
        .map(SteppedFetcher::nextFetch)
        .ifPresent(exchanges::add);
  }

  private Broker processOf(int id) {
    return machines.get(id - 1).process();
  }

  private <T extends Exchange> T exchange(JsonNode call, Class<T> kind) {
    return kind.cast(exchanges.get(call.get("message").asInt()));
  }
}
