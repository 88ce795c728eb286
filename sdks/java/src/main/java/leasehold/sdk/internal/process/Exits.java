package leasehold.sdk.internal.process;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import leasehold.sdk.internal.Threads;

/** Sees to it that the JVM exits neither before a worker has stopped, nor too long after. */
public final class Exits {
  private static final long LOOK_AGAIN_MILLIS = 200;

  /** How long the JVM gets to exit by itself. */
  private static final long LINGER_MILLIS = 2000;

  private Exits() {}

  /**
   * Stops the worker when the JVM begins to exit. A thread that has called System.exit never comes
   * back, so a stop must be told of it, or it would wait for that thread in vain.
   *
   * @return the way to take the hook out again
   */
  public static Runnable hook(
      Threads threads, Consumer<Thread> onExiting, Runnable stop, CompletableFuture<?> stopped) {
    var hook =
        threads.newThread(
            () -> {
              exiting().forEach(onExiting);
              stop.run();
              while (!isDoneSoon(stopped)) {
                exiting().forEach(onExiting);
              }
            });
    Runtime.getRuntime().addShutdownHook(hook);
    return () -> {
      try {
        Runtime.getRuntime().removeShutdownHook(hook);
      } catch (IllegalStateException exitHasBegun) {
        // The hook is running, and ends by itself.
      }
    };
  }

  /** Once this thread has ended, threads that handlers left behind no longer keep the JVM alive. */
  public static void ensureAfter(Thread caller, int status, Consumer<String> log) {
    new Threads("leasehold-exit")
        .start(
            () -> {
              try {
                caller.join();
                Thread.sleep(LINGER_MILLIS / 2);
                var left =
                    Thread.getAllStackTraces().keySet().stream()
                        .filter(thread -> !thread.isDaemon())
                        .map(Thread::getName)
                        .filter(name -> !name.equals("DestroyJavaVM"))
                        .toList();
                log.accept("Exiting, although these threads are still running: " + left);
                Thread.sleep(LINGER_MILLIS / 2);
                System.exit(status);
              } catch (InterruptedException interrupt) {
                Thread.currentThread().interrupt();
              }
            });
  }

  /** The same, if the failure turns out to end the program's main thread. */
  public static void ensureIfUncaught(Throwable failure, Consumer<String> log) {
    var caller = Thread.currentThread();
    if (!caller.getName().equals("main")) {
      return;
    }
    var usual = caller.getUncaughtExceptionHandler();
    caller.setUncaughtExceptionHandler(
        (thread, uncaught) -> {
          if (uncaught == failure) {
            ensureAfter(thread, 1, log);
          }
          usual.uncaughtException(thread, uncaught);
        });
  }

  private static Stream<Thread> exiting() {
    return Thread.getAllStackTraces().entrySet().stream()
        .filter(thread -> Stream.of(thread.getValue()).anyMatch(Exits::isExit))
        .map(Map.Entry::getKey);
  }

  private static boolean isExit(StackTraceElement frame) {
    return frame.getClassName().equals("java.lang.Runtime") && frame.getMethodName().equals("exit");
  }

  private static boolean isDoneSoon(CompletableFuture<?> stopped) {
    try {
      stopped.get(LOOK_AGAIN_MILLIS, MILLISECONDS);
    } catch (TimeoutException | InterruptedException | ExecutionException eitherWay) {
      // The future says below whether it is done.
    }
    return stopped.isDone();
  }
}
