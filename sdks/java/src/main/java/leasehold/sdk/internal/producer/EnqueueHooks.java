package leasehold.sdk.internal.producer;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import leasehold.sdk.Enqueued;
import leasehold.sdk.JobRequest;
import leasehold.sdk.Middleware;

/** Takes a call's jobs through the enqueue hooks, outermost first. */
public final class EnqueueHooks {
  /** What comes after the last hook. */
  public interface Store extends Function<List<JobRequest>, CompletableFuture<List<Enqueued>>> {}

  private EnqueueHooks() {}

  public static CompletableFuture<List<Enqueued>> around(
      List<Middleware> hooks, List<JobRequest> jobs, Middleware.Route route, Store store) {
    return from(0, hooks, new ArrayList<>(jobs), route, store);
  }

  /** Whatever is thrown further in reaches a hook in one way: as a failed future. */
  private static CompletableFuture<List<Enqueued>> from(
      int index,
      List<Middleware> hooks,
      List<JobRequest> jobs,
      Middleware.Route route,
      Store store) {
    try {
      if (index == hooks.size()) {
        return store.apply(List.copyOf(jobs));
      }
      var answer =
          hooks.get(index).enqueue(jobs, route, () -> from(index + 1, hooks, jobs, route, store));
      return requireNonNull(answer, "An enqueue hook returned null");
    } catch (Throwable failure) {
      return CompletableFuture.failedFuture(failure);
    }
  }
}
