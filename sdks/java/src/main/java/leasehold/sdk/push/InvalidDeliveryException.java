package leasehold.sdk.push;

/** The request is not a job that the service has just signed with one of the secrets. */
public final class InvalidDeliveryException extends Exception {
  private static final long serialVersionUID = 1;

  InvalidDeliveryException(String message) {
    super(message);
  }
}
