package leasehold.sdk.internal.worker;

import static java.util.Objects.requireNonNullElseGet;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import leasehold.sdk.internal.Threads;

/**
 * The threads that handlers run on. Each has a thread group of its own, by which a thread that a
 * handler has started can be traced to its job.
 */
final class HandlerThreads {
  /** Used again, because before Java 19 a group is never collected. */
  private static final Queue<ThreadGroup> SPARE_GROUPS = new ConcurrentLinkedQueue<>();

  private final ThreadGroup parent = Thread.currentThread().getThreadGroup();
  private final ExecutorService pool;

  HandlerThreads(Threads threads) {
    pool =
        Executors.newCachedThreadPool(
            work -> {
              var group =
                  requireNonNullElseGet(
                      SPARE_GROUPS.poll(), () -> new ThreadGroup(parent, "leasehold-handler"));
              return threads.newThread(
                  group,
                  () -> {
                    try {
                      work.run();
                    } finally {
                      SPARE_GROUPS.add(group);
                    }
                  });
            });
  }

  void execute(Runnable work) {
    pool.execute(work);
  }

  /** Runs a handler, and undoes what it did to the thread that the next one would notice. */
  static <T> T restoring(Supplier<T> handler) {
    var thread = Thread.currentThread();
    var loader = thread.getContextClassLoader();
    int priority = thread.getPriority();
    try {
      return handler.get();
    } finally {
      thread.setContextClassLoader(loader);
      if (thread.getPriority() != priority) {
        thread.setPriority(priority);
      }
    }
  }

  void close() {
    pool.shutdown();
  }
}
