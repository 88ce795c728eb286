package leasehold.sdk;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Claims jobs, runs each on a thread of its own, keeps their leases and reports how they end. */
public interface Worker extends AutoCloseable {
  static WorkerBuilder builder() {
    return new WorkerBuilder();
  }

  /**
   * For a program whose purpose is this worker: works until SIGTERM or SIGINT, stops gracefully and
   * returns. A second signal ends the grace period.
   *
   * @throws RefusedException after stopping, if the service refuses the key or the claim
   */
  void run();

  /**
   * For a worker inside an application: works in the background until {@link #close}, or until the
   * JVM exits. A stopped worker cannot be started again.
   */
  Worker start();

  /** Begins a graceful stop, and returns at once. A later call can shorten the grace period. */
  void stop(Duration grace);

  /** Completes when the worker has stopped, and fails if a refusal stopped it. */
  CompletableFuture<Void> stopped();

  /** Stops gracefully, and waits for that unless the caller is one of the worker's own threads. */
  @Override
  void close();

  WorkerHealth health();
}
