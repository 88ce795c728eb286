package leasehold.sdk.internal.process;

import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Catches SIGTERM and SIGINT. A shutdown hook alone would not do: the application's other hooks
 * would close its pools under the running jobs, and the exit status would be 143.
 */
public final class Signals {
  private static final List<Runnable> LISTENERS = new CopyOnWriteArrayList<>();

  /** The handlers that were there before, by the signal's name. */
  private static final Map<String, Object> REPLACED = new HashMap<>();

  private Signals() {}

  /** Gives the way to stop listening. Each worker of a program hears each signal. */
  public static synchronized Runnable handle(Runnable listener) {
    LISTENERS.add(listener);
    if (LISTENERS.size() == 1) {
      for (var name : List.of("TERM", "INT")) {
        swap(name, null).ifPresent(previous -> REPLACED.put(name, previous));
      }
    }
    return () -> remove(listener);
  }

  private static synchronized void remove(Runnable listener) {
    LISTENERS.remove(listener);
    if (LISTENERS.isEmpty()) {
      REPLACED.forEach(Signals::swap);
      REPLACED.clear();
    }
  }

  /** Sets a handler, ours if null. By reflection, since a runtime may leave this module out. */
  private static Optional<Object> swap(String name, Object handler) {
    try {
      var signal = Class.forName("sun.misc.Signal");
      var handlerType = Class.forName("sun.misc.SignalHandler");
      var next =
          handler != null
              ? handler
              : Proxy.newProxyInstance(
                  Signals.class.getClassLoader(),
                  new Class<?>[] {handlerType},
                  (proxy, method, arguments) -> {
                    if (method.getDeclaringClass() == Object.class) {
                      return method.invoke(Signals.class, arguments);
                    }
                    LISTENERS.forEach(Runnable::run);
                    return null;
                  });
      return Optional.ofNullable(
          signal
              .getMethod("handle", signal, handlerType)
              .invoke(null, signal.getConstructor(String.class).newInstance(name), next));
    } catch (ReflectiveOperationException unavailable) {
      // The worker's shutdown hook still stops it gracefully.
      return Optional.empty();
    }
  }
}
