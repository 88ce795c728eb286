package leasehold.sdk;

import java.time.Duration;
import java.util.Optional;

/** Thrown by a handler to say how its job fails. */
public class FailJob extends RuntimeException {
  private static final long serialVersionUID = 1;

  private String code;
  private boolean isRetryable = true;
  private Duration retryAfter;

  public FailJob(String message) {
    super(message);
  }

  public FailJob(String message, Throwable cause) {
    super(message, cause);
  }

  /** Sets a short, stable name to count and filter failures by. */
  public final FailJob code(String code) {
    this.code = code;
    return this;
  }

  public final Optional<String> code() {
    return Optional.ofNullable(code);
  }

  /** Fails the job for good, whatever attempts it has left. */
  public final FailJob permanent() {
    isRetryable = false;
    return this;
  }

  public final boolean isRetryable() {
    return isRetryable;
  }

  /** Sets the wait before the next attempt, in place of the job's retry policy. */
  public final FailJob retryAfter(Duration retryAfter) {
    this.retryAfter = retryAfter;
    return this;
  }

  public final Optional<Duration> retryAfter() {
    return Optional.ofNullable(retryAfter);
  }
}
