package leasehold.sdk;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import leasehold.sdk.testing.TestQueue;
import org.junit.jupiter.api.Test;

class MiddlewareTest {
  private static final Task<Integer, Integer> COUNT =
      Task.of("count", "q", Integer.class).returning(Integer.class);

  private final List<String> events = new ArrayList<>();

  private Middleware noting(String name) {
    return new Middleware() {
      @Override
      public CompletableFuture<List<Enqueued>> enqueue(
          List<JobRequest> jobs, Route route, Supplier<CompletableFuture<List<Enqueued>>> next) {
        return next.get()
            .whenComplete(
                (answers, failure) -> events.add(name + " " + route + " " + answers.size()));
      }

      @Override
      public Object handle(WorkerJob<?> job, Callable<Object> next) throws Exception {
        try {
          var result = next.call();
          events.add(name + " got " + result);
          return result;
        } catch (FailJob failure) {
          events.add(name + " saw " + failure.code().orElseThrow());
          throw failure;
        }
      }
    };
  }

  @Test
  void takesChildrenThroughTheHooksInsideThoseOfTheHandler() {
    new TestQueue(noting("outer"), noting("inner"))
        .run(
            COUNT,
            job -> {
              job.addChild(COUNT, 2);
              events.add("handled");
              return 7;
            },
            1);
    assertEquals(
        List.of("handled", "inner CHILD 0", "outer CHILD 0", "inner got 7", "outer got 7"), events);
  }

  @Test
  void seesRoutesAndJobsThatNoHandlerTakes() {
    var queue = new TestQueue(noting("client"));
    queue.client().enqueueAsync(JobRequest.of("q", "count", "three")).join();
    queue
        .client()
        .transaction(null)
        .enqueue(JobRequest.of("q", "other", 1).withOptions(new JobOptions().withMaxAttempts(1)));
    queue.drainAllowingFailures(
        Worker.builder().client(queue.client()).handle(COUNT, job -> 0).build());
    assertEquals(
        List.of(
            "client HTTP 1",
            "client TRANSACTION 1",
            "client saw invalid_payload",
            "client saw unknown_type"),
        events);
  }

  @Test
  void mayChangeJobsAndResults() {
    var queue =
        new TestQueue(
            new Middleware() {
              @Override
              public CompletableFuture<List<Enqueued>> enqueue(
                  List<JobRequest> jobs,
                  Route route,
                  Supplier<CompletableFuture<List<Enqueued>>> next) {
                jobs.replaceAll(job -> job.withPayload(5));
                return next.get();
              }

              @Override
              public Object handle(WorkerJob<?> job, Callable<Object> next) throws Exception {
                return 2 * (Integer) next.call();
              }
            });
    var id = queue.client().enqueue(COUNT, 1).id();
    queue.drain(Worker.builder().client(queue.client()).handle(COUNT, WorkerJob::payload).build());
    assertEquals(10, queue.client().result(COUNT, id, Duration.ZERO));
  }
}
