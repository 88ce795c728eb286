package leasehold.sdk.internal.worker;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Function;
import leasehold.sdk.Outcome;
import leasehold.sdk.WorkerJob;
import leasehold.sdk.internal.Failures;
import leasehold.sdk.internal.Futures;
import leasehold.sdk.internal.Threads;

/** Tells the application how attempts ended, on a thread that no lease depends on. */
final class Outcomes {
  private final BiConsumer<WorkerJob<?>, Outcome> listener;
  private final Function<Attempt, WorkerJob<?>> view;
  private final Log log;
  private final Executor executor;

  /** The listener may be null. */
  Outcomes(
      BiConsumer<WorkerJob<?>, Outcome> listener,
      Function<Attempt, WorkerJob<?>> view,
      Log log,
      Threads threads) {
    this.listener = listener;
    this.view = view;
    this.log = log;
    executor = listener == null ? Runnable::run : threads.pool(1);
  }

  CompletableFuture<Void> announce(Attempt attempt, CompletableFuture<Outcome> report) {
    return report
        .exceptionally(
            failure -> {
              log.warn(
                  attempt + " could not be reported: " + Failures.message(Futures.unwrap(failure)));
              return Reports.LOST;
            })
        .thenAcceptAsync(outcome -> tell(attempt, outcome), executor);
  }

  private void tell(Attempt attempt, Outcome outcome) {
    try {
      if (listener != null && !attempt.isSurplus) {
        listener.accept(view.apply(attempt), outcome);
      }
    } catch (Throwable failure) {
      log.warn(attempt + " made onOutcome throw " + Failures.headline(failure));
    }
  }
}
