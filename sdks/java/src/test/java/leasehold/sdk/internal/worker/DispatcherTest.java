package leasehold.sdk.internal.worker;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import leasehold.model.JobState;
import leasehold.sdk.Leasehold;
import leasehold.sdk.Task;
import leasehold.sdk.internal.Threads;
import leasehold.sdk.internal.handling.Binding;
import leasehold.sdk.internal.handling.Handlers;
import leasehold.sdk.internal.producer.HttpBackend;
import leasehold.sdk.internal.producer.Producer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

@EnabledIfEnvironmentVariable(named = "LEASEHOLD_URL", matches = ".+")
class DispatcherTest {
  /** Whether a whole worker claims ahead depends on its speed, so this test makes the claim. */
  @Test
  void handsBackAJobThatFindsNoSlot() throws InterruptedException {
    var client = (Producer) Leasehold.create();
    var task = Task.of("task", UUID.randomUUID().toString(), Integer.class);
    client.enqueueBulk(IntStream.range(0, 5).mapToObj(task::job).toList());
    var finish = new CountDownLatch(1);
    var binding =
        Binding.of(
            task,
            job -> {
              finish.await();
              return null;
            });
    var announced = new ConcurrentLinkedQueue<String>();
    var given = new Settings();
    given.concurrency = 4;
    given.onOutcome = (job, outcome) -> announced.add(job.id());
    var settings = given.resolved(List.of(task.queue()));
    var threads = new Threads("test");
    var log = new Log(null, threads);
    var link = new Link(((HttpBackend) client.backend()).service(), log);
    var slots = new Slots(settings);
    var handlers = new Handlers(Map.of(task.name(), binding), List.of());
    var dispatcher = new Dispatcher(settings, handlers, slots, link, log, threads, () -> {});
    try {
      var jobs = new Claims(settings, link, dispatcher.reports.completions).claimAndComplete(5, 0);
      var surplus = jobs.get(4).path("id").asText();
      dispatcher.accept(jobs);
      assertTimeoutPreemptively(
          Duration.ofSeconds(20),
          () -> {
            while (client.get(surplus).getState() != JobState.READY || !slots.isAllReported()) {
              Thread.yield();
            }
          });
      assertEquals(List.of(), List.copyOf(announced));
    } finally {
      dispatcher.close();
      finish.countDown();
    }
  }
}
