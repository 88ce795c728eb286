package leasehold.sdk.internal.http;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import leasehold.sdk.LeaseholdException;
import leasehold.sdk.NoAnswerException;
import leasehold.sdk.RefusedException;
import leasehold.sdk.internal.Deadline;

/** One call's tries: how long to wait between them, and when to give up. */
public final class Retries {
  /** One try. */
  @FunctionalInterface
  public interface Try<T> {
    T run() throws InterruptedException;
  }

  private final Duration budget;
  private Deadline deadline;
  private int failures;
  private LeaseholdException doubt;

  /** The budget counts from the first failure. */
  public Retries(Duration budget) {
    this.budget = budget;
  }

  /** For a part of the call that goes on alone, and knows that nothing has been stored so far. */
  public Retries remaining() {
    var rest = new Retries(budget);
    rest.deadline = deadline == null ? Deadline.in(budget) : deadline;
    return rest;
  }

  /** Repeats a call that is safe to repeat. */
  public <T> T repeat(Try<T> call) throws InterruptedException {
    while (true) {
      try {
        return call.run();
      } catch (LeaseholdException failure) {
        if (!Refusals.isTransient(failure)) {
          throw failure;
        }
        pauseAfter(failure);
      }
    }
  }

  /** Whether a failed try may have taken effect all the same. */
  public boolean isInDoubt() {
    return doubt != null;
  }

  /** Waits until the next try is due, or throws if there is no time for one. */
  public void pauseAfter(LeaseholdException failure) throws InterruptedException {
    if (Refusals.mayHaveActed(failure)) {
      doubt = failure;
    }
    pause(failure);
  }

  /** The same, after an answer which says that nothing was stored by any try so far. */
  public void pauseAfterRefusal(RefusedException refusal) throws InterruptedException {
    doubt = null;
    pause(refusal);
  }

  private void pause(LeaseholdException failure) throws InterruptedException {
    if (deadline == null) {
      deadline = Deadline.in(budget);
    }
    var pause = backoff(++failures);
    if (failure instanceof RefusedException refusal && refusal.retryAfter().compareTo(pause) > 0) {
      pause = refusal.retryAfter();
    }
    if (pause.toNanos() > deadline.nanosLeft()) {
      throw lastWord(failure);
    }
    Deadline.in(pause).sleep();
  }

  /** A later 429 or a refused connection must not hide that a job may exist. */
  private LeaseholdException lastWord(LeaseholdException failure) {
    if (doubt != null && failure instanceof NoAnswerException) {
      return new NoAnswerException(failure.getMessage(), true, failure.getCause());
    }
    return doubt == null ? failure : doubt;
  }

  /** From 100 ms to 2 s, well inside the ten seconds that leases get after an outage. */
  public static Duration backoff(int failures) {
    long millis = Math.min(100L << Math.min(failures - 1, 5), 2000);
    return Duration.ofMillis(ThreadLocalRandom.current().nextLong(millis / 2, millis + 1));
  }
}
