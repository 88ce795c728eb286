package leasehold.sdk;

/** Why a handler's thread was interrupted. */
public enum StopReason {
  CANCELLED,
  /** The attempt timed out, or its lease ran out. Another worker may have the job by now. */
  LEASE_LOST,
  /** The worker is stopping, and the grace period is over. */
  SHUTDOWN
}
