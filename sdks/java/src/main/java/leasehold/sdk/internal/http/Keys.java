package leasehold.sdk.internal.http;

import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Keys that no other client makes: a random prefix and a counter, which the service stores cheaply.
 */
public final class Keys {
  private final String prefix = UUID.randomUUID() + "-";
  private final AtomicLong count = new AtomicLong();

  public String next() {
    return prefix + count.incrementAndGet();
  }
}
