package leasehold.sdk.internal.producer;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import leasehold.sdk.Enqueued;
import leasehold.sdk.JobRequest;
import leasehold.sdk.internal.http.Keys;
import leasehold.sdk.internal.json.Json;

/**
 * A job as it goes in a request.
 *
 * @param isKeyed it has an {@code idempotencyKey}, so no route can store it twice
 * @param hasOwnKey the caller gave it a key of either kind
 */
public record Draft(String json, boolean isKeyed, boolean hasOwnKey) {
  public static Draft of(JobRequest job) {
    var fields = options(job).put("queue", job.queue());
    fields.putRawValue("payload", Json.raw(job.payloadJson()));
    boolean isKeyed = fields.has("idempotencyKey");
    return new Draft(Json.write(fields), isKeyed, isKeyed || fields.has("uniqueKey"));
  }

  /** Every field but the queue and the payload. */
  public static ObjectNode options(JobRequest job) {
    var fields = job.options().toJson();
    job.type().ifPresent(type -> fields.put("type", type));
    return fields;
  }

  Draft keyed(Keys keys) {
    return isKeyed
        ? this
        : new Draft(
            "{\"idempotencyKey\":\"" + keys.next() + "\"," + json.substring(1), true, hasOwnKey);
  }

  /**
   * A repeat under a key that the SDK added calls the job a duplicate of itself, but it is none.
   */
  Enqueued answer(JsonNode stored) {
    return new Enqueued(
        stored.path("id").asText(), hasOwnKey && stored.path("duplicate").asBoolean());
  }
}
