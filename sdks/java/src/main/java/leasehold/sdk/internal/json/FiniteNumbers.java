package leasehold.sdk.internal.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.JsonGeneratorDelegate;
import java.io.IOException;
import java.util.Arrays;

/** Refuses NaN and the infinities, which Jackson would quietly turn into strings. */
final class FiniteNumbers extends JsonGeneratorDelegate {
  FiniteNumbers(JsonGenerator output) {
    super(output, false);
  }

  @Override
  public void writeNumber(double value) throws IOException {
    super.writeNumber(finite(value));
  }

  @Override
  public void writeNumber(float value) throws IOException {
    super.writeNumber((float) finite(value));
  }

  @Override
  public void writeArray(double[] values, int offset, int length) throws IOException {
    Arrays.stream(values, offset, offset + length).forEach(FiniteNumbers::finite);
    super.writeArray(values, offset, length);
  }

  private static double finite(double value) {
    if (!Double.isFinite(value)) {
      throw new IllegalArgumentException("it is " + value);
    }
    return value;
  }
}
