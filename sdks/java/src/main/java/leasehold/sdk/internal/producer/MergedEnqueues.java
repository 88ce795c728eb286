package leasehold.sdk.internal.producer;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import leasehold.sdk.Enqueued;
import leasehold.sdk.JobRequest;
import leasehold.sdk.internal.Threads;
import leasehold.sdk.internal.http.Refusals;
import leasehold.sdk.internal.http.Retries;

/** Enqueues of one job each, which share requests and are answered as if each had made its own. */
final class MergedEnqueues {
  /** Bounds the threads when thousands of calls each need a request of their own. */
  private static final int MOST_ALONE = 32;

  private final Routes routes;
  private final Duration retryFor;
  private final Gatherer gatherer;
  private final Executor alone = new Threads("leasehold-enqueue-alone").pool(MOST_ALONE);

  MergedEnqueues(Routes routes, Duration retryFor, Executor threads) {
    this.routes = routes;
    this.retryFor = retryFor;
    gatherer =
        new Gatherer(
            threads,
            (calls, makeWay) -> {
              send(calls, new Retries(retryFor), makeWay);
              makeWay.run();
            });
  }

  CompletableFuture<List<Enqueued>> enqueue(JobRequest job) {
    var call = new Gatherer.Call(routes.draft(job), new CompletableFuture<>());
    gatherer.add(call);
    return call.answer();
  }

  /** Never throws: what goes wrong is for the callers to hear. */
  private void send(List<Gatherer.Call> batch, Retries retries, Runnable makeWay) {
    var calls = batch.stream().filter(call -> !call.answer().isDone()).toList();
    if (calls.isEmpty()) {
      return;
    }
    try {
      var results =
          routes.batch(
              calls.stream().map(Gatherer.Call::job).toList(),
              false,
              retries,
              () -> {
                makeWay.run();
                if (calls.stream().allMatch(call -> call.answer().isDone())) {
                  throw new CancellationException();
                }
              });
      for (int index = 0; index < calls.size(); index++) {
        var call = calls.get(index);
        if (results.isPresent()) {
          answer(call, results.get().get(index), calls.size() > 1, retries);
        } else {
          sendByOlderRoute(call, retries.remaining());
        }
      }
    } catch (Throwable failure) {
      if (calls.size() > 1 && Refusals.isAboutContent(failure)) {
        // Halving finds the job or the size that is at fault, and gets the others through.
        send(calls.subList(0, calls.size() / 2), retries.remaining(), makeWay);
        send(calls.subList(calls.size() / 2, calls.size()), retries.remaining(), makeWay);
      } else {
        calls.forEach(call -> call.answer().completeExceptionally(failure));
      }
    }
  }

  private void answer(Gatherer.Call call, JsonNode result, boolean wasMerged, Retries retries) {
    if (result.path("ok").asBoolean()) {
      call.answer().complete(List.of(call.job().answer(result)));
      return;
    }
    var refusal = Refusals.ofItem(result);
    if (!Refusals.isTransient(refusal)) {
      call.answer().completeExceptionally(refusal);
      return;
    }
    var rest = wasMerged ? new Retries(retryFor) : retries;
    goOnAlone(
        call,
        () -> {
          // Among others a job does not wait for a lock. Alone it does, so its own first try is to
          // come.
          if (!wasMerged) {
            rest.pauseAfterRefusal(refusal);
          }
          send(List.of(call), rest, () -> {});
          return null;
        });
  }

  private void sendByOlderRoute(Gatherer.Call call, Retries retries) {
    goOnAlone(
        call,
        () ->
            call.answer()
                .complete(
                    List.of(call.job().answer(routes.bulk(List.of(call.job()), retries).get(0)))));
  }

  private void goOnAlone(Gatherer.Call call, Retries.Try<?> work) {
    alone.execute(
        () -> {
          try {
            if (!call.answer().isDone()) {
              work.run();
            }
          } catch (Throwable failure) {
            call.answer().completeExceptionally(failure);
          }
        });
  }
}
