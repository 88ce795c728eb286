package leasehold.sdk;

/** Does a job's work. What it returns is the job's result, and what it throws fails the attempt. */
@FunctionalInterface
public interface Handler<P, R> {
  R handle(WorkerJob<P> job) throws Exception;
}
