package leasehold.sdk.internal.worker;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;
import leasehold.sdk.StopReason;
import leasehold.sdk.internal.handling.Claimed;
import leasehold.sdk.internal.handling.Ending;
import leasehold.sdk.internal.json.Json;

/** One claimed job, from its claim to its report. */
final class Attempt {
  final Claimed job;
  final Duration leaseLength;

  /** Claimed ahead in vain. The program never saw it, so it hears of no outcome. */
  volatile boolean isSurplus;

  /** The end of the lease by the service's clock, as last heard. */
  volatile String leaseExpiresAt;

  /** How long the whole process stood still, if that was long enough to cost the lease. */
  volatile Duration pause;

  private final String leaseToken;
  private volatile StopReason stopReason;
  private volatile boolean isEnded;
  private volatile boolean isLost;
  private Thread handler;

  Attempt(JsonNode claimed) {
    job = Claimed.of(claimed);
    leaseToken = claimed.path("leaseToken").asText();
    leaseLength = Json.duration(claimed.path("leaseSeconds").asDouble());
    leaseExpiresAt = claimed.path("leaseExpiresAt").asText();
  }

  /** An item of a lease call, with these further names and values. */
  String item(Object... fields) {
    return Json.write(Json.object(fields).put("id", job.id()).put("leaseToken", leaseToken));
  }

  /** Runs the handler so that no interrupt crosses from one job of the thread to the next. */
  Ending runHere(Supplier<Ending> work) {
    synchronized (this) {
      Thread.interrupted();
      handler = Thread.currentThread();
    }
    try {
      return stopReason == null ? work.get() : Ending.RELEASED;
    } finally {
      synchronized (this) {
        handler = null;
        Thread.interrupted();
      }
    }
  }

  /** False if it has been told before. */
  synchronized boolean tellToStop(StopReason reason) {
    if (stopReason != null) {
      return false;
    }
    stopReason = reason;
    if (handler != null) {
      handler.interrupt();
    }
    return true;
  }

  Optional<StopReason> stopReason() {
    return Optional.ofNullable(stopReason);
  }

  /** Each handler thread has a group of its own, which the threads that it starts inherit. */
  synchronized boolean owns(Thread thread) {
    return handler != null && handler.getThreadGroup().parentOf(thread.getThreadGroup());
  }

  /** True for the first caller only, who must then report it. */
  synchronized boolean end() {
    boolean isFirst = !isEnded;
    isEnded = true;
    return isFirst;
  }

  boolean isEnded() {
    return isEnded;
  }

  boolean isHeld() {
    return !isEnded && !isLost;
  }

  boolean isLost() {
    return isLost;
  }

  synchronized void lose(Log log) {
    if (!isLost) {
      isLost = true;
      log.warn(this + " lost its lease" + whyLost());
    }
  }

  private String whyLost() {
    // Heartbeats never move a lease past the time-out, so one that reached it was ended by it.
    if (job.timeoutAt()
        .filter(at -> !at.isAfter(Instant.now()) || !at.isAfter(Instant.parse(leaseExpiresAt)))
        .isPresent()) {
      return ": the attempt timed out";
    }
    return pause == null
        ? ""
        : ": the JVM was blocked for " + pause.toMillis() + " ms, as by a garbage collection";
  }

  @Override
  public String toString() {
    return "Job " + job.id();
  }
}
