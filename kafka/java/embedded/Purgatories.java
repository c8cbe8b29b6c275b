import org.apache.kafka.server.purgatory.DelayedOperation;
import org.apache.kafka.server.purgatory.DelayedOperationPurgatory;
import scala.Option;

/** The waiting rooms of every broker. Building one is slow. */
final class Purgatories {
  static final HeldPurgatory<DelayedOperation> PRODUCE = new HeldPurgatory<>();
  static final HeldPurgatory<DelayedOperation> FETCH = new HeldPurgatory<>();

  /**
   * For DeleteRecords, whose late answer nobody reads, and for kinds of request that are never
   * made.
   */
  static final HeldPurgatory<DelayedOperation> OTHER = new HeldPurgatory<>();

  /**
   * The classes of the operations move between releases, and a held purgatory never looks inside
   * one.
   */
  @SuppressWarnings("unchecked")
  static <T extends DelayedOperation> Option<DelayedOperationPurgatory<T>> forKafka(
      HeldPurgatory<DelayedOperation> held) {
    return Option.apply((DelayedOperationPurgatory<T>) (DelayedOperationPurgatory<?>) held);
  }
}
