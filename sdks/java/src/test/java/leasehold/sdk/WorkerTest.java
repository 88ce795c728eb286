package leasehold.sdk;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import leasehold.model.JobState;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

@EnabledIfEnvironmentVariable(named = "LEASEHOLD_URL", matches = ".+")
class WorkerTest {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Leasehold client = Leasehold.create();
  private final Task<Integer, Void> task =
      Task.of("task", UUID.randomUUID().toString(), Integer.class);
  private final CompletableFuture<String> started = new CompletableFuture<>();

  /** Runs until it is interrupted, and leaves the reason as its checkpoint. */
  private Void linger(WorkerJob<Integer> job) throws InterruptedException {
    started.complete(job.id());
    try {
      new CountDownLatch(1).await();
      return null;
    } finally {
      job.saveCheckpoint(job.stopReason().orElseThrow());
    }
  }

  @Test
  void tellsAHandlerWhyItWasInterrupted() {
    var id = client.enqueue(task, 1).id();
    try (var worker =
        Worker.builder().handle(task, this::linger).heartbeat(Duration.ofMillis(50)).build()) {
      worker.start();
      client.cancel(started.join());
      assertEquals("CANCELLED", client.await(id, PATIENCE).getCheckpoint());
    }
  }

  @Test
  void letsASecondStopShortenTheGrace() {
    var id = client.enqueue(task, 1).id();
    var worker = Worker.builder().handle(task, this::linger).build();
    assertFalse(worker.health().ok());
    worker.start();
    started.join();
    worker.stop(Duration.ofDays(1));
    assertEquals(new WorkerHealth(true, 1, 0, true), worker.health());
    worker.stop(Duration.ZERO);
    worker.stopped().join();

    assertEquals("SHUTDOWN", client.get(id).getCheckpoint());
    assertEquals(JobState.READY, client.get(id).getState());
    assertFalse(worker.health().ok());
    assertThrows(IllegalStateException.class, worker::start);
  }

  @Test
  void canBeClosedByItsOwnHandler() {
    var id = client.enqueue(task, 1).id();
    var self = new CompletableFuture<Worker>();
    self.complete(
        Worker.builder()
            .grace(Duration.ofDays(1))
            .handle(
                task,
                job -> {
                  self.get().close();
                  return null;
                })
            .build());
    self.join().run();
    assertEquals(JobState.COMPLETED, client.get(id).getState());
  }

  @Test
  void worksOnWithALoggerThatNeverReturns() {
    var logger =
        (System.Logger)
            Proxy.newProxyInstance(
                null,
                new Class<?>[] {System.Logger.class},
                (proxy, method, arguments) -> new CompletableFuture<>().join());
    var id =
        client
            .enqueue(task, 1, new JobOptions().withRetryBase(Duration.ZERO).withMaxAttempts(3))
            .id();
    try (var worker =
        Worker.builder()
            .logger(logger)
            .handle(
                task,
                job -> {
                  throw new FailJob("logged");
                })
            .build()) {
      worker.start();
      assertEquals(3, client.await(id, PATIENCE).getErrors().size());
    }
  }

  @Test
  void tellsAnApplicationOfARefusal() {
    var worker = Worker.builder().handle(task, this::linger).queues("no spaces").build().start();
    assertInstanceOf(
        RefusedException.class,
        assertThrows(CompletionException.class, worker.stopped()::join).getCause());
    assertFalse(worker.health().ok());
  }

  @Test
  void refusesSettingsThatCannotWork() throws IOException {
    Supplier<WorkerBuilder> builder = () -> Worker.builder().handle(task, this::linger);
    assertThrows(IllegalArgumentException.class, Worker.builder().queues("q")::build);
    assertThrows(IllegalArgumentException.class, Worker.builder().handleOthers(job -> null)::build);
    assertThrows(IllegalArgumentException.class, () -> builder.get().handle("task", job -> null));
    assertThrows(IllegalArgumentException.class, () -> builder.get().concurrency(0));
    assertThrows(IllegalArgumentException.class, builder.get().capacity(5).prefetch(1)::build);
    try (var taken = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      var worker = builder.get().healthHost("127.0.0.1").healthPort(taken.getLocalPort()).build();
      assertTrue(
          assertThrows(UncheckedIOException.class, worker::start)
              .getMessage()
              .contains("port " + taken.getLocalPort()));
    }
  }
}
