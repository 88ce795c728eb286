package leasehold.sdk;

/** An error as it is recorded on a job. The code and the stack may be null. */
public record Failure(String message, String code, String stack) {}
