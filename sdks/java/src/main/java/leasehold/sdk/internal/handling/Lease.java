package leasehold.sdk.internal.handling;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import leasehold.sdk.JobResult;
import leasehold.sdk.StopReason;
import leasehold.sdk.internal.batches.Batching;
import leasehold.sdk.internal.batches.Member;
import leasehold.sdk.internal.logs.Line;
import leasehold.sdk.internal.steps.NewStep;
import leasehold.sdk.internal.steps.Recorded;
import leasehold.sdk.internal.steps.Wait;

/** What a running handler needs of whoever holds its job: a worker, a receiver or a test. */
public interface Lease {
  Claimed job();

  Optional<StopReason> stopReason();

  boolean isWorkerStopping();

  /** Throws for a pushed job, which has no lease to store what is wanted under. */
  default void require(String wanted) {}

  void progress(String json);

  /** Returns once it is stored. */
  void checkpoint(String json);

  void log(Line line);

  /** Discards the lines that have not been sent. */
  void forgetLog();

  /** By the service's clock. */
  Instant now();

  /** Gives the step as it is stored, which is an earlier one of its name if there is one. */
  Recorded record(NewStep step);

  /** Gives what ended the wait, or nothing if it has begun and so the lease has ended. */
  Optional<Recorded> suspend(Wait wait);

  List<JobResult> inputs();

  /** Puts the job in a batch, and returns once it has its outcome. */
  void gather(Batching<?, ?> handler, Member member);

  /** Logs the rest of a sentence that begins with the job. */
  void warn(String complaint);
}
