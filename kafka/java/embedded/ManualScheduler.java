import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Delayed;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.server.util.Scheduler;

/**
 * Keeps Kafka's one-off background tasks until the call ends. Periodic ones never run: events do
 * their work.
 */
final class ManualScheduler implements Scheduler {
  private static final class Task extends FutureTask<Void> implements ScheduledFuture<Void> {
    Task(Runnable work) {
      super(work, null);
    }

    @Override
    public long getDelay(TimeUnit unit) {
      return 0;
    }

    @Override
    public int compareTo(Delayed other) {
      return 0;
    }
  }

  private final List<Task> due = new ArrayList<>();

  @Override
  public synchronized ScheduledFuture<?> schedule(
      String name, Runnable work, long delayMs, long periodMs) {
    var task = new Task(work);
    if (periodMs < 0) due.add(task);
    return task;
  }

  /** A task that schedules another leaves that one for the next call. */
  void runDue() throws Exception {
    var tasks = List.copyOf(due);
    due.clear();
    for (var task : tasks) {
      task.run();
      if (!task.isCancelled()) task.get();
    }
  }

  @Override
  public void startup() {}

  @Override
  public void shutdown() {}

  @Override
  public void resizeThreadPool(int size) {}
}
