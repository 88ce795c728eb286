package leasehold.sdk;

import leasehold.model.Job;
import leasehold.model.JobState;

/** The awaited job failed for good, or was cancelled. */
public final class JobFailedException extends LeaseholdException {
  private static final long serialVersionUID = 1;

  private final transient Job job;

  public JobFailedException(Job job) {
    super("Job " + job.getId() + " " + howItEnded(job), null);
    this.job = job;
  }

  public Job job() {
    return job;
  }

  private static String howItEnded(Job job) {
    if (job.getState() == JobState.CANCELLED) {
      return "was cancelled";
    }
    var errors = job.getErrors();
    return errors == null || errors.isEmpty()
        ? "failed: a child or a dependency did not complete"
        : "failed: " + errors.get(errors.size() - 1).getMessage();
  }
}
