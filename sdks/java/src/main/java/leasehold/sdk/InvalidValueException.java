package leasehold.sdk;

/** A payload, result or checkpoint does not fit its type, or cannot be written as JSON. */
public final class InvalidValueException extends LeaseholdException {
  private static final long serialVersionUID = 1;

  public InvalidValueException(String message, Throwable cause) {
    super(message, cause);
  }
}
