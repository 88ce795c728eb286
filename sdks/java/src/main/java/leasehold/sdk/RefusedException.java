package leasehold.sdk;

import java.time.Duration;

/** The service refused. The message is its {@code detail}, which names the field and the cure. */
public final class RefusedException extends LeaseholdException {
  private static final long serialVersionUID = 1;

  private final int status;
  private final String code;
  private final Duration retryAfter;

  public RefusedException(int status, String code, String detail) {
    this(status, code, detail, Duration.ZERO);
  }

  public RefusedException(int status, String code, String detail, Duration retryAfter) {
    super(detail, null);
    this.status = status;
    this.code = code;
    this.retryAfter = retryAfter;
  }

  public int status() {
    return status;
  }

  /** The API's error code, or {@code unexpected_answer} if something else answered. */
  public String code() {
    return code;
  }

  /** How long the service asked to be left alone, or zero. */
  public Duration retryAfter() {
    return retryAfter;
  }

  @Override
  public String toString() {
    return getClass().getName() + ": " + status + " " + code + ": " + getMessage();
  }
}
