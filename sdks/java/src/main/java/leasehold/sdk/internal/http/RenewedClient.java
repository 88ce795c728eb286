package leasehold.sdk.internal.http;

import java.lang.ref.SoftReference;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * An HTTP client that is made on first use, and again after the heap has run out. That can kill the
 * client's own thread, and its calls then neither end nor time out.
 */
final class RenewedClient implements Supplier<HttpClient> {
  private final Duration connectTimeout;
  private HttpClient client;

  /** The JVM clears every soft reference before it throws an OutOfMemoryError. */
  private SoftReference<Object> canary = new SoftReference<>(null);

  RenewedClient(Duration connectTimeout) {
    this.connectTimeout = connectTimeout;
  }

  @Override
  public synchronized HttpClient get() {
    if (canary.get() == null) {
      var next = new SoftReference<>(new Object());
      client =
          HttpClient.newBuilder()
              .version(HttpClient.Version.HTTP_1_1)
              .connectTimeout(connectTimeout)
              .build();
      canary = next;
    }
    return client;
  }
}
