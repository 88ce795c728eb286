package leasehold.sdk.testing;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import leasehold.model.JobState;
import leasehold.sdk.Failure;
import leasehold.sdk.JobRequest;
import leasehold.sdk.internal.json.Json;
import leasehold.sdk.internal.producer.Draft;

/** A job's row in the store. */
final class StoredJob {
  private static final int DEFAULT_ATTEMPTS = 20;

  final String id;
  final String queue;

  /** Every field that was given, but the queue and the payload. */
  final ObjectNode options;

  final List<Failure> errors = new ArrayList<>();
  final List<StoredJob> dependencies = new ArrayList<>();
  final List<StoredJob> dependants = new ArrayList<>();
  final List<StoredJob> children = new ArrayList<>();
  StoredJob parent;

  /** The holder of its unique key that it follows, however that one ends. */
  StoredJob predecessor;

  JobState state = JobState.WAITING;
  String payload;
  String result = "null";
  String progress = "null";
  String checkpoint = "null";
  Instant runAt;

  /** Its place among the jobs that became ready at the same time. */
  long place;

  int attempt;

  /** Attempts from before a replacement, which no longer count against it. */
  int forgiven;

  boolean hasStarted;
  boolean isCancelRequested;

  StoredJob(String id, JobRequest job, Instant now) {
    this.id = id;
    queue = job.queue();
    options = JsonNodeFactory.instance.objectNode();
    take(Draft.options(job), job, now);
  }

  /** Priority and time start over, dependencies and identity stay, and the rest is as given. */
  void replaceWith(JobRequest job, Instant now) {
    options.remove(List.of("priority", "runAt", "delaySeconds"));
    take(
        Draft.options(job).remove(List.of("dependsOn", "dependsOnRefs", "ref", "idempotencyKey")),
        job,
        now);
    forgiven = attempt;
    progress = "null";
    checkpoint = "null";
  }

  private void take(ObjectNode given, JobRequest job, Instant now) {
    options.setAll(given);
    payload = job.payloadJson();
    runAt =
        given.has("runAt")
            ? Rules.time(given.get("runAt"))
            : now.plus(Json.duration(given.path("delaySeconds").asDouble()));
  }

  String option(String name) {
    return options.path(name).textValue();
  }

  int priority() {
    return options.path("priority").asInt();
  }

  int maxAttempts() {
    return forgiven + options.path("maxAttempts").asInt(DEFAULT_ATTEMPTS);
  }

  boolean isFinished() {
    return state == JobState.COMPLETED || state == JobState.FAILED || state == JobState.CANCELLED;
  }

  /** It is running, or waits for its children. */
  boolean isUnderWay() {
    return state == JobState.RUNNING || !children.isEmpty();
  }

  Duration retryDelay() {
    var retry = options.path("retry");
    int failures = attempt - forgiven;
    double factor =
        switch (retry.path("strategy").asText()) {
          case "fixed" -> 1;
          case "linear" -> failures;
          default -> Math.pow(2, Math.min(failures - 1, 100));
        };
    return Json.duration(
        Math.min(
            retry.path("baseSeconds").asDouble(2) * factor,
            retry.path("maxSeconds").asDouble(3600)));
  }

  /** As the service would answer for it, with the users' JSON as text. */
  ObjectNode answer(Instant now) {
    var answer =
        options.deepCopy().put("id", id).put("queue", queue).put("state", state.getValue());
    answer.put("attempt", attempt).put("maxAttempts", maxAttempts()).put("priority", priority());
    answer
        .put("payload", payload)
        .put("result", result)
        .put("progress", progress)
        .put("checkpoint", checkpoint);
    answer
        .put("runAt", runAt.toString())
        .put("cancelRequested", isCancelRequested)
        .put("parentId", parent == null ? null : parent.id);
    if (options.has("timeoutSeconds")) {
      answer.put(
          "timeoutAt",
          now.plus(Json.duration(options.get("timeoutSeconds").asDouble())).toString());
    }
    var recorded = answer.putArray("errors");
    errors.forEach(
        error ->
            recorded.add(
                Json.object(
                    "message", error.message(), "code", error.code(), "stack", error.stack())));
    return answer;
  }

  TestJob snapshot() {
    return new TestJob(
        id,
        queue,
        Optional.ofNullable(option("type")),
        payload,
        options.deepCopy(),
        state,
        attempt,
        runAt,
        Optional.ofNullable(parent).map(job -> job.id),
        result,
        progress,
        checkpoint,
        List.copyOf(errors));
  }
}
