package leasehold.sdk.internal.json;

import java.io.IOException;
import java.io.Writer;

/** Collects JSON, and stops an endless value before it has filled the heap. */
final class BoundedText extends Writer {
  private final StringBuilder text = new StringBuilder();
  private boolean isFull;

  @Override
  public void write(char[] characters, int offset, int length) throws IOException {
    isFull |= text.length() + length > Json.MOST_REQUEST_BYTES;
    if (isFull) {
      throw new IOException("The value is too large");
    }
    text.append(characters, offset, length);
  }

  boolean isFull() {
    return isFull;
  }

  @Override
  public void flush() {}

  @Override
  public void close() {}

  @Override
  public String toString() {
    return text.toString();
  }
}
