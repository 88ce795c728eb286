package leasehold.sdk.internal.handling;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import leasehold.sdk.FailJob;
import leasehold.sdk.InvalidValueException;
import leasehold.sdk.JobRequest;
import leasehold.sdk.Middleware;
import leasehold.sdk.StopReason;
import leasehold.sdk.internal.json.Codec;
import leasehold.sdk.internal.logs.JobLogger;
import leasehold.sdk.internal.steps.Replay;

/**
 * What a handler sees of its attempt. Nothing that it does here can change what the worker knows.
 */
public final class JobView<P> extends JobFields<P> {
  private final Lease lease;
  private final Binding<P, ?> binding;
  private final ChildHooks hooks;
  private final Thread handlerThread = Thread.currentThread();
  private P payload;
  private List<JobRequest> children;
  private int namesBeforeHandler;
  private int namesAfterHandler;
  private volatile Replay replay;
  private volatile boolean inherits;
  private volatile boolean isClosed;

  JobView(Lease lease, Binding<P, ?> binding, List<Middleware> middleware) {
    super(lease.job());
    this.lease = lease;
    this.binding = binding;
    hooks = new ChildHooks(middleware, lease.job().metadata());
  }

  public synchronized Replay replay() {
    if (replay == null) {
      if (isClosed) {
        throw notRunning();
      }
      lease.require("steps, waits, calls or inputs");
      replay = Replay.begin(lease, handlerThread, hooks, binding.batch().isPresent());
    }
    return replay;
  }

  public Lease lease() {
    return lease;
  }

  @Override
  public synchronized P payload() {
    try {
      if (payload == null) {
        payload = binding.readPayload().apply(payloadJson());
      }
      return payload;
    } catch (InvalidValueException misfit) {
      throw new FailJob(misfit.getMessage(), misfit.getCause()).code("invalid_payload").permanent();
    }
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
  public System.Logger logger() {
    return new JobLogger(
        line -> {
          if (!isClosed) {
            lease.log(line);
          }
        });
  }

  @Override
  public synchronized void addChild(JobRequest child) {
    if (children == null) {
      throw notRunning();
    }
    lease.require("children");
    children.add(requireNonNull(child, "child"));
  }

  @Override
  public void letChildrenInherit() {
    inherits = true;
  }

  @Override
  public Optional<StopReason> stopReason() {
    return lease.stopReason();
  }

  @Override
  public String toString() {
    return "job " + id();
  }

  synchronized void enterHandler() {
    children = new ArrayList<>();
    if (replay != null) {
      // Middleware may call the handler again, whose step "a" must not then run anew as "a#2".
      replay.rewind(namesBeforeHandler, namesAfterHandler);
      namesBeforeHandler = replay.namesTaken();
    }
  }

  /** Gives the children that it added. */
  synchronized List<JobRequest> leaveHandler() {
    namesAfterHandler = replay == null ? 0 : replay.namesTaken();
    var added = List.copyOf(children);
    children = null;
    return added;
  }

  Ending.Completed completedWith(String resultJson, List<JobRequest> added) {
    return new Ending.Completed(resultJson, hooks.pass(added, inherits), inherits);
  }

  /** The throwable is what the handler threw, or null if it returned. */
  void throwIfSuspended(Throwable thrown) {
    if (replay != null) {
      replay.throwIfSuspended(thrown);
    }
  }

  /** True if the job is suspended. */
  boolean close() {
    synchronized (this) {
      isClosed = true;
    }
    return replay != null && replay.close();
  }

  private IllegalStateException notRunning() {
    return new IllegalStateException("The handler of job " + id() + " is not running");
  }
}
