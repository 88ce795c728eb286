package leasehold.sdk.internal.worker;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import leasehold.sdk.FailJob;
import leasehold.sdk.StopReason;
import leasehold.sdk.WorkerHealth;
import leasehold.sdk.internal.Deadline;
import leasehold.sdk.internal.Failures;
import leasehold.sdk.internal.Threads;
import leasehold.sdk.internal.handling.Ending;
import leasehold.sdk.internal.handling.Handlers;
import leasehold.sdk.internal.http.Service;

/** A worker's parts, from its start to the end of its stop. */
final class Shift {
  /** How long interrupted handlers get to wind up, before their jobs are released regardless. */
  private static final Duration WIND_UP = Duration.ofSeconds(5);

  /** How long the last reports may take. */
  private static final Duration FLUSH = Duration.ofSeconds(5);

  private final Settings settings;
  private final Log log;
  private final Link link;
  private final Slots slots;
  private final Dispatcher dispatcher;
  private final List<Fetcher> fetchers = new ArrayList<>();
  private final Threads threads;
  private final CompletableFuture<Void> stopBegun = new CompletableFuture<>();
  private volatile Throwable refusal;
  private int fetchersLeft;

  /** Null until a stop begins. The slots' monitor guards it, so that one wait can watch both. */
  private Deadline graceEnd;

  Shift(Settings settings, Handlers handlers, Service service, Log log, Threads threads) {
    this.settings = settings;
    this.log = log;
    this.threads = threads;
    link = new Link(service, log);
    slots = new Slots(settings);
    Runnable onRoom =
        settings.capacity == null ? () -> {} : () -> fetchers.forEach(Fetcher::roomGrew);
    dispatcher = new Dispatcher(settings, handlers, slots, link, log, threads, onRoom);
    // A worker with more slots than one claim can fill keeps two in flight.
    fetchersLeft = settings.fetchesFreely() && slots.free() >= 2 * Batcher.MOST_JOBS ? 2 : 1;
    for (int index = 0; index < fetchersLeft; index++) {
      var claims = new Claims(settings, link, dispatcher.reports.completions);
      fetchers.add(new Fetcher(settings, slots, claims, dispatcher::accept));
    }
  }

  void start() {
    fetchers.forEach(fetcher -> threads.start(() -> fetch(fetcher)));
  }

  /** Waits for a stop and sees it through. Gives the refusal, if one was the cause. */
  Optional<Throwable> finish() {
    stopBegun.join();
    await(() -> graceEnd, slots::isIdle);
    slots.running().forEach(attempt -> attempt.tellToStop(StopReason.SHUTDOWN));
    await(WIND_UP, slots::isIdle);
    for (var attempt : slots.running()) {
      log.warn(attempt + " is given up, although its handler has not stopped");
      dispatcher.end(attempt, Ending.RELEASED);
    }
    await(FLUSH, () -> fetchersLeft == 0 && slots.isAllReported());
    dispatcher.close();
    // Closing has failed the reports that were left, and onOutcome is still to hear of those.
    await(Duration.ofSeconds(1), slots::isAllReported);
    return Optional.ofNullable(refusal);
  }

  void stop(Duration grace) {
    fetchers.forEach(Fetcher::stop);
    dispatcher.beginStop();
    synchronized (slots) {
      graceEnd = graceEnd == null ? Deadline.in(grace) : graceEnd.orSooner(Deadline.in(grace));
      slots.notifyAll();
    }
    stopBegun.complete(null);
  }

  /** Fails the job that this thread works for, if any, or it would end every worker in turn. */
  void blameForExit(Thread thread) {
    for (var attempt : slots.running()) {
      if (attempt.owns(thread)) {
        var failure =
            new FailJob("The handler called System.exit, which ends its worker").code("exit");
        failure.setStackTrace(thread.getStackTrace());
        dispatcher.end(attempt, Ending.failed(failure));
      }
    }
  }

  WorkerHealth health(boolean isRunning) {
    return slots.health(isRunning, link.isConnected());
  }

  private void fetch(Fetcher fetcher) {
    try {
      fetcher.run();
    } catch (Throwable failure) {
      refusal = failure;
      log.warn("Stopping, as jobs cannot be claimed: " + Failures.message(failure));
      stop(settings.grace);
    } finally {
      synchronized (slots) {
        fetchersLeft--;
        slots.notifyAll();
      }
    }
  }

  private void await(Duration time, BooleanSupplier condition) {
    var deadline = Deadline.in(time);
    await(() -> deadline, condition);
  }

  private void await(Supplier<Deadline> deadline, BooleanSupplier condition) {
    synchronized (slots) {
      while (!condition.getAsBoolean() && !deadline.get().hasPassed()) {
        try {
          NANOSECONDS.timedWait(slots, deadline.get().nanosLeft());
        } catch (InterruptedException stray) {
          // Only a stop ends a shift.
        }
      }
    }
  }
}
