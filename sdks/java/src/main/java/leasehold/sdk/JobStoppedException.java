package leasehold.sdk;

/** Ends a handler that has been told to stop. Let it pass, and the job is given up. */
public final class JobStoppedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final StopReason reason;

  public JobStoppedException(StopReason reason) {
    super("The handler was told to stop: " + reason);
    this.reason = reason;
  }

  public StopReason reason() {
    return reason;
  }
}
