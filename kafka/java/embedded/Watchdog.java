import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Reports a call that never returns, since the caller is blocked and cannot even hear Ctrl-C. */
final class Watchdog {
  private final Thread worker = Thread.currentThread();
  private final Consumer<String> giveUp;

  /** Counted down rather than read from a clock, so that a machine may sleep. 0 between calls. */
  private int secondsLeft;

  Watchdog(Consumer<String> giveUp) {
    this.giveUp = giveUp;
    Executors.newSingleThreadScheduledExecutor()
        .scheduleWithFixedDelay(this::tick, 1, 1, TimeUnit.SECONDS);
  }

  <T> T within(int seconds, Callable<T> call) throws Exception {
    allow(seconds);
    try {
      return call.call();
    } finally {
      allow(0);
    }
  }

  private synchronized void allow(int seconds) {
    secondsLeft = seconds;
  }

  private synchronized void tick() {
    if (secondsLeft == 0 || --secondsLeft > 0) return;
    var outsideJdk =
        Arrays.stream(worker.getStackTrace()).filter(frame -> frame.getModuleName() == null);
    giveUp.accept(
        "a call never returned" + outsideJdk.findFirst().map(frame -> " from " + frame).orElse(""));
  }
}
