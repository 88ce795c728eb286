package leasehold.sdk;

/**
 * The answer to an enqueue.
 *
 * @param duplicate the job's key was taken, and {@code id} is that of the job which holds it
 */
public record Enqueued(String id, boolean duplicate) {}
