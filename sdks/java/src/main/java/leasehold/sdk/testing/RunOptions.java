package leasehold.sdk.testing;

import leasehold.sdk.JobOptions;
import leasehold.sdk.StopReason;
import leasehold.sdk.internal.Checks;

/** How the attempt of {@link TestQueue#run} begins. Each {@code with} method gives a copy. */
public record RunOptions(int attempt, Object checkpoint, StopReason stopReason, JobOptions job) {
  public RunOptions {
    Checks.atLeast("attempt", attempt, 1);
  }

  /** The first attempt of a job with its task's defaults. */
  public RunOptions() {
    this(1, null, null, new JobOptions());
  }

  public RunOptions withAttempt(int number) {
    return new RunOptions(number, checkpoint, stopReason, job);
  }

  public RunOptions withCheckpoint(Object value) {
    return new RunOptions(attempt, value, stopReason, job);
  }

  /** The handler finds that it has been told to stop. Its thread is not interrupted. */
  public RunOptions withStopReason(StopReason reason) {
    return new RunOptions(attempt, checkpoint, reason, job);
  }

  public RunOptions withJob(JobOptions options) {
    return new RunOptions(attempt, checkpoint, stopReason, options);
  }
}
