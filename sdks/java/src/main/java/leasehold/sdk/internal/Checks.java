package leasehold.sdk.internal;

import static java.util.Objects.requireNonNull;

/** Refuses a bad setting where it is given, by its name. */
public final class Checks {
  private Checks() {}

  public static <T extends Comparable<T>> T atLeast(String name, T value, T least) {
    that(
        requireNonNull(value, name).compareTo(least) >= 0,
        name + " must be at least " + least + ", but is " + value);
    return value;
  }

  public static void that(boolean holds, String complaint) {
    if (!holds) {
      throw new IllegalArgumentException(complaint);
    }
  }
}
