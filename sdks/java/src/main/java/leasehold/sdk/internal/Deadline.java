package leasehold.sdk.internal;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** A moment on the monotonic clock. */
public record Deadline(long nanoTime) {
  /** As good as for ever, and short enough that sums of nanoseconds do not overflow. */
  public static final Duration FOREVER = Duration.ofDays(36_500);

  public static Deadline in(Duration time) {
    var bounded = time.compareTo(FOREVER) > 0 ? FOREVER : time;
    return new Deadline(System.nanoTime() + (time.isNegative() ? 0 : bounded.toNanos()));
  }

  /** Negative once it has passed. */
  public long nanosLeft() {
    return nanoTime - System.nanoTime();
  }

  public boolean hasPassed() {
    return nanosLeft() <= 0;
  }

  public Deadline orSooner(Deadline other) {
    return other.nanoTime - nanoTime < 0 ? other : this;
  }

  public void sleep() throws InterruptedException {
    NANOSECONDS.sleep(nanosLeft());
  }

  /** Waits on a monitor that the caller holds, until the condition holds or the time is up. */
  public void await(Object monitor, BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean() && !hasPassed()) {
      NANOSECONDS.timedWait(monitor, nanosLeft());
    }
  }
}
