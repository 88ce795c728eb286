package leasehold.sdk.internal.producer;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import leasehold.sdk.JobRequest;
import leasehold.sdk.LeaseholdException;
import leasehold.sdk.internal.Deadline;
import leasehold.sdk.internal.http.Keys;
import leasehold.sdk.internal.http.Refusals;
import leasehold.sdk.internal.http.Retries;
import leasehold.sdk.internal.http.Service;
import leasehold.sdk.internal.json.Json;

/**
 * Sends jobs so that no repeat stores them twice. The batch route does that by an Idempotency-Key.
 * The first release of the service lacks both, so there each job needs a key of its own.
 */
final class Routes {
  private static final Duration MISSING_FOR = Duration.ofMinutes(1);

  /** Half of the hour for which the service remembers an Idempotency-Key. */
  private static final Duration LONGEST_HEADER_USE = Duration.ofMinutes(30);

  private final Service service;
  private final boolean outlastsHeader;
  private final Keys keys = new Keys();

  /** Set from a 404 of the batch route until that route has worked again. */
  private volatile Deadline missingUntil;

  Routes(Service service, Duration retryFor) {
    this.service = service;
    outlastsHeader = retryFor.compareTo(LONGEST_HEADER_USE) > 0;
  }

  /** Gives the job a key if it may come to need one. */
  Draft draft(JobRequest job) {
    var draft = Draft.of(job);
    return missingUntil != null || outlastsHeader ? draft.keyed(keys) : draft;
  }

  /**
   * The result for each job, or nothing if the route is missing and {@link #bulk} is safe to use.
   *
   * @param afterSetback is asked before each wait for another try, and throws to give up
   */
  Optional<JsonNode> batch(
      List<Draft> jobs, boolean isAtomic, Retries retries, Runnable afterSetback)
      throws InterruptedException {
    if (isMissing()) {
      return Optional.empty();
    }
    var body = body(jobs, isAtomic ? true : null);
    var key = keys.next();
    while (true) {
      try {
        var answer =
            service.post("/v1/jobs/batch", body, service.timeout(), "Idempotency-Key", key);
        if (!isMissing()) {
          missingUntil = null;
        }
        return Optional.of(Refusals.requireCount(answer.path("results"), jobs.size()));
      } catch (LeaseholdException failure) {
        // Jobs that may be stored already must not be sent in another form: by bulk, or split up.
        boolean isBound = retries.isInDoubt() && !jobs.stream().allMatch(Draft::isKeyed);
        if (Refusals.hasStatus(failure, 404)) {
          missingUntil = Deadline.in(MISSING_FOR);
          if (!isBound) {
            return Optional.empty();
          }
        } else if (!Refusals.isTransient(failure)
            && !(isBound && !isAtomic && jobs.size() > 1 && Refusals.isAboutContent(failure))) {
          throw failure;
        }
        afterSetback.run();
        retries.pauseAfter(failure);
      }
    }
  }

  /** By the route that every release has. */
  JsonNode bulk(List<Draft> jobs, Retries retries) throws InterruptedException {
    var body = body(jobs.stream().map(job -> job.keyed(keys)).toList(), null);
    var answer = retries.repeat(() -> service.post("/v1/jobs/bulk", body, service.timeout()));
    return Refusals.requireCount(answer.path("jobs"), jobs.size());
  }

  private boolean isMissing() {
    var until = missingUntil;
    return until != null && !until.hasPassed();
  }

  private static String body(List<Draft> jobs, Boolean atomic) {
    return Json.write(
        Json.object("atomic", atomic, "jobs", Json.array(jobs.stream().map(Draft::json).toList())));
  }
}
