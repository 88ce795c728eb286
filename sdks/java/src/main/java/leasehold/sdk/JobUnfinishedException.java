package leasehold.sdk;

import leasehold.model.Job;

/** The awaited job had not finished when the time was up. It carries on. */
public final class JobUnfinishedException extends LeaseholdException {
  private static final long serialVersionUID = 1;

  private final transient Job job;

  public JobUnfinishedException(Job job) {
    super("Job " + job.getId() + " is still " + job.getState(), null);
    this.job = job;
  }

  public Job job() {
    return job;
  }
}
