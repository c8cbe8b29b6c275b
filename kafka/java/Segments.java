import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.utils.Utils;

/** Reads a log's segment files, whether their broker runs or not. */
final class Segments {
  static List<List<Batches.Batch>> read(JsonNode call) throws IOException {
    var segments = new ArrayList<List<Batches.Batch>>();
    for (var file : call.get("files")) {
      try {
        var bytes = ByteBuffer.wrap(Files.readAllBytes(Path.of(file.asText())));
        segments.add(
            Batches.decode(
                bytes,
                call.path("from").asLong(),
                call.path("metadata").asBoolean() ? Batches::metadataRecord : Utils::utf8));
      } catch (NoSuchFileException deletedMeanwhile) {
        segments.add(List.of());
      }
    }
    return segments;
  }
}
