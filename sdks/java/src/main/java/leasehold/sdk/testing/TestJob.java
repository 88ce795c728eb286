package leasehold.sdk.testing;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import leasehold.model.JobState;
import leasehold.sdk.Failure;
import leasehold.sdk.Task;

/**
 * A job of a {@link TestQueue} at one moment. What it does not have is the JSON text {@code null}.
 *
 * @param options those that it was enqueued with, by their names in the HTTP API
 */
public record TestJob(
    String id,
    String queue,
    Optional<String> type,
    String payloadJson,
    JsonNode options,
    JobState state,
    int attempt,
    Instant runAt,
    Optional<String> parentId,
    String resultJson,
    String progressJson,
    String checkpointJson,
    List<Failure> errors) {

  public boolean is(Task<?, ?> task) {
    return type.equals(Optional.of(task.name()));
  }

  public <P> P payload(Task<P, ?> task) {
    return task.readPayload(payloadJson);
  }

  public <R> R result(Task<?, R> task) {
    return task.readResult(resultJson);
  }

  @Override
  public String toString() {
    return String.format(
        "job %s (%s on %s with %.500s)", id, type.orElse("no type"), queue, payloadJson);
  }
}
