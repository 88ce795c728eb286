package leasehold.sdk.internal.handling;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import leasehold.sdk.internal.json.Answers;
import leasehold.sdk.internal.json.Json;

/** A job as a claim gives it, with the users' JSON still unread. */
public record Claimed(
    String id,
    String queue,
    Optional<String> type,
    String payloadJson,
    Optional<String> group,
    long cost,
    int attempt,
    int maxAttempts,
    String checkpointJson,
    Map<String, String> metadata,
    Optional<Instant> timeoutAt) {

  public static Claimed of(JsonNode job) {
    return new Claimed(
        job.path("id").asText(),
        job.path("queue").asText(),
        text(job, "type"),
        Answers.json(job, "payload"),
        text(job, "group"),
        job.path("cost").asLong(1),
        job.path("attempt").asInt(),
        job.path("maxAttempts").asInt(),
        Answers.json(job, "checkpoint"),
        Json.strings(job.path("metadata")),
        text(job, "timeoutAt").map(Instant::parse));
  }

  private static Optional<String> text(JsonNode job, String field) {
    return Optional.ofNullable(job.path(field).textValue());
  }
}
