package leasehold.sdk;

import java.util.List;

/**
 * Stores jobs. Each method throws {@link RefusedException} if the service refuses, {@link
 * NoAnswerException} if it does not answer, and {@link InvalidValueException}, before anything is
 * sent, for a payload that does not fit.
 */
public interface Enqueuer {
  Enqueued enqueue(JobRequest job);

  default <P> Enqueued enqueue(Task<P, ?> task, P payload) {
    return enqueue(task.job(payload));
  }

  default <P> Enqueued enqueue(Task<P, ?> task, P payload, JobOptions options) {
    return enqueue(task.job(payload, options));
  }

  /** Stores all of the jobs or none, and answers in their order. */
  List<Enqueued> enqueueBulk(List<JobRequest> jobs);
}
