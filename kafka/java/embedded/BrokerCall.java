import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ListOffsetsRequest;

/** One call to a broker or its machine, answered with its state and all that it sent. */
record BrokerCall(Cluster cluster, String op, JsonNode call) {
  /** After these, the files are read again only if the log has changed in extent. */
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

  Map<String, Object> answer() throws Exception {
    var machine = cluster.machine(call.get("broker").asInt());
    var exchanges = cluster.exchanges;
    int sentBefore = exchanges.size();
    var answer = new HashMap<String, Object>();
    answer.put("result", atMachine(machine));
    if (call.has("fetchUnlessFrom"))
      sendFetch(machine.process(), call.get("fetchUnlessFrom").asInt());
    machine.report(answer, ONLY_MOVE_OFFSETS.contains(op));
    answer.put("firstSent", sentBefore);
    answer.put("sent", exchanges.stream().skip(sentBefore).map(Exchange::describe).toList());
    return answer;
  }

  private Object atMachine(Machine machine) throws Exception {
    switch (op) {
      case "start" -> {
        machine.start(cluster.clock, cluster.exchanges::add);
        return machine.process().cleanShutdownEpoch;
      }
      case "metadata" ->
          machine.catchUp(
              cluster.controller.log, cluster.firstBatches + call.get("offset").asInt());
      case "exit" -> machine.exit();
      case "crash" -> machine.kill();
      case "power-loss" -> {
        machine.kill();
        machine.disk.losePower(call.get("keep").asInt());
      }
      case "disk-loss" -> machine.wipe();
      case "flush-disk" -> machine.disk.flush();
      default -> {
        return atProcess(machine.process());
      }
    }
    return null;
  }

  private Object atProcess(Broker broker) throws Exception {
    int limit = call.path("limit").asInt(Integer.MAX_VALUE);
    long offset = call.path("offset").asLong();
    switch (op) {
      case "fetch-lost" -> {}
      case "fetch" -> {
        return cluster.exchange(call, FetchExchange.class).arriveAt(broker, limit);
      }
      case "fetch-wakeup" -> {
        return cluster.exchange(call, FetchExchange.class).wakeAt(broker, limit);
      }
      case "fetch-response" -> cluster.exchange(call, FetchExchange.class).deliverResponse();
      case "shrink-isr" -> {
        for (var follower : call.get("followers")) broker.runOutLagTimer(follower.asInt());
        broker.partition().get().maybeShrinkIsr();
      }
      case "grace-end" -> broker.runOutLagTimer(call.get("follower").asInt());
      case "alter-partition-response" ->
          cluster.exchange(call, AlterPartitionExchange.class).deliverResponse();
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
        .ifPresent(cluster.exchanges::add);
  }
}
