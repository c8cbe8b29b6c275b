import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.metadata.MetadataJsonConverters;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.record.*;
import org.apache.kafka.common.record.internal.*;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.metadata.MetadataRecordSerde;

/** Record batches, the unit in which Kafka stores and sends records, to and from bytes. */
final class Batches {
  /** `RecordBatch` in log-files.ts. */
  public record Batch(
      long baseOffset,
      long endOffset,
      boolean transactional,
      boolean control,
      List<Object> values,
      int endPosition) {}

  /** A batch with a keyless record for each value, in a transaction if there is a writer. */
  static byte[] encode(JsonNode values, JsonNode writer) {
    var content = new SimpleRecord[values.size()];
    for (int i = 0; i < content.length; i++)
      content[i] =
          new SimpleRecord(
              System.currentTimeMillis(), values.get(i).asText().getBytes(StandardCharsets.UTF_8));
    var records =
        writer == null
            ? MemoryRecords.withRecords(Compression.NONE, content)
            : MemoryRecords.withTransactionalRecords(
                Compression.NONE,
                writer.get("producerId").asLong(),
                writer.get("producerEpoch").shortValue(),
                writer.get("sequence").asInt(),
                content);
    return Utils.toArray(records.buffer());
  }

  /** Those that end after offset `from`. Stops before a batch that is still being written. */
  static List<Batch> decode(ByteBuffer bytes, long from, Function<ByteBuffer, Object> readValue) {
    var batches = new ArrayList<Batch>();
    int position = 0;
    for (var batch : MemoryRecords.readableRecords(bytes).batches()) {
      position += batch.sizeInBytes();
      if (batch.nextOffset() <= from) continue;
      var values = new ArrayList<Object>();
      if (!batch.isControlBatch())
        for (var record : batch) values.add(readValue.apply(record.value()));
      batches.add(
          new Batch(
              batch.baseOffset(),
              batch.nextOffset(),
              batch.isTransactional(),
              batch.isControlBatch(),
              values,
              position));
    }
    return batches;
  }

  static List<Batch> fetched(FetchResponseData fetch) {
    var records = (MemoryRecords) fetch.responses().get(0).partitions().get(0).records();
    return records == null ? List.of() : decode(records.buffer(), 0, Utils::utf8);
  }

  static JsonNode metadataRecord(ByteBuffer value) {
    var record =
        MetadataRecordSerde.INSTANCE.read(new ByteBufferAccessor(value), value.remaining());
    var fields = (ObjectNode) MetadataJsonConverters.writeJson(record.message(), record.version());
    return fields.put("type", record.message().getClass().getSimpleName());
  }
}
