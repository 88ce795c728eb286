package leasehold.sdk.testing;

import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import leasehold.model.JobState;

/** The virtual clock, and the jobs that only wait for their time or their turn. */
final class Schedule {
  private static final Comparator<StoredJob> BY_TIME =
      Comparator.<StoredJob, Instant>comparing(job -> job.runAt)
          .thenComparingLong(job -> job.place);
  private static final Comparator<StoredJob> BY_TURN =
      Comparator.comparingInt(StoredJob::priority).reversed().thenComparing(BY_TIME);

  private final TreeSet<StoredJob> scheduled = new TreeSet<>(BY_TIME);
  private final Map<String, TreeSet<StoredJob>> ready = new HashMap<>();
  private Instant now = Instant.now();
  private long places;

  Instant now() {
    return now;
  }

  /** Puts the job at the end of its line. A time in the past counts as now. */
  void add(StoredJob job) {
    job.place = ++places;
    if (job.runAt.isAfter(now)) {
      job.state = JobState.SCHEDULED;
      scheduled.add(job);
    } else {
      job.runAt = now;
      makeReady(job);
    }
  }

  /** Must come before any change to the job's priority or time. */
  void remove(StoredJob job) {
    scheduled.remove(job);
    line(job.queue).remove(job);
  }

  /** The next job of these queues, moving the clock to it if need be. Null if there is none. */
  StoredJob takeNext(List<String> queues) {
    if (queues.stream().allMatch(queue -> line(queue).isEmpty())) {
      scheduled.stream()
          .filter(job -> queues.contains(job.queue))
          .findFirst()
          .ifPresent(job -> moveTo(job.runAt));
    }
    return queues.stream()
        .map(this::line)
        .filter(line -> !line.isEmpty())
        .findFirst()
        .map(TreeSet::pollFirst)
        .orElse(null);
  }

  private void moveTo(Instant time) {
    now = time;
    while (!scheduled.isEmpty() && !scheduled.first().runAt.isAfter(now)) {
      makeReady(scheduled.pollFirst());
    }
  }

  private void makeReady(StoredJob job) {
    job.state = JobState.READY;
    line(job.queue).add(job);
  }

  private TreeSet<StoredJob> line(String queue) {
    return ready.computeIfAbsent(queue, name -> new TreeSet<>(BY_TURN));
  }
}
