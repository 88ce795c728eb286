package leasehold.sdk.internal.handling;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.type.TypeReference;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import leasehold.sdk.FailJob;
import leasehold.sdk.InvalidValueException;
import leasehold.sdk.JobRequest;
import leasehold.sdk.StopReason;
import leasehold.sdk.WorkerJob;
import leasehold.sdk.internal.json.Codec;

/**
 * What a handler sees of its attempt. Nothing that it does here can change what the worker knows.
 */
public final class JobView<P> implements WorkerJob<P> {
  private final Lease lease;
  private final Claimed job;
  private final Function<String, P> readPayload;
  private P payload;
  private List<JobRequest> children;
  private volatile boolean isClosed;

  JobView(Lease lease, Function<String, P> readPayload) {
    this.lease = lease;
    this.readPayload = readPayload;
    job = lease.job();
  }

  public Lease lease() {
    return lease;
  }

  @Override
  public String id() {
    return job.id();
  }

  @Override
  public String queue() {
    return job.queue();
  }

  @Override
  public Optional<String> type() {
    return job.type();
  }

  @Override
  public synchronized P payload() {
    try {
      if (payload == null) {
        payload = readPayload.apply(job.payloadJson());
      }
      return payload;
    } catch (InvalidValueException misfit) {
      throw new FailJob(misfit.getMessage(), misfit.getCause()).code("invalid_payload").permanent();
    }
  }

  @Override
  public String payloadJson() {
    return job.payloadJson();
  }

  @Override
  public Optional<String> group() {
    return job.group();
  }

  @Override
  public long cost() {
    return job.cost();
  }

  @Override
  public int attempt() {
    return job.attempt();
  }

  @Override
  public int maxAttempts() {
    return job.maxAttempts();
  }

  @Override
  public Map<String, String> metadata() {
    return job.metadata();
  }

  @Override
  public Optional<Instant> timeoutAt() {
    return job.timeoutAt();
  }

  @Override
  public <T> Optional<T> checkpoint(Class<T> type) {
    return Codec.of(type).readIfPresent(job.checkpointJson(), "checkpoint");
  }

  @Override
  public <T> Optional<T> checkpoint(TypeReference<T> type) {
    return Codec.of(type).readIfPresent(job.checkpointJson(), "checkpoint");
  }

  @Override
  public void saveCheckpoint(Object value) {
    if (isClosed) {
      throw notRunning();
    }
    lease.checkpoint(Codec.ANY.write(value, "checkpoint"));
  }

  @Override
  public void reportProgress(Object value) {
    if (!isClosed) {
      lease.progress(Codec.ANY.write(value, "progress"));
    }
  }

  @Override
  public synchronized void addChild(JobRequest child) {
    if (children == null) {
      throw notRunning();
    }
    children.add(requireNonNull(child, "child"));
  }

  @Override
  public Optional<StopReason> stopReason() {
    return lease.stopReason();
  }

  @Override
  public String toString() {
    return "job " + id();
  }

  synchronized void openChildren() {
    children = new ArrayList<>();
  }

  synchronized List<JobRequest> closeChildren() {
    var added = List.copyOf(children);
    children = null;
    return added;
  }

  void close() {
    isClosed = true;
  }

  private IllegalStateException notRunning() {
    return new IllegalStateException("The handler of job " + id() + " is not running");
  }
}
