package leasehold.sdk.internal.worker;

import java.util.Optional;
import leasehold.sdk.StopReason;
import leasehold.sdk.internal.handling.Claimed;
import leasehold.sdk.internal.handling.Lease;

/** A handler's way to the worker that holds its job. */
record HeldLease(Attempt attempt, Heartbeats heartbeats, Slots slots) implements Lease {
  @Override
  public Claimed job() {
    return attempt.job;
  }

  @Override
  public Optional<StopReason> stopReason() {
    return attempt.stopReason();
  }

  @Override
  public boolean isWorkerStopping() {
    return slots.isClosed();
  }

  @Override
  public void progress(String json) {
    heartbeats.progress(attempt, json);
  }

  @Override
  public void checkpoint(String json) {
    heartbeats.checkpoint(attempt, json);
  }
}
