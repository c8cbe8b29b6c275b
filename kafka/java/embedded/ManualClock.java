import java.util.function.Supplier;
import org.apache.kafka.common.utils.Time;

/** Moves one millisecond a call, so that no timer runs out unless an event says so. */
final class ManualClock implements Time {
  /** Far from 0, which Kafka takes for "never". */
  private long now = 1_000_000_000_000L;

  @Override
  public long milliseconds() {
    return now;
  }

  @Override
  public long nanoseconds() {
    return now * 1_000_000;
  }

  @Override
  public void sleep(long ms) {
    now += ms;
  }

  @Override
  public void waitObject(Object monitor, Supplier<Boolean> condition, long deadlineMs) {
    throw new IllegalStateException("nothing may wait, since there is one thread");
  }
}
