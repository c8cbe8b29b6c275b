import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/**
 * Answers each JSON line on standard input with one on standard output, for as long as the parent
 * lives.
 */
final class Calls {
  interface Handler {
    Object carryOut(JsonNode call) throws Exception;
  }

  private static final ObjectMapper JSON = new ObjectMapper();
  private final PrintStream answers;
  private final Handler handler;

  /** Takes standard output for itself. */
  Calls(Handler handler) {
    this(handler, System.out);
  }

  Calls(Handler handler, OutputStream answers) {
    this.answers = new PrintStream(answers, true, StandardCharsets.UTF_8);
    this.handler = handler;
    System.setOut(System.err);
  }

  void listen() {
    var threads = Executors.newCachedThreadPool();
    lines().forEach(line -> threads.execute(() -> answer(line)));
    // The parent is gone, however it ended; do not outlive it.
    Runtime.getRuntime().halt(1);
  }

  /** Carries out each call on this thread, and returns when the parent is gone. */
  void listenInTurn() {
    lines().forEach(this::answer);
  }

  static <T> T convert(JsonNode value, Class<T> type) {
    return JSON.convertValue(value, type);
  }

  private static Stream<String> lines() {
    return new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).lines();
  }

  private void answer(String line) {
    var answer = JSON.createObjectNode();
    try {
      var call = JSON.readTree(line);
      answer.set("id", call.get("id"));
      answer.putPOJO("result", handler.carryOut(call));
      answers.writeBytes((JSON.writeValueAsString(answer) + "\n").getBytes(StandardCharsets.UTF_8));
    } catch (Exception | LinkageError error) {
      answer.put(error instanceof IOException ? "disconnected" : "error", error.toString());
      answers.println(answer.without("result").toString());
    }
  }
}
