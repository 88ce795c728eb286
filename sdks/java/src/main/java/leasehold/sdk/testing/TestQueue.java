package leasehold.sdk.testing;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import leasehold.model.JobState;
import leasehold.sdk.Handler;
import leasehold.sdk.Leasehold;
import leasehold.sdk.Middleware;
import leasehold.sdk.Outcome;
import leasehold.sdk.StopReason;
import leasehold.sdk.Task;
import leasehold.sdk.Worker;
import leasehold.sdk.internal.handling.Claimed;
import leasehold.sdk.internal.json.Codec;
import leasehold.sdk.internal.json.Json;
import leasehold.sdk.internal.producer.Producer;
import leasehold.sdk.internal.worker.Lifecycle;

/**
 * A queue in memory, for tests that need no server and never wait. It keeps the service's rules for
 * order, retries, keys, dependencies and children, but not its groups, limits or queue settings.
 */
public final class TestQueue {
  /** Far beyond any real test, and soon reached by jobs that never come to an end. */
  private static final int MOST_RUNS = 100_000;

  private static final int MOST_RELEASES = 1000;

  private final Store store = new Store();
  private final Leasehold client;

  /**
   * The middleware is that of {@link #client}, of {@link #run}, and of workers built on the client.
   */
  public TestQueue(Middleware... middleware) {
    client = new Producer(new MemoryBackend(store), List.of(middleware));
  }

  /** A producer to give the application. It accepts a transaction and does not use it. */
  public Leasehold client() {
    return client;
  }

  /** Every stored job as it is now, children included, oldest first. */
  public List<TestJob> jobs() {
    return store.snapshots();
  }

  public TestJob job(String id) {
    return store.snapshot(id);
  }

  /** The payloads of the task's jobs, read back from their JSON, oldest first. */
  public <P> List<P> enqueued(Task<P, ?> task) {
    return jobs().stream().filter(job -> job.is(task)).map(job -> job.payload(task)).toList();
  }

  /** Gives the first job of the task with this payload, or throws an {@link AssertionError}. */
  public <P> TestJob assertEnqueued(Task<P, ?> task, P payload) {
    var wanted = task.job(payload);
    var json = Json.tree(wanted.payloadJson());
    return jobs().stream()
        .filter(job -> job.is(task) && Json.tree(job.payloadJson()).equals(json))
        .findFirst()
        .orElseThrow(() -> new AssertionError("Expected " + wanted + ", but " + listing(jobs())));
  }

  public void assertNotEnqueued(Task<?, ?> task) {
    var found = jobs().stream().filter(job -> job.is(task)).toList();
    if (!found.isEmpty()) {
      throw new AssertionError("Expected no " + task + ", but " + listing(found));
    }
  }

  /** Runs one attempt as a worker would. Neither the job nor its children are stored. */
  public <P, R> TestRun<R> run(Task<P, R> task, Handler<P, R> handler, P payload) {
    return run(task, handler, payload, new RunOptions());
  }

  public <P, R> TestRun<R> run(
      Task<P, R> task, Handler<P, R> handler, P payload, RunOptions options) {
    var worker = (Lifecycle) Worker.builder().client(client).handle(task, handler).build();
    var scratch = new Store();
    var id = scratch.enqueue(List.of(task.job(payload, options.job()))).get(0).id();
    var job =
        scratch.startAt(id, options.attempt(), Codec.ANY.write(options.checkpoint(), "checkpoint"));
    return attempt(worker, scratch, job, options.stopReason(), task::readResult);
  }

  /**
   * Runs the jobs of the worker's queues one at a time until none is left, skipping over delays.
   * The worker is not started: only its handlers, middleware and queues are used.
   *
   * @return the attempts, in order
   * @throws AssertionError if a job failed for good, or if the jobs never come to an end
   */
  public List<TestRun<JsonNode>> drain(Worker worker) {
    var before = failed().stream().map(TestJob::id).collect(Collectors.toSet());
    var runs = drainAllowingFailures(worker);
    var failed = failed().stream().filter(job -> !before.contains(job.id())).toList();
    if (!failed.isEmpty()) {

      throw new AssertionError(
          "Jobs failed for good:\n"
              + failed.stream().map(TestQueue::describeFailure).collect(Collectors.joining("\n")));
    }
    return runs;
  }

  public List<TestRun<JsonNode>> drainAllowingFailures(Worker worker) {
    if (!(worker instanceof Lifecycle built)) {
      throw new IllegalArgumentException("The worker must come from Worker.builder()");
    }
    var runs = new ArrayList<TestRun<JsonNode>>();
    var releases = new HashMap<String, Integer>();
    for (var job = store.startNext(built.queues());
        job != null;
        job = store.startNext(built.queues())) {
      var run = attempt(built, store, job, null, Json::tree);
      runs.add(run);
      if (run.outcome() == Outcome.Kind.RELEASED
          && releases.merge(job.id(), 1, Integer::sum) >= MOST_RELEASES) {
        throw new AssertionError(run.job() + " has released itself " + MOST_RELEASES + " times");
      }
      if (runs.size() >= MOST_RUNS) {
        throw new AssertionError(
            "Jobs keep coming after " + MOST_RUNS + " runs, such as " + run.job());
      }
    }
    return runs;
  }

  /** The virtual clock. It starts at the real time, and only a drain moves it. */
  public Instant now() {
    return store.now();
  }

  private static <R> TestRun<R> attempt(
      Lifecycle worker,
      Store store,
      Claimed job,
      StopReason stopReason,
      Function<String, R> readResult) {
    var lease = new MemoryLease(job, store, stopReason);
    boolean wasInterrupted = Thread.interrupted();
    var ending = store.end(job.id(), worker.handlers().run(lease));
    // As in a worker, a flag that the handler left set goes no further.
    Thread.interrupted();
    if (wasInterrupted) {
      Thread.currentThread().interrupt();
    }
    return new TestRun<>(store.snapshot(job.id()), job.attempt(), ending, readResult);
  }

  private List<TestJob> failed() {
    return jobs().stream().filter(job -> job.state() == JobState.FAILED).toList();
  }

  private static String describeFailure(TestJob job) {
    var error = job.errors().get(job.errors().size() - 1);
    return job + ": " + requireNonNullElse(error.stack(), error.message());
  }

  private static String listing(List<TestJob> jobs) {
    return jobs.isEmpty()
        ? "nothing was enqueued"
        : jobs.stream()
            .map(job -> "\n  " + job)
            .collect(Collectors.joining("", "these were enqueued:", ""));
  }
}
