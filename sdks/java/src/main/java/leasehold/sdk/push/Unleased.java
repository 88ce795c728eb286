package leasehold.sdk.push;

import java.lang.System.Logger.Level;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import leasehold.sdk.FailJob;
import leasehold.sdk.JobResult;
import leasehold.sdk.StopReason;
import leasehold.sdk.internal.batches.Batching;
import leasehold.sdk.internal.batches.Member;
import leasehold.sdk.internal.handling.Claimed;
import leasehold.sdk.internal.handling.Lease;
import leasehold.sdk.internal.logs.Line;
import leasehold.sdk.internal.steps.NewStep;
import leasehold.sdk.internal.steps.Recorded;
import leasehold.sdk.internal.steps.Wait;
import leasehold.sdk.internal.worker.Log;

/**
 * What a pushed job has in place of a lease. Only its answer goes back to the service, so progress
 * is dropped and the log is the process's own. It is made on the thread that runs the handler.
 */
final class Unleased implements Lease {
  private final Claimed job;
  private final System.Logger logger;
  private Thread handlerThread = Thread.currentThread();
  private volatile boolean isStopped;

  Unleased(Claimed job, System.Logger logger) {
    this.job = job;
    this.logger = logger;
  }

  synchronized void stop() {
    if (handlerThread != null && !isStopped) {
      isStopped = true;
      handlerThread.interrupt();
    }
  }

  /** The thread is the server's, which must not get an interrupt that was for the handler. */
  synchronized void close() {
    handlerThread = null;
    Thread.interrupted();
  }

  @Override
  public Claimed job() {
    return job;
  }

  @Override
  public Optional<StopReason> stopReason() {
    return isStopped ? Optional.of(StopReason.LEASE_LOST) : Optional.empty();
  }

  @Override
  public boolean isWorkerStopping() {
    return false;
  }

  @Override
  public void require(String wanted) {
    throw noLease(wanted);
  }

  @Override
  public void progress(String json) {}

  @Override
  public void checkpoint(String json) {
    throw noLease("checkpoint");
  }

  @Override
  public void log(Line line) {
    var level =
        switch (line.level()) {
          case "debug" -> Level.DEBUG;
          case "warn" -> Level.WARNING;
          case "error" -> Level.ERROR;
          default -> Level.INFO;
        };
    try {
      logger.log(level, "Job " + job.id() + ": " + Log.printable(line.message()));
    } catch (RuntimeException broken) {
      // Logging never fails a job.
    }
  }

  @Override
  public void forgetLog() {}

  @Override
  public Instant now() {
    return Instant.now();
  }

  @Override
  public Recorded record(NewStep step) {
    throw noLease("steps");
  }

  @Override
  public Optional<Recorded> suspend(Wait wait) {
    throw noLease("waits");
  }

  @Override
  public List<JobResult> inputs() {
    throw noLease("inputs");
  }

  @Override
  public void gather(Batching<?, ?> handler, Member member) {
    handler.call(List.of(member));
  }

  @Override
  public void warn(String complaint) {
    log(new Line("warn", complaint));
  }

  /** For good, since each delivery would end the same way. */
  private static FailJob noLease(String wanted) {
    var message = "A pushed job has no lease, so it can have no %s. Run this task in a worker.";
    return new FailJob(message.formatted(wanted)).code("no_lease").permanent();
  }
}
