import java.util.List;
import org.apache.kafka.server.purgatory.DelayedOperation;
import org.apache.kafka.server.purgatory.DelayedOperationKey;
import org.apache.kafka.server.purgatory.DelayedOperationPurgatory;
import org.apache.kafka.server.util.timer.SystemTimer;

/**
 * Hands each waiting request over, so that completing it is an event of its own. A real broker
 * completes it after releasing the partition's lock, and so anything can happen in between there
 * too.
 */
final class HeldPurgatory<T extends DelayedOperation> extends DelayedOperationPurgatory<T> {
  private T newest;

  HeldPurgatory() {
    super("held", new SystemTimer("unused"), 0, Integer.MAX_VALUE, false, false);
  }

  @Override
  public <K extends DelayedOperationKey> boolean tryCompleteElseWatch(T operation, List<K> keys) {
    newest = operation;
    return false;
  }

  /** The request that has just begun to wait, or null. */
  T take() {
    var taken = newest;
    newest = null;
    return taken;
  }

  /** It holds nothing between calls, so every process shares it. */
  @Override
  public void shutdown() {}
}
