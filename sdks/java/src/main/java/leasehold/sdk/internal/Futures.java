package leasehold.sdk.internal;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import leasehold.sdk.NoAnswerException;

/** Waits for futures as a blocking API should: with the exception that was the cause. */
public final class Futures {
  private static final int MOST_WRAPPERS = 10;

  private Futures() {}

  /** An interrupt cancels the future. */
  public static <T> T await(CompletableFuture<T> future) {
    try {
      return future.get();
    } catch (ExecutionException failure) {
      throw unchecked(failure);
    } catch (InterruptedException interrupt) {
      future.cancel(false);
      throw interrupted(interrupt);
    }
  }

  /** Waits through interrupts, and leaves the flag set. */
  public static <T> T join(CompletableFuture<T> future) {
    try {
      return future.join();
    } catch (CompletionException failure) {
      throw unchecked(failure);
    }
  }

  /** The outcome of work that is done at once, on this thread. */
  public static <T> CompletableFuture<T> of(Supplier<T> work) {
    try {
      return CompletableFuture.completedFuture(work.get());
    } catch (RuntimeException | OutOfMemoryError failure) {
      return CompletableFuture.failedFuture(failure);
    }
  }

  public static NoAnswerException interrupted(InterruptedException interrupt) {
    Thread.currentThread().interrupt();
    return new NoAnswerException("Interrupted while waiting for the service", true, interrupt);
  }

  /** What was thrown, without the wrappers that futures put around it. */
  public static Throwable unwrap(Throwable thrown) {
    var inner = thrown;
    for (int depth = 0; depth < MOST_WRAPPERS && isWrapper(inner); depth++) {
      inner = inner.getCause();
    }
    return inner;
  }

  /** Not their subclasses, whose methods might throw. */
  private static boolean isWrapper(Throwable thrown) {
    var type = thrown.getClass();
    return (type == CompletionException.class || type == ExecutionException.class)
        && thrown.getCause() != null;
  }

  private static RuntimeException unchecked(Exception wrapper) {
    var cause = unwrap(wrapper);
    if (cause instanceof Error error) {
      throw error;
    }
    return cause instanceof RuntimeException plain ? plain : new CompletionException(cause);
  }
}
