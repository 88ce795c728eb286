package leasehold.sdk;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import leasehold.sdk.internal.json.Codec;

/**
 * A job to enqueue. It is immutable: the payload is written as JSON when the request is made, so
 * later changes to that object are not sent.
 */
public final class JobRequest {
  private final String queue;
  private final String type;
  private final Object payload;
  private final String payloadJson;
  private final JobOptions options;

  JobRequest(String queue, String type, Object payload, String payloadJson, JobOptions options) {
    this.queue = requireNonNull(queue, "queue");
    this.type = type;
    this.payload = payload;
    this.payloadJson = payloadJson;
    this.options = options;
  }

  /** A job without a task. The type and the payload may be null. */
  public static JobRequest of(String queue, String type, Object payload) {
    return new JobRequest(queue, type, null, null, new JobOptions()).withPayload(payload);
  }

  public String queue() {
    return queue;
  }

  public Optional<String> type() {
    return Optional.ofNullable(type);
  }

  public Object payload() {
    return payload;
  }

  public String payloadJson() {
    return payloadJson;
  }

  public JobOptions options() {
    return options;
  }

  public JobRequest withQueue(String name) {
    return new JobRequest(name, type, payload, payloadJson, options);
  }

  public JobRequest withType(String name) {
    return new JobRequest(queue, name, payload, payloadJson, options);
  }

  /** The new payload may be of any type, whichever task the job came from. */
  public JobRequest withPayload(Object value) {
    return new JobRequest(queue, type, value, Codec.ANY.write(value, "payload"), options);
  }

  /** Overrides the options that are given, and keeps the others. */
  public JobRequest withOptions(JobOptions overrides) {
    return new JobRequest(queue, type, payload, payloadJson, options.overriddenBy(overrides));
  }

  @Override
  public String toString() {
    return (type == null ? "a job" : type) + " on " + queue + " with " + payloadJson;
  }
}
