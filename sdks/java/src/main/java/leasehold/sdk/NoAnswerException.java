package leasehold.sdk;

/** No answer came, or the calling thread was interrupted and still has its interrupt flag set. */
public final class NoAnswerException extends LeaseholdException {
  private static final long serialVersionUID = 1;

  private final boolean mayHaveArrived;

  public NoAnswerException(String message, boolean mayHaveArrived, Throwable cause) {
    super(message, cause);
    this.mayHaveArrived = mayHaveArrived;
  }

  /** False only if the call certainly had no effect. Otherwise a job may have been stored. */
  public boolean mayHaveArrived() {
    return mayHaveArrived;
  }
}
