package leasehold.sdk;

/** What every failure of a call to Leasehold extends. */
public class LeaseholdException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public LeaseholdException(String message, Throwable cause) {
    super(message, cause);
  }
}
