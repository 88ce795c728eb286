package leasehold.sdk.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import leasehold.model.JobState;
import leasehold.sdk.Handler;
import leasehold.sdk.JobFailedException;
import leasehold.sdk.JobOptions;
import leasehold.sdk.JobUnfinishedException;
import leasehold.sdk.Outcome;
import leasehold.sdk.ReleaseJob;
import leasehold.sdk.StopReason;
import leasehold.sdk.Task;
import leasehold.sdk.Worker;
import org.junit.jupiter.api.Test;

class TestQueueTest {
  record Order(int number) {}

  private static final Task<Order, String> SHIP =
      Task.of("ship", "orders", Order.class).returning(String.class);

  private final TestQueue queue = new TestQueue();

  private static Worker worker(Handler<Order, String> handler) {
    return Worker.builder().handle(SHIP, handler).build();
  }

  private static void assertComplains(String part, Runnable check) {
    var message = assertThrows(AssertionError.class, check::run).getMessage();
    assertTrue(message.contains(part), message);
  }

  @Test
  void saysWhatWasEnqueuedInstead() {
    assertComplains("nothing was enqueued", () -> queue.assertEnqueued(SHIP, new Order(1)));
    queue.assertNotEnqueued(SHIP);
    queue.client().enqueue(SHIP, new Order(2));
    assertEquals(List.of(new Order(2)), queue.enqueued(SHIP));
    assertComplains("{\"number\":2}", () -> queue.assertEnqueued(SHIP, new Order(1)));
    assertComplains("{\"number\":2}", () -> queue.assertNotEnqueued(SHIP));
  }

  @Test
  void runsOneAttempt() {
    var run =
        queue.run(
            SHIP,
            job -> {
              job.reportProgress(job.attempt());
              job.saveCheckpoint(job.checkpoint(Integer.class).orElseThrow() + 1);
              job.addChild(SHIP, new Order(2));
              return job.group().orElseThrow();
            },
            new Order(1),
            new RunOptions()
                .withAttempt(3)
                .withCheckpoint(7)
                .withJob(new JobOptions().withGroup("acme")));
    assertEquals("acme", run.result());
    assertEquals(Optional.of(3), run.progress(Integer.class));
    assertEquals(Optional.of(8), run.checkpoint(Integer.class));
    assertEquals(List.of(new Order(2)), run.children(SHIP));
    assertEquals(List.of(), queue.jobs());
  }

  @Test
  void endsAnAttemptAsAWorkerWould() {
    assertEquals(
        "invalid_result", queue.run(SHIP, job -> null, new Order(1)).error().orElseThrow().code());
    assertComplains(
        "larger than", queue.run(SHIP, job -> "x".repeat(1 << 20), new Order(1))::result);
    var stopped =
        queue.run(
            SHIP,
            job -> {
              job.throwIfStopped();
              return "";
            },
            new Order(1),
            new RunOptions().withStopReason(StopReason.SHUTDOWN));
    assertEquals(Outcome.Kind.RELEASED, stopped.outcome());
  }

  @Test
  void doesNotDrainAFailureInSilence() {
    var start = queue.now();
    var id = queue.client().enqueue(SHIP, new Order(1), new JobOptions().withMaxAttempts(3)).id();
    assertComplains(
        "IOException: no van",
        () ->
            queue.drain(
                worker(
                    job -> {
                      throw new IOException("no van");
                    })));
    assertEquals(start.plusSeconds(2 + 4), queue.now());
    var failure =
        assertThrows(
            JobFailedException.class, () -> queue.client().result(SHIP, id, Duration.ZERO));
    assertEquals("Job " + id + " failed: no van", failure.getMessage());
  }

  @Test
  void givesUpOnAJobThatReleasesItselfForEver() {
    queue.client().enqueue(SHIP, new Order(1));
    assertComplains(
        "released itself",
        () ->
            queue.drain(
                worker(
                    job -> {
                      throw new ReleaseJob(Duration.ofDays(1));
                    })));
  }

  @Test
  void neverWaitsForAResultAndCancels() {
    var client = queue.client();
    var id = client.enqueue(SHIP, new Order(1)).id();
    var next = client.enqueue(SHIP, new Order(2), new JobOptions().withDependsOn(List.of(id))).id();
    assertThrows(JobUnfinishedException.class, () -> client.result(SHIP, id, Duration.ofDays(1)));
    assertEquals(JobState.CANCELLED, client.cancel(id).getState());
    assertEquals("dependency_failed", client.get(next).getErrors().get(0).getCode());
    assertEquals(List.of(), queue.drain(worker(job -> "")));
  }

  @Test
  void runsAReplacementAfterAHolderThatHasStarted() {
    var replace =
        new JobOptions().withUniqueKey("k").withOnDuplicate(JobOptions.OnDuplicate.REPLACE);
    queue.client().enqueue(SHIP, new Order(1), replace);
    var runs =
        queue.drain(
            worker(
                job -> {
                  if (job.payload().number() == 1) {
                    queue.client().enqueue(SHIP, new Order(2), replace);
                    queue.client().enqueue(SHIP, new Order(3), replace);
                  }
                  return "";
                }));
    assertEquals(
        List.of(new Order(1), new Order(3)),
        runs.stream().map(run -> run.job().payload(SHIP)).toList());
  }
}
