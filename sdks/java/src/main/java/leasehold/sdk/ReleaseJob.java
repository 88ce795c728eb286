package leasehold.sdk;

import java.time.Duration;
import java.util.Optional;

/** Thrown by a handler to hand its job back without spending an attempt. */
public final class ReleaseJob extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** What else waits out the delay, as after an upstream's 429. */
  public enum Hold {
    GROUP,
    QUEUE
  }

  private final Duration delay;
  private final Hold hold;

  public ReleaseJob() {
    this(null, null);
  }

  public ReleaseJob(Duration delay) {
    this(delay, null);
  }

  public ReleaseJob(Duration delay, Hold hold) {
    super("The job was handed back");
    this.delay = delay;
    this.hold = hold;
  }

  public Optional<Duration> delay() {
    return Optional.ofNullable(delay);
  }

  public Optional<Hold> hold() {
    return Optional.ofNullable(hold);
  }
}
