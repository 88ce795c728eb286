package leasehold.sdk;

/**
 * A worker's state, for a liveness probe.
 *
 * @param ok the worker runs, and stuck handlers hold less than half of its slots or capacity
 * @param running how many handlers are running, stuck ones included
 * @param stuck how many of them were told to stop, and did not
 * @param connected the service answered the latest call
 */
public record WorkerHealth(boolean ok, int running, int stuck, boolean connected) {}
