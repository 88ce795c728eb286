package leasehold.sdk.internal.worker;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import leasehold.sdk.Worker;
import leasehold.sdk.WorkerHealth;
import leasehold.sdk.internal.Checks;
import leasehold.sdk.internal.Futures;
import leasehold.sdk.internal.Threads;
import leasehold.sdk.internal.handling.Handlers;
import leasehold.sdk.internal.process.Exits;
import leasehold.sdk.internal.process.Signals;
import leasehold.sdk.internal.producer.Backend;
import leasehold.sdk.internal.producer.HttpBackend;

/** Starts and stops a worker, and ties it to the JVM's own life. */
public final class Lifecycle implements Worker {
  private final Settings settings;
  private final Handlers handlers;
  private final Backend backend;
  private final Threads threads = new Threads("leasehold-worker");
  private final Log log;
  private final CompletableFuture<Void> stopped = new CompletableFuture<>();
  private Shift shift;

  public Lifecycle(Settings settings, Handlers handlers, Backend backend) {
    this.settings = settings;
    this.handlers = handlers;
    this.backend = backend;
    log = new Log(settings.logger, threads);
  }

  public Handlers handlers() {
    return handlers;
  }

  public Optional<System.Logger> logger() {
    return Optional.ofNullable(settings.logger);
  }

  public List<String> queues() {
    return settings.queues;
  }

  @Override
  public void run() {
    var signals = new AtomicInteger();
    Runnable restore;
    // A signal that comes early waits here for the start.
    synchronized (this) {
      restore =
          Signals.handle(
              () -> stop(signals.incrementAndGet() == 1 ? settings.grace : Duration.ZERO));
      try {
        start();
      } catch (RuntimeException failure) {
        restore.run();
        throw failure;
      }
    }
    try {
      awaitStop();
    } catch (RuntimeException refusal) {
      Exits.ensureIfUncaught(refusal, log::warn);
      throw refusal;
    } finally {
      restore.run();
    }
    if (signals.get() > 0) {
      Exits.ensureAfter(Thread.currentThread(), 0, log::warn);
    }
  }

  @Override
  public synchronized Worker start() {
    if (shift != null || stopped.isDone()) {
      throw new IllegalStateException("A worker can be started only once");
    }
    if (!(backend instanceof HttpBackend http)) {
      throw new IllegalStateException("A worker on a TestQueue is run by that queue's drain");
    }
    var probe =
        Optional.ofNullable(settings.healthPort)
            .map(port -> new HealthServer(settings.healthHost, port, this::health, threads));
    var begun = new Shift(settings, handlers, http.service(), log, threads);
    shift = begun;
    var unhook =
        Exits.hook(threads, begun::blameForExit, () -> begun.stop(settings.grace), stopped);
    Supplier<Optional<Throwable>> finish =
        () -> {
          var refusal = begun.finish();
          probe.ifPresent(HealthServer::close);
          log.flush();
          unhook.run();
          return refusal;
        };
    var keeper = threads.newThread(() -> keep(finish));
    // The one thread that keeps the JVM alive. A handler that never ends must not.
    keeper.setDaemon(false);
    keeper.start();
    begun.start();
    return this;
  }

  @Override
  public synchronized void stop(Duration grace) {
    Checks.atLeast("grace", grace, Duration.ZERO);
    if (shift == null) {
      stopped.complete(null);
    } else {
      shift.stop(grace);
    }
  }

  @Override
  public CompletableFuture<Void> stopped() {
    return stopped.copy();
  }

  @Override
  public void close() {
    stop(settings.grace);
    if (!threads.madeCurrentThread()) {
      stopped.exceptionally(logged -> null).join();
    }
  }

  @Override
  public synchronized WorkerHealth health() {
    return shift == null ? new WorkerHealth(false, 0, 0, false) : shift.health(!stopped.isDone());
  }

  /** However this ends, those who wait for the stop hear of it. */
  private void keep(Supplier<Optional<Throwable>> finish) {
    Throwable failure;
    try {
      failure = Heap.whenThereIsRoom(finish).orElse(null);
    } catch (Throwable unexpected) {
      failure = unexpected;
    }
    if (failure == null) {
      stopped.complete(null);
    } else {
      stopped.completeExceptionally(failure);
    }
  }

  /** An interrupt asks for a graceful stop, as a signal does. */
  private void awaitStop() {
    try {
      stopped.get();
    } catch (InterruptedException interrupt) {
      stop(settings.grace);
      Thread.currentThread().interrupt();
    } catch (ExecutionException refusal) {
      // Thrown below, as it is.
    }
    Futures.join(stopped);
  }
}
