package leasehold.sdk.internal.worker;

import java.time.Duration;
import java.util.OptionalLong;

/**
 * Judges how many jobs to claim ahead, for the slots that will come free while claims are on their
 * way. A lap is the time in which as many jobs end as there are slots. {@link Slots} guards it.
 */
final class Pace {
  /** With slower laps, waiting for a claim costs too little to be worth leasing early. */
  private static final Duration LONGEST_LAP = Duration.ofMillis(200);

  /** A job that has waited for two such laps shows that the laps have become too slow. */
  static final Duration LONGEST_WAIT = LONGEST_LAP.multipliedBy(2);

  /** A slot may sit out the claim in flight and then its own. The third is for bunched endings. */
  private static final int CLAIMS_COVERED = 3;

  private static final int LEAST_SLOTS = 4;

  /** Claims this large are as quick for each job as any, so more would only be leased longer. */
  private static final int MOST_AHEAD = 500;

  /** How far one claim moves the average. */
  private static final double CLAIM_WEIGHT = 0.2;

  final boolean mayClaimAhead;
  private final int slots;
  private boolean hasBacklog;
  private double claimNanos;
  private long lapNanos = Long.MAX_VALUE;
  private long lapStart = System.nanoTime();
  private int endedInLap;

  Pace(Settings settings) {
    slots = settings.concurrency;
    mayClaimAhead = settings.fetchesFreely() && settings.prefetch == null && slots >= LEAST_SLOTS;
  }

  int ahead() {
    // The lap under way counts once it is the slower, so jobs that turn long are noticed early.
    long lap = Math.max(lapNanos, System.nanoTime() - lapStart);
    if (!mayClaimAhead || !hasBacklog || lap >= LONGEST_LAP.toNanos()) {
      return 0;
    }
    return (int)
        Math.min(Math.ceil(claimNanos * CLAIMS_COVERED * slots / lap), Math.min(slots, MOST_AHEAD));
  }

  void jobEnded() {
    if (++endedInLap == slots) {
      long now = System.nanoTime();
      lapNanos = now - lapStart;
      lapStart = now;
      endedInLap = 0;
    }
  }

  /** The time is left out for a long poll, and capped for a claim that sat out an outage. */
  void answered(boolean isFull, OptionalLong tookNanos) {
    hasBacklog = isFull;
    tookNanos.ifPresent(
        took ->
            claimNanos +=
                (Math.min(took, LONGEST_LAP.toNanos()) - claimNanos)
                    * (claimNanos == 0 ? 1 : CLAIM_WEIGHT));
  }
}
