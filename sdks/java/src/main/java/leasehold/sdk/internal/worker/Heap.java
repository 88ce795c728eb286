package leasehold.sdk.internal.worker;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** While a handler has the heap full, any thread's allocation can fail, the worker's own too. */
final class Heap {
  private static final long PAUSE_NANOS = MILLISECONDS.toNanos(50);

  static {
    // Linking this call takes heap too, so it is done while there is some.
    LockSupport.parkNanos(0);
  }

  private Heap() {}

  /** Repeats work that is safe to repeat, until there has been room for it. */
  static <T> T whenThereIsRoom(Supplier<T> work) {
    while (true) {
      try {
        return work.get();
      } catch (OutOfMemoryError full) {
        LockSupport.parkNanos(PAUSE_NANOS);
      }
    }
  }
}
