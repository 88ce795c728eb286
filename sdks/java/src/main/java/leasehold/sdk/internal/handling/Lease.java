package leasehold.sdk.internal.handling;

import java.util.Optional;
import leasehold.sdk.StopReason;

/** What a running handler needs of whoever holds its job: a worker, or a test's queue. */
public interface Lease {
  Claimed job();

  Optional<StopReason> stopReason();

  boolean isWorkerStopping();

  void progress(String json);

  /** Returns once it is stored. */
  void checkpoint(String json);
}
