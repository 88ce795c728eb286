package leasehold.sdk;

import com.fasterxml.jackson.core.type.TypeReference;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** One attempt at a job, as its handler sees it. Any thread may use it. */
public interface WorkerJob<P> {
  /** The same in every attempt, so side effects can be keyed on it. */
  String id();

  String queue();

  Optional<String> type();

  P payload();

  /** The payload, byte for byte as it was enqueued. */
  String payloadJson();

  Optional<String> group();

  long cost();

  /** Counts from 1. */
  int attempt();

  int maxAttempts();

  Map<String, String> metadata();

  Optional<Instant> timeoutAt();

  /** What an earlier attempt saved. */
  <T> Optional<T> checkpoint(Class<T> type);

  <T> Optional<T> checkpoint(TypeReference<T> type);

  /**
   * Stores state for later attempts, and returns once it is committed. It also works on an
   * interrupted thread, so a handler that is told to stop can save where it was.
   *
   * @throws JobStoppedException if the lease is gone
   */
  void saveCheckpoint(Object value);

  /** Shows on the job within a second. Only the latest value is sent. */
  void reportProgress(Object value);

  /** Enqueues a job in the commit that completes this one, and only if the handler returns. */
  void addChild(JobRequest child);

  default <C> void addChild(Task<C, ?> task, C payload) {
    addChild(task.job(payload));
  }

  /** Why the handler's thread was interrupted. It stays set when the interrupt flag is cleared. */
  Optional<StopReason> stopReason();

  /** For loops that call nothing interruptible. */
  default void throwIfStopped() {
    var reason = stopReason();
    if (reason.isPresent()) {
      throw new JobStoppedException(reason.get());
    }
  }
}
