package leasehold.sdk;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import leasehold.model.JobState;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

@EnabledIfEnvironmentVariable(named = "LEASEHOLD_URL", matches = ".+")
class ProducerTest {
  private final Leasehold client = Leasehold.create();
  private final Task<Integer, Void> task =
      Task.of("task", UUID.randomUUID().toString(), Integer.class);

  @Test
  void answersEachOfManyAsynchronousCalls() {
    var answers =
        IntStream.range(0, 1200).mapToObj(number -> client.enqueueAsync(task.job(number))).toList();
    assertEquals(1200, answers.stream().map(CompletableFuture::join).distinct().count());
    assertEquals(1100, client.get(answers.get(1100).join().id()).getPayload());
  }

  @Test
  void isNotHeldUpByACallbackThatBlocks() {
    var gate = new CompletableFuture<Void>();
    var caller = Thread.currentThread();
    // A callback that is added after the answer has come runs on the caller's thread.
    var blocked =
        IntStream.range(0, 20)
            .mapToObj(
                number ->
                    client
                        .enqueueAsync(task.job(number))
                        .thenRun(
                            () -> {
                              if (Thread.currentThread() != caller) {
                                gate.join();
                              }
                            }))
            .toList();
    var last = client.enqueue(task, 20);
    gate.complete(null);
    blocked.forEach(CompletableFuture::join);
    assertEquals(20, client.get(last.id()).getPayload());
  }

  @Test
  void getsAwaitsAndCancels() {
    var id = client.enqueue(task, 1, new JobOptions().withMetadata(Map.of("payload", "text"))).id();
    assertEquals(Map.of("payload", "text"), client.get(id).getMetadata());
    assertThrows(JobUnfinishedException.class, () -> client.await(id, Duration.ofMillis(1)));
    assertEquals(JobState.CANCELLED, client.cancel(id).getState());
    assertThrows(
        JobFailedException.class,
        () -> client.result(task, id, Duration.ofSeconds(Long.MAX_VALUE)));
    assertEquals(404, assertThrows(RefusedException.class, () -> client.get("a b/../?")).status());
  }

  @Test
  void stopsWaitingAtAnInterruptAndKeepsTheFlag() {
    var id = client.enqueue(task, 1).id();
    Thread.currentThread().interrupt();
    assertThrows(NoAnswerException.class, () -> client.await(id, Duration.ofDays(1)));
    assertTrue(Thread.interrupted());
  }

  @Test
  void refusesAUrlOrKeyThatCannotWork() {
    assertThrows(IllegalArgumentException.class, Leasehold.builder().url("localhost:8080")::build);
    assertThrows(IllegalArgumentException.class, Leasehold.builder().key("two\nlines")::build);
  }
}
