package leasehold.sdk.internal.worker;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import java.util.regex.Pattern;
import leasehold.sdk.internal.Threads;

/** Writes on a thread of its own, so that a logger which blocks or throws costs no lease. */
public final class Log {
  private static final int MOST_WAITING = 10_000;
  private static final int MOST_CHARACTERS = 2000;
  private static final Pattern CONTROLS =
      Pattern.compile("[\\p{Cc}\\u2028\\u2029\\u202a-\\u202e\\u2066-\\u2069]");

  private final Semaphore room = new Semaphore(MOST_WAITING);
  private final ExecutorService writer;
  private final System.Logger logger;

  /** The default is not java.util.logging, which goes silent as soon as the JVM begins to exit. */
  Log(System.Logger logger, Threads threads) {
    this.logger = logger;
    writer = threads.pool(1);
  }

  void warn(String message) {
    if (!room.tryAcquire()) {
      return;
    }
    var line = printable(message);
    try {
      writer.submit(
          () -> {
            room.release();
            write(line);
          });
    } catch (OutOfMemoryError noThread) {
      room.release();
    }
  }

  /** Waits for the lines so far, but not for long. */
  void flush() {
    CompletableFuture.runAsync(() -> {}, writer).completeOnTimeout(null, 1, SECONDS).join();
  }

  private void write(String line) {
    try {
      if (logger != null) {
        logger.log(System.Logger.Level.WARNING, line);
        return;
      }
    } catch (Throwable broken) {
      // Standard error has the line instead.
    }
    System.err.println("Leasehold worker: " + line);
  }

  /** Text from a job must not forge a line or steer a terminal. */
  public static String printable(String message) {
    var cut = message.substring(0, Math.min(message.length(), MOST_CHARACTERS));
    return CONTROLS
        .matcher(cut)
        .replaceAll(match -> String.format("\\\\u%04x", (int) match.group().charAt(0)));
  }
}
