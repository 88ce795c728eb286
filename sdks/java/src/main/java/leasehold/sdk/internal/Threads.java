package leasehold.sdk.internal;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes the SDK's threads. They are daemons, so that an idle client never keeps the JVM alive. */
public final class Threads implements ThreadFactory {
  private static final long IDLE_SECONDS = 30;

  // Taken now, so that no thread inherits them from a handler that happens to cause its start.
  private final ThreadGroup group = Thread.currentThread().getThreadGroup();
  private final ClassLoader loader = Thread.currentThread().getContextClassLoader();
  private final AtomicInteger count = new AtomicInteger();
  private final String name;

  public Threads(String name) {
    this.name = name;
  }

  @Override
  public Thread newThread(Runnable work) {
    return newThread(group, work);
  }

  public Thread newThread(ThreadGroup in, Runnable work) {
    var thread = new Made(in, work);
    thread.setDaemon(true);
    thread.setContextClassLoader(loader);
    return thread;
  }

  public Thread start(Runnable work) {
    var thread = newThread(work);
    thread.start();
    return thread;
  }

  public boolean madeCurrentThread() {
    return Thread.currentThread() instanceof Made thread && thread.maker == this;
  }

  /** Runs up to so many things at once and queues the rest. It has no threads while it is idle. */
  public ExecutorService pool(int most) {
    var pool =
        new ThreadPoolExecutor(
            most, most, IDLE_SECONDS, SECONDS, new LinkedBlockingQueue<>(), this);
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  private final class Made extends Thread {
    private final Threads maker = Threads.this;

    Made(ThreadGroup in, Runnable work) {
      super(in, work, name + "-" + count.incrementAndGet(), 0, false);
    }
  }
}
