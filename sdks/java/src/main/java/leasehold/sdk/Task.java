package leasehold.sdk;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.type.TypeReference;
import leasehold.sdk.internal.json.Codec;

/**
 * A kind of job, declared once for both producers and workers. It is immutable.
 *
 * @param <P> the type of its payload
 * @param <R> the type of its result
 */
public final class Task<P, R> {
  private final String name;
  private final String queue;
  private final Codec<P> payload;
  private final Codec<R> result;
  private final JobOptions defaults;

  private Task(String name, String queue, Codec<P> payload, Codec<R> result, JobOptions defaults) {
    this.name = requireNonNull(name, "name");
    this.queue = requireNonNull(queue, "queue");
    this.payload = payload;
    this.result = result;
    this.defaults = requireNonNull(defaults, "defaults");
  }

  /** A task without a result. Its name is the {@code type} of its jobs. */
  public static <P> Task<P, Void> of(String name, String queue, Class<P> payload) {
    return new Task<>(name, queue, Codec.of(payload), Codec.of(Void.class), new JobOptions());
  }

  /** For a generic payload, such as {@code new TypeReference<List<Line>>() {}}. */
  public static <P> Task<P, Void> of(String name, String queue, TypeReference<P> payload) {
    return new Task<>(name, queue, Codec.of(payload), Codec.of(Void.class), new JobOptions());
  }

  public <T> Task<P, T> returning(Class<T> type) {
    return new Task<>(name, queue, payload, Codec.of(type), defaults);
  }

  public <T> Task<P, T> returning(TypeReference<T> type) {
    return new Task<>(name, queue, payload, Codec.of(type), defaults);
  }

  public Task<P, R> withDefaults(JobOptions options) {
    return new Task<>(name, queue, payload, result, options);
  }

  public String name() {
    return name;
  }

  public String queue() {
    return queue;
  }

  /**
   * A job of this task, to enqueue or to add as a child.
   *
   * @throws InvalidValueException if the payload does not fit
   */
  public JobRequest job(P value) {
    return new JobRequest(queue, name, value, payload.write(value, "payload"), defaults);
  }

  /** The options override the task's defaults, field by field. */
  public JobRequest job(P value, JobOptions options) {
    return job(value).withOptions(options);
  }

  /** Reads a payload of this task from its JSON. */
  public P readPayload(String json) {
    return payload.read(json, "payload");
  }

  /** Reads a result of this task from its JSON. */
  public R readResult(String json) {
    return result.read(json, "result");
  }

  /** Writes a result of this task as JSON. */
  public String writeResult(R value) {
    return result.write(value, "result");
  }

  @Override
  public String toString() {
    return name + " on " + queue;
  }
}
